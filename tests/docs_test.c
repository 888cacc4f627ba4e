/* docs_test [--redraw] [PAGE...] checks the README and the docs, or only the pages named. */
#include "support/page.h"
#include "support/testing.h"

#include "base/text.h"

#include <limits.h>

static Names chosen;
static bool redraw;

static const char *absolute(const char *path)
{
    char *result = realpath(path, TAKE(&test_memory, char, PATH_MAX));
    assert_that(result, "%s is missing", path);
    return result;
}

/* Paths from the root. A folder that is missing has none. */
static Names files_in(const char *root, const char *folder, const char *const endings[])
{
    Names names = {0};
    if (is_folder(text_of("%s/%s", root, folder)))
        assert_ok(
            folder_list(&test_memory, text_of("%s/%s", root, folder), endings, &names, &error));
    for (size_t i = 0; i < names.count; i++)
        names.items[i] = text_of("%s/%s", folder, names.items[i]);
    return names;
}

static bool draws(const Claim *claim, const Claim *end, const char *file)
{
    (void)end;
    return claim->kind == CLAIM_FIGURE && strcmp(claim->text, file) == 0;
}

/* The exit code that marks a file: the highest from the command that names it to its block's end.
 * That covers a `render` which a `compare` follows. */
static int mark(const Claim *claim, const Claim *end, const char *file)
{
    if (claim->kind != CLAIM_COMMAND || !starts_with(claim->subject, "gnomon ") ||
        !strstr(claim->subject, file))
        return -1;
    int status = 0;
    for (int block = claim->block; claim < end && claim->block == block && !status; claim++)
        status = claim->status;
    return status;
}

static bool fails(const Claim *claim, const Claim *end, const char *file)
{
    return mark(claim, end, file) == 1;
}

static bool passes(const Claim *claim, const Claim *end, const char *file)
{
    return mark(claim, end, file) == 0;
}

static const struct {
    const char *folder, *endings[4];
    bool (*covers)(const Claim *claim, const Claim *end, const char *file);
    const char *fault;
} duties[] = {
    {"docs", {".png", ".svg"}, draws, "no page has a command that draws it"},
    {"docs/lessons/exercises", {".glsl", ".hlsl", ".yaml"}, fails, "no page shows it failing"},
    {"docs/lessons/solutions", {".glsl", ".hlsl", ".yaml"}, passes, "no page shows it passing"},
};

static void find_forgotten_files(const char *root, const Page *pages, size_t count, Writer *faults)
{
    for (int i = 0; i < COUNT(duties); i++) {
        Names files = files_in(root, duties[i].folder, duties[i].endings);
        for (size_t f = 0; f < files.count; f++) {
            bool covered = false;
            for (const Page *page = pages; page < pages + count; page++)
                for (size_t c = 0; c < page->claims.count; c++)
                    covered |=
                        duties[i].covers(page->claims.items + c,
                                         page->claims.items + page->claims.count, files.items[f]);
            if (!covered)
                write_format(faults, "%s: %s\n", files.items[f], duties[i].fault);
        }
        free(files.items);
    }
}

/* All that is wrong with the pages, or with the whole manual if none is named. */
static const char *faults_of(const char *root, Names named, bool redrawing, Writer *notes)
{
    Names all = files_in(root, "docs", (const char *[]){".md", NULL});
    assert_true(PUSH(all, "README.md"));
    Names paths = named.count ? named : all;
    Page *pages = TAKE(&test_memory, Page, paths.count);
    const char *program = absolute(getenv("GNOMON")), *work = scratch_path("pages");
    expect_exit(0, "rm -rf \"$T/pages\"");
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < paths.count; i++) {
        Page *page = &pages[i];
        page_read(page, root, paths.items[i]);
        page_check(page, arena_print(&page->arena, "%s/%zu", work, i), program, redrawing);
    }
    Writer faults = {&test_memory};
    if (!named.count)
        find_forgotten_files(root, pages, paths.count, &faults);
    for (size_t i = 0; i < paths.count; i++) {
        write_text(&faults, writer_text(&pages[i].faults));
        write_text(notes, writer_text(&pages[i].notes));
        page_free(&pages[i]);
    }
    free(all.items);
    return writer_text(&faults);
}

TEST(the_pages_are_true)
{
#ifdef GN_SANITIZE
    skip(); /* The other tests take the same code through the sanitizers, in less time. */
#endif
    Writer notes = {&test_memory};
    const char *faults = faults_of(absolute("."), chosen, redraw, &notes);
    printf("%s%s", writer_text(&notes), faults);
    fflush(stdout);
    assert_that(!*faults, "see above; docs/writing.md has the conventions");
}

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++)
        if (strcmp(arguments[i], "--redraw") == 0)
            redraw = true;
        else if (!PUSH(chosen, arguments[i]))
            return 3;
    if (count > 1)
        cmocka_set_test_filter("the_pages_are_true");
    /* Programs run side by side, and a thread that spins would hold up the others. */
    setenv("OMP_WAIT_POLICY", "passive", 0);
    const struct CMUnitTest tests[] = {CASE(the_pages_are_true)};
    return cmocka_run_group_tests_name(__FILE__, tests, begin_tests, end_tests);
}
