/* Geomview's OFF, as text. A vertex or a face is a line of numbers, and a colour may follow either.
 */
#include "formats/model/polygons/polygons.h"

#include <string.h>

enum { MOST_NUMBERS = MAX_POLYGON_CORNERS + 5 };

typedef struct {
    Polygons polygons;
    const char *at;
    double *numbers; /* of the latest line */
    int count;
} Off;

static void skip_comments(Off *off)
{
    while (*(off->at += strspn(off->at, BLANKS)) == '#')
        off->at += strcspn(off->at, "\r\n");
}

static bool read_line(Off *off, int least, const char *what, size_t number)
{
    skip_comments(off);
    off->count = 0;
    for (const char *end;
         off->count < MOST_NUMBERS && (end = scan_number(off->at, &off->numbers[off->count]));
         off->count++)
        off->at = end + strspn(end, " \t");
    return (off->count >= least && strchr("\r\n#", *off->at)) ||
           loader_fail(off->polygons.loader, "it is cut short or broken, at %s %zu", what, number);
}

/* From 0 to 1, or else to 255. */
static VertexColor color_at(const double *rgb)
{
    double unit = MAX(MAX(rgb[0], rgb[1]), rgb[2]) > 1 ? 255 : 1;
    return vertex_color((float)CLAMP(rgb[0] / unit, 0, 1), (float)CLAMP(rgb[1] / unit, 0, 1),
                        (float)CLAMP(rgb[2] / unit, 0, 1));
}

static bool read_face(Off *off, size_t number)
{
    Corner corners[MAX_POLYGON_CORNERS];
    if (!read_line(off, 1, "face", number))
        return false;
    if (!(off->numbers[0] >= 0 && off->numbers[0] <= MIN(off->count - 1, MAX_POLYGON_CORNERS)))
        return loader_fail(off->polygons.loader, "it is cut short or broken, at face %zu", number);
    int count = (int)off->numbers[0];
    for (int i = 0; i < count; i++)
        if (!corner_at(&off->polygons, off->numbers[1 + i], &corners[i]))
            return false;
    bool has_color = off->count >= count + 4;
    VertexColor color = has_color ? color_at(off->numbers + 1 + count) : (VertexColor){0};
    return add_polygon(&off->polygons, corners, count, has_color ? &color : NULL);
}

static bool read_all(Off *off, size_t size)
{
    Loader *loader = off->polygons.loader;
    skip_comments(off);
    size_t prefix = strspn(off->at, "STCN");
    bool has_colors = memchr(off->at, 'C', prefix), has_normals = memchr(off->at, 'N', prefix);
    if (strncmp(off->at + prefix, "OFF", 3) != 0)
        return loader_fail(loader, "expected a file that begins with OFF, COFF or NOFF");
    off->at += prefix + 3;
    if (!read_line(off, 2, "header line", 2))
        return false;
    double vertices = off->numbers[0], faces = off->numbers[1];
    const double *n = off->numbers, most = (double)size / sizeof "0 0 0";
    if (!expect_polygons(&off->polygons, (size_t)CLAMP(vertices, 0, most),
                         (size_t)CLAMP(faces, 0, most)))
        return false;
    for (size_t i = 1; (double)i <= vertices; i++) {
        if (!read_line(off, 3 + 3 * has_normals + 3 * has_colors, "vertex", i))
            return false;
        VertexColor color = has_colors ? color_at(n + 3 + 3 * has_normals) : (VertexColor){0};
        if (!add_listed_vertex(&off->polygons, (Vec3){n[0], n[1], n[2]}, has_colors ? &color : NULL,
                               has_normals ? &(Vec3){n[3], n[4], n[5]} : NULL))
            return false;
    }
    for (size_t i = 1; (double)i <= faces; i++)
        if (!read_face(off, i))
            return false;
    return true;
}

bool read_off(Loader *loader, Bytes file)
{
    Off off = {
        {loader}, skip_byte_order_mark(file.bytes), TAKE(&loader->scratch, double, MOST_NUMBERS)};
    return finish_polygons(&off.polygons,
                           off.numbers ? read_all(&off, file.size) : fail_memory(loader->error));
}
