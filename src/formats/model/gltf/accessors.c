#include "formats/model/gltf/document.h"

#include <string.h>

enum { MAX_ELEMENTS = 3 * MAX_TRIANGLES, MAX_SPARSE_ELEMENTS = 100 * 1000 * 1000 };

static int size_of(Component component)
{
    return component <= COMPONENT_UINT8 ? 1 : component <= COMPONENT_UINT16 ? 2 : 4;
}

static bool is_unsigned(Component component)
{
    return component == COMPONENT_UINT8 || component == COMPONENT_UINT16 ||
           component == COMPONENT_UINT32;
}

int component_unit(Component component)
{
    static const int units[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX};
    return component <= COMPONENT_UINT16 ? units[component - COMPONENT_INT8] : 0;
}

static inline double component_at(const char *bytes, Component component, bool normalized)
{
    if (component == COMPONENT_FLOAT) {
        float number;
        memcpy(&number, &(uint32_t){little_endian(bytes, 4)}, sizeof number);
        return number;
    }
    uint32_t bits = little_endian(bytes, size_of(component));
    double whole = component == COMPONENT_INT8    ? (double)(int8_t)bits
                   : component == COMPONENT_INT16 ? (double)(int16_t)bits
                                                  : bits;
    int unit = normalized ? component_unit(component) : 0;
    return unit ? MAX(whole / unit, -1) : whole;
}

static Component component_of(Gltf *gltf, const json_t *object)
{
    gltf_require(gltf, object, "componentType");
    int64_t type = gltf_integer(gltf, object, "componentType", COMPONENT_INT8, COMPONENT_FLOAT,
                                COMPONENT_FLOAT);
    if (type > COMPONENT_UINT16 && type < COMPONENT_UINT32)
        gltf_fail(gltf, object, "componentType", "glTF has no signed integers of 32 bits");
    return (Component)type;
}

/* Finds the elements in the object's view. `counter` is the object that gave their count. */
static bool find_elements(Gltf *gltf, const json_t *object, const json_t *counter, size_t count,
                          int width, Elements *elements)
{
    GltfView view;
    size_t offset = (size_t)gltf_integer(gltf, object, "byteOffset", 0, MAX_BUFFER_BYTES, 0);
    if (!gltf_view(gltf, object, &view))
        return false;
    size_t size = (size_t)width * (size_t)size_of(elements->component);
    elements->stride = view.stride ? view.stride : size;
    if (elements->stride < size)
        return gltf_refuse(gltf, object, "bufferView",
                           "its byteStride of %zu is less than an element's %zu bytes", view.stride,
                           size);
    size_t end = offset + (count ? (count - 1) * elements->stride + size : 0);
    if (end > view.data.size)
        return gltf_refuse(gltf, counter, "count",
                           "%zu elements end at byte %zu, and their bufferView has %zu", count, end,
                           view.data.size);
    elements->bytes = view.data.bytes + offset;
    return true;
}

static size_t sparse_index(const GltfAccessor *accessor, size_t place)
{
    const Elements *indices = &accessor->sparse_indices;
    return little_endian(indices->bytes + place * indices->stride, size_of(indices->component));
}

static bool read_sparse(Gltf *gltf, const json_t *sparse, GltfAccessor *accessor)
{
    const json_t *indices = gltf_object(gltf, sparse, "indices");
    const json_t *values = gltf_object(gltf, sparse, "values");
    size_t count = (size_t)gltf_integer(gltf, sparse, "count", 0, (int64_t)accessor->count, 0);
    if (!gltf_require(gltf, sparse, "count") || !gltf_require(gltf, sparse, "indices") ||
        !gltf_require(gltf, sparse, "values"))
        return false;
    accessor->sparse_count = count;
    accessor->sparse_indices.component = component_of(gltf, indices);
    accessor->sparse_values.component = accessor->dense.component;
    if (!is_unsigned(accessor->sparse_indices.component))
        return gltf_refuse(gltf, indices, "componentType", "expected unsigned integers");
    if (!find_elements(gltf, indices, sparse, count, 1, &accessor->sparse_indices) ||
        !find_elements(gltf, values, sparse, count, accessor->width, &accessor->sparse_values))
        return false;
    gltf->sparse_count += (int64_t)count;
    if (gltf->sparse_count > MAX_SPARSE_ELEMENTS)
        return gltf_refuse(gltf, sparse, "count", "more than %d sparse elements in all",
                           MAX_SPARSE_ELEMENTS);
    for (size_t i = 0; i < count; i++)
        if (sparse_index(accessor, i) >= accessor->count ||
            (i && sparse_index(accessor, i) <= sparse_index(accessor, i - 1)))
            return gltf_refuse(gltf, indices, NULL,
                               "expected rising indices below %zu, and number %zu is %zu",
                               accessor->count, i, sparse_index(accessor, i));
    return true;
}

static bool read_accessor(Gltf *gltf, const json_t *json, GltfAccessor *accessor)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4",
                                        "MAT2",   "MAT3", "MAT4", NULL};
    /* Nothing that gnomon reads may be one of the smaller matrices. */
    static const int widths[] = {1, 2, 3, 4, 0, 0, 16};
    accessor->json = json;
    accessor->count = (size_t)gltf_integer(gltf, json, "count", 0, MAX_ELEMENTS, 0);
    accessor->width = widths[gltf_choice(gltf, json, "type", types, 0)];
    accessor->normalized = gltf_flag(gltf, json, "normalized");
    accessor->dense.component = component_of(gltf, json);
    const json_t *sparse = gltf_object(gltf, json, "sparse");
    return gltf_require(gltf, json, "count") && gltf_require(gltf, json, "type") &&
           (!gltf_has(json, "bufferView") ||
            find_elements(gltf, json, json, accessor->count, accessor->width, &accessor->dense)) &&
           (!sparse || read_sparse(gltf, sparse, accessor));
}

const GltfAccessor *gltf_accessor(Gltf *gltf, const json_t *object, const char *key, int narrowest,
                                  int widest)
{
    int index = gltf_index(gltf, object, key, "accessors");
    if (index == ABSENT_INDEX || !gltf_table(gltf, accessors, "accessors"))
        return NULL;
    GltfAccessor *accessor = &gltf->accessors[index];
    if (!accessor->json && !read_accessor(gltf, gltf_item(gltf, "accessors", index), accessor))
        return NULL;
    if (accessor->width >= narrowest && accessor->width <= widest)
        return accessor;
    gltf_fail(gltf, object, key, "accessors[%d] is a %s, where %d components are expected", index,
              gltf_text(gltf, accessor->json, "type", ""), widest);
    return NULL;
}

const GltfAccessor *gltf_integer_accessor(Gltf *gltf, const json_t *object, const char *key,
                                          int width)
{
    const GltfAccessor *accessor = gltf_accessor(gltf, object, key, width, width);
    if (!accessor || (is_unsigned(accessor->dense.component) && !accessor->normalized))
        return accessor;
    gltf_fail(gltf, accessor->json, "componentType",
              "expected unsigned integers that are not normalized, for %s", key);
    return NULL;
}

/* NULL for zeros. */
static inline const char *element_bytes(const GltfAccessor *accessor, size_t index)
{
    for (size_t low = 0, high = accessor->sparse_count; low < high;) {
        size_t middle = (low + high) / 2, found = sparse_index(accessor, middle);
        if (found == index)
            return accessor->sparse_values.bytes + middle * accessor->sparse_values.stride;
        if (found < index)
            low = middle + 1;
        else
            high = middle;
    }
    return accessor->dense.bytes ? accessor->dense.bytes + index * accessor->dense.stride : NULL;
}

static bool refuse_element(Gltf *gltf, const GltfAccessor *accessor, size_t index)
{
    return gltf_refuse(gltf, accessor->json, "count", "it is %zu, and element %zu is needed",
                       accessor->count, index);
}

bool gltf_element(Gltf *gltf, const GltfAccessor *accessor, size_t index, double *values)
{
    if (index >= accessor->count)
        return refuse_element(gltf, accessor, index);
    const char *bytes = element_bytes(accessor, index);
    Component component = accessor->dense.component;
    for (int i = 0; i < accessor->width; i++) {
        values[i] =
            bytes ? component_at(bytes + i * size_of(component), component, accessor->normalized)
                  : 0;
        if (!isfinite(values[i]))
            return gltf_refuse(gltf, accessor->json, NULL,
                               "element %zu is infinite or not a number", index);
    }
    return true;
}

bool gltf_integers(Gltf *gltf, const GltfAccessor *accessor, size_t first, size_t count,
                   uint32_t *values)
{
    int size = size_of(accessor->dense.component);
    for (size_t i = 0; i < count; i++) {
        const char *bytes = first + i < accessor->count ? element_bytes(accessor, first + i) : NULL;
        values[i] = bytes ? little_endian(bytes, size) : 0;
    }
    return first + count <= accessor->count || refuse_element(gltf, accessor, first + count - 1);
}
