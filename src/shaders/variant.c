/* Which shaders exist, and which of them suits a light. */
#include "shaders/sources.h"

const char *const form_names[] = {"sampler", "manual", "gather", "rgba8", "cube", NULL};
const char *const part_names[] = {"filter", "bias", "cascades", "contact", "packing", NULL};

Form form_for(bool cube, bool packed)
{
    return cube ? FORM_CUBE : packed ? FORM_RGBA8 : FORM_SAMPLER;
}

Variant variant_for(const Light *light, Part part)
{
    const ShadowSettings *settings = &light->shadow;
    Form form = form_for(light->type == LIGHT_POINT, settings->format == FORMAT_RGBA8);
    return (Variant){part, settings, part == PART_FILTER ? form : FORM_SAMPLER, DIALECT_GLSL,
                     settings->bias.receiver_plane ? TILT : NO_TILT};
}

const char *variant_name(const Variant *variant)
{
    return variant->part ? part_names[variant->part] : filter_names[variant->settings->filter];
}

const char *variant_fault(const Variant *variant)
{
    Family family = recipe_of(variant->settings).family;
    Form form = variant->form;
    if (variant->part != PART_FILTER)
        return form == FORM_SAMPLER ? NULL : "only filters have forms";
    if (family == NO_SHADER)
        return "gnomon has shaders for its own filters that use a shadow map, and no others";
    if (form == FORM_MANUAL &&
        (family == MOMENTS || variant->settings->filter == FILTER_lerp_depth))
        return "it uses no comparison sampler, so its one form serves";
    if (form == FORM_CUBE && family == MOMENTS)
        return "moments are blurred and read for each face, as a flat map";
    if (form != FORM_GATHER)
        return NULL;
    if (family != BOX && family != TENT && family != GAUSS)
        return "a gather would save it no taps";
    if (family == BOX && variant->settings->spacing != 1)
        return "a gather reads neighbouring texels, so it needs a spacing of 1";
    if (variant->tilt)
        return "a gather has one reference, which cannot follow the receiver's plane";
    return variant->dialect == DIALECT_ESSL ? "GLSL ES 3.00 has no gather" : NULL;
}

bool compares_by_hand(const Variant *variant)
{
    return variant->form == FORM_MANUAL || variant->form == FORM_RGBA8 ||
           variant->part != PART_FILTER || variant->settings->filter == FILTER_lerp_depth ||
           recipe_of(variant->settings).family == MOMENTS;
}
