/* The report as a page. report.js adds the slider and the magnifier. */
#include "analysis/compare/pixels.h"
#include "core/base/maths.h"
#include "formats/image/deflate.h"
#include "host/report/report.h"

#include <ctype.h>
#include <string.h>

/* The page stays under 10 MB: each part ends once the page has grown to this many bytes. Failures
 * whose images do not fit into it link to those in images/. */
enum {
    LIST_END = 500 * 1000,
    EMBEDDED_END = 6000 * 1000,
    FAILURES_END = 8500 * 1000,
    TABLE_END = 9500 * 1000
};

extern const char report_css[], report_js[];

static void put_base64(FILE *out, const void *data, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *bytes = data;
    char text[4096];
    for (size_t at = 0, length = 0; at < size; at += 3) {
        size_t count = MIN(size - at, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)bytes[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            text[length++] = (char)(i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=');
        if (length == sizeof text || at + 3 >= size)
            fwrite(text, 1, length, out), length = 0;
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
    Arena arena = {0};
    uint8_t *values = zlib_compress(&arena, image->pixels,
                                    image_row_bytes(image) * (size_t)image->height, 1, &size);
    if (values) {
        fprintf(out, " data-type=\"%s\" data-channels=\"%d\" data-values=\"", types[image->type],
                image->channels);
        put_base64(out, values, size);
        fputc('"', out);
    }
    arena_free(&arena);
}

static void begin_figure(FILE *out, const char *role)
{
    fprintf(out, "<figure><figcaption>%s</figcaption><img class=\"%s\" alt=\"%s\" tabindex=\"0\"",
            role, role, role);
}

static void embed_figure(FILE *out, const char *role, const char *file, const char *folder)
{
    Arena arena = {0};
    const char *path = arena_print(&arena, "%s/%s", folder, file);
    ImageFile picture = {0};
    Bytes png;
    if (path)
        picture_read(&picture, &arena, path);
    if (picture.image.pixels && encode_for_display(&arena, &picture.image, &png)) {
        begin_figure(out, role);
        if (strcmp(role, "diff") != 0)
            put_values(out, &picture.image);
        fputs(" src=\"data:image/png;base64,", out);
        put_base64(out, png.bytes, png.size);
        fputs("\"></figure>\n", out);
    }
    gn_image_free(&picture.image);
    arena_free(&arena);
}

/* False if they do not fit, and then nothing is written. */
static bool embed_figures(FILE *out, const json_t *result, const char *folder)
{
    MemoryFile buffer;
    if (!memory_file_open(&buffer))
        return false;
    for (int i = 0; i < ROLE_COUNT; i++)
        if (*text_in(result, image_roles[i]))
            embed_figure(buffer.stream, image_roles[i], text_in(result, image_roles[i]), folder);
    bool fits = memory_file_close(&buffer) && (size_t)ftell(out) + buffer.size < EMBEDDED_END;
    if (fits)
        fwrite(buffer.text, 1, buffer.size, out);
    free(buffer.text);
    return fits;
}

static void link_figure(FILE *out, const char *role, const char *file)
{
    bool is_shown = ends_with(file, ".png");
    if (is_shown)
        begin_figure(out, role);
    fputs(is_shown ? " loading=\"lazy\" src=\"" : "<figure><a href=\"", out);
    for (; *file; file++)
        fprintf(out, isalnum((unsigned char)*file) || strchr("/.-_", *file) ? "%c" : "%%%02X",
                (unsigned char)*file);
    fprintf(out, is_shown ? "\"></figure>\n" : "\">%s</a></figure>\n", role);
}

static void put_element(FILE *out, const char *tag, const char *text)
{
    fprintf(out, "<%s>", tag);
    put_escaped(out, text);
    fprintf(out, "</%s>", tag);
}

static void put_command(FILE *out, const char *purpose, const char *command)
{
    if (!*command)
        return;
    fprintf(out, "<p class=\"accept\">To accept %s: ", purpose);
    put_element(out, "code", command);
    fputs("</p>\n", out);
}

/* `*embeds` turns false once the page is full. */
static void put_failure(FILE *out, const json_t *result, size_t number, const char *folder,
                        bool *embeds)
{
    const json_t *worst = json_object_get(result, "max_at");
    fprintf(out, "<section class=\"failure\" id=\"case-%zu\" data-x=\"%d\" data-y=\"%d\">", number,
            (int)json_integer_value(json_array_get(worst, 0)),
            (int)json_integer_value(json_array_get(worst, 1)));
    put_element(out, "h2", text_in(result, "name"));
    put_element(out, "p", text_in(result, "message"));
    put_command(out, "it", text_in(result, "accept"));
    fputs("<div class=\"figures\">\n", out);
    *embeds = *embeds && embed_figures(out, result, folder);
    for (int i = 0; !*embeds && i < ROLE_COUNT; i++)
        if (*text_in(result, image_roles[i]))
            link_figure(out, image_roles[i], text_in(result, image_roles[i]));
    fputs("</div>\n", out);
    if (*text_in(result, "diff"))
        fputs("<p class=\"key\">In the diff: <span class=\"past\">past the level, red at the "
              "worst</span> "
              "<span class=\"within\">within the level</span> "
              "<span class=\"near\">equal, near a pixel past the level</span> "
              "<span class=\"equal\">equal</span></p>\n",
              out);
    fputs("</section>\n", out);
}

/* Returns the number of the first case that there is no room for. */
static size_t put_failures(FILE *out, const json_t *cases, const char *folder)
{
    size_t listed = 0, shown = 0;
    fputs("<ol class=\"contents\">\n", out);
    for (; listed < json_array_size(cases) && ftell(out) < LIST_END; listed++)
        if (has_failed(json_array_get(cases, listed))) {
            fprintf(out, "<li><a href=\"#case-%zu\">", listed);
            put_escaped(out, text_in(json_array_get(cases, listed), "name"));
            fputs("</a></li>\n", out);
        }
    fputs("</ol>\n", out);
    for (bool embeds = true; shown < listed && ftell(out) < FAILURES_END; shown++)
        if (has_failed(json_array_get(cases, shown)))
            put_failure(out, json_array_get(cases, shown), shown, folder, &embeds);
    return shown;
}

static void put_row(FILE *out, const char *name, const char *status, const char *message)
{
    if (ftell(out) >= TABLE_END)
        return;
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
    fprintf(out, "\n<style>\n%s</style>\n", report_css);
    put_element(out, "h1", text_in(report, "title"));
    fprintf(out, "\n<p class=\"%s\">%d failed, %d passed, %d updated</p>\n",
            count_in(report, "failed") ? "bad" : "good", count_in(report, "failed"),
            count_in(report, "passed"), count_in(report, "updated"));
    put_command(out, "every change", accept_all(report));
    const json_t *item, *cases = json_object_get(report, "cases");
    size_t i, shown = put_failures(out, cases, folder);
    fputs("<table>\n", out);
    json_array_foreach (cases, i, item)
        if (!has_failed(item) || i >= shown)
            put_row(out, text_in(item, "name"), text_in(item, "status"), text_in(item, "message"));
    json_array_foreach (json_object_get(report, "unused"), i, item)
        put_row(out, json_is_string(item) ? json_string_value(item) : "", "unused",
                "No case uses this golden.");
    const char *more =
        ftell(out) < TABLE_END ? "" : "<p>The page is full. report.json has every case.</p>\n";
    fprintf(out, "</table>\n%s<script type=\"module\">\n%s</script>\n", more, report_js);
}
