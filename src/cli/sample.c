#include "cli/setup.h"
#include "io/csv.h"

#include <math.h>
#include <stdio.h>

static bool to_lookups(const Table *table, const char *path, gn_lookup *lookups, gn_error *error)
{
    for (size_t i = 0; i < table->lines.count; i++) {
        const double *row = table->values.items + 3 * i;
        lookups[i] = (gn_lookup){(float)row[0], (float)row[1], (float)row[2]};
        if (!isfinite(lookups[i].u) || !isfinite(lookups[i].v))
            return fail_at(error, ((Origin){path, table->lines.items[i]}),
                           "expected finite numbers for u and v");
    }
    return true;
}

static void print_results(const float *results, size_t count, bool json)
{
    fputs(json ? "[" : "", stdout);
    for (size_t i = 0; i < count; i++)
        printf(!json ? "%.9g\n" : i + 1 < count ? "%.9g, " : "%.9g", results[i]);
    fputs(json ? "]\n" : "", stdout);
}

static bool sample_table(const Setup *setup, const gn_image *map, const Table *table,
                         const Arguments *arguments, gn_error *error)
{
    Arena arena = {0};
    size_t count = table->lines.count;
    gn_lookup *lookups = TAKE(&arena, gn_lookup, count);
    float *results = TAKE(&arena, float, count);
    bool ok = ((lookups && results) || fail_memory(error)) &&
              to_lookups(table, arguments->operands.items[1], lookups, error) &&
              gn_sample(setup->context, setup->scene, map, lookups, count, results, error);
    if (ok)
        print_results(results, count, flag_value(arguments, &json_flag));
    arena_free(&arena);
    return ok;
}

static bool run(const Arguments *arguments, gn_error *error)
{
    static const char *const columns[] = {"u", "v", "ref", NULL};
    const char *map_path = arguments->operands.items[0];
    Setup setup;
    gn_image map = {0};
    Table table = {0};
    bool ok = open_setup(&setup, arguments, NULL, error) && gn_image_read(map_path, &map, error) &&
              (map.channels == 1 ||
               fail_at(error, ((Origin){map_path, 0}), "expected a grey image of depths")) &&
              csv_read(arguments->operands.items[1], columns, &table, error) &&
              sample_table(&setup, &map, &table, arguments, error);
    table_free(&table);
    gn_image_free(&map);
    close_setup(&setup);
    return ok;
}

const Command sample_command = {
    "sample",
    "MAP.pfm LOOKUPS.csv",
    "Filters a depth map at each row's u, v and ref, and prints one value a line.",
    2,
    2,
    FLAGS(&filter_flag, &set_flag, &json_flag, &threads_flag, &isa_flag),
    "  gnomon sample map.pfm lookups.csv --filter bilinear --set shadow.format=d16\n",
    run};
