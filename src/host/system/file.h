/* Whole files, in and out, and the folders that hold them. */
#pragma once

#include "core/base/arena.h"
#include "core/base/list.h"
#include "host/system/platform.h"

#define fail_in(error, path, ...) fail_at(error, ((Origin){path, 0}), __VA_ARGS__)

/* Reads an input, which the guard then protects. A file larger than `limit` bytes is refused. */
bool file_read(Arena *arena, const char *path, size_t limit, Bytes *contents, gn_error *error);

/* file_read() for an earlier run's output, which this run may replace: a golden or a report. */
bool output_read(Arena *arena, const char *path, size_t limit, Bytes *contents, gn_error *error);

/* Up to `size` bytes, to tell what kind of file it is. None if it cannot be read. */
Bytes file_start(Arena *arena, const char *path, size_t size);

/* Writes the pieces one after the other, and replaces the file whole or not at all. */
bool file_replace(const char *path, const Bytes *pieces, int count, gn_error *error);

/* A file that is gone already is fine. */
bool file_remove(const char *path, gn_error *error);

/* Creates the folder and those above it, where they are missing. */
bool folder_create(const char *path, gn_error *error);

bool is_folder(const char *path);

typedef LIST(const char *) Names;

void sort_names(Names *names);

/* Adds the names in the folder, but for hidden ones, and sorts the list. */
bool folder_entries(Arena *arena, const char *folder, Names *names, gn_error *error);

/* The same for the files below it that have one of the endings (a list that ends with NULL), by
 * their paths from the folder. Links are followed, unless they lead back to a folder on the way. */
bool folder_list(Arena *arena, const char *folder, const char *const endings[], Names *names,
                 gn_error *error);

/* Adds the paths that match a pattern with * and ?, in any letter case, or else the pattern. */
bool expand_pattern(Arena *arena, const char *pattern, Names *paths, gn_error *error);

/* ---- The parts of a path ---- */

const char *last_step(const char *path);
/* In place, it turns the system's other separator into slashes. */
char *with_slashes(char *path);
/* The length of a path without its last step, and without the ending of that step. */
int folder_length(const char *path);
int length_without_ending(const char *path);

/* Creates the folders that lead to a file. */
bool create_folder_of(const char *path, gn_error *error);

/* The way to a file from the folder that holds the path `from`, which need not exist yet. Links
 * among the folders are resolved, since .. leads out of a link's target. NULL on failure. */
const char *relative_path(Arena *arena, const char *from, const char *file, gn_error *error);

/* ---- Which files some work has read, and whether they have changed since ---- */

/* All zero for a path that leads to no regular file. */
FileState file_state(const char *path);

static inline bool is_same_file(FileState a, FileState b)
{
    return a.inode && a.inode == b.inode && a.device == b.device;
}

typedef struct {
    char *path;
    FileState state; /* from just before it was read */
} LoggedFile;

/* A zeroed log is empty. */
typedef struct {
    LIST(LoggedFile) files;
    bool has_later_change; /* some refresh found one in a file other than the first */
    bool incomplete;       /* there was no memory for an entry */
} FileLog;

/* Takes each file's state anew, and tells whether one differs. */
bool file_log_refresh(FileLog *log);

void file_log_free(FileLog *log);
