#include "cli/results.h"

#include <limits.h>

static const Flag output_flag = {
    "--output", "DIR", "Where the joined report goes. The default is gnomon-report.", 'o'};

static bool run(const Arguments *arguments, gn_error *error)
{
    const char *given = flag_value(arguments, &output_flag),
               *folder = given ? given : "gnomon-report";
    json_t *report =
        reports_merge(arguments->operands.items, arguments->operands.count, folder, error);
    const json_t *cases = json_object_get(report, "cases"), *result;
    Listener listener = result_printer(arguments);
    size_t i;
    json_array_foreach (cases, i, result)
        listener.tell(listener.context, result, i + 1, json_array_size(cases));
    bool ok = report && conclude(report, folder, arguments, error);
    json_decref(report);
    return ok;
}

const Command report_command = {
    "report",
    "DIR|report.json...",
    "Joins the reports of a suite's shards into one. A missing shard fails.",
    1,
    INT_MAX,
    FLAGS(&output_flag, &quiet_flag, &json_flag),
    "  parallel gnomon test golden/suite.yaml --shard {}/4 ::: 1 2 3 4\n"
    "  gnomon report gnomon-report\n",
    run};
