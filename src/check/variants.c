#include "check/variants.h"

#include "api/handles.h"
#include "check/emitted_shader.h"
#include "check/frames.h"
#include "shaders/sources.h"

#include <stdio.h>

/* Wraps and reversed Z are the same to every dialect, so each takes one of them along. */
static const Flavour flavours[] = {
    {"glsl", DIALECT_GLSL, "{}", "{}"},
    {"essl", DIALECT_ESSL, "{}", "{wrap: repeat}"},
    {"vulkan", DIALECT_VULKAN, "{}", "{wrap: border}"},
    {"hlsl", DIALECT_HLSL, "{}", "{reversed_z: true, wrap: border}"},
    {"unity", DIALECT_UNITY, "{}", "{wrap: mirror}"},
    {"unity-urp", DIALECT_UNITY, "{UNITY_URP: 1, UNITY_REVERSED_Z: 1}", "{reversed_z: true}"}};

/* Settings that bring other code in. */
static const struct {
    const char *name, *options;
    FilterId filter;
    Form form;
    Tilt tilt;
} specials[] = {{"odd weights", "{weights: [1, 4, 6, 3, 2]}", FILTER_gauss3},
                {"even weights", "{weights: [1, 3, 2, 1]}", FILTER_gauss3},
                {"unmerged", "{merge_taps: false}", FILTER_tent3},
                {"spaced", "{spacing: 0.6}", FILTER_box3},
                {"less", "{compare: less}", FILTER_bilinear, FORM_MANUAL},
                {"on a plane", "{}", FILTER_tent3, FORM_SAMPLER, TILT},
                {"on a plane", "{}", FILTER_pcss, FORM_SAMPLER, TILT_TOWARD_LIGHT},
                {"classic",
                 "{search: classic, noise: none, search_taps: 8, min_radius: 1, max_radius: 3, "
                 "search_bias: 0.05}",
                 FILTER_pcss},
                {"less bleeding", "{bleed_reduction: 0.3, blur: 1}", FILTER_vsm}};

static bool add(VariantChecks *checks, VariantCheck check, const char *detail)
{
    Variant variant = check.variant;
    variant.settings = &(ShadowSettings){.filter = check.filter, .spacing = 1};
    check.variant.dialect = variant.dialect = check.flavour->dialect;
    snprintf(check.name, sizeof check.name, "%s %s %s%s%s", variant_name(&variant),
             variant.part ? "part" : form_names[variant.form], check.flavour->name,
             *detail ? ", " : "", detail);
    return variant_fault(&variant) || PUSH(*checks, check);
}

static bool add_flavour(VariantChecks *checks, const Flavour *flavour, int filter)
{
    bool ok = true;
    for (int id = 0; id < FILTER_COUNT; id++)
        for (Form form = 0; form < FORM_COUNT && (filter == ABSENT || filter == id); form++)
            ok = ok && add(checks,
                           (VariantCheck){"",
                                          flavour,
                                          {.form = form},
                                          (FilterId)id,
                                          form == FORM_RGBA8 ? "{format: rgba8}" : "{}"},
                           "");
    for (int i = 0; i < COUNT(specials); i++)
        if (filter == ABSENT || filter == (int)specials[i].filter)
            ok = ok && add(checks,
                           (VariantCheck){"",
                                          flavour,
                                          {.form = specials[i].form, .tilt = specials[i].tilt},
                                          specials[i].filter,
                                          specials[i].options},
                           specials[i].name);
    /* Whole frames check the parts in GLSL, all but the packing of single depths. */
    for (Part part = flavour->dialect == DIALECT_GLSL ? PART_PACKING : PART_BIAS;
         filter == ABSENT && part < PART_COUNT; part++)
        ok = ok && add(checks, (VariantCheck){"", flavour, {part}, .options = "{}"}, "");
    return ok;
}

bool list_variants(int dialect, int filter, VariantChecks *checks)
{
    for (int i = 0; dialect <= DIALECT_GLSL && filter == ABSENT && frame_check_name(i); i++) {
        VariantCheck check = {.frame = i};
        snprintf(check.name, sizeof check.name, "a frame: %s", frame_check_name(i));
        if (!PUSH(*checks, check))
            return false;
    }
    for (const Flavour *flavour = flavours; flavour < flavours + COUNT(flavours); flavour++)
        if ((dialect == ABSENT || dialect == (int)flavour->dialect) &&
            !add_flavour(checks, flavour, filter))
            return false;
    return true;
}

static bool set_under_shadow(gn_scene *scene, const char *mapping, gn_error *error)
{
    const Node *map = node_parse(&scene->memory, mapping, (Origin){"the check", 0}, error);
    for (const Node *value = map ? map->first : NULL; value; value = value->next) {
        char key[64];
        snprintf(key, sizeof key, "shadow.%s", value->key);
        if (!scene_set_node(scene, key, value, NULL, error))
            return false;
    }
    return map;
}

static bool judge_filter(const Examiner *examiner, const Light *light, const Variant *variant,
                         Judgement *judgement, gn_error *error)
{

    bool own_weights =
        (compares_by_hand(variant) && recipe_of(variant->settings).family != MOMENTS) ||
        variant->form == FORM_GATHER;
    Exam exam = {light, variant->form == FORM_CUBE, variant->tilt,
                 own_weights ? 0 : examiner->weight_bits};
    EmittedShader shader;
    bool ok = emitted_shader_open(&shader, examiner->gl, variant, error) &&
              judge(&examiner->context->renderer, &exam, (Subject){emitted_shader_run, &shader},
                    judgement, error);
    emitted_shader_close(&shader);
    return ok;
}

static bool judge_variant(const Examiner *examiner, const VariantCheck *check, Judgement *judgement,
                          gn_error *error)
{
    Variant variant = check->variant;
    const Flavour *flavour = check->flavour;
    gn_scene *scene = gn_scene_create(examiner->context, error);
    bool ran = scene && gn_scene_set(scene, "shadow.filter", filter_names[check->filter], error) &&
               set_under_shadow(scene, flavour->settings, error) &&
               set_under_shadow(scene, check->options, error);
    if (ran) {
        const Light *light = scene_light(&scene->scene, 0);
        ShadowSettings settings = light->shadow;
        settings.shader.defines.node =
            node_parse(&scene->memory, flavour->defines, (Origin){0}, error);
        variant.settings = &settings;
        ran = settings.shader.defines.node &&
              (variant.part ? judge_part(examiner->gl, &variant, judgement, error)
                            : judge_filter(examiner, light, &variant, judgement, error));
    }
    gn_scene_destroy(scene);
    return ran;
}

void check_variant(const Examiner *examiner, VariantCheck *check)
{
    gn_error error = {0};
    Judgement judgement = {0};
    SamplerModel sampler = examiner->weight_bits ? SAMPLER_HARDWARE : SAMPLER_IDEAL;
    bool ran = check->flavour
                   ? judge_variant(examiner, check, &judgement, &error)
                   : judge_frame(examiner->gl, sampler, check->frame, &judgement, &error);
    check->outcome = !ran ? NOT_RUN : judgement.passed ? PASSED : FAILED;
    check->worst = judgement.worst;
    check->tolerance = judgement.tolerance;
    snprintf(check->message, sizeof check->message, "%s", ran ? judgement.where : error.message);
}
