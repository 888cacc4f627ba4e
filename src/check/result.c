#include "check/result.h"

#include "check/paths.h"
#include "check/pixels.h"

#include <string.h>
#include <unistd.h>

void picture_read(Picture *picture, Arena *arena, const char *path)
{
    image_file_read(arena, path, &picture->file, &picture->image, &picture->trouble);
}

void matchup_free(Matchup *matchup)
{
    gn_image_free(&matchup->expected.image);
    gn_image_free(&matchup->actual.image);
}

bool has_failed(const json_t *result)
{
    return strcmp(text_in(result, "status"), "passed") != 0 &&
           strcmp(text_in(result, "status"), "updated") != 0;
}

void append_message(json_t *result, const char *more)
{
    char joined[2048];
    const char *before = text_in(result, "message");
    snprintf(joined, sizeof joined, "%s%s%s", before, *before ? "; " : "", more);
    json_object_set_new(result, "message", json_text(joined));
}

static void add_figures(json_t *result, const gn_comparison *c, const gn_tolerance *tolerance)
{
    json_object_update_new(
        result,
        json_pack("{sI sI sI sf so s[ii] so so so ss}", "compared", (json_int_t)c->compared,
                  "differing", (json_int_t)c->differing, "past_level", (json_int_t)c->past_level,
                  "full_scale", c->full_scale, "max", json_number(c->max), "max_at", c->max_x,
                  c->max_y, "rmse", json_number(c->rmse), "psnr", json_number(c->psnr), "ssim",
                  json_number(c->ssim), "cause", c->cause));
    if (!c->differing)
        return;
    char words[300], past[80] = "";
    if (tolerance->level > 0)
        snprintf(past, sizeof past, ", %zu by more than %g", c->past_level, tolerance->level);
    snprintf(words, sizeof words,
             "%zu of %zu pixels differ%s; max %g at %d,%d; RMSE %.4g, PSNR %.2f dB, SSIM %.6f",
             c->differing, c->compared, past, c->max, c->max_x, c->max_y, c->rmse, c->psnr,
             c->ssim);
    append_message(result, words);
    snprintf(words, sizeof words, "it is the expected image %s", c->cause);
    if (*c->cause)
        append_message(result, words);
}

/* Saves a picture, if there is one, as NAME.ROLE.png or .pfm, in place of an earlier run's. */
static bool save(const Matchup *matchup, Arena *arena, json_t *result, const char *role,
                 const Picture *picture, gn_error *error)
{
    const char *paths[2];
    for (int floats = 0; floats < 2; floats++) {
        paths[floats] = arena_print(arena, "%s/images/%s.%s.%s", matchup->report_folder,
                                    matchup->name, role, floats ? "pfm" : "png");
        if (!paths[floats])
            return fail_memory(error);
    }
    const char *path =
        picture && picture->image.pixels ? paths[picture->image.type == GN_FLOAT] : NULL;
    for (int floats = 0; floats < 2; floats++)
        if (paths[floats] != path)
            unlink(paths[floats]);
    if (!path)
        return true;
    json_object_set_new(result, role, json_text(path + strlen(matchup->report_folder) + 1));
    return create_folder_of(path, error) &&
           (picture->file.size ? file_replace(path, &picture->file, 1, error)
                               : gn_image_write(path, &picture->image, matchup->threads, error));
}

/* Returns false only for an error that ends the run. */
static bool compare_pictures(const Matchup *matchup, json_t *result, bool *passed, Picture *diff,
                             gn_error *error)
{
    const gn_image *expected = &matchup->expected.image, *actual = &matchup->actual.image;
    gn_comparison comparison;
    /* Most cases of a suite pass, and need no diff. */
    if (!gn_compare(expected, actual, &matchup->tolerance, matchup->threads, &comparison,
                    matchup->diff_path ? &diff->image : NULL, error)) {
        append_message(result, error->message);
        return error->status == GN_BAD_INPUT;
    }
    *passed = comparison.passed;
    if (matchup->refuse_blank && is_blank(actual) && !is_blank(expected)) {
        append_message(result, "the image is blank, and its golden is not");
        *passed = false;
    }
    add_figures(result, &comparison, &matchup->tolerance);
    if (matchup->diff_path)
        return gn_image_write(matchup->diff_path, &diff->image, matchup->threads, error);
    return *passed || !matchup->report_folder ||
           gn_compare(expected, actual, &matchup->tolerance, matchup->threads, &comparison,
                      &diff->image, error);
}

json_t *matchup_result(const Matchup *matchup, gn_error *error)
{
    json_t *result = json_pack("{so ss ss}", "name", json_text(matchup->name), "status", "failed",
                               "message", "");
    Picture diff = {0};
    bool ok = result || fail_memory(error), passed = false;
    if (!matchup->expected.image.pixels)
        append_message(result, matchup->expected.trouble.message);
    if (!matchup->actual.image.pixels)
        append_message(result, matchup->actual.trouble.message);
    if (ok && matchup->expected.image.pixels && matchup->actual.image.pixels)
        ok = compare_pictures(matchup, result, &passed, &diff, error);
    if (passed)
        json_object_set_new(result, "status", json_string("passed"));

    Arena arena = {0};
    if (ok && matchup->report_folder)
        ok = save(matchup, &arena, result, "expected", passed ? NULL : &matchup->expected, error) &&
             save(matchup, &arena, result, "actual", passed ? NULL : &matchup->actual, error) &&
             save(matchup, &arena, result, "diff", passed ? NULL : &diff, error);
    arena_free(&arena);
    gn_image_free(&diff.image);
    if (!ok)
        json_decref(result);
    return ok ? result : NULL;
}
