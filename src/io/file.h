/* Whole files, in and out, and the folders that hold them. */
#pragma once

#include "base/arena.h"
#include "base/list.h"

typedef struct {
    const char *bytes; /* followed by a NUL */
    size_t size;
} Bytes;

/* A file larger than `limit` bytes is refused. */
bool file_read(Arena *arena, const char *path, size_t limit, Bytes *contents, gn_error *error);

/* Writes the pieces one after the other, and replaces the file whole or not at all. */
bool file_replace(const char *path, const Bytes *pieces, int count, gn_error *error);

/* Creates the folder and those above it, where they are missing. */
bool folder_create(const char *path, gn_error *error);

bool is_folder(const char *path);

typedef LIST(const char *) Names;

/* Adds the paths, relative to the folder, of the files below it that have one of the endings (a
 * list that ends with NULL), and sorts the names. Hidden files and links to folders are left out.
 */
bool folder_list(Arena *arena, const char *folder, const char *const endings[], Names *names,
                 gn_error *error);

int compare_names(const void *a, const void *b);
