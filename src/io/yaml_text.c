#include "io/yaml_text.h"

#include "base/text.h"
#include "scene/slips.h"

#include <string.h>

/* A place among a file's code units. */
typedef struct {
    char *at, *end;
    int width, low_byte;
} Cursor;

static Cursor start_of(Bytes file)
{
    char *bytes = (char *)file.bytes, *end = bytes + file.size;
    bool little = strncmp(bytes, "\xFF\xFE", 2) == 0, big = strncmp(bytes, "\xFE\xFF", 2) == 0;
    return little || big ? (Cursor){bytes + 2, end - file.size % 2, 2, big}
                         : (Cursor){(char *)skip_byte_order_mark(bytes), end, 1, 0};
}

/* 0 at the end, and '?' for UTF-16 outside ASCII. */
static char peek(Cursor cursor)
{
    if (cursor.at >= cursor.end)
        return '\0';
    char low = cursor.at[cursor.low_byte];
    return (char)(cursor.width == 2 && (cursor.at[!cursor.low_byte] || low & 0x80) ? '?' : low);
}

static Cursor past(Cursor cursor, const char *characters)
{
    while (peek(cursor) && strchr(characters, peek(cursor)))
        cursor.at += cursor.width;
    return cursor;
}

static Cursor next_line(Cursor cursor)
{
    for (char c = 0; cursor.at < cursor.end && c != '\n' && (c != '\r' || peek(cursor) == '\n');
         cursor.at += cursor.width)
        c = peek(cursor);
    return cursor;
}

void blank_idle_tabs(Bytes file)
{
    if (!memchr(file.bytes, '\t', file.size))
        return;
    Cursor line = start_of(file);
    bool is_json = peek(past(line, " \t\r\n")) == '{';
    for (; line.at < line.end; line = next_line(line)) {
        Cursor word = past(line, " \t");
        for (char *c = line.at; (is_json || strchr("#\r\n", peek(word))) && c < word.at;
             c += line.width)
            c[line.low_byte] = ' ';
    }
}

/* What no line of a good file starts with. */
static const char *slip_in_line(Cursor line)
{
    char start[64] = "";
    line = past(line, " -");
    for (size_t i = 0; i + 1 < sizeof start && !strchr("\r\n", peek(line));
         i++, line.at += line.width)
        start[i] = peek(line);
    if (*start == '\t')
        return "a tab is used for indentation; YAML takes only spaces";
    if (strncmp(start, "```", 3) == 0)
        return "a Markdown code fence; remove it";
    if (strncmp(start, "<<<<<<<", 7) == 0)
        return "a marker of a merge conflict";
    /* A line of a list that is spread over several may well start with numbers. */
    double number;
    return *start == '#' || scan_number(start, &number) ? NULL : slip_in_text(start);
}

bool explain_syntax_error(const yaml_parser_t *parser, Bytes file, const char *path,
                          gn_error *error)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return fail_memory(error);
    Origin origin = {path, 1};
    Cursor line = start_of(file);
    if (parser->error == YAML_READER_ERROR) {
        while ((line = next_line(line)).at <= file.bytes + parser->problem_offset &&
               line.at < line.end)
            origin.line++;
        return fail_at(error, origin, "%s; save the file as UTF-8 text", parser->problem);
    }
    /* A slip often shows only a line or two later. A tab within brackets is none. */
    const size_t looked_back = 3;
    size_t last = parser->problem_mark.line + 1;
    for (;; origin.line++) {
        Cursor next = next_line(line);
        bool is_last = (size_t)origin.line == last || next.at >= next.end;
        bool is_suspect = is_last || ((size_t)origin.line + looked_back >= last &&
                                      peek(past(line, " -")) != '\t');
        const char *slip = is_suspect ? slip_in_line(line) : NULL;
        if (slip)
            return fail_at(error, origin, "%s", slip);
        if (is_last)
            break;
        line = next;
    }
    if (strstr(parser->problem, "escape") || strstr(parser->problem, "hexdecimal"))
        return fail_at(
            error, origin,
            "%s; in double quotes a backslash starts an escape, so use / or single quotes",
            parser->problem);
    if (!parser->context)
        return fail_at(error, origin,
                       "%s; check the indentation, and quote text that has \": \" in it",
                       parser->problem);
    return fail_at(error, origin, "%s %s that starts on line %zu", parser->problem, parser->context,
                   parser->context_mark.line + 1);
}
