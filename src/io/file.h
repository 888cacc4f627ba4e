/* Whole files, in and out. */
#pragma once

#include "base/arena.h"

typedef struct {
    const char *bytes; /* followed by a NUL */
    size_t size;
} Bytes;

/* A file larger than `limit` bytes is refused. */
bool file_read(Arena *arena, const char *path, size_t limit, Bytes *contents, gn_error *error);

/* Writes the pieces one after the other, and replaces the file whole or not at all. */
bool file_replace(const char *path, const Bytes *pieces, int count, gn_error *error);
