/* A run's report. It is one JSON object, and the other forms are made from that. */
#pragma once

#include "check/result.h"

#include <stdio.h>

#define REPORT_JSON_FLAGS (JSON_INDENT(1) | JSON_REAL_PRECISION(10))

/* NULL if there is no memory. */
json_t *report_new(const char *title);

/* Sets its "passed", "failed" and "updated" from its cases. */
void report_count(json_t *report);

/* Writes report.json, junit.xml, summary.md and index.html. Images' paths are relative to the
 * folder. */
bool report_write(const json_t *report, const char *folder, gn_error *error);

/* Joins the reports of shards: files, or folders to search for report.json. A missing shard
 * becomes a failed case. The failures' images are copied to `folder`. */
json_t *reports_merge(const char *const paths[], size_t count, const char *folder, gn_error *error);

/* For XML and HTML, in text and in attributes. */
void put_escaped(FILE *out, const char *text);

void put_html(FILE *out, const json_t *report, const char *folder);
