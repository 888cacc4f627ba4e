#include "analysis/drawing/canvas.h"

#include <string.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_easy_font.h>
#pragma GCC diagnostic pop

void canvas_fill(const gn_image *canvas, Rectangle area, Ink ink)
{
    int left = MAX(area.x, 0), width = MIN(area.x + area.width, canvas->width) - left;
    int top = MAX(area.y, 0), end = MIN(area.y + area.height, canvas->height);
    if (width <= 0 || top >= end)
        return;
    Ink *first = canvas_at(canvas, left, top);
    for (int x = 0; x < width; x++)
        first[x] = ink;
    for (int y = top + 1; y < end; y++)
        memcpy(canvas_at(canvas, left, y), first, (size_t)width * sizeof *first);
}

void canvas_outline(const gn_image *canvas, Rectangle area, Ink ink)
{
    canvas_fill(canvas, (Rectangle){area.x, area.y, area.width, 1}, ink);
    canvas_fill(canvas, (Rectangle){area.x, area.y + area.height - 1, area.width, 1}, ink);
    canvas_fill(canvas, (Rectangle){area.x, area.y, 1, area.height}, ink);
    canvas_fill(canvas, (Rectangle){area.x + area.width - 1, area.y, 1, area.height}, ink);
}

/* The font has printable ASCII only. The later bytes of a UTF-8 character draw nothing. */
static char letter_of(char byte)
{
    unsigned char code = (unsigned char)byte;
    return (char)((code & 0xC0) == 0x80 ? '\0' : code < ' ' || code > '~' ? '?' : byte);
}

static int letter_width(char byte)
{
    return stb_easy_font_width((char[]){letter_of(byte), 0});
}

int text_width(const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += letter_width(*text);
    return width;
}

/* The font's strokes are rectangles on whole pixels, so they stay sharp at a whole scale. */
static int draw_letter(const gn_image *canvas, int x, int y, char byte, int scale, Ink ink)
{
    struct {
        float x, y, z;
        uint8_t color[4];
    } corners[32][4];
    int count =
        stb_easy_font_print(0, 0, (char[]){letter_of(byte), 0}, NULL, corners, sizeof corners);
    for (int i = 0; i < count; i++) {
        int left = (int)corners[i][0].x, top = (int)corners[i][0].y;
        canvas_fill(canvas,
                    (Rectangle){x + left * scale, y + top * scale,
                                ((int)corners[i][2].x - left) * scale,
                                ((int)corners[i][2].y - top) * scale},
                    ink);
    }
    return letter_width(byte) * scale;
}

void canvas_text(const gn_image *canvas, Rectangle area, const char *text, int scale, Ink ink)
{
    const char *ending = text_width(text) * scale > area.width ? "..." : "";
    int x = area.x, end = area.x + area.width - text_width(ending) * scale;
    for (; *text && x + letter_width(*text) * scale <= end; text++)
        x += draw_letter(canvas, x, area.y, *text, scale, ink);
    for (; *ending; ending++)
        x += draw_letter(canvas, x, area.y, *ending, scale, ink);
}
