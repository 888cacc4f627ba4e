/* Finds out what is wrong with a subject. Each step undoes the faults that it finds, so that the
 * next can see those behind them. */
#pragma once

#include "judge/verdict.h"

typedef struct {
    Court *court;
    Judgement *judgement;
    Subject original;
    float gain, floor; /* its answers are floor + gain · the standard's */
    Move unbias;       /* cancels its hidden bias */
} Diagnosis;

/* Fills the kernels, and the findings if the verdict is a failure. */
bool diagnose(Court *court, Subject subject, const Verdict *verdict, Judgement *judgement);

PRINTF_LIKE(2) void add_finding(const Diagnosis *diagnosis, const char *format, ...);

/* The subject, with its gain and floor undone. */
Subject corrected(const Diagnosis *diagnosis);

bool measure_kernels(const Diagnosis *diagnosis);

/* Needs the kernels. `is_right` tells whether the subject has the standard's, well inside a square
 * map of two depths. */
bool diagnose_shape(const Diagnosis *diagnosis, bool *is_right);
