/* STL, as text or binary. A facet's normal is often zero or wrong, and says nothing that its
 * corners do not. */
#include "formats/model/polygons/polygons.h"

#include <string.h>
#include <strings.h>

enum { HEADER = 84, FACET = 50, NORMAL = 12 };

static bool read_text(Polygons *polygons, const char *at)
{
    Corner corners[MAX_POLYGON_CORNERS];
    int count = 0;
    bool has_ended = false;
    for (size_t length; *(at += strspn(at, BLANKS)); at += length) {
        length = strcspn(at, BLANKS);
        if (length == 6 && strncasecmp(at, "vertex", 6) == 0) {
            double xyz[3];
            const char *end = at + length;
            for (int i = 0; end && i < 3; i++)
                end = scan_number(end + strspn(end, BLANKS), &xyz[i]);
            if (!end || !strchr(BLANKS, *end) || count == MAX_POLYGON_CORNERS)
                return loader_fail(polygons->loader, "it is cut short or broken at \"%.*s\"",
                                   (int)MIN(strcspn(at, "\r\n"), 60), at);
            corners[count] =
                (Corner){weld_vertex(polygons, (Vec3){xyz[0], xyz[1], xyz[2]}, NULL), NO_NORMAL};
            if (corners[count++].position < 0)
                return false;
            length = (size_t)(end - at);
            has_ended = false;
        } else if (length == 8 && strncasecmp(at, "endfacet", 8) == 0) {
            if (!add_polygon(polygons, corners, count, NULL))
                return false;
            count = 0;
        } else if (strncasecmp(at, "solid", 5) == 0 || strncasecmp(at, "endsolid", 8) == 0) {
            has_ended = *at == 'e' || *at == 'E';
            length = strcspn(at, "\r\n"); /* the rest is a name */
        }
    }
    return has_ended || loader_fail(polygons->loader,
                                    "it is cut short: the last facet has no \"endsolid\" after it");
}

static bool read_binary(Polygons *polygons, Bytes file)
{
    Loader *loader = polygons->loader;
    if (file.size < HEADER)
        return loader_fail(loader, file.size ? "it is too short for an STL file" : "it is empty");
    size_t count = little_endian(file.bytes + HEADER - 4, 4),
           present = (file.size - HEADER) / FACET;
    if (count > present)
        return loader_fail(
            loader, "it is cut short, or no STL file: it promises %zu facets and has room for %zu",
            count, present);
    if (count < present &&
        !loader_warn(loader, "it counts %zu facets but has room for %zu; the rest is left out",
                     count, present))
        return false;
    if (!expect_polygons(polygons, count / 2 + count / 16, count))
        return false;
    for (const char *facet = file.bytes + HEADER; count--; facet += FACET) {
        Corner corners[3];
        float xyz[3][3];
        memcpy(xyz, facet + NORMAL, sizeof xyz);
        for (int c = 0; c < 3; c++) {
            corners[c] = (Corner){
                weld_vertex(polygons, (Vec3){xyz[c][0], xyz[c][1], xyz[c][2]}, NULL), NO_NORMAL};
            if (corners[c].position < 0)
                return false;
        }
        if (!add_polygon(polygons, corners, 3, NULL))
            return false;
    }
    return true;
}

bool read_stl(Loader *loader, Bytes file)
{
    Polygons polygons = {loader};
    const char *start = skip_byte_order_mark(file.bytes);
    start += strspn(start, BLANKS);
    /* Binary files begin with "solid" too, but the last byte of their count is no letter or space.
     */
    bool is_text = strncasecmp(start, "solid", 5) == 0 &&
                   (file.size < HEADER || (unsigned char)file.bytes[HEADER - 1] >= '\t');
    bool ok = is_text ? read_text(&polygons, start) : read_binary(&polygons, file);
    arena_discard(&loader->scratch, file.bytes, file.size);
    return finish_polygons(&polygons, ok);
}
