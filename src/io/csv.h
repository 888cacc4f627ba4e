/* Tables of numbers, as programs and spreadsheets save them. */
#pragma once

#include "base/list.h"
#include "io/file.h"

enum { MAX_CSV_COLUMNS = 8 };

typedef struct {
    LIST(double) values; /* row by row, in the order of the names asked for */
    LIST(int) lines;     /* where each row stood */
    int column_count;
} CsvTable;

/* Reads the named columns (a list that ends with NULL). The header is the first line that has
 * them all, and it shows whether commas, semicolons or tabs separate the fields. Release the table
 * with csv_free, on failure too. */
bool csv_read(const char *path, const char *const names[], CsvTable *table, gn_error *error);
/* The same with the `others`, if there is no header with the first names. */
bool csv_read_either(const char *path, const char *const names[], const char *const others[],
                     CsvTable *table, gn_error *error);

void csv_free(CsvTable *table);
