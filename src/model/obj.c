#include "model/formats.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    const char *at;
    Origin origin;
    Geometry *geometry;
    LIST(Corner) corners;
    gn_error *error;
} Reader;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

static void pass_line_end(Reader *reader)
{
    reader->at += reader->at[0] == '\r' && reader->at[1] == '\n' ? 2 : *reader->at != '\0';
    reader->origin.line++;
}

/* Moves to the statement's next word, if it has one. A backslash continues it on the next line. */
static bool next_word(Reader *reader)
{
    for (;;) {
        while (is_blank(*reader->at))
            reader->at++;
        if (*reader->at != '\\')
            break;
        const char *after = reader->at + 1 + strspn(reader->at + 1, " \t");
        if (!ends_line(*after))
            break;
        reader->at = after;
        pass_line_end(reader);
    }
    return !ends_line(*reader->at) && *reader->at != '#';
}

static bool ends_word(const char *at)
{
    return is_blank(*at) || ends_line(*at) || *at == '#' || *at == '\\';
}

static bool reject_word(const Reader *reader, const char *expected)
{
    int length = (int)strcspn(reader->at, " \t\r\n");
    if (!length)
        return fail_at(reader->error, reader->origin, "expected %s, but the line ends", expected);
    return fail_at(reader->error, reader->origin, "expected %s, not \"%.*s\"%s", expected,
                   MIN(length, 40), reader->at,
                   memchr(reader->at, ',', (size_t)length)
                       ? "; numbers take a decimal point, not a comma"
                       : "");
}

/* Exporters write NaN for the normal of a degenerate face; it counts as none. */
static bool read_vector(Reader *reader, bool is_normal, Vec3 *vector)
{
    double xyz[3];
    for (int i = 0; i < 3; i++) {
        const char *end = next_word(reader) ? scan_number(reader->at, &xyz[i]) : NULL;
        if (!end || !ends_word(end) || !(is_normal || fabs(xyz[i]) <= MAX_COORDINATE))
            return reject_word(reader, is_normal ? "a number" : "a coordinate from -1e12 to 1e12");
        reader->at = end;
    }
    *vector = (Vec3){xyz[0], xyz[1], xyz[2]};
    if (is_normal && !(vec_length(*vector) <= MAX_COORDINATE))
        *vector = (Vec3){0, 0, 0};
    return true;
}

/* 0 where there is no number. */
static int64_t scan_index(const char **at)
{
    bool negative = **at == '-';
    int64_t index = 0;
    for (*at += negative || **at == '+'; **at >= '0' && **at <= '9'; ++*at)
        index = MIN(index, INT32_MAX) * 10 + (**at - '0');
    return negative ? -index : index;
}

/* Indices count from 1, or backward from -1. */
static bool resolve(const Reader *reader, int64_t index, size_t count, const char *what,
                    int32_t *resolved)
{
    int64_t place = index < 0 ? (int64_t)count + index : index - 1;
    *resolved = (int32_t)place;
    return (place >= 0 && place < (int64_t)count) ||
           fail_at(reader->error, reader->origin,
                   "%s index %lld is out of range: %zu come before this face", what,
                   (long long)index, count);
}

/* v, v/vt, v//vn or v/vt/vn. */
static bool read_corner(Reader *reader, Corner *corner)
{
    const char *at = reader->at;
    int64_t indices[3] = {scan_index(&at)};
    for (int i = 1; i < 3 && *at == '/'; i++) {
        at++;
        indices[i] = scan_index(&at);
    }
    if (at == reader->at || !ends_word(at))
        return reject_word(reader, "a corner such as 7, 7/2 or 7/2/5");
    reader->at = at;
    *corner = (Corner){.normal = NO_NORMAL};
    return resolve(reader, indices[0], reader->geometry->positions.count, "vertex",
                   &corner->position) &&
           (!indices[2] || resolve(reader, indices[2], reader->geometry->normals.count, "normal",
                                   &corner->normal));
}

static bool read_face(Reader *reader)
{
    for (reader->corners.count = 0;
         next_word(reader) && reader->corners.count <= MAX_POLYGON_CORNERS;) {
        Corner corner;
        if (!read_corner(reader, &corner))
            return false;
        if (!PUSH(reader->corners, corner))
            return fail_memory(reader->error);
    }
    if (reader->corners.count < 3 || reader->corners.count > MAX_POLYGON_CORNERS)
        return fail_at(reader->error, reader->origin, "expected a face of 3 to %d corners",
                       MAX_POLYGON_CORNERS);
    if (!geometry_add_polygon(reader->geometry, reader->corners.items, (int)reader->corners.count))
        return fail_memory(reader->error);
    return reader->geometry->faces.count <= MAX_TRIANGLES ||
           fail_at(reader->error, reader->origin, "more than %d triangles", MAX_TRIANGLES);
}

static bool accept(Reader *reader, const char *keyword, size_t length)
{
    if (strncmp(reader->at, keyword, length) != 0 || !ends_word(reader->at + length))
        return false;
    reader->at += length;
    return true;
}

/* Statements that give no triangles are passed over. */
static bool read_statement(Reader *reader)
{
    Geometry *geometry = reader->geometry;
    Vec3 vector;
    if (accept(reader, "f", 1))
        return read_face(reader);
    if (accept(reader, "v", 1))
        return read_vector(reader, false, &vector) &&
               (PUSH(geometry->positions, vector) || fail_memory(reader->error));
    if (accept(reader, "vn", 2))
        return read_vector(reader, true, &vector) &&
               (PUSH(geometry->normals, vector) || fail_memory(reader->error));
    return true;
}

static bool obj_parse(const char *text, size_t size, const char *name, Geometry *geometry,
                      gn_error *error)
{
    Origin file = {name, 0};
    while (size && !text[size - 1])
        size--;
    if (memchr(text, '\0', size))
        return fail_at(error, file, "not an OBJ file in UTF-8 or ASCII: it is binary, or UTF-16");

    Reader reader = {skip_byte_order_mark(text), {name, 1}, geometry, .error = error};
    bool ok = true;
    while (ok && *reader.at) {
        ok = !next_word(&reader) || read_statement(&reader);
        while (!ends_line(*reader.at))
            reader.at++;
        pass_line_end(&reader);
    }
    free(reader.corners.items);
    return ok && (geometry->faces.count || fail_at(error, file, "it has no faces"));
}

bool read_obj(Loader *loader, Bytes file)
{
    Geometry geometry = {0};
    const Mesh *mesh = obj_parse(file.bytes, file.size, loader->path, &geometry, loader->error)
                           ? loader_mesh(loader, &geometry)
                           : NULL;
    geometry_free(&geometry);
    return mesh && loader_place(loader, mesh, matrix_scaling((Vec3){1, 1, 1}));
}
