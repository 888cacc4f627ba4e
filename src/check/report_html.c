/* The report as one page that needs no other file. report.js adds the slider and the magnifier. */
#include "base/maths.h"
#include "check/pixels.h"
#include "check/report.h"

#include <string.h>

/* Past this many bytes, failures are listed without their images, or no browser would open it. */
enum { PAGE_BUDGET = 100 << 20 };

static const unsigned char style[] = {
#include "check/report.css.bytes"
    0};
static const unsigned char script[] = {
#include "check/report.js.bytes"
    0};

static void put_base64(FILE *out, const void *data, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *bytes = data;
    for (size_t at = 0; at < size; at += 3) {
        size_t count = MIN(size - at, 3), bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (size_t)bytes[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            putc_unlocked(i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=', out);
    }
}

/* Encoded anew, so that no gamma or profile in the file changes what the browser shows. */
static bool encode_for_display(Arena *arena, const gn_image *image, Bytes *png)
{
    gn_image bytes = {image->width, image->height, 4, GN_UINT8,
                      TAKE(arena, uint32_t, (size_t)image->width * (size_t)image->height)};
    float *row = TAKE(arena, float, 4 * image->width);
    if (!bytes.pixels || !row)
        return false;
    for (int y = 0; y < image->height; y++) {
        read_pixels(image, 0, y, image->width, 1, row);
        for (int i = 0; i < 4 * image->width; i++)
            ((uint8_t *)image_row(&bytes, y))[i] = (uint8_t)(255 * CLAMP(row[i], 0, 1) + 0.5f);
    }
    gn_error unused;
    return png_encode(arena, &bytes, NULL, 1, png, &unused);
}

/* A canvas would round 16 bits and floats, so the exact values travel beside the picture. */
static void put_values(FILE *out, const gn_image *image)
{
    static const char *const types[] = {
        [GN_UINT8] = "uint8", [GN_UINT16] = "uint16", [GN_FLOAT] = "float"};
    size_t size;
    uint8_t *values =
        zlib_compress(image->pixels, image_row_bytes(image) * (size_t)image->height, 1, &size);
    if (!values)
        return;
    fprintf(out, " data-type=\"%s\" data-channels=\"%d\" data-values=\"", types[image->type],
            image->channels);
    put_base64(out, values, size);
    fputc('"', out);
    free(values);
}

static void put_figure(FILE *out, const json_t *result, const char *role, const char *folder)
{
    Arena arena = {0};
    const char *path = arena_print(&arena, "%s/%s", folder, text_in(result, role));
    Picture picture = {0};
    Bytes png;
    if (path && *text_in(result, role))
        picture_read(&picture, &arena, path);
    if (picture.image.pixels && encode_for_display(&arena, &picture.image, &png)) {
        fprintf(out,
                "<figure><figcaption>%s</figcaption><img class=\"%s\" alt=\"%s\" tabindex=\"0\"",
                role, role, role);
        if (strcmp(role, "diff") != 0)
            put_values(out, &picture.image);
        fputs(" src=\"data:image/png;base64,", out);
        put_base64(out, png.bytes, png.size);
        fputs("\"></figure>\n", out);
    }
    gn_image_free(&picture.image);
    arena_free(&arena);
}

static void put_element(FILE *out, const char *tag, const char *text)
{
    fprintf(out, "<%s>", tag);
    put_escaped(out, text);
    fprintf(out, "</%s>", tag);
}

static void put_failure(FILE *out, const json_t *result, const char *folder)
{
    const json_t *worst = json_object_get(result, "max_at");
    fprintf(out, "<section class=\"failure\" data-x=\"%d\" data-y=\"%d\">",
            (int)json_integer_value(json_array_get(worst, 0)),
            (int)json_integer_value(json_array_get(worst, 1)));
    put_element(out, "h2", text_in(result, "name"));
    put_element(out, "p", text_in(result, "message"));
    fputs("<div class=\"figures\">\n", out);
    if (ftell(out) < PAGE_BUDGET) {
        put_figure(out, result, "expected", folder);
        put_figure(out, result, "actual", folder);
        put_figure(out, result, "diff", folder);
    } else {
        fputs("<p>The page is full. This case's images are in the folder images/ beside it.</p>",
              out);
    }
    fputs("</div></section>\n", out);
}

static void put_row(FILE *out, const char *name, const char *status, const char *message)
{
    fputs("<tr>", out);
    put_element(out, "td", name);
    put_element(out, "td", status);
    put_element(out, "td", message);
    fputs("</tr>\n", out);
}

void put_html(FILE *out, const json_t *report, const char *folder)
{
    fputs("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width\">\n<link rel=\"icon\" "
          "href=\"data:,\">\n",
          out);
    put_element(out, "title", text_in(report, "title"));
    fprintf(out, "\n<style>\n%s</style>\n", style);
    put_element(out, "h1", text_in(report, "title"));
    fprintf(out, "\n<p class=\"%s\">%d failed, %d passed, %d updated</p>\n",
            count_in(report, "failed") ? "bad" : "good", count_in(report, "failed"),
            count_in(report, "passed"), count_in(report, "updated"));
    size_t i;
    const json_t *item, *cases = json_object_get(report, "cases");
    json_array_foreach (cases, i, item)
        if (has_failed(item))
            put_failure(out, item, folder);
    fputs("<table>\n", out);
    json_array_foreach (cases, i, item)
        if (!has_failed(item))
            put_row(out, text_in(item, "name"), text_in(item, "status"), text_in(item, "message"));
    json_array_foreach (json_object_get(report, "unused"), i, item)
        put_row(out, json_is_string(item) ? json_string_value(item) : "", "unused",
                "No case uses this golden.");
    fprintf(out, "</table>\n<script type=\"module\">\n%s</script>\n", script);
}
