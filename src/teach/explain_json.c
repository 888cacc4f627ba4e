/* No text of the user's goes into it, so nothing needs escaping. */
#include "teach/explain.h"

static void put_number(Writer *out, const char *before, double value)
{
    write_text(out, before);
    write_format(out, isfinite(value) ? "%.9g" : "null", value);
}

static void put_numbers(Writer *out, const char *key, const double *values, int count)
{
    write_format(out, ", \"%s\": [", key);
    for (int i = 0; i < count; i++)
        put_number(out, i ? ", " : "", values[i]);
    write_text(out, "]");
}

#define FIELD(key, value) put_number(out, ", \"" key "\": ", value)
#define NUMBERS(key, ...) \
    put_numbers(out, key, (double[]){__VA_ARGS__}, COUNT(((double[]){__VA_ARGS__})))

static void put_truths(Writer *out, const char *key, const bool *values, int count)
{
    write_format(out, ", \"%s\": [", key);
    for (int i = 0; i < count; i++)
        write_format(out, "%s%s", i ? ", " : "", values[i] ? "true" : "false");
    write_text(out, "]");
}

static void put_entry(Writer *out, const Entry *entry)
{
    write_format(out, "{\"kind\": \"%s\", \"sample\": %d", entry->kind, entry->sample);
    FIELD("map", entry->layer == ABSENT ? NAN : entry->layer);
    FIELD("u", entry->u), FIELD("v", entry->v), FIELD("ref", entry->ref);
    FIELD("weight", entry->weight), FIELD("value", entry->value);
    const RecordedTap *tap = entry->tap;
    if (tap) {
        NUMBERS("offset", tap->offset[0], tap->offset[1]);
        NUMBERS("texel", tap->x, tap->y);
        put_numbers(out, "texel_weights",
                    (double[]){tap->shares[0], tap->shares[1], tap->shares[2], tap->shares[3]},
                    tap->texel_count);
        put_truths(out, "passes", tap->passes, tap->texel_count);
    }
    write_text(out, "}");
}

static void put_bias(Writer *out, const Story *story, const LayerStory *layer)
{
    const Bias *bias = &layer->bias;
    write_format(out, ", \"bias\": {\"automatic\": %s, \"receiver_plane\": %s",
                 story->automatic_bias ? "true" : "false", layer->tilt ? "true" : "false");
    FIELD("constant", bias->constant), FIELD("slope", bias->slope),
        FIELD("slope_applied", layer->lookup->slope_bias);
    FIELD("normal", bias->normal), FIELD("caster_depth", bias->caster_depth),
        FIELD("caster_normal", bias->caster_normal);
    FIELD("raster_constant", bias->raster_constant), FIELD("raster_slope", bias->raster_slope);
    write_text(out, "}");
}

static void put_search(Writer *out, const Recording *lookup)
{
    put_number(out, ", \"search\": {\"radius\": ", lookup->search_radius);
    FIELD("blocker_depth", lookup->tap_count ? lookup->blocker_depth : NAN),
        FIELD("penumbra_radius", lookup->radius);
    write_text(out, ", \"reads\": [");
    for (const RecordedRead *read = lookup->reads; read < lookup->reads + lookup->read_count;
         read++) {
        write_format(out, "%s{\"blocks\": %s", read > lookup->reads ? ", " : "",
                     read->blocks ? "true" : "false");
        NUMBERS("offset", read->offset[0], read->offset[1]);
        FIELD("depth", read->depth);
        write_text(out, "}");
    }
    write_text(out, "]}");
}

static void put_grid(Writer *out, const TexelGrid *grid)
{
    write_format(out, ", \"grid\": {\"left\": %d, \"top\": %d, \"side\": %d, \"depths\": [",
                 grid->left, grid->top, grid->side);
    for (int i = 0; i < grid->side * grid->side; i++)
        put_number(out, i ? ", " : "", grid->depths[i]);
    write_text(out, "]");
    put_truths(out, "passes", grid->passes, grid->side * grid->side);
    write_text(out, "}");
}

static void put_layer(Writer *out, const Story *story, const LayerStory *layer)
{
    const Recording *lookup = layer->lookup, *plain = layer->plain;
    write_format(out, "{\"map\": %d, \"inside\": %s", layer->number,
                 lookup->inside ? "true" : "false");
    FIELD("share", layer->share), FIELD("result", lookup->result),
        FIELD("texel_width", layer->texel);
    NUMBERS("size", layer->width, layer->height);
    put_numbers(out, "clip", layer->clip, 4);
    NUMBERS("unbiased", plain->u, plain->v, plain->ref);
    NUMBERS("lookup", lookup->u, lookup->v, lookup->ref);
    NUMBERS("texel", texel_x(layer, lookup), texel_y(layer, lookup));
    NUMBERS("depth_slope", plain->slope[0], plain->slope[1]);
    put_bias(out, story, layer);
    if (lookup->read_count)
        put_search(out, lookup);
    if (is_moment_filter(story->light->shadow.filter))
        NUMBERS("moments", lookup->blended[0], lookup->blended[1], lookup->blended[2],
                lookup->blended[3]);
    if (lookup->inside)
        put_grid(out, &layer->grid);
    write_text(out, "}");
}

static void put_sample(Writer *out, const Story *story, const SampleStory *sample)
{
    put_number(out, "{\"visibility\": ", sample->visibility);
    FIELD("reference", story->has_truth ? sample->truth : NAN);
    if (sample->situation != BACKGROUND) {
        FIELD("object", sample->object == ABSENT ? NAN : sample->object),
            FIELD("mesh", sample->part), FIELD("triangle", sample->triangle);
        NUMBERS("position", sample->position.x, sample->position.y, sample->position.z);
        NUMBERS("normal", sample->normal.x, sample->normal.y, sample->normal.z);
    }
    write_text(out, ", \"maps\": [");
    for (int i = 0; i < sample->layer_count; i++) {
        write_text(out, i ? ", " : "");
        put_layer(out, story, &sample->layers[i]);
    }
    write_text(out, "]}");
}

void tell_in_json(Writer *out, const Story *story, const Ledger *ledger)
{
    Cause cause = blame_pixel(story);
    put_number(out, "{\"visibility\": ", story->visibility);
    FIELD("level", grey_of(story)), FIELD("reference", story->has_truth ? story->truth : NAN);
    NUMBERS("pixel", story->x, story->y);
    write_format(out, cause.name ? ", \"cause\": \"%s\"" : ", \"cause\": null", cause.name);
    write_format(out, ", \"light\": %d, \"filter\": \"%s\",\n\"taps\": [", story->light_number,
                 filter_names[story->light->shadow.filter]);
    for (int i = 0; i < ledger->count; i++) {
        write_text(out, i ? ",\n" : "\n");
        put_entry(out, &ledger->entries[i]);
    }
    write_text(out, "],\n\"samples\": [");
    for (int i = 0; i < story->sample_count; i++) {
        write_text(out, i ? ",\n" : "\n");
        put_sample(out, story, &story->samples[i]);
    }
    write_text(out, "]}\n");
}
