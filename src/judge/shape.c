/* Says what is wrong with a kernel: exactly, if a suspect fits, or else from its outline. */
#include "judge/diagnosis.h"
#include "judge/lineup.h"

static void name_shift(const Diagnosis *diagnosis, Move shift)
{
    float larger = fmaxf(fabsf(shift.u), fabsf(shift.v));
    int digits = larger < 0.01f ? 4 : 2;
    if (larger == 0)
        return;
    add_finding(diagnosis, "the lookup is shifted by %+.*f texels in u and %+.*f in v%s", digits,
                shift.u, digits, shift.v,
                fabsf(larger - 0.5f) < 0.01f
                    ? ". Texel centres lie at k + 0.5, so a blend by hand starts from "
                      "uv * size - 0.5"
                    : "");
}

static void name_slips(const Diagnosis *diagnosis, Slips slips)
{
    if (slips.swap == FRACTIONS_SWAPPED)
        add_finding(diagnosis, "axes swapped: the u and v weights are swapped. The fraction of u "
                               "must blend columns, and that of v rows");
    if (slips.swap == TAP_WEIGHTS_SWAPPED)
        add_finding(diagnosis, "axes swapped: the u and v weights are swapped. The tap at "
                               "(u[i], v[j]) has the weight wu[i] * wv[j]");
    if (slips.tap_shift != 0)
        add_finding(diagnosis,
                    "the merged taps are placed from a texel's corner, %+.1f texels off in u and "
                    "v. Each lies w1 / (w0 + w1) past the centre of its first texel",
                    slips.tap_shift);
    if (slips.shortfall)
        add_finding(diagnosis,
                    "the second pair of texels is one texel short%s. A merged tap covers two "
                    "texels, so the pairs start two apart",
                    slips.shortfall == EACH_SHORT ? ", and each later pair one more" : "");
}

static void name_culprit(const Diagnosis *diagnosis, const Suspect *culprit)
{
    const ShadowSettings *wanted = &diagnosis->court->settings, *own = &culprit->settings;
    if (own->filter != wanted->filter || own->weights.count != wanted->weights.count)
        add_finding(diagnosis, "this is `%s`, not %s%s", filter_names[own->filter],
                    wanted->weights.count ? "your weights" : filter_names[wanted->filter],
                    own->filter == FILTER_lerp_depth && wanted->filter != FILTER_hard
                        ? ". Compare each depth first, and blend the results"
                        : "");
    if (own->noise != wanted->noise)
        add_finding(diagnosis, "the pattern is %s for each pixel: this is shadow.noise=%s",
                    own->noise == NOISE_NONE ? "not turned" : "turned",
                    own->noise == NOISE_NONE ? "none" : "ign");
    if (culprit->coordinates == AXES_SWAPPED)
        add_finding(diagnosis, "axes swapped: it reads the map at (v, u)");
    if (culprit->coordinates == V_FLIPPED)
        add_finding(diagnosis, "v is flipped: it reads the map at (u, 1 - v). If your engine's "
                               "maps are that way up, flip v in --call");
    name_slips(diagnosis, culprit->slips);
    name_shift(diagnosis, culprit->shift);
}

/* A kernel's variance in the direction (1, slope), in texels squared. */
static float variance_along(const float *kernel, int slope)
{
    float total = 0, sum = 0, squares = 0;
    for (int y = 0; y < KERNEL_SIDE; y++)
        for (int x = 0; x < KERNEL_SIDE; x++) {
            float weight = kernel[y * KERNEL_SIDE + x], place = (float)(x + slope * y);
            total += weight, sum += weight * place, squares += weight * place * place;
        }
    return (squares / total - sum * sum / (total * total)) / 2;
}

static bool keeps_to_the_diagonal(const Judgement *judgement)
{
    const float one_tap = 0.26f; /* a bilinear tap's variance is at most ¼ */
    const float *measured = (const float *)judgement->kernels[1];
    float across = variance_along(measured, -1);
    return across < one_tap && variance_along(measured, 1) > across + one_tap;
}

/* The least distance from the centre that the farthest tap can have. A tap reads the texels
 * whose centres are within one texel along both axes. */
static float farthest_tap(const Trial *impulse, const float *answers, Move centre)
{
    float farthest = 0;
    for (size_t i = 0; i < impulse->experiment.count; i++) {
        float u = IMPULSE - impulse->spots[i].u * (float)impulse->width - centre.u;
        float v = IMPULSE - impulse->spots[i].v * (float)impulse->height - centre.v;
        if (fabsf(answers[i]) > 2 * FLOAT_TOLERANCE)
            farthest = fmaxf(farthest, hypotf(fmaxf(fabsf(u) - 1, 0), fmaxf(fabsf(v) - 1, 0)));
    }
    return farthest;
}

static void name_reach(const Diagnosis *diagnosis, float own, float wanted)
{
    const ShadowSettings *settings = &diagnosis->court->settings;
    const char *name = filter_names[settings->filter];
    bool is_disk = settings->filter == FILTER_disk || settings->filter == FILTER_poisson;
    float radius = (float)settings->radius, noticeable = 0.3f;
    if (is_disk && own > fmaxf(radius, diagnosis->court->reach - 1) + 0.01f)
        add_finding(diagnosis,
                    "points lie outside the unit disk, or the radius is too large: a tap is at "
                    "least %.1f texels from the lookup, and the radius is %g",
                    own, radius);
    else if (own > wanted + noticeable)
        add_finding(diagnosis, "the kernel reaches at least %.1f texels farther than %s's. %s",
                    own - wanted, name,
                    settings->filter == FILTER_pcss
                        ? "Check the penumbra's width, and look for points outside the unit disk"
                        : "Check the offsets, and the size of a texel");
    else if (own < wanted - noticeable)
        add_finding(
            diagnosis,
            "the kernel ends %.1f texels short of %s's. Check the outer weights, the loops' "
            "bounds, and that the size of a texel comes from the map, which is small here",
            wanted - own, name);
    else if (is_disk || settings->filter == FILTER_pcss)
        add_finding(diagnosis,
                    "the taps are not %s's. State yours with --set: shadow.points, shadow.taps and "
                    "shadow.noise. The noise `ign` is that of whole pixels: floor(gl_FragCoord.xy)",
                    name);
    else
        add_finding(diagnosis,
                    "the kernel is as wide as %s's, but its weights are those of no filter here",
                    name);
}

static bool describe_outline(const Diagnosis *diagnosis, const Evidence *evidence)
{
    const Trial *impulse = &evidence->impulse;
    float *expected = TAKE(&diagnosis->court->memory, float, impulse->experiment.count);
    if (!expected)
        return fail_memory(diagnosis->court->error);
    if (!ask_standard(diagnosis->court, impulse, (Move){0}, expected))
        return false;
    if (keeps_to_the_diagonal(diagnosis->judgement)) {
        add_finding(diagnosis, "only the diagonal is sampled. Look for a 2D offset that is stored "
                               "in a scalar, or for one loop counter used on both axes");
        return true;
    }
    Move own = kernel_centre(impulse, evidence->impulse_answers);
    Move wanted = kernel_centre(impulse, expected), shift = {own.u - wanted.u, own.v - wanted.v};
    /* Other points alone can move the centre by less, and the more the farther they reach. */
    float reach = farthest_tap(impulse, evidence->impulse_answers, shift);
    if (hypotf(shift.u, shift.v) < fmaxf(0.3f, reach / 10))
        shift = (Move){0};
    else
        add_finding(diagnosis, "the kernel's centre is shifted by %+.1f texels in u and %+.1f in v",
                    shift.u, shift.v);
    name_reach(diagnosis, farthest_tap(impulse, evidence->impulse_answers, shift),
               farthest_tap(impulse, expected, (Move){0}));
    return true;
}

bool diagnose_shape(const Diagnosis *diagnosis, bool *is_right)
{
    Evidence evidence;
    Suspect culprit;
    bool found;
    int known = diagnosis->judgement->finding_count;
    if (!gather_evidence(diagnosis->court, corrected(diagnosis), diagnosis->unbias, &evidence) ||
        !find_culprit(diagnosis->court, &evidence, &culprit, &found))
        return false;
    if (found)
        name_culprit(diagnosis, &culprit);
    *is_right = found && diagnosis->judgement->finding_count == known;
    return found || describe_outline(diagnosis, &evidence);
}
