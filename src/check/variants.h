/* Runs gnomon's own shaders on a driver, each against the C that it stands for. */
#pragma once

#include "gl/driver.h"
#include "judge/judge.h"
#include "shaders/emit.h"

/* A dialect as an engine uses it. */
typedef struct {
    const char *name;
    Dialect dialect;
    const char *defines;  /* macros as a one-line YAML mapping */
    const char *settings; /* the same, with keys under `shadow` */
} Flavour;

typedef struct {
    char name[96];
    const Flavour *flavour; /* NULL for a whole frame */
    Variant variant;        /* without its settings */
    FilterId filter;
    const char *options; /* a one-line YAML mapping with keys under `shadow` */

    int frame; /* its number in frames.h */

    enum { NOT_RUN, FAILED, PASSED } outcome;
    double worst, tolerance;
    char message[sizeof(gn_error){0}.message];
} VariantCheck;

typedef LIST(VariantCheck) VariantChecks;

/* `dialect` and `filter` are ABSENT for all. False if there is no memory. */
bool list_variants(int dialect, int filter, VariantChecks *checks);

/* What one thread checks with. */
typedef struct {
    gn_context *context;
    Gl *gl;
    int weight_bits;
} Examiner;

void check_variant(const Examiner *examiner, VariantCheck *check);
