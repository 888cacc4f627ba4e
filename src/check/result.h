/* The outcome of holding one image against another, as it goes into a report. */
#pragma once

#include "io/formats.h"

#include <jansson.h>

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
} Trial;

/* Gives the object that docs/testing.md describes, or NULL for an error that ends the run. */
json_t *judge_trial(const Trial *trial, gn_error *error);

void trial_free(Trial *trial);

/* A JSON string from text that may not be UTF-8, as a file's name may not. */
json_t *json_text(const char *text);

/* null for what JSON cannot hold. */
json_t *json_number(double number);

/* "" where the key is absent. */
const char *text_in(const json_t *object, const char *key);
bool has_failed(const json_t *result);
void append_message(json_t *result, const char *more);
