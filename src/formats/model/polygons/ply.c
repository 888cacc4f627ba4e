/* PLY, as text or binary: a header that lists elements and their properties, and then their values.
 */
#include "formats/model/polygons/polygons.h"

#include <stdio.h>
#include <string.h>

enum { MAX_ELEMENTS = 32, MAX_PROPERTIES = 128, NO_TYPE = -1 };

typedef enum { INT8, UINT8, INT16, UINT16, INT32, UINT32, FLOAT32, FLOAT64, TYPE_COUNT } Type;

static const char *const type_names[] = {"char",  "uchar",  "short",   "ushort",  "int",   "uint",
                                         "float", "double", "int8",    "uint8",   "int16", "uint16",
                                         "int32", "uint32", "float32", "float64", NULL};

typedef enum { X, Y, Z, NX, NY, NZ, RED, GREEN, BLUE, U, V, INDICES, CORNER_UVS, UNUSED } Meaning;

static const char *const spellings[UNUSED][5] = {{"x"},
                                                 {"y"},
                                                 {"z"},
                                                 {"nx"},
                                                 {"ny"},
                                                 {"nz"},
                                                 {"red", "r", "diffuse_red"},
                                                 {"green", "g", "diffuse_green"},
                                                 {"blue", "b", "diffuse_blue"},
                                                 {"u", "s", "tx", "texture_u"},
                                                 {"v", "t", "ty", "texture_v"},
                                                 {"vertex_indices", "vertex_index"},
                                                 {"texcoord"}};

typedef struct {
    int type, count_type; /* the latter is NO_TYPE unless it is a list */
    Meaning meaning;
} Property;

typedef struct {
    char name[64];
    size_t count;
    int property_count;
    Property properties[MAX_PROPERTIES];
    bool has[UNUSED + 1];
    const char *start;
} Element;

typedef enum { ASCII, LITTLE_END, BIG_END } Encoding;

typedef struct {
    Polygons polygons;
    Loader *loader;
    const char *at, *end;
    int encoding, element_count;
    Element elements[MAX_ELEMENTS];
    /* The latest record. */
    double values[UNUSED + 1];
    LIST(double) indices, uvs;
    bool has_message; /* for a value that could not be read */
} Ply;

static bool read_property(Ply *ply, char words[][64], int count)
{
    bool is_list = strcmp(words[1], "list") == 0;
    if (!ply->element_count || count != (is_list ? 5 : 3))
        return loader_fail(ply->loader, "its header has a malformed property");
    Element *element = &ply->elements[ply->element_count - 1];
    int type = find_name(type_names, words[count - 2]),
        count_type = is_list ? find_name(type_names, words[2]) : 0;
    if (type < 0 || count_type < 0)
        return loader_fail(ply->loader, "its header has the unknown type \"%s\"",
                           words[type < 0 ? count - 2 : 2]);
    if (element->property_count == MAX_PROPERTIES || count_type % TYPE_COUNT >= FLOAT32)
        return loader_fail(
            ply->loader,
            "the element %s has over %d properties, or a list whose length is no integer",
            element->name, MAX_PROPERTIES);
    Meaning meaning = X;
    while (meaning < UNUSED &&
           (find_name(spellings[meaning], words[count - 1]) < 0 || is_list != (meaning >= INDICES)))
        meaning++;
    element->has[meaning] = true;
    element->properties[element->property_count++] =
        (Property){type % TYPE_COUNT, is_list ? count_type % TYPE_COUNT : NO_TYPE, meaning};
    return true;
}

static bool read_element(Ply *ply, const char *name, const char *count)
{
    double number;
    if (ply->element_count == MAX_ELEMENTS)
        return loader_fail(ply->loader, "its header has more than %d elements", MAX_ELEMENTS);
    if (!parse_number(count, &number) || !(number >= 0 && number < 4e9))
        return loader_fail(ply->loader, "its header has \"%s\" for a count", count);
    Element *element = &ply->elements[ply->element_count++];
    element->count = (size_t)number;
    snprintf(element->name, sizeof element->name, "%s", name);
    return strcmp(name, "edge") != 0 || !element->count ||
           loader_ignore(ply->loader, "points and lines");
}

static bool name_texture(Ply *ply, const char *name)
{
    if (ply->polygons.texture)
        return loader_warn(ply->loader, "only the first of its textures is drawn");
    return (ply->polygons.texture =
                arena_print(&ply->loader->scratch, "%s", name + strspn(name, BLANKS))) ||
           fail_memory(ply->loader->error);
}

static bool read_header(Ply *ply)
{
    static const char *const encodings[] = {"ascii", "binary_little_endian", "binary_big_endian",
                                            NULL};
    if (strncmp(ply->at, "ply", 3) != 0 && strncmp(ply->at, "PLY", 3) != 0)
        return loader_fail(ply->loader, ply->at == ply->end
                                            ? "it is empty"
                                            : "it is no PLY file: it does not begin with \"ply\"");
    for (bool ok = true; ok;) {
        const char *end = memchr(ply->at, '\n', (size_t)(ply->end - ply->at));
        char line[1024], words[5][64] = {""};
        if (!end)
            return loader_fail(ply->loader, "it is cut short: its header has no end");
        snprintf(line, sizeof line, "%.*s", (int)MIN(strcspn(ply->at, "\r\n"), sizeof line),
                 ply->at);
        ply->at = end + 1;
        int count = sscanf(line, "%63s %63s %63s %63s %63s", words[0], words[1], words[2], words[3],
                           words[4]);
        if (strcmp(words[0], "format") == 0)
            ply->encoding = find_name(encodings, words[1]);
        else if (strcmp(words[0], "element") == 0)
            ok = read_element(ply, words[1], words[2]);
        else if (strcmp(words[0], "property") == 0)
            ok = read_property(ply, words, count);
        else if (strcmp(words[1], "TextureFile") == 0)
            ok = name_texture(ply, strstr(line, "TextureFile") + strlen("TextureFile"));
        else if (strcmp(words[0], "end_header") == 0)
            return ply->encoding >= 0 ||
                   loader_fail(ply->loader, "its header names no known format");
    }
    return false;
}

static bool read_word(Ply *ply, int type, double *value)
{
    const char *word = ply->at + strspn(ply->at, BLANKS);
    ply->at = scan_number(word, value);
    ply->has_message = *word && (!ply->at || !strchr(BLANKS, *ply->at) ||
                                 (type < FLOAT32 && *value != floor(*value)));
    return ply->has_message
               ? loader_fail(ply->loader, "it has \"%.*s\" in place of a number of the type %s",
                             (int)MIN(strcspn(word, BLANKS), 40), word, type_names[type])
               : ply->at != NULL;
}

static bool read_value(Ply *ply, int type, double *value)
{
    static const size_t sizes[] = {1, 1, 2, 2, 4, 4, 4, 8};
    if (ply->encoding == ASCII)
        return read_word(ply, type, value);
    size_t size = sizes[type];
    if (size > (size_t)(ply->end - ply->at))
        return false;
    union {
        char bytes[8];
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
        float f32;
        double f64;
    } is = {0};
    for (size_t i = 0; i < size; i++)
        is.bytes[i] = ply->at[ply->encoding == BIG_END ? size - 1 - i : i];
    ply->at += size;
    *value = type == FLOAT64   ? is.f64
             : type == FLOAT32 ? (double)is.f32
             : type == UINT32  ? (double)is.u32
             : type == INT32   ? is.i32
             : type == UINT16  ? is.u16
             : type == INT16   ? is.i16
             : type == UINT8   ? is.u8
                               : is.i8;
    return true;
}

static bool read_property_values(Ply *ply, Property property)
{
    static const double whites[] = {INT8_MAX,  UINT8_MAX, INT16_MAX, UINT16_MAX,
                                    UINT8_MAX, UINT8_MAX, 1,         1};
    double length, *value = &ply->values[property.meaning];
    if (property.count_type == NO_TYPE) {
        bool ok = read_value(ply, property.type, value);
        *value = property.meaning >= RED && property.meaning <= BLUE
                     ? CLAMP(*value / whites[property.type], 0, 1)
                     : *value;
        return ok;
    }
    if (!read_value(ply, property.count_type, &length) || length < 0 ||
        length > (double)(ply->end - ply->at))
        return false;
    for (size_t i = 0; i < (size_t)length; i++) {
        if (!read_value(ply, property.type, value))
            return false;
        if (property.meaning != UNUSED &&
            !(property.meaning == INDICES ? PUSH(ply->indices, *value) : PUSH(ply->uvs, *value)))
            return ply->has_message = true, fail_memory(ply->loader->error);
    }
    return true;
}

static bool add_uv(Ply *ply, double u, double v)
{
    bool is_sound = fabs(u) + fabs(v) < MAX_COORDINATE / 2;
    return PUSH(ply->polygons.geometry.uvs,
                is_sound ? (TexturePoint){(float)u, 1 - (float)v} : (TexturePoint){0}) ||
           fail_memory(ply->loader->error);
}

static VertexColor record_color(const Ply *ply)
{
    return vertex_color((float)ply->values[RED], (float)ply->values[GREEN],
                        (float)ply->values[BLUE]);
}

static bool add_vertex(Ply *ply, const Element *element)
{
    const double *v = ply->values;
    VertexColor color = element->has[RED] ? record_color(ply) : (VertexColor){0};
    return add_listed_vertex(&ply->polygons, (Vec3){v[X], v[Y], v[Z]},
                             element->has[RED] ? &color : NULL,
                             element->has[NX] ? &(Vec3){v[NX], v[NY], v[NZ]} : NULL) &&
           (!ply->polygons.texture || add_uv(ply, v[U], v[V]));
}

static bool add_face(Ply *ply, const Element *element)
{
    Corner corners[MAX_POLYGON_CORNERS];
    size_t count = ply->indices.count;
    if (count > MAX_POLYGON_CORNERS)
        return loader_fail(ply->loader, "a face has more than %d corners", MAX_POLYGON_CORNERS);
    for (size_t i = 0; i < count; i++) {
        if (!corner_at(&ply->polygons, ply->indices.items[i], &corners[i]))
            return false;
        if (!ply->polygons.texture || ply->uvs.count != 2 * count)
            continue;
        corners[i].uv = (int32_t)ply->polygons.geometry.uvs.count;
        if (!add_uv(ply, ply->uvs.items[2 * i], ply->uvs.items[2 * i + 1]))
            return false;
    }
    VertexColor color = element->has[RED] ? record_color(ply) : (VertexColor){0};
    return add_polygon(&ply->polygons, corners, (int)count, element->has[RED] ? &color : NULL);
}

/* -1 starts a new strip, and every second triangle is wound the other way. */
static bool add_strips(Ply *ply, const Element *element)
{
    (void)element;
    for (size_t i = 0, length = 0; i < ply->indices.count; i++) {
        const double *last = &ply->indices.items[i];
        length = *last == -1 || *last == UINT32_MAX ? 0 : length + 1;
        if (length < 3 || last[0] == last[-1] || last[0] == last[-2] || last[-1] == last[-2])
            continue;
        Corner corners[3];
        if (!corner_at(&ply->polygons, last[length % 2 ? -2 : -1], &corners[0]) ||
            !corner_at(&ply->polygons, last[length % 2 ? -1 : -2], &corners[1]) ||
            !corner_at(&ply->polygons, last[0], &corners[2]) ||
            !add_polygon(&ply->polygons, corners, 3, NULL))
            return false;
    }
    return true;
}

typedef bool AddRecord(Ply *ply, const Element *element);

static AddRecord *face_adder(const Element *element)
{
    return strcmp(element->name, "face") == 0        ? add_face
           : strcmp(element->name, "tristrips") == 0 ? add_strips
                                                     : NULL;
}

/* `add` is NULL to pass over them. */
static bool read_records(Ply *ply, const Element *element, AddRecord *add)
{
    memset(ply->values, 0, sizeof ply->values);
    for (size_t i = 0; element->property_count && i < element->count; i++) {
        ply->indices.count = ply->uvs.count = 0;
        for (int p = 0; p < element->property_count; p++)
            if (!read_property_values(ply, element->properties[p]))
                return !ply->has_message &&
                       loader_fail(ply->loader, "it is cut short or broken, at %s %zu of %zu",
                                   element->name, i + 1, element->count);
        if (add && !add(ply, element))
            return false;
    }
    return true;
}

static bool read_body(Ply *ply)
{
    Element *end = ply->elements + ply->element_count, *vertices = NULL;
    bool has_faces = false, has_uvs = false;
    size_t faces = 0, most = (size_t)(ply->end - ply->at) / sizeof "0 0 0";
    for (Element *element = ply->elements; element < end; element++) {
        has_faces |= element->count && face_adder(element);
        faces += face_adder(element) ? MIN(element->count, most) : 0;
        has_uvs |= element->has[U] || element->has[CORNER_UVS];
        vertices = !vertices && strcmp(element->name, "vertex") == 0 ? element : vertices;
    }
    if (!has_faces || !vertices)
        return loader_fail(ply->loader,
                           has_faces
                               ? "it has no vertices"
                               : "it is a point cloud, with no faces; gnomon draws only triangles");
    if (!expect_polygons(&ply->polygons, MIN(vertices->count, most), MIN(faces, most)))
        return false;
    if (ply->polygons.texture && !has_uvs) {
        loader_protect_image(ply->loader, ply->loader->path, ply->polygons.texture);
        ply->polygons.texture = NULL;
        if (!loader_warn(ply->loader, "it has a texture but no texture coordinates"))
            return false;
    }
    for (Element *element = ply->elements; element < end; element++) {
        element->start = ply->at;
        if (!read_records(ply, element,
                          element == vertices  ? add_vertex
                          : element > vertices ? face_adder(element)
                                               : NULL))
            return false;
    }
    if (ply->at + strspn(ply->at, BLANKS) < ply->end && ply->at[strspn(ply->at, BLANKS)] &&
        !loader_warn(ply->loader, "it holds more than its header says; the rest is left out"))
        return false;
    /* Faces that came before the vertices. */
    for (const Element *element = ply->elements; element < vertices; element++) {
        ply->at = element->start;
        if (!read_records(ply, element, face_adder(element)))
            return false;
    }
    return true;
}

bool read_ply(Loader *loader, Bytes file)
{
    Ply *ply = TAKE_ZEROED(&loader->scratch, Ply, 1);
    if (!ply)
        return fail_memory(loader->error);
    ply->loader = ply->polygons.loader = loader;
    ply->at = skip_byte_order_mark(file.bytes), ply->end = file.bytes + file.size;
    ply->encoding = -1;
    bool ok = read_header(ply) && read_body(ply);
    free(ply->indices.items);
    free(ply->uvs.items);
    arena_discard(&loader->scratch, file.bytes, file.size);
    return finish_polygons(&ply->polygons, ok);
}
