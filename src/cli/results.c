#include "cli/results.h"

#include "cli/deliver.h"
#include "cli/progress.h"

#include <string.h>

const Flag quiet_flag = {"--quiet", NULL, "Prints no line for a case that passes.", 'q'};

/* A file's name must not steer the terminal, or pass for a line of the log. */
static void print_line(const char *status, const char *name, const char *message)
{
    printf("%-8s", status);
    for (; *name; name++)
        putchar((unsigned char)*name < ' ' ? '?' : *name);
    printf("%s%s\n", *message ? ": " : "", message);
}

static void print_result(void *context, const json_t *result, size_t done, size_t total)
{
    const Arguments *arguments = context;
    bool passed = strcmp(text_in(result, "status"), "passed") == 0;
    bool brief = flag_value(arguments, &quiet_flag) || (has_terminal() && total > 1);
    if (!flag_value(arguments, &json_flag) && !(passed && brief)) {
        hide_progress();
        print_line(passed               ? "ok"
                   : has_failed(result) ? "FAILED"
                                        : "updated",
                   text_in(result, "name"), text_in(result, "message"));
        fflush(stdout);
    }
    show_progress("cases", done, total);
}

Listener result_printer(const Arguments *arguments)
{
    return (Listener){print_result, (void *)arguments};
}

static void print_summary(const json_t *report)
{
    size_t i;
    const json_t *name;
    json_array_foreach (json_object_get(report, "pruned"), i, name)
        print_line("pruned", json_string_value(name), "");
    json_array_foreach (json_object_get(report, "unused"), i, name)
        print_line("unused", json_is_string(name) ? json_string_value(name) : "",
                   json_object_get(report, "pruned") ? "kept, because this suite did not write it"
                                                     : "");
    if (count_in(report, "updated"))
        printf("%d updated\n", count_in(report, "updated"));
    printf("%d passed, %d failed\n", count_in(report, "passed"), count_in(report, "failed"));
}

bool conclude(json_t *report, const char *folder, const Arguments *arguments, gn_error *error)
{
    report_count(report);
    if (!flag_value(arguments, &json_flag))
        print_summary(report);
    else if (!deliver_json(json_incref(report), REPORT_JSON_FLAGS, error))
        return false;
    if (folder && !report_write(report, folder, error))
        return false;
    *error = (gn_error){GN_CHECK_FAILED};
    return !count_in(report, "failed") ||
           (folder && fail_with(error, GN_CHECK_FAILED, "the report is %s/index.html", folder));
}
