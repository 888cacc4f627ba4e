#include "teach/ledger.h"

double visibility_after(const Story *story, const SampleStory *sample, BiasStep step)
{
    double dark = 0;
    for (const LayerStory *layer = sample->layers; layer < sample->layers + sample->layer_count;
         layer++)
        dark += layer->share * (1 - (float[]){layer->unblocked, layer->unblocked_aside,
                                              layer->lookup->result}[step]);
    return 1 - story->light->shadow.strength * (1 - sample->faded) * dark;
}

bool has_contact_hit(const Story *story, const SampleStory *sample)
{
    return story->light->shadow.contact.origin.file && sample->situation == RECEIVING &&
           sample->layer_count &&
           sample->visibility < visibility_after(story, sample, BIASED) - 1e-5;
}

static void enter(Ledger *ledger, Entry entry)
{
    if (entry.weight > 0 || entry.tap)
        ledger->entries[ledger->count++] = entry;
}

static void enter_layer(Ledger *ledger, FilterId filter, const LayerStory *layer, Entry whole)
{
    const Recording *lookup = layer->lookup;
    double total = 0;
    for (int i = 0; i < lookup->tap_count; i++)
        total += lookup->taps[i].weight;
    for (const RecordedTap *tap = lookup->taps; tap < lookup->taps + lookup->tap_count; tap++)
        enter(ledger, (Entry){tap->texel_count == 1 ? "point" : "bilinear", whole.sample,
                              layer->number, tap, tap->u, tap->v, tap->ref,
                              whole.weight * tap->weight / total, tap->value});
    if (!lookup->inside)
        enter(ledger,
              (Entry){"outside the map", whole.sample, ABSENT, .weight = whole.weight, .value = 1});
    else if (!lookup->tap_count)
        enter(ledger, (Entry){filter == FILTER_pcss      ? "no blocker"
                              : is_moment_filter(filter) ? "moments"
                                                         : "blended depth",
                              whole.sample, layer->number, NULL, lookup->u, lookup->v, lookup->ref,
                              whole.weight, lookup->result});
}

static void enter_sample(Ledger *ledger, const Story *story, int number)
{
    static const char *const situations[] = {"background", "turned from the light",
                                             "outside the cone", "takes no shadows", "no map"};
    const SampleStory *sample = &story->samples[number];
    const ShadowSettings *settings = &story->light->shadow;
    double whole = 1.0 / story->sample_count,
           left = whole * settings->strength * (1 - sample->faded);
    if (sample->situation != RECEIVING || !sample->layer_count || has_contact_hit(story, sample)) {
        enter(ledger, (Entry){has_contact_hit(story, sample) ? "contact shadow"
                                                             : situations[sample->situation],
                              number, ABSENT, .weight = whole, .value = sample->visibility});
        return;
    }
    double past_the_maps = 1;
    for (const LayerStory *layer = sample->layers; layer < sample->layers + sample->layer_count;
         layer++) {
        enter_layer(ledger, settings->filter, layer,
                    (Entry){.sample = number, .weight = left * layer->share});
        past_the_maps -= layer->share;
    }
    if (past_the_maps > 1e-6)
        enter(ledger, (Entry){"outside the map", number, ABSENT, .weight = left * past_the_maps,
                              .value = 1});
    enter(ledger, (Entry){"fade", number, ABSENT,
                          .weight = whole * settings->strength * sample->faded, .value = 1});
    enter(ledger, (Entry){"strength", number, ABSENT, .weight = whole * (1 - settings->strength),
                          .value = 1});
}

bool draw_up_ledger(Arena *arena, const Story *story, Ledger *ledger)
{
    int most = 0;
    for (const SampleStory *sample = story->samples; sample < story->samples + story->sample_count;
         sample++) {
        most += 3;
        for (int i = 0; i < sample->layer_count; i++)
            most += sample->layers[i].lookup->tap_count + 1;
    }
    *ledger = (Ledger){TAKE(arena, Entry, most)};
    for (int i = 0; ledger->entries && i < story->sample_count; i++)
        enter_sample(ledger, story, i);
    return ledger->entries;
}

int telling_sample(const Story *story)
{
    int best = 0;
    double least = INFINITY;
    for (int i = 0; i < story->sample_count; i++) {
        const SampleStory *sample = &story->samples[i];
        double dullness =
            (RECEIVING - sample->situation) + fabsf(sample->visibility - story->visibility);
        if (dullness < least)
            least = dullness, best = i;
    }
    return best;
}
