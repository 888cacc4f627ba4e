/* Figures of what the renderer's own code does, as SVG or as CSV. */
#pragma once

#include "render/renderer.h"
#include "teach/axes.h"

/* One of the things that a figure compares. The settings are those of the scene's first light. */
typedef struct {
    const char *label;
    const Scene *scene;
} Subject;

typedef struct {
    Renderer *renderer;
    const Subject *subjects;
    int count; /* from 1 to MAX_CURVES */
    bool csv;
    double phase[2];  /* kernel: where in its texel the lookup lies, from 0 to 1 */
    double range[2];  /* edge: in texels from the edge; NaN to fit the curves */
    double near, far; /* precision */
} Plot;

/* Each takes its working memory from the writer's arena. */
typedef bool DrawPlot(Writer *out, const Plot *plot, gn_error *error);
DrawPlot plot_kernel, plot_edge, plot_pattern, plot_precision, plot_section;

#define LEAST_EDGE_RANGE (1.0 / 64)
enum { MOST_EDGE_REACH = 1024 };

/* The scene that plot_section() expects, as keys and values that end with NULL, for a light at
 * this angle to the floor's normal. NULL if there is no memory. */
const char *const *section_settings(Arena *arena, double angle);

static inline const Light *subject_light(const Subject *subject)
{
    return scene_light(subject->scene, 0);
}

/* A row's first field, and its comma. */
void begin_row(Writer *out, const char *label);

/* About how wide the longest label is on the page. */
int widest_label(const Plot *plot);
