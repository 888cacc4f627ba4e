#include "io/csv.h"

#include "base/maths.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum { MAX_FILE_SIZE = 1 << 30, LONGEST_FIELD = 127 };

typedef struct {
    const char *at;
    Origin origin;
    char separator;
    const char *const *names;
    int name_count, field_count;
    int columns[MAX_CSV_COLUMNS]; /* of each name */
    gn_error *error;
} Reader;

/* Copies a field without its quotes and outer blanks. Returns whether the row has another. */
static bool read_field(Reader *reader, char field[LONGEST_FIELD + 1])
{
    size_t length = 0, kept = 0;
    bool quoted = false, begun = false;
    const char *at = reader->at;
    for (; *at && (quoted || (*at != reader->separator && *at != '\n' && *at != '\r')); at++) {
        bool blank = *at == ' ' || *at == '\t';
        reader->origin.line += *at == '\n';
        if (*at == '"' && (quoted || !begun || at[-1] == '"'))
            quoted = !quoted;
        else if ((length || !blank) && length < LONGEST_FIELD)
            field[length++] = *at;
        kept = blank ? kept : length;
        begun |= !blank;
    }
    field[kept] = '\0';
    reader->at = at + (at[0] == '\r' && at[1] == '\n' ? 2 : *at != '\0');
    reader->origin.line += *at != reader->separator;
    return *at == reader->separator;
}

/* Returns how many of the names the row has, or -1 if it has one twice. */
static int read_header(Reader *reader)
{
    char field[LONGEST_FIELD + 1];
    int found = 0;
    bool more = true, twice = false;
    memset(reader->columns, -1, sizeof reader->columns);
    for (reader->field_count = 0; more; reader->field_count++) {
        more = read_field(reader, field);
        int name = find_name(reader->names, field + strspn(field, "# "));
        if (name >= 0) {
            twice |= reader->columns[name] >= 0;
            found += reader->columns[name] < 0;
            reader->columns[name] = reader->field_count;
        }
    }
    return twice && found == reader->name_count ? -1 : found;
}

static bool find_header(Reader *reader)
{
    while (reader->names[reader->name_count])
        reader->name_count++;
    while (*reader->at) {
        const Reader start = *reader;
        for (const char *separator = ",;\t"; *separator; separator++) {
            *reader = start;
            reader->separator = *separator;
            int found = read_header(reader);
            if (found < 0)
                return fail_at(reader->error, start.origin, "two columns have the same name");
            if (found == reader->name_count)
                return true;
        }
    }
    char list[128] = "";
    for (int i = 0; i < reader->name_count; i++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", i ? "," : "",
                 reader->names[i]);
    return fail_at(reader->error, ((Origin){reader->origin.file, 1}),
                   "expected a header with the columns %s", list);
}

/* Where commas do not separate the fields, a comma in a number is its decimal mark. */
static bool read_number(const Reader *reader, char *field, double *number)
{
    char *comma = reader->separator != ',' && !strchr(field, '.') ? strchr(field, ',') : NULL;
    if (comma)
        *comma = '.';
    return strlen(field) < LONGEST_FIELD && parse_number(field, number);
}

static bool read_row(Reader *reader, CsvTable *table)
{
    Origin origin = reader->origin;
    char fields[MAX_CSV_COLUMNS + 1][LONGEST_FIELD + 1];
    int used = 0;
    bool more = true, comment = strncmp(reader->at, "# ", 2) == 0;
    for (int name = 0; name < reader->name_count; name++)
        fields[name][0] = '\0';
    for (int column = 0; more; column++) {
        int name = 0;
        while (name < reader->name_count && reader->columns[name] != column)
            name++;
        more = read_field(reader, fields[name]);
        used = *fields[name] ? column + 1 : used;
    }
    if (!used || comment)
        return true;
    if (used > reader->field_count)
        return fail_at(reader->error, origin,
                       "%d fields, but the header has %d; is a comma the decimal mark?", used,
                       reader->field_count);
    for (int name = 0; name < reader->name_count; name++) {
        double number;
        if (!read_number(reader, fields[name], &number))
            return fail_at(reader->error, origin, "%s: expected a number, not \"%s\"",
                           reader->names[name], fields[name]);
        if (!PUSH(table->values, number))
            return fail_memory(reader->error);
    }
    return PUSH(table->lines, origin.line) || fail_memory(reader->error);
}

bool csv_read(const char *path, const char *const names[], CsvTable *table, gn_error *error)
{
    return csv_read_either(path, names, NULL, table, error);
}

bool csv_read_either(const char *path, const char *const names[], const char *const others[],
                     CsvTable *table, gn_error *error)
{
    Arena arena = {0};
    Bytes file = {"", 0};
    *table = (CsvTable){0};
    bool ok = file_read(&arena, path, MAX_FILE_SIZE, &file, error) &&
              (strlen(file.bytes) == file.size ||
               fail_at(error, ((Origin){path, 1}),
                       "not text in UTF-8 or ASCII: it is binary, or UTF-16"));
    Reader reader = {skip_byte_order_mark(file.bytes), {path, 1}, .names = names, .error = error};
    Reader other = reader;
    other.names = others;
    other.error = &(gn_error){0};
    if (ok && !find_header(&reader)) {
        ok = others && find_header(&other);
        reader = other;
        reader.error = error;
    }
    table->column_count = reader.name_count;
    while (ok && *reader.at)
        ok = read_row(&reader, table);
    arena_free(&arena);
    return ok;
}

void csv_free(CsvTable *table)
{
    free(table->values.items);
    free(table->lines.items);
}
