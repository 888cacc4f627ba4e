#include "host/system/windows/wide.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <locale.h>
#include <shellapi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static UINT callers_code_page;

static void restore_code_page(void)
{
    SetConsoleOutputCP(callers_code_page);
}

static void ready_streams(void)
{
    for (int stream = 0; stream < 3; stream++)
        _setmode(stream, _O_BINARY);
    /* Unlike others, this C library buffers it unless it is a console. */
    setvbuf(stderr, NULL, _IONBF, 0);
    callers_code_page = GetConsoleOutputCP();
    if (callers_code_page && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_code_page);
    DWORD mode;
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    if (GetConsoleMode(console, &mode))
        SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

static char *argument_from(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *word = calloc((size_t)size + 1, 1);
    if (!word)
        exit(GN_ENVIRONMENT);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, word, size, NULL, NULL);
    backslashes_to_slashes(word);
    return word;
}

char **system_start(char **arguments)
{
    ready_streams();
    /* Or a folder of downloaded models could supply the shader compiler. */
    SetEnvironmentVariableW(L"NoDefaultCurrentDirectoryInExePath", L"1");
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    arguments = calloc((size_t)count + 1, sizeof *arguments);
    if (!wide || !arguments)
        exit(GN_ENVIRONMENT);
    for (int i = 0; i < count; i++)
        arguments[i] = argument_from(wide[i]);
    LocalFree(wide);
    return arguments;
}

long system_process_id(void)
{
    return (long)GetCurrentProcessId();
}

void system_catch_endings(void (*handler)(int number))
{
    signal(SIGINT, handler);
    signal(SIGBREAK, handler);
}

void system_ignore_closed_pipes(void)
{
}

/* gnomon's own arguments have no quotes, and none ends in a backslash. */
static WidePath command_line(const char *const arguments[], const WidePath *product)
{
    WidePath line = {L""};
    for (; *arguments; arguments++) {
        WidePath word = *product;
        if (strcmp(*arguments, PRODUCT_PATH) != 0)
            MultiByteToWideChar(CP_UTF8, 0, *arguments, -1, word.text, PATH_BYTES);
        if (wcslen(line.text) + wcslen(word.text) < PATH_BYTES)
            wcscat(wcscat(wcscat(line.text, L"\""), word.text), L"\" ");
    }
    return line;
}

static HANDLE inherited(FILE *stream)
{
    HANDLE handle = handle_of(stream);
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle;
}

static int run_line(WidePath line, FILE *const streams[STREAMS], int seconds)
{
    STARTUPINFOW start = {sizeof start, .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = inherited(streams[INPUT_STREAM]),
                          inherited(streams[OUT_STREAM]), inherited(streams[ERR_STREAM])};
    PROCESS_INFORMATION child;
    if (!CreateProcessW(NULL, line.text, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child))
        return fail_as_windows_did(), -1;
    DWORD status = 0;
    bool has_ended = WaitForSingleObject(child.hProcess, 1000 * (DWORD)seconds) == WAIT_OBJECT_0 &&
                     GetExitCodeProcess(child.hProcess, &status);
    if (!has_ended && TerminateProcess(child.hProcess, 1))
        WaitForSingleObject(child.hProcess, INFINITE);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    errno = ETIMEDOUT;
    return !has_ended ? -1 : status > 255 ? 255 : (int)status;
}

int system_run(const char *const arguments[], FILE *const streams[STREAMS], int seconds)
{
    WidePath product = temporary_path();
    if (!*product.text)
        return fail_as_windows_did(), -1;
    int status = run_line(command_line(arguments, &product), streams, seconds), cause = errno;
    FILE *written = _wfopen(product.text, L"rb");
    char bytes[4096];
    for (size_t size; written && (size = fread(bytes, 1, sizeof bytes, written));)
        fwrite(bytes, 1, size, streams[PRODUCT_STREAM]);
    if (written)
        fclose(written);
    DeleteFileW(product.text);
    errno = cause;
    return status;
}

/* Beside the program, or among the system's, but never in the working folder. Builds by MinGW put
 * "lib" before the name. */
void *library_open(const char *name)
{
    char prefixed[64];
    snprintf(prefixed, sizeof prefixed, "lib%s", name);
    HMODULE library = LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    return library ? library : LoadLibraryExA(prefixed, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

void *library_symbol(void *library, const char *name)
{
    return library ? (void *)GetProcAddress(library, name) : NULL;
}

double milliseconds_now(void)
{
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return 1e3 * (double)ticks.QuadPart / (double)rate.QuadPart;
}

void sleep_milliseconds(int count)
{
    Sleep((DWORD)count);
}

/* msvcrt.dll has no locale for each thread, but no engine of today shares it with gnomon. */
CallerState enter_library(void)
{
    CallerState caller = {.locale_mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE)};
    fegetenv(&caller.floats);
    fesetenv(FE_DFL_ENV);
    if (caller.locale_mode > 0 && (caller.locale = _strdup(setlocale(LC_ALL, NULL))))
        setlocale(LC_ALL, "C");
    return caller;
}

void leave_library(const CallerState *caller)
{
    if (caller->locale)
        setlocale(LC_ALL, caller->locale);
    free(caller->locale);
    if (caller->locale_mode > 0)
        _configthreadlocale(caller->locale_mode);
    fesetenv(&caller->floats);
}

void system_start_threads(int count)
{
    (void)count;
}

void system_quiet_drivers(void)
{
}
