/* A progress bar on standard error, if that is a terminal. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool has_terminal(void);

/* The bar goes away when `done` reaches `total`. */
void show_progress(const char *label, size_t done, size_t total);
void hide_progress(void);

/* A gn_render_options.progress that shows nothing of a quick frame. */
bool show_slow_frame(void *label, size_t done, size_t total);
