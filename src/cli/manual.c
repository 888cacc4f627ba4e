#include "cli/manual.h"

#include "cli/command.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Keeps roff from reading text as a request or an escape, or from printing it otherwise than it
 * is typed. What stands between backquotes is set in bold. */
static void write_escaped(Writer *page, const char *text)
{
    static const char *const escapes[256] = {['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq",
                                             ['"'] = "\\(dq", ['^'] = "\\(ha", ['~'] = "\\(ti"};
    bool bold = false;
    for (const char *c = text; *c; c++) {
        if (*c == '.' && (c == text || c[-1] == '\n'))
            write_text(page, "\\&");
        if (*c == '`') {
            bold = !bold;
            write_text(page, bold ? "\\fB" : "\\fR");
        } else if (escapes[(unsigned char)*c]) {
            write_text(page, escapes[(unsigned char)*c]);
        } else {
            write_bytes(page, c, 1);
        }
    }
}

/* `before` and `after` are roff. */
static void write_between(Writer *page, const char *before, const char *text, const char *after)
{
    write_text(page, before);
    write_escaped(page, text);
    write_text(page, after);
}

/* A reproducible build names its date in SOURCE_DATE_EPOCH. */
static void write_title(Writer *page)
{
    const char *epoch = getenv("SOURCE_DATE_EPOCH");
    time_t seconds = epoch ? (time_t)strtoll(epoch, NULL, 10) : time(NULL);
    struct tm day;
    char date[32] = "";
    if (gmtime_r(&seconds, &day))
        strftime(date, sizeof date, "%Y-%m-%d", &day);
    write_format(page, ".TH GNOMON 1 \"%s\" \"gnomon %s\"\n.nh\n.ad l\n", date, gn_version());
}

static void write_introduction(Writer *page)
{
    write_between(page, ".SH NAME\n", "gnomon - render and check shadow maps without a GPU", "\n");
    write_between(page, ".SH SYNOPSIS\n", "`gnomon` COMMAND [OPTIONS]", "\n");
    write_between(page, ".br\n", "`gnomon` [COMMAND] `--help`", "\n");
    write_between(page, ".br\n", "`gnomon --version`", "\n");
    write_between(page, ".SH DESCRIPTION\n", PROGRAM_SUMMARY, "\n");
    write_between(page, ".PP\n",
                  "Results go to standard output, and messages to standard error.\n"
                  "An output file is replaced whole or not at all.\n"
                  "The scenes that the examples name are installed in `share/gnomon`.",
                  "\n");
}

static void write_flag(Writer *page, const Flag *flag)
{
    write_text(page, ".TP\n");
    if (flag->letter)
        write_format(page, "\\fB\\-%c\\fR, ", flag->letter);
    write_between(page, "\\fB", flag->name, "\\fR");
    if (flag->value)
        write_between(page, " \\fI", flag->value, "\\fR");
    write_between(page, "\n", flag->help, "\n");
}

static void write_command(Writer *page, const Command *command)
{
    write_between(page, ".SS \"gnomon ", command->name, *command->operands ? " " : "");
    write_between(page, "", command->operands, "\"\n");
    write_between(page, "", command->summary, "\n");
    for (const Flag *const *flag = command->flags; *flag; flag++)
        write_flag(page, *flag);
    write_between(page, ".PP\nExamples:\n.PP\n.nf\n", command->examples, ".fi\n");
}

static void write_entry(Writer *page, const char *name, const char *meaning)
{
    write_between(page, ".TP\n\\fB", name, "\\fR\n");
    write_between(page, "", meaning, "\n");
}

static void write_keys(Writer *page)
{
    write_between(page, ".SH SCENE KEYS\n", KEYS_PREFACE, "\n");
    gn_key key;
    for (int i = 0; gn_describe_key(i, &key); i++) {
        write_entry(page, key.name, key.help);
        write_between(page, ".br\nValues: ", key.values, "");
        if (key.preset)
            write_between(page, "; default \\fB", key.preset, "\\fR");
        write_text(page, ".\n");
    }
}

void write_manual(Writer *page)
{
    write_title(page);
    write_introduction(page);
    write_text(page, ".SH COMMANDS\n");
    for (const Command *const *command = commands; *command; command++)
        write_command(page, *command);
    write_text(page, ".SH FILTERS\n");
    for (int i = 0; gn_filter_name(i); i++)
        write_entry(page, gn_filter_name(i), gn_filter_help(i));
    write_keys(page);
    write_between(page, ".SH EXIT STATUS\n", EXIT_CODES, "\n");
}
