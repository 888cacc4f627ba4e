#include "teach/plot.h"

#include <string.h>

void begin_row(Writer *out, const char *label)
{
    const char *quote = strpbrk(label, ",\"\r\n") ? "\"" : "";
    write_text(out, quote);
    for (; *label; label++)
        write_bytes(out, *label == '"' ? "\"\"" : label, *label == '"' ? 2 : 1);
    write_format(out, "%s,", quote);
}

int widest_label(const Plot *plot)
{
    size_t most = 0;
    for (int i = 0; i < plot->count; i++)
        most = MAX(most, strlen(plot->subjects[i].label));
    return 8 * (int)MIN(most, 80);
}
