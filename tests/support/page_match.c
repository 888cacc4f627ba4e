/* Holds what a page shows, with its gaps, against the real text. */
#include "page.h"

#include <ctype.h>
#include <string.h>

#define GAP "..."

bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

Names trimmed_lines(Arena *arena, const char *text)
{
    Names lines = {0};
    char *rest = arena_print(arena, "%s", text);
    for (char *line; (line = strsep(&rest, "\n"));) {
        line += strspn(line, " \t\r");
        for (char *end = strchr(line, '\0'); end > line && isspace((unsigned char)end[-1]);)
            *--end = '\0';
        if (*line && !PUSH(lines, line))
            abort();
    }
    return lines;
}

static bool line_matches(const char *shown, const char *line)
{
    for (; !starts_with(shown, GAP); shown++, line++)
        if (*shown != *line || !*shown)
            return *shown == *line;
    do
        if (line_matches(shown + strlen(GAP), line))
            return true;
    while (*line++);
    return false;
}

const char *output_mismatch(Arena *arena, const char *shown, const char *output)
{
    Names wanted = trimmed_lines(arena, shown), lines = trimmed_lines(arena, output);
    /* reached[n]: the shown lines so far can stand for the first n lines of the output. */
    bool *reached = TAKE_ZEROED(arena, bool, lines.count + 1);
    reached[0] = true;
    const char *mismatch = NULL;
    for (size_t i = 0; i < wanted.count && !mismatch; i++) {
        if (strcmp(wanted.items[i], GAP) == 0) {
            for (size_t n = 1; n <= lines.count; n++)
                reached[n] |= reached[n - 1];
            continue;
        }
        for (size_t n = lines.count; n > 0; n--)
            reached[n] = reached[n - 1] && line_matches(wanted.items[i], lines.items[n - 1]);
        reached[0] = false;
        if (!memchr(reached, true, lines.count + 1))
            mismatch = wanted.items[i];
    }
    if (!mismatch && wanted.count && !reached[lines.count])
        mismatch = "(the end of the output; a line `...` stands for more)";
    free(wanted.items);
    free(lines.items);
    return mismatch;
}

static char *without_space(Arena *arena, const char *text)
{
    char *result = arena_print(arena, "%s", text), *end = result;
    for (; *text; text++)
        if (!isspace((unsigned char)*text))
            *end++ = *text;
    *end = '\0';
    return result;
}

static bool stands_in(char *quote, const char *source)
{
    for (char *gap; source && (gap = strstr(quote, GAP)); quote = gap + strlen(GAP)) {
        *gap = '\0';
        source = strstr(source, quote);
        source = source ? source + strlen(quote) : NULL;
    }
    return source && strstr(source, quote);
}

const char *quote_mismatch(Arena *arena, const char *quote, const char *source)
{
    Names lines = trimmed_lines(arena, quote);
    const char *mismatch = lines.count ? NULL : "(nothing is quoted)", *so_far = "";
    source = without_space(arena, source);
    for (size_t i = 0; i < lines.count && !mismatch; i++) {
        so_far = arena_print(arena, "%s%s", so_far, lines.items[i]);
        if (!stands_in(without_space(arena, so_far), source))
            mismatch = lines.items[i];
    }
    free(lines.items);
    return mismatch;
}
