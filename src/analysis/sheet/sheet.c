#include "analysis/sheet/sheet.h"

#include <string.h>

#include "core/base/arena.h"

enum { MARGIN = 8, GAP = 4, LEAST_CELL_WIDTH = 96, MOST_LABEL_WIDTH = 400 };

static const Ink paper = {24, 26, 30}, lettering = {240, 240, 240}, marker = {255, 40, 0};

static Rectangle picture_area(const Sheet *sheet, int index)
{
    return (Rectangle){MARGIN + index % sheet->columns * (sheet->cell_width + MARGIN),
                       MARGIN + index / sheet->columns * (sheet->cell_height + MARGIN) +
                           sheet->label_height,
                       sheet->width, sheet->height};
}

bool sheet_begin(Sheet *sheet, gn_error *error)
{
    int longest = 1;
    for (int i = 0; i < sheet->count; i++) {
        int width = text_width(sheet->labels[i]);
        longest = MAX(longest, width);
    }
    /* Small pictures are spaced out, so that their labels fit. */
    sheet->cell_width = MAX(sheet->width, CLAMP(longest, LEAST_CELL_WIDTH, MOST_LABEL_WIDTH));
    int scale = CLAMP(sheet->cell_width / longest, 1, 2 + sheet->width / 640);
    sheet->label_height = TEXT_HEIGHT * scale + GAP;
    sheet->cell_height =
        sheet->label_height + sheet->height + (sheet->zoom > 1 ? GAP + sheet->height : 0);
    sheet->columns = MIN(sheet->columns, sheet->count);
    sheet->crop = (Rectangle){0, 0, divide_up(sheet->width, sheet->zoom),
                              divide_up(sheet->height, sheet->zoom)};

    int width = MARGIN + sheet->columns * (sheet->cell_width + MARGIN);
    int height = MARGIN + divide_up(sheet->count, sheet->columns) * (sheet->cell_height + MARGIN);
    if (MAX(width, height) > MAX_IMAGE_SIZE)
        return fail_with(error, GN_BAD_INPUT,
                         "the sheet would be %dx%d, and the limit is %d a side; use fewer or "
                         "smaller pictures, or another number of columns",
                         width, height, MAX_IMAGE_SIZE);
    sheet->image = (gn_image){width, height, 3, GN_UINT8, NULL};
    if (!image_allocate(&sheet->image, error))
        return false;
    canvas_fill(&sheet->image, (Rectangle){0, 0, width, height}, paper);
    for (int i = 0; i < sheet->count; i++) {
        Rectangle picture = picture_area(sheet, i);
        Rectangle label = {picture.x, picture.y - sheet->label_height, sheet->cell_width,
                           sheet->label_height};
        canvas_text(&sheet->image, label, sheet->labels[i], scale, lettering);
    }
    return true;
}

static inline Ink ink_at(const gn_image *image, int64_t x, int64_t y)
{
    const uint8_t *at = (const uint8_t *)image->pixels + (y * image->width + x) * image->channels;
    return image->channels < 3 ? (Ink){at[0], at[0], at[0]} : (Ink){at[0], at[1], at[2]};
}

/* The pixel of an image that lies under (x, y) if it is stretched to width x height. */
static Ink stretched(const gn_image *image, int x, int y, int width, int height)
{
    return ink_at(image, (int64_t)(2 * x + 1) * image->width / (2 * width),
                  (int64_t)(2 * y + 1) * image->height / (2 * height));
}

void sheet_put_picture(const Sheet *sheet, int index, const gn_image *picture)
{
    Rectangle area = picture_area(sheet, index);
    bool fits = picture->width == area.width && picture->height == area.height;
    /* The last pixel is left out, since drop_alpha() would write past it. */
    int packed = fits && picture->channels == 4 ? area.width - 1 : 0;
    for (int y = 0; y < area.height; y++) {
        Ink *row = canvas_at(&sheet->image, area.x, area.y + y);
        if (packed)
            drop_alpha(image_row(picture, y), packed, (uint8_t *)row);
        for (int x = packed; x < area.width; x++)
            row[x] =
                fits ? ink_at(picture, x, y) : stretched(picture, x, y, area.width, area.height);
    }
}

void sheet_center_crop(Sheet *sheet, int x, int y)
{
    Rectangle *crop = &sheet->crop;
    crop->x = CLAMP(x - crop->width / 2, 0, sheet->width - crop->width);
    crop->y = CLAMP(y - crop->height / 2, 0, sheet->height - crop->height);
}

enum { SPAN = 64 };

/* For up to SPAN pixels from (x, y): the variance among the pictures, times the square of their
 * number. */
static void find_disagreement(const Sheet *sheet, int x, int y, int count, int64_t *results)
{
    uint32_t sums[3 * SPAN] = {0}, squares[3 * SPAN] = {0};
    for (int i = 0; i < sheet->count; i++) {
        Rectangle area = picture_area(sheet, i);
        const uint8_t *values = (const uint8_t *)canvas_at(&sheet->image, area.x + x, area.y + y);
        for (int k = 0; k < 3 * count; k++)
            sums[k] += values[k], squares[k] += (uint32_t)(values[k] * values[k]);
    }
    for (int i = 0; i < count; i++)
        for (int k = 3 * i; k < 3 * i + 3; k++)
            results[i] += (int64_t)sheet->count * squares[k] - (int64_t)sums[k] * sums[k];
}

/* `table` holds, for each corner of a pixel, the sum of all that is above and to the left. */
static int64_t area_sum(const int64_t *table, int stride, Rectangle area)
{
    const int64_t *top = table + area.y * stride + area.x, *bottom = top + area.height * stride;
    return bottom[area.width] - bottom[0] - top[area.width] + top[0];
}

bool sheet_find_crop(Sheet *sheet, gn_error *error)
{
    int stride = sheet->width + 1;
    Arena arena = {0};
    int64_t *table = TAKE_ZEROED(&arena, int64_t, (size_t)stride * (size_t)(sheet->height + 1));
    if (!table)
        return fail_memory(error);
    for (int y = 0; y < sheet->height; y++) {
        int64_t *row = table + (y + 1) * stride + 1, sum = 0;
        for (int x = 0; x < sheet->width; x += SPAN)
            find_disagreement(sheet, x, y, MIN(sheet->width - x, SPAN), row + x);
        for (int x = 0; x < sheet->width; x++)
            sum += row[x], row[x] = row[x - stride] + sum;
    }
    sheet_center_crop(sheet, sheet->width / 2, sheet->height / 2);
    int64_t most = 0;
    Rectangle at = sheet->crop;
    for (at.y = 0; at.y + at.height <= sheet->height; at.y++)
        for (at.x = 0; at.x + at.width <= sheet->width; at.x++) {
            /* The middle counts twice, so that a small difference ends up there. */
            Rectangle middle = {at.x + at.width / 4, at.y + at.height / 4, at.width / 2,
                                at.height / 2};
            int64_t sum = area_sum(table, stride, at) + area_sum(table, stride, middle);
            if (sum > most)
                most = sum, sheet->crop = at;
        }
    arena_free(&arena);
    return true;
}

void sheet_put_crop(const Sheet *sheet, int index, const gn_image *detail)
{
    const gn_image *canvas = &sheet->image;
    Rectangle picture = picture_area(sheet, index), crop = sheet->crop;
    int zoom = sheet->zoom, top = picture.y + picture.height + GAP;
    for (int y = 0; y < picture.height; y++) {
        Ink *row = canvas_at(canvas, picture.x, top + y);
        const Ink *from = canvas_at(canvas, picture.x + crop.x, picture.y + crop.y + y / zoom);
        if (detail)
            for (int x = 0; x < picture.width; x++)
                row[x] = stretched(detail, crop.x * zoom + x, crop.y * zoom + y,
                                   picture.width * zoom, picture.height * zoom);
        else if (y % zoom)
            memcpy(row, row - canvas->width, (size_t)picture.width * sizeof *row);
        else
            for (int x = 0; x < picture.width; from++)
                for (int end = MIN(x + zoom, picture.width); x < end; x++)
                    row[x] = *from;
    }
    canvas_outline(canvas,
                   (Rectangle){picture.x + crop.x - 1, picture.y + crop.y - 1, crop.width + 2,
                               crop.height + 2},
                   marker);
}
