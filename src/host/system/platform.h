/* All that differs between systems. The Makefile builds posix/ or windows/. Paths are UTF-8, and a
 * call that fails sets errno. */
#pragma once

#include "core/base/error.h"
#include "core/base/text.h"

#include <fenv.h>
#include <stdint.h>
#include <stdio.h>

/* The tests know by these words that they must skip. */
#define BUILD_AGAIN " and build gnomon again"

#ifdef _WIN32
#define SEPARATORS "/\\"
#define SHARED_LIBRARY(name, version) name ".dll"
#define UNVERSIONED_LIBRARY(name) name ".dll"
#define HOW_TO_GET(package, file) "put " file " beside gnomon.exe"
#define HOW_TO_BUILD(packages) "the Windows build has none, so use WSL" BUILD_AGAIN
enum { HAS_POWERSHELL = true };
#else
#define SEPARATORS "/"
#ifdef __APPLE__
#define SHARED_LIBRARY(name, version) "lib" name "." version ".dylib"
#define UNVERSIONED_LIBRARY(name) "lib" name ".dylib"
#else
#define SHARED_LIBRARY(name, version) "lib" name ".so." version
#define UNVERSIONED_LIBRARY(name) "lib" name ".so"
#endif
#define HOW_TO_GET(package, file) "install " package
#define HOW_TO_BUILD(packages) "install " packages BUILD_AGAIN
enum { HAS_POWERSHELL = false };
#endif

/* ---- Files ---- */

enum { PATH_BYTES = 4096 };

typedef enum { NO_FILE, REGULAR_FILE, FOLDER, DEVICE_OR_PIPE } FileKind;

/* The time is that of the last change, which `cp -p` and archivers cannot set back. */
typedef struct {
    int64_t device, inode, size, seconds, nanoseconds;
} FileState;

/* Follows links. `state` may be NULL. */
FileKind system_examine(const char *path, FileState *state);

/* A broken link exists too. */
bool file_exists(const char *path);

/* Free of links, and with slashes. Only a root ends in one. */
bool system_real_path(const char *path, char real[PATH_BYTES]);

/* Calls `take` with each name in the folder, until that returns false. False if it cannot be read.
 */
bool system_list(const char *folder, bool (*take)(void *state, const char *name), void *state);

FILE *system_open(const char *path);
bool system_make_folder(const char *path);

/* For file.c alone, which asks the guard. A new file gets the permissions of `like`, unless that
 * is NULL, and fails if `like` is write-protected. */
FILE *system_create(const char *path, const char *like);
FILE *system_open_device(const char *path);
bool system_rename(const char *from, const char *to);
bool system_remove(const char *path);

/* A stream that gathers text. Once it is closed, the text is the caller's to free(). */
typedef struct {
    FILE *stream;
    char *text;
    size_t size;
} MemoryFile;

bool memory_file_open(MemoryFile *file);
bool memory_file_close(MemoryFile *file);

/* ---- Processes ---- */

/* Readies the program's streams, and returns its arguments in UTF-8, with slashes in paths. */
char **system_start(char **arguments);

/* Starts OpenMP's threads, each on a CPU of its own. They are free to move afterwards. */
void system_start_threads(int count);

long system_process_id(void);

/* For the signals that end a program. The default comes back with SIG_DFL. */
void system_catch_endings(void (*handler)(int number));
void system_ignore_closed_pipes(void);

/* What a program writes to this path goes to its last stream. */
#define PRODUCT_PATH "/dev/fd/3"
enum { INPUT_STREAM, OUT_STREAM, ERR_STREAM, PRODUCT_STREAM, STREAMS };

/* It has no name, and goes when it is closed. */
FILE *system_temporary_file(void);

/* Returns the exit status, or 128 plus the signal that ended it, or -1. After `seconds` it is
 * killed, and errno is ETIMEDOUT. */
int system_run(const char *const arguments[], FILE *const streams[STREAMS], int seconds);

/* NULL if it is missing. It is never closed, so that the next use finds it loaded. */
void *library_open(const char *name);

/* NULL if the library is NULL, or lacks it. */
void *library_symbol(void *library, const char *name);

/* ---- The clock and the terminal ---- */

double milliseconds_now(void);
void sleep_milliseconds(int count);
bool is_terminal(FILE *stream);
bool is_terminal_device(const char *path);

/* Engines flush denormals, trap on NaN or print decimal commas. Between these two, the calling
 * thread, and each thread that it starts, does none of that. */
typedef struct {
    fenv_t floats;
    void *locale;
    int locale_mode;
} CallerState;

CallerState enter_library(void);
void leave_library(const CallerState *caller);

/* ---- An OpenGL 4.5 context without a window, in a build that has OpenGL ---- */

typedef struct GlContext GlContext;

/* DRIVER_ANY takes a GPU if there is one. */
typedef enum { DRIVER_ANY, DRIVER_SOFTWARE, DRIVER_GPU } DriverChoice;

GlContext *gl_context_open(DriverChoice choice, bool *is_software, gn_error *error);
void gl_context_close(GlContext *context);
bool gl_context_enter(const GlContext *context);
void gl_context_leave(const GlContext *context);

/* The context must be current. */
void *gl_context_function(const GlContext *context, const char *name);

/* Keeps drivers from printing errors where there is no desktop. */
void system_quiet_drivers(void);
