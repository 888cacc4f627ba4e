#include "check/score.h"

#include "api/handles.h"
#include "base/maths.h"
#include "base/text.h"

#include <strings.h>

typedef struct {
    const Contest *contest;
    Score *scores; /* these hold sums until every view is in */
    size_t done;
    gn_error *error;
} Scorer;

typedef struct {
    gn_image facing, visibility;
} Truth;

static bool show_tracing(void *user, size_t done, size_t total)
{
    ((const Scorer *)user)->contest->progress("tracing the reference", done, total);
    return true;
}

static bool render(Scorer *scorer, const gn_scene *scene, gn_view view, bool is_truth,
                   gn_image *image)
{
    gn_render_options options = gn_default_render_options();
    options.view = view;
    options.type = GN_FLOAT;
    options.progress = is_truth ? show_tracing : NULL;
    options.progress_user = scorer;
    return gn_render(scorer->contest->context, scene, &options, image, scorer->error);
}

/* Setting `shader` passes over a light that has none, if another has one. */
static bool check_first_shader(const Sweep *sweep, int choice, const gn_scene *scene,
                               gn_error *error)
{
    bool named = false;
    for (const SweptKey *key = sweep->keys; key < sweep->keys + sweep->key_count; key++)
        named |= strcasecmp(key->key, FILTER_KEY) == 0 &&
                 find_name(filter_choices, swept_value(key, choice)->text) == FILTER_shader;
    return !named || scene_light(&scene->scene, 0)->shadow.filter == FILTER_shader ||
           fail_with(error, GN_BAD_INPUT, "the score is the first light's, which has no shader");
}

static bool add_choice(Scorer *scorer, const gn_scene *view, int choice, const Truth *truth)
{
    const Contest *contest = scorer->contest;
    contest->progress("scoring", scorer->done++,
                      (size_t)sweep_count(contest->sweep) * (size_t)contest->view_count);
    gn_image visibility = {0}, taps = {0};
    gn_scene *scene = sweep_scene(contest->sweep, choice, view, scorer->error);
    FilterId filter = scene ? scene_light(&scene->scene, 0)->shadow.filter : FILTER_hard;
    bool ok = scene && check_first_shader(contest->sweep, choice, scene, scorer->error) &&
              render(scorer, scene, GN_VIEW_VISIBILITY, false, &visibility) &&
              (filter == FILTER_shader || render(scorer, scene, GN_VIEW_TAPS, false, &taps));
    if (ok) {
        Score *sums = &scorer->scores[choice];
        sums->filter = filter_choices[filter];
        sums->bytes = shadow_bytes(&scene->context->renderer, &scene->scene);
        accuracy_add(&sums->accuracy, &truth->facing, truth->visibility.pixels, visibility.pixels,
                     taps.pixels);
    }
    gn_image_free(&visibility);
    gn_image_free(&taps);
    gn_scene_destroy(scene);
    return ok;
}

/* Traces one reference, and scores all the choices that share it with the choice `first`. */
static bool add_group(Scorer *scorer, const gn_scene *view, int first)
{
    const Sweep *sweep = scorer->contest->sweep;
    Truth truth = {0};
    gn_scene *scene = sweep_truth(sweep, first, view, scorer->error);
    bool ok = scene && render(scorer, scene, GN_VIEW_VISIBILITY, true, &truth.visibility);
    gn_scene_destroy(scene);

    /* Which pixels face the light does not depend on the filter, so it needs no rays. */
    scene = ok ? sweep_scene(sweep, first, view, scorer->error) : NULL;
    ok = scene && render(scorer, scene, GN_VIEW_FACING, false, &truth.facing);
    gn_scene_destroy(scene);

    for (int choice = first; ok && choice < sweep_count(sweep); choice++)
        if (sweep_same_truth(sweep, choice) == first)
            ok = add_choice(scorer, view, choice, &truth);
    gn_image_free(&truth.facing);
    gn_image_free(&truth.visibility);
    return ok;
}

Score *score_contest(const Contest *contest, Arena *arena, gn_error *error)
{
    const Sweep *sweep = contest->sweep;
    int count = sweep_count(sweep);
    Scorer scorer = {contest, TAKE_ZEROED(arena, Score, count), 0, error};
    bool ok = scorer.scores || fail_memory(error);
    for (int view = 0; ok && view < contest->view_count; view++)
        ok = sweep_validate(sweep, contest->views[view], error);
    for (int choice = 0; ok && choice < count; choice++) {
        if (sweep_same_truth(sweep, choice) == choice)
            for (int view = 0; ok && view < contest->view_count; view++)
                ok = add_group(&scorer, contest->views[view], choice);
        Score *score = &scorer.scores[choice];
        score->label = sweep_label(sweep, choice, arena);
        ok = ok && (score->label || fail_memory(error)) &&
             accuracy_finish(&score->accuracy, score->label, error);
    }
    return ok ? scorer.scores : NULL;
}

double score_cost(const Score *score, Cost cost)
{
    if (cost == COST_MEMORY)
        return (double)score->bytes / MEBIBYTE;
    return given(score->accuracy.taps) ? score->accuracy.taps : INFINITY;
}

static bool beats(const Score *a, const Score *b, Cost cost)
{
    double own = score_cost(a, cost), rival = score_cost(b, cost);
    return own <= rival && a->accuracy.rmse <= b->accuracy.rmse &&
           (own < rival || a->accuracy.rmse < b->accuracy.rmse);
}

void mark_front(Score *scores, int count, Cost cost)
{
    for (int i = 0; i < count; i++) {
        scores[i].on_front = true;
        for (int rival = 0; scores[i].on_front && rival < count; rival++)
            scores[i].on_front = !beats(&scores[rival], &scores[i], cost);
    }
}

static bool is_cheaper(const Score *a, const Score *b, Cost cost)
{
    const Cost order[] = {cost, cost == COST_TAPS ? COST_MEMORY : COST_TAPS};
    for (int i = 0; i < COUNT(order); i++)
        if (score_cost(a, order[i]) != score_cost(b, order[i]))
            return score_cost(a, order[i]) < score_cost(b, order[i]);
    return a->accuracy.rmse < b->accuracy.rmse;
}

const Score *cheapest_within(const Score *scores, int count, Cost cost, double max_rmse)
{
    const Score *best = NULL;
    for (int i = 0; i < count; i++)
        if (scores[i].accuracy.rmse <= max_rmse && (!best || is_cheaper(&scores[i], best, cost)))
            best = &scores[i];
    return best;
}
