/* What every test uses. Tests run in the project's root. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/base/image.h"
#include "core/base/maths.h"
#include "host/system/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define RUN_TESTS(...) \
    int main(void) \
    { \
        const struct CMUnitTest tests[] = {__VA_ARGS__}; \
        return cmocka_run_group_tests_name(__FILE__, tests, begin_tests, end_tests); \
    }
#define CASE cmocka_unit_test

int begin_tests(void **state);
int end_tests(void **state);

/* For a call that takes `&error`. */
extern gn_error error;
#define assert_ok(call) \
    do { \
        if (!(call)) \
            stop_with("%s", error.message); \
    } while (0)
#define assert_that(condition, ...) \
    do { \
        if (!(condition)) \
            stop_with(__VA_ARGS__); \
    } while (0)
#define assert_near(value, expected, tolerance) \
    assert_that(fabs((double)(value) - (expected)) <= (tolerance), "%s is %.9g, not %.9g", #value, \
                (double)(value), (double)(expected))
#define assert_contains(text, part) \
    assert_that(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)
#define stop_with(...) \
    do { \
        skip_if_absent(text_of(__VA_ARGS__)); \
        fail_msg(__VA_ARGS__); \
        abort(); \
    } while (0)

/* Skips the test if the message is that this build lacks an optional part. */
void skip_if_absent(const char *message);

/* For a test of what only POSIX has. tests/windows.sh has those of Windows. */
void skip_under_wine(const char *what_differs);

/* Starts a shell command. A coverage build must not write its counts there, or they would be cut.
 */
#define LIMIT_FILES(blocks) "export GCOV_PREFIX=/dev/null; ulimit -f " #blocks "; "

/* These live until the program's tests end. */
extern Arena test_memory;
#define text_of(...) arena_print(&test_memory, __VA_ARGS__)
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *text);
const char *read_text(const char *path);
gn_image read_image(const char *path);

void seed_random(uint64_t seed);
double random_between(double low, double high);
int random_below(int count);

/* The instruction sets that this CPU runs, and then NULL. */
const char *const *usable_isas(void);

/* `yaml` is the text of a scene file, its path, or NULL for an empty scene. `settings` is KEY=VALUE
 * pairs separated by semicolons; `options` may be NULL. */
gn_scene *load_scene(gn_context *context, const char *yaml, const char *settings);
gn_image render_with(const gn_context_options *options, const char *yaml, const char *settings,
                     gn_view view, gn_pixel_type type);
gn_image render_floats(const char *yaml, const char *settings, gn_view view);
bool same_pixels(const gn_image *a, const gn_image *b);

static inline float float_at(const gn_image *image, int x, int y)
{
    return ((const float *)image_row(image, y))[(ptrdiff_t)x * image->channels];
}

typedef struct {
    int status;
    const char *out, *err;
} Outcome;

/* Runs a shell command, in which $GNOMON is the program and $T the scratch folder. */
Outcome run(const char *command);
Outcome expect_exit(int status, const char *command);
