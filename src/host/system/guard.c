#include "host/system/guard.h"

#include "core/base/table.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>

FileState file_state(const char *path)
{
    FileState state;
    return system_examine(path, &state) == REGULAR_FILE ? state : (FileState){0};
}

/* Call it before a file is read, or where one is looked for and not found. The log may be NULL. */
static void file_log_add(FileLog *log, const char *path)
{
    if (!log)
        return;
    for (size_t i = 0; i < log->files.count; i++)
        if (strcmp(log->files.items[i].path, path) == 0)
            return;
    char *copy = strdup(path);
    if (!copy || !PUSH(log->files, (LoggedFile){copy, file_state(path)})) {
        free(copy);
        log->incomplete = true;
    }
}

bool file_log_refresh(FileLog *log)
{
    bool changed = false;
    for (size_t i = 0; i < log->files.count; i++) {
        LoggedFile *file = &log->files.items[i];
        FileState now = file_state(file->path);
        bool differs = memcmp(&now, &file->state, sizeof now) != 0;
        changed |= differs;
        log->has_later_change |= differs && i > 0;
        file->state = now;
    }
    return changed;
}

void file_log_free(FileLog *log)
{
    for (size_t i = 0; i < log->files.count; i++)
        free(log->files.items[i].path);
    free(log->files.items);
    *log = (FileLog){0};
}

static struct {
    bool is_on, out_of_memory;
    Arena memory;
    Table inputs; /* their paths, by device and inode */
    FileLog *log;
    atomic_int writers, stop_signal;
} guard;

static void stop_if_idle(void)
{
    if (guard.stop_signal && !guard.writers) {
        signal(guard.stop_signal, SIG_DFL);
        raise(guard.stop_signal);
    }
}

static void request_stop(int number)
{
    guard.stop_signal = number;
    stop_if_idle();
}

void guard_turn_on(void)
{
    guard.is_on = true;
    system_catch_endings(request_stop);
}

bool guard_is_on(void)
{
    return guard.is_on;
}

bool guard_begin_write(void)
{
    guard.writers += guard.is_on;
    return !guard.stop_signal;
}

void guard_end_write(void)
{
    guard.writers -= guard.is_on;
    stop_if_idle();
}

static void remember(const char *path, FileState file)
{
    const int64_t key[] = {file.device, file.inode};
    void **known = table_slot(&guard.inputs, &guard.memory, key, sizeof key);
    if (known && (!*known || strcmp(*known, path) != 0))
        *known = arena_print(&guard.memory, "%s", path);
    guard.out_of_memory |= !known || !*known;
}

void guard_input(const char *path)
{
    if (!guard.is_on)
        return;
    FileState file = file_state(path);
#pragma omp critical(gnomon_guard)
    {
        file_log_add(guard.log, path);
        if (file.inode)
            remember(path, file);
    }
}

void guard_log_inputs(FileLog *log)
{
    guard.log = log;
}

bool guard_allows(const char *path, gn_error *error)
{
    FileState file = guard.is_on ? file_state(path) : (FileState){0};
    if (!file.inode)
        return true;
    const int64_t key[] = {file.device, file.inode};
    const char *input;
    bool out_of_memory;
#pragma omp critical(gnomon_guard)
    {
        input = table_value(guard.inputs, key, sizeof key);
        out_of_memory = guard.out_of_memory;
    }
    if (out_of_memory)
        return fail_memory(error);
    /* During --watch, an output can get the inode of an input that has been saved anew. */
    if (!input || !is_same_file(file_state(input), file))
        return true;
    bool renamed = strcmp(input, path) != 0;
    return fail_in(error, path,
                   "this command uses the file%s%s, so it is kept; choose another output",
                   renamed ? " as " : "", renamed ? input : "");
}
