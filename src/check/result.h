/* The outcome of holding one image against another, as it goes into a report. */
#pragma once

#include "check/json.h"
#include "io/formats.h"

typedef struct {
    gn_image image;
    Bytes file;       /* empty for a fresh render */
    gn_error trouble; /* why there is no image */
} Picture;

void picture_read(Picture *picture, Arena *arena, const char *path);

typedef struct {
    const char *name;
    Picture expected, actual;
    gn_tolerance tolerance;
    bool refuse_blank;
    int threads;
    const char *diff_path;     /* NULL, or where the diff goes whatever the verdict */
    const char *report_folder; /* NULL, or where a failure's images go */
} Matchup;

/* Gives the object that docs/testing.md describes, or NULL for an error that ends the run. */
json_t *matchup_result(const Matchup *matchup, gn_error *error);

void matchup_free(Matchup *matchup);

bool has_failed(const json_t *result);
void append_message(json_t *result, const char *more);
