/* How `compare`, `test` and `report` print their results. */
#pragma once

#include "check/run.h"
#include "cli/setup.h"

extern const Flag quiet_flag;

/* Prints a line for each result: on a terminal or with --quiet, only for those that did not pass.
 */
Listener result_printer(const Arguments *arguments);

/* Writes the report if there is a folder for it, and prints its summary or, with --json, all of it.
 * Fails with GN_CHECK_FAILED if a case did. */
bool conclude(json_t *report, const char *folder, const Arguments *arguments, gn_error *error);
