/* What gnomon's SVG figures share. Each brings its own background, light or dark, and takes its
 * colours from Okabe and Ito's, which stay apart for the colour-blind. */
#pragma once

#include "base/writer.h"

/* The style sheet gives the classes `page`, `grid`, `frame`, `ink` (a fill), `note` (fainter text),
 * and s0 to s7, which set `color` for use as currentColor. `title` is plain text. */
void svg_begin(Writer *out, int width, int height, const char *title, const char *more_style);
void svg_end(Writer *out);

/* Any bytes, as text. `attributes` is markup, such as `text-anchor="end"`. */
void svg_text(Writer *out, double x, double y, const char *attributes, const char *text);
