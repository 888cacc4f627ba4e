#include "judge/diagnosis.h"

#include <string.h>

bool set_exam(const Renderer *renderer, const Light *light, bool cube, Exam *exam, gn_error *error)
{
    const Filter *filter = renderer->kernels->filter_for(&light->shadow);
    if (filter->prefilter || filter->trace)
        return fail_with(error, GN_BAD_INPUT, "a shader of your own cannot be held against %s: %s",
                         filter_names[light->shadow.filter],
                         filter->trace ? "that filter uses no shadow map"
                                       : "the check cannot run the passes that fill your map of "
                                         "moments");
    *exam = (Exam){light, cube || light->type == LIGHT_POINT,
                   light->shadow.bias.receiver_plane ? TILT : NO_TILT, .diagnose = true};
    return shadow_validate(&light->shadow, error);
}

static bool open_court(Court *court)
{
    const ShadowSettings *settings = &court->settings;
    if (settings->filter == FILTER_shader)
        return fail_with(court->error, GN_BAD_INPUT,
                         "a shader is held against one of gnomon's filters, not against `shader`");
    FilterSetup setup = {court->renderer->kernels->filter_for(settings), settings, .narrowing = 1};
    if (setup.filter->trace)
        return fail_with(court->error, GN_BAD_INPUT,
                         "the filter %s uses no shadow map, so no shader can be held against it",
                         filter_names[settings->filter]);
    setup.filter->prepare(&setup);
    /* A reach that varies is about 5 texels in the trials' maps. */
    court->reach = setup.filter->bound_reach ? 5 : setup.reach;
    court->has_moments = setup.filter->prefilter;
    court->bias = settings->bias.origin.file ? (float)settings->bias.constant : 0;
    return true;
}

bool judge(Renderer *renderer, const Exam *exam, Subject subject, Judgement *judgement,
           gn_error *error)
{
    Court court = {renderer, exam, exam->light->shadow, .error = error};
    court.settings.sampler = SAMPLER_IDEAL;
    Verdict verdict = {0};
    bool ok = open_court(&court) && reach_verdict(&court, subject, (Move){0}, &verdict);
    *judgement =
        (Judgement){ok && verdict.passed, verdict.judged, verdict.worst, verdict.tolerance};
    memcpy(judgement->where, verdict.where, sizeof judgement->where);
    ok = ok && (!exam->diagnose || diagnose(&court, subject, &verdict, judgement));
    arena_free(&court.memory);
    return ok;
}
