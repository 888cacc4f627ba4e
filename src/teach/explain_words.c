#include "teach/explain.h"

#include "shadow/raster_unit.h"

#include <stdio.h>

enum { SHOWN_SIDE = 8, MOST_SHOWN_TAPS = 64 };

static void tell_surface(Writer *out, const Story *story, const SampleStory *sample)
{
    static const char *const endings[] = {
        [TURNED_AWAY] = "This side is turned from the light, so it is 0 without a lookup.",
        [OUTSIDE_CONE] = "It lies outside the spot's cone, so it is 0 without a lookup.",
        [NOT_RECEIVING] = "The object takes no shadows, so it is 1 without a lookup."};
    write_text(out, "\nThe surface\n");
    if (sample->situation == BACKGROUND) {
        write_text(out, "  No triangle covers it. The background counts as 1.\n");
        return;
    }
    write_format(out,
                 sample->object == ABSENT ? "  triangle %d of the ground"
                                          : "  triangle %d of objects[%d]",
                 sample->triangle, sample->object);
    write_format(out, sample->part && sample->object != ABSENT ? ", mesh %d\n" : "\n",
                 sample->part);
    Vec3 p = sample->position, n = vec_add(sample->normal, (Vec3){0, 0, 0});
    write_format(out,
                 "  world position  (%.4f, %.4f, %.4f)\n  normal          (%.3f, %.3f, %.3f), %.1f "
                 "degrees from the light\n",
                 p.x, p.y, p.z, n.x, n.y, n.z, acos(CLAMP(sample->cosine, -1, 1)) * 180 / PI);
    if (sample->situation != RECEIVING)
        write_format(out, "  %s\n", endings[sample->situation]);
    else if (!sample->layer_count)
        write_format(out, "  %s reads no map here, and gives %.4f.\n",
                     filter_names[story->light->shadow.filter], sample->visibility);
}

static void tell_place(Writer *out, const Story *story, const LayerStory *layer)
{
    static const char *const faces[] = {"+X", "-X", "+Y", "-Y", "+Z", "-Z"};
    const double *clip = layer->clip;
    write_text(out, "\nThe map");
    if (story->light->type == LIGHT_POINT)
        write_format(out, ": face %s of the cube", faces[layer->number]);
    else if (story->map_count > 1)
        write_format(out, ": cascade %d of %d, counted from 0, with a share of %.3f", layer->number,
                     story->map_count, layer->share);
    write_format(out, "\n  %d x %d texels of %s, here each %.4g wide\n", layer->width,
                 layer->height, format_names[story->light->shadow.format], layer->texel);
    write_format(out, "  light's clip    (%.5f, %.5f, %.5f, %.5f)\n", clip[0], clip[1], clip[2],
                 clip[3]);
    if (layer->plain->inside)
        write_format(out, "  u, v, depth     (%.6f, %.6f, %.6f)\n  in texels       (%.3f, %.3f)\n",
                     layer->plain->u, layer->plain->v, layer->plain->ref,
                     texel_x(layer, layer->plain), texel_y(layer, layer->plain));
    if (!layer->lookup->inside)
        write_text(out, "  The lookup lies outside the map, so it counts as lit.\n");
}

static void tell_bias(Writer *out, const Story *story, const LayerStory *layer)
{
    const Bias *bias = &layer->bias;
    const Recording *lookup = layer->lookup, *plain = layer->plain;
    const ShadowSettings *settings = &story->light->shadow;
    double away = settings->reversed_z ? -1 : 1,
           steepest = fmaxf(fabsf(plain->slope[0]), fabsf(plain->slope[1]));
    double unit = raster_bias_unit(settings->format);
    write_format(out, "\nThe bias%s\n", story->automatic_bias ? ", chosen automatically" : "");
    if (bias->normal != 0 && plain->inside)
        write_format(out,
                     "  normal          %.4g texels: moves the lookup by (%+.3f, %+.3f) texels and "
                     "its depth by %+.6f\n",
                     bias->normal, texel_x(layer, lookup) - texel_x(layer, plain),
                     texel_y(layer, lookup) - texel_y(layer, plain),
                     lookup->ref + away * (bias->constant + lookup->slope_bias) - plain->ref);
    if (bias->constant != 0)
        write_format(out, "  constant        %+.6f on the reference\n", -away * bias->constant);
    if (bias->slope != 0)
        write_format(
            out, "  slope           %+.6f on the reference, from %.4g times the angle's tangent\n",
            -away * lookup->slope_bias, bias->slope);
    if (layer->tilt)
        write_format(
            out, "  receiver plane  (%+.6f, %+.6f) on a tap's reference for each texel aside%s\n",
            lookup->slope[0], lookup->slope[1],
            layer->tilt == TILT ? "" : ", toward the light only");
    if (bias->raster_slope != 0 && !settings->map)
        write_format(out, "  raster_slope    %.4g: %+.6f on this surface's stored depths\n",
                     bias->raster_slope, away * bias->raster_slope * steepest);
    if (bias->raster_constant != 0 && !settings->map)
        write_format(out, "  raster_constant %.4g: %s%+.2g on every stored depth\n",
                     bias->raster_constant, settings->format == FORMAT_D32F ? "at most " : "",
                     away * bias->raster_constant * unit);
    if (bias->caster_depth != 0 || bias->caster_normal != 0)
        write_format(out,
                     "  casters         move %.4g texels from the light, and up to %.4g inward\n",
                     bias->caster_depth, bias->caster_normal);
    write_format(out, "  reference       %.6f, at texel (%.3f, %.3f)\n", lookup->ref,
                 texel_x(layer, lookup), texel_y(layer, lookup));
}

static void tell_grid(Writer *out, const TexelGrid *grid)
{
    int first = (grid->side - SHOWN_SIDE) / 2;
    write_text(out,
               "\nThe stored depths. A # marks one that fails against the reference.\n        ");
    for (int x = first; x < first + SHOWN_SIDE; x++)
        write_format(out, " %8d ", grid->left + x);
    for (int y = first; y < first + SHOWN_SIDE; y++) {
        write_format(out, "\n  %6d", grid->top + y);
        for (int i = y * grid->side + first; i < y * grid->side + first + SHOWN_SIDE; i++)
            write_format(out, " %.6f%c", grid->depths[i], grid->passes[i] ? ' ' : '#');
        out->length -= !out->failed && out->bytes[out->length - 1] == ' ';
    }
    write_text(out, "\n");
}

static void tell_search(Writer *out, const Recording *lookup)
{
    int blockers = 0;
    for (int i = 0; i < lookup->read_count; i++)
        blockers += lookup->reads[i].blocks;
    write_format(out, "\nThe blocker search\n  %d of %d depths within %.2f texels are blockers\n",
                 blockers, lookup->read_count, lookup->search_radius);
    if (blockers)
        write_format(out,
                     "  their mean lies at depth %.6f, so the penumbra's radius is %.3f texels\n",
                     lookup->blocker_depth, lookup->radius);
}

static void tell_layer(Writer *out, const Story *story, const LayerStory *layer)
{
    const float *blended = layer->lookup->blended;
    FilterId filter = story->light->shadow.filter;
    tell_place(out, story, layer);
    if (!layer->lookup->inside)
        return;
    tell_bias(out, story, layer);
    tell_grid(out, &layer->grid);
    if (filter == FILTER_pcss)
        tell_search(out, layer->lookup);
    else if (filter == FILTER_lerp_depth)
        write_format(out, "\nThe four nearest depths blend to %.6f, which is compared once.\n",
                     blended[0]);
    else if (is_moment_filter(filter))
        write_format(out,
                     filter == FILTER_vsm ? "\nThe blurred moments are (%.6g, %.6g)"
                                          : "\nThe blurred moments are (%.6g, %.6g, %.6g, %.6g)",
                     blended[0], blended[1], blended[2], blended[3]);
    if (is_moment_filter(filter))
        write_format(out, ", which bound the lit share by %.4f.\n", layer->lookup->result);
}

static void tell_entry(Writer *out, const Entry *entry)
{
    const RecordedTap *tap = entry->tap;
    if (tap)
        write_format(out, "  (%+7.3f, %+7.3f)  %.6f ", tap->offset[0], tap->offset[1], tap->ref);
    for (int i = 0; tap && i < 4; i++)
        write_format(out,
                     i >= tap->texel_count                      ? "       "
                     : tap->shares[i] == floorf(tap->shares[i]) ? " %5.0f%c"
                                                                : " %5.1f%c",
                     tap->shares[i], tap->passes[i] ? ' ' : '#');
    if (!tap)
        write_format(out, "  %-57s", entry->kind);
    write_format(out, "  %.4f x %.4f = %.4f\n", entry->weight, entry->value,
                 entry->weight * entry->value);
}

static void tell_sum(Writer *out, const Story *story, const Ledger *ledger, int told)
{
    write_format(out,
                 "\nThe taps of %s. Texels are upper left, upper right, lower left and lower "
                 "right.\n  %-20s%-10s%-29s%s\n",
                 filter_names[story->light->shadow.filter], "offset in texels", "reference",
                 " texel weights in 256ths", "weight   value");
    double sum = 0, weight = 0, rest = 0;
    int shown = 0, hidden = 0;
    for (const Entry *entry = ledger->entries; entry < ledger->entries + ledger->count; entry++) {
        sum += entry->weight * entry->value;
        if (entry->sample == told && shown++ < MOST_SHOWN_TAPS)
            tell_entry(out, entry);
        else
            hidden++, weight += entry->weight, rest += entry->weight * entry->value;
    }
    char label[64];
    snprintf(label, sizeof label, "%d more%s, listed by --json", hidden,
             story->sample_count > 1 ? ", with the other samples'" : "");
    if (hidden)
        tell_entry(out, &(Entry){label, .weight = weight, .value = weight > 0 ? rest / weight : 0});
    write_format(out, "  %-76s  %.4f\n", "sum", sum);
}

void tell_in_words(Writer *out, const Story *story, const Ledger *ledger)
{
    int told = telling_sample(story);
    const SampleStory *sample = &story->samples[told];
    write_format(out, "Pixel %d,%d has a visibility of %.4f: level %d of 255.\n", story->x,
                 story->y, story->visibility, grey_of(story));
    if (story->sample_count > 1)
        write_format(out, "That is the mean of %d samples, and this is the story of sample %d.\n",
                     story->sample_count, told);
    tell_surface(out, story, sample);
    for (int i = 0; i < sample->layer_count; i++)
        tell_layer(out, story, &sample->layers[i]);
    if (sample->layer_count || story->sample_count > 1)
        tell_sum(out, story, ledger, told);
    Cause cause = blame_pixel(story);
    write_text(out, "\nThe truth\n");
    if (!story->has_truth)
        write_text(out, "  It is not known: tracing rays needs Embree.\n");
    else
        write_format(out, "  Rays to the light give %.4f, so the pixel is %s by %.4f.\n",
                     story->truth,
                     !cause.name                        ? "off only"
                     : story->visibility > story->truth ? "too light"
                                                        : "too dark",
                     fabsf(story->visibility - story->truth));
    if (cause.name)
        write_format(out, "  The cause is %s.\n  %s\n", cause.name, cause.words);
}
