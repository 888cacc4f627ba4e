#ifdef __linux__
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#endif
#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/threads.h"
#include "host/system/platform.h"

#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#ifndef __linux__
extern char **environ;
#endif

char **system_start(char **arguments)
{
    return arguments;
}

#if defined(__linux__) && defined(_OPENMP)
static void idle(void *job, int index)
{
    (void)job, (void)index;
}
#endif

/* In a virtual machine, Linux may start a thread on its parent's CPU, where each then spins for
 * milliseconds while it waits for the other. With one thread too many, OpenMP sleeps instead. */
void system_start_threads(int count)
{
#if defined(__linux__) && defined(_OPENMP)
    int first_cpu = sched_getcpu();
    if (count < 2 || count != omp_get_num_procs() || first_cpu < 0)
        return;
#pragma omp parallel num_threads(count + 1)
    {
        cpu_set_t allowed, own;
        if (omp_get_thread_num() < count && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
            size_t cpu = (size_t)first_cpu;
            for (int passed = 0; passed < omp_get_thread_num(); passed += CPU_ISSET(cpu, &allowed))
                cpu = (cpu + 1) % CPU_SETSIZE;
            CPU_ZERO(&own);
            CPU_SET(cpu, &own);
            if (sched_setaffinity(0, sizeof own, &own) == 0)
                sched_setaffinity(0, sizeof allowed, &allowed);
        }
    }
    /* That ends the spare one, and leaves the others awake. */
    in_parallel(count, count, idle, NULL);
#else
    (void)count;
#endif
}

long system_process_id(void)
{
    return getpid();
}

void system_catch_endings(void (*handler)(int number))
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (int i = 0; i < COUNT(endings); i++)
        if (signal(endings[i], handler) == SIG_IGN)
            signal(endings[i], SIG_IGN);
    /* Past a file size limit, a write should fail like any other. */
    signal(SIGXFSZ, SIG_IGN);
}

void system_ignore_closed_pipes(void)
{
    signal(SIGPIPE, SIG_IGN);
}

static bool start(const char *const arguments[], FILE *const streams[STREAMS], pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (!cause) {
        for (int i = 0; i < STREAMS && !cause; i++)
            cause = posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
        if (!cause)
            cause =
                posix_spawnp(child, *arguments, &actions, NULL, (char *const *)arguments, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    errno = cause;
    return !cause;
}

int system_run(const char *const arguments[], FILE *const streams[STREAMS], int seconds)
{
    pid_t child = 0, ended;
    if (!start(arguments, streams, &child))
        return -1;
    double deadline = milliseconds_now() + 1e3 * seconds;
    int how = 0;
    while ((ended = waitpid(child, &how, WNOHANG)) == 0) {
        if (milliseconds_now() > deadline) {
            kill(child, SIGKILL);
            waitpid(child, NULL, 0);
            errno = ETIMEDOUT;
            return -1;
        }
        sleep_milliseconds(1);
    }
    return ended != child ? -1 : WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how);
}

void *library_open(const char *name)
{
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

#ifdef GN_SANITIZE
/* Vulkan's loader unloads its drivers. What their globals pointed to would then count as leaks. */
__attribute__((visibility("default"))) int dlclose(void *library)
{
    (void)library;
    return 0;
}
#endif

void *library_symbol(void *library, const char *name)
{
    return library ? dlsym(library, name) : NULL;
}

double milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

void sleep_milliseconds(int count)
{
    nanosleep(&(struct timespec){count / 1000, count % 1000 * 1000000L}, NULL);
}

CallerState enter_library(void)
{
    CallerState caller = {0};
    fegetenv(&caller.floats);
    fesetenv(FE_DFL_ENV);
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    caller.locale = plain ? uselocale(plain) : NULL;
    return caller;
}

void leave_library(const CallerState *caller)
{
    if (caller->locale)
        freelocale(uselocale(caller->locale));
    fesetenv(&caller->floats);
}

void system_quiet_drivers(void)
{
    /* That is the Vulkan layer with which Mesa orders its devices. */
    if (!getenv("XDG_RUNTIME_DIR"))
        setenv("NODEVICE_SELECT", "1", 0);
}
