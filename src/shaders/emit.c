/* One source serves every dialect (link.h), so it keeps to what they share:
 *
 * - Global names start with shadow_ or SHADOW_, and constants with CONSTANT.
 * - A vector's constructor gets all its components, and no int stands for a float.
 * - Matrices go through shadow_transform(), and textures through the preludes' functions.
 * - No blank line stands inside a function. */
#include "shaders/emit.h"

#include "base/image.h"
#include "base/text.h"
#include "base/writer.h"
#include "shaders/link.h"
#include "shaders/sources.h"
#include "shadow/kernels.h"
#include "shadow/patterns.h"

#include <stdio.h>
#include <string.h>

/* With the fewest digits that give the same float. */
static void write_float(Writer *out, float value)
{
    char text[32];
    double read = NAN;
    for (int digits = 6; digits <= 9 && (float)read != value; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        text[strcspn(text, ",")] = strchr(text, ',') ? '.' : '\0';
        parse_number(text, &read);
    }
    write_format(out, strpbrk(text, ".e") ? "%s" : "%s.0", text);
}

static void define_float(Writer *out, const char *name, double value)
{
    write_format(out, "#define %s ", name);
    write_float(out, (float)value);
    write_text(out, "\n");
}

static void define_disk(Writer *out, const char *name, const ShadowSettings *settings, int count)
{
    Disk disk;
    disk_fill(&disk, &settings->points,
              settings->filter == FILTER_poisson ? PATTERN_POISSON : settings->pattern, count);
    write_format(out, "#define %s_COUNT %d\n#define %s_POINTS", name, disk.count, name);
    for (int k = 0; k < disk.count; k++) {
        write_text(out, k % 2 ? " vec2(" : " \\n    vec2(");
        write_float(out, disk.x[k]);
        write_text(out, ", ");
        write_float(out, disk.y[k]);
        write_text(out, k + 1 < disk.count ? ")," : ")\n");
    }
}

static void define_kernel(Writer *out, Recipe recipe)
{
    int padding = recipe.width % 2 ? 1 : 2;
    write_format(out, "#define WIDTH %d\n#define TEXELS %d\n#define KERNEL", recipe.width,
                 texels_covered(recipe.width));
    for (int k = -padding; recipe.kernel && k < recipe.width + padding; k++) {
        write_text(out, k > -padding ? ", " : " ");
        write_float(out, k >= 0 && k < recipe.width ? recipe.kernel[k] : 0);
    }
    write_text(out, "\n");
}

/* The settings, as a source of macros. */
static const char *define_settings(Arena *arena, const Variant *variant, Recipe recipe)
{
    static const char *const operators[] = {"<=", "<", ">=", ">"};
    const ShadowSettings *settings = variant->settings;
    Writer out = {arena};
    write_format(&out, "#define PASSES %s\n#define BLUR %d\n", operators[settings->compare],
                 settings->blur);
    define_float(&out, "AWAY", settings->reversed_z ? -1 : 1);
    define_float(&out, "SPACING", settings->spacing);
    define_float(&out, "RADIUS", settings->radius);
    define_float(&out, "TENT_RADIUS",
                 fmaxf((float)recipe.width * (variant->narrowing > 0 ? variant->narrowing : 1), 2) /
                     2);
    define_float(&out, "SEARCH_BIAS", settings->search_bias);
    define_float(&out, "MIN_RADIUS", settings->min_radius);
    define_float(&out, "MAX_RADIUS", fmin(settings->max_radius, MAX_IMAGE_SIZE));
    define_float(&out, "BLEED_REDUCTION", settings->bleed_reduction);
    define_kernel(&out, recipe);
    if (recipe.family == DISK || recipe.family == PCSS) {
        define_disk(&out, "TAP", settings, settings->taps);
        define_disk(&out, "SEARCH", settings, settings->search_taps);
    }
    return writer_text(&out);
}

static const char *link_variant(Arena *arena, const Variant *variant)
{
    const ShadowSettings *settings = variant->settings;
    Recipe recipe = recipe_of(settings);
    const Switch switches[] = {
        {"BY_HAND", compares_by_hand(variant)},
        {"GATHER", variant->form == FORM_GATHER},
        {"PACKED", variant->form == FORM_RGBA8},
        {"CUBE", variant->form == FORM_CUBE},
        {"SLOPE", variant->tilt != NO_TILT},
        {"TOWARD_LIGHT", variant->tilt == TILT_TOWARD_LIGHT},
        {"EARLY_EXIT", !variant->no_early_exit},
        {"MERGED", settings->merge_taps},
        {"EVEN", recipe.width % 2 == 0},
        {"NOISE", settings->noise != NOISE_NONE},
        {"ROBUST", settings->search == SEARCH_ROBUST},
        {"OWN_SEARCH", !settings->points.count && settings->search_taps != settings->taps},
        {"HALF", settings->moment_bits == MOMENTS_16},
        {"hard", settings->filter == FILTER_hard},
        {"bilinear", settings->filter == FILTER_bilinear},
        {"lerp_depth", settings->filter == FILTER_lerp_depth},
        {"four_tap", settings->filter == FILTER_four_tap},
        {"vsm", settings->filter == FILTER_vsm},
        {"evsm", settings->filter == FILTER_evsm},
        {0}};
    static const char *const entries[] = {"shadow_moments", "shadow_blur", "shadow", NULL};
    static const char *const appended[] = {"shadow_appendix", NULL};
    const char *sources[MAX_SOURCES + 2] = {define_settings(arena, variant, recipe),
                                            variant->appendix ? variant->appendix : ""};
    const char *part = list_sources(variant, sources + 2);
    Linkage linkage = {sources, switches, part ? appended : entries, part, variant->suffix};
    /* A part is pasted beside a filter and other parts, which may need the same helpers. */
    char helper_suffix[32];
    snprintf(helper_suffix, sizeof helper_suffix, "_for_%s", part_names[variant->part]);
    linkage.helper_suffix = part && !variant->appendix && !variant->suffix ? helper_suffix : NULL;
    return sources[0] ? link_shader(arena, &linkage) : NULL;
}

const char *emit_call(Arena *arena, const char *shader, const char *function)
{
    const char *opening = arena_print(arena, " %s(", function);
    const char *at = opening ? strstr(shader, opening) : NULL;
    while (at && at[strlen(opening)] == ')') /* as comments name it */
        at = strstr(at + 1, opening);
    if (!at)
        return NULL;
    Writer call = {arena};
    write_text(&call, opening + 1);
    for (const char *end = at + strlen(opening) - 1; *end != ')';) {
        const char *last = end += 1 + strcspn(end + 1, ",)");
        while (last[-1] == ' ')
            last--;
        const char *name = last;
        while (is_word_letter(name[-1]))
            name--;
        write_format(&call, *end == ',' ? "%.*s, " : "%.*s)", (int)(last - name), name);
    }
    return writer_text(&call);
}

static void write_usage(Writer *out, const Variant *variant, const char *call)
{
    const ShadowSettings *settings = variant->settings;
    const char *const notes[][2] = {
        {"map", variant->dialect == DIALECT_UNITY
                    ? "the shadow map, through a linear comparison sampler"
                : settings->reversed_z
                    ? "the shadow map, through a linear sampler that passes where ref >= depth"
                    : "the shadow map, through a linear sampler that passes where ref <= depth"},
        {"depths", variant->form == FORM_RGBA8
                       ? "the packed shadow map, through a nearest sampler"
                       : "the shadow map, through a nearest sampler that does not compare"},
        {"moments",
         "what shadow_moments() and two shadow_blur() drew, through a linear sampler that clamps"},
        {"map_size", "(1 / width, 1 / height, width, height), as in Unity's _TexelSize"},
        {"coord", variant->form == FORM_CUBE
                      ? "the direction from the light, and the receiver's stored depth after bias"
                      : "the place in the map, from 0 to 1, and the receiver's depth after bias"},
        {"slope", "the receiver's change in depth for one texel along u and v"},
        {"spread",
         "texels of penumbra for each unit of depth. A sun: size tan(angle / 2) depth / width.\n"
         "//              A lamp: size radius (1 / near - 1 / far) / (2 tan(cone / 2))"},
        {"beyond_one", "0 for a sun, and near / (far - near) for a lamp"},
        {"pixel", "the fragment's position in pixels, which turns the pattern"}};
    Recipe recipe = recipe_of(settings);
    if (recipe.kernel && recipe.kernel == settings->weights.values)
        write_format(out, "// A shadow filter from gnomon: %d x %d weighted lookups.\n",
                     recipe.width, recipe.width);
    else
        write_format(out, "// gnomon's %s, %s.\n", filter_names[settings->filter],
                     gn_filter_help((int)settings->filter));
    write_format(out, "//\n//     float lit = %s; // from 0 in shadow to 1\n//\n", call);
    for (const char *name = strchr(call, '(') + 1; *name; name += strspn(name, ", )")) {
        size_t length = strcspn(name, ",)");
        for (int i = 0; i < COUNT(notes); i++)
            if (strlen(notes[i][0]) == length && strncmp(name, notes[i][0], length) == 0)
                write_format(out, "// %-12s %s\n", notes[i][0], notes[i][1]);
        name += length;
    }
}

const char *emit_shader(Arena *arena, const Variant *variant, gn_error *error)
{
    const char *fault = variant_fault(variant), *name = variant_name(variant);
    if (fault) {
        set_error(error, GN_BAD_INPUT, (Origin){0}, "no %s shader for %s: %s",
                  form_names[variant->form], name, fault);
        return NULL;
    }
    const char *code = link_variant(arena, variant);
    const char *entry = arena_print(arena, "shadow%s", variant->suffix ? variant->suffix : "");
    const char *call = code && entry && !variant->part ? emit_call(arena, code, entry) : NULL;
    Writer out = {arena, .failed = !code || (!call && !variant->part)};
    if (call)
        write_usage(&out, variant, call);
    else
        write_format(
            &out, "// gnomon's functions for %s. The comment on each says how to call it.\n", name);
    write_text(&out, code ? code : "");
    const char *text = writer_text(&out);
    return text || fail_memory(error) ? text : NULL;
}
