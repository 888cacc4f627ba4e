/* What Assimp drops from a Collada file without a word, or refuses though it is valid. */
#include "model/assimp/convert.h"

#include "base/writer.h"

#include <string.h>

static void recode_utf16(Conversion *conversion)
{
    Bytes file = conversion->body;
    bool is_big = *file.bytes == '\xFE';
    char *text = TAKE(&conversion->memory, char, 3 * file.size + 1), *out = text;
    child_need(conversion->child, text);
    for (size_t i = 2; i + 1 < file.size; i += 2) {
        unsigned unit =
            (unsigned char)file.bytes[i + !is_big] << 8 | (unsigned char)file.bytes[i + is_big];
        if (unit >= 0xD800 && unit < 0xDC00 && i + 3 < file.size) {
            i += 2;
            unit = 0x10000 + ((unit & 0x3FF) << 10 | (file.bytes[i + !is_big] & 3U) << 8 |
                              (unsigned char)file.bytes[i + is_big]);
        }
        int more = (unit >= 0x80) + (unit >= 0x800) + (unit >= 0x10000);
        *out++ = (char)("\0\xC0\xE0\xF0"[more] | unit >> 6 * more);
        while (more--)
            *out++ = (char)(0x80 | (unit >> 6 * more & 0x3F));
    }
    *out = '\0';
    conversion->body = (Bytes){text, (size_t)(out - text)};
}

/* Assimp fails on a blank before the first number of some lists, so the blanks move into the tag.
 */
static void tighten_lists(char *text)
{
    static const char *const tags[] = {"color", "p", "v", "vcount", "bind_shape_matrix"};
    for (char *c = text; (c = strchr(c, '<'));) {
        size_t length = strcspn(++c, " <>");
        char *end = c + strcspn(c, "<>");
        for (int i = 0; *end == '>' && end[-1] != '/' && i < COUNT(tags); i++)
            if (strlen(tags[i]) == length && strncmp(c, tags[i], length) == 0) {
                size_t blanks = strspn(end + 1, " \t\r\n");
                *end = ' ';
                end[blanks] = '>';
                break;
            }
    }
}

/* Assimp takes an absent bind shape for zeros. One that follows replaces the one put here. */
static void add_bind_shapes(Conversion *conversion)
{
    Writer text = {&conversion->memory};
    const char *done = conversion->body.bytes;
    for (const char *c; (c = strstr(done, "<skin ")) && (c = strchr(c, '>')); done = c + 1) {
        write_bytes(&text, done, (size_t)(c + 1 - done));
        write_text(&text, "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>");
    }
    conversion->head = (Bytes){text.bytes, text.length};
    child_need(conversion->child, !text.failed);
    conversion->body =
        (Bytes){done, conversion->body.size - (size_t)(done - conversion->body.bytes)};
}

void prepare_collada(Conversion *conversion)
{
    const char *start = conversion->body.bytes;
    if (strncmp(start, "\xFF\xFE", 2) == 0 || strncmp(start, "\xFE\xFF", 2) == 0)
        recode_utf16(conversion);
    tighten_lists((char *)conversion->body.bytes);
    if (strstr(conversion->body.bytes, "<ph>"))
        child_refuse(conversion->child, "it has polygons with holes (<ph>), which Assimp cannot "
                                        "read; export it as triangles");
    add_bind_shapes(conversion);
}
