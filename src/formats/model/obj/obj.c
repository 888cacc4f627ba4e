#include "formats/model/obj/obj.h"

#include "core/base/threads.h"
#include "formats/model/readers.h"
#include "formats/text/encoding.h"

/* The text is given back this many chunks at a time, as they are parsed. */
enum { CHUNKS_AT_ONCE = 512, MAX_VERTICES = 3 * MAX_TRIANGLES };

static bool cut_into_chunks(Loader *loader, Bytes text, ObjFile *file)
{
    const char *end = text.bytes + text.size;
    LIST(Chunk) chunks = {0};
    bool ok = true;
    for (const char *at = skip_byte_order_mark(text.bytes), *next; ok && at < end; at = next) {
        next = chunk_end(at, end);
        ok = PUSH(chunks, (Chunk){at, next});
    }
    file->chunks = chunks.items;
    file->chunk_count = (int)chunks.count;
    return ok || fail_memory(loader->error);
}

static ObjCounts add_counts(ObjCounts a, ObjCounts b)
{
    return (ObjCounts){a.lines + b.lines,     a.positions + b.positions, a.uvs + b.uvs,
                       a.normals + b.normals, a.triangles + b.triangles, a.polygons + b.polygons};
}

static bool survey(Loader *loader, ObjFile *file)
{
#pragma omp parallel for num_threads(loader->threads) schedule(dynamic) if (file->chunk_count > 2)
    for (int i = 0; i < file->chunk_count; i++)
        survey_chunk(&file->chunks[i]);

    int32_t smoothing = NO_NORMAL;
    for (int i = 0; i < file->chunk_count; i++) {
        Chunk *chunk = &file->chunks[i];
        if (chunk->has_nul)
            return loader_fail(loader, "not an OBJ file: it is binary");
        if (chunk->out_of_memory)
            return fail_memory(loader->error);
        chunk->before = file->total;
        chunk->smoothing = smoothing;
        file->total = add_counts(file->total, chunk->own);
        if (chunk->statements & 1U << OBJ_SMOOTHING)
            smoothing = chunk->last_smoothing;
    }
    const ObjCounts *total = &file->total;
    return (total->triangles <= MAX_TRIANGLES &&
            MAX(total->positions, MAX(total->uvs, total->normals)) <= MAX_VERTICES) ||
           loader_fail(loader, "more than %d triangles, or than %d vertices", MAX_TRIANGLES,
                       MAX_VERTICES);
}

static bool note_what_is_skipped(Loader *loader, const Chunk *chunk)
{
    static const char *const names[OBJ_UNKNOWN] = {[OBJ_LINE] = "lines",
                                                   [OBJ_POINT] = "points",
                                                   [OBJ_FREE_FORM] =
                                                       "free-form curves and surfaces"};
    for (int i = 0; i < OBJ_UNKNOWN; i++)
        if (names[i] && chunk->statements & 1U << i && !loader_ignore(loader, "%s", names[i]))
            return false;
    if (!chunk->unknown.text)
        return true;
    const char *word =
        utf8_from_bytes(&loader->scratch, chunk->unknown.text, MIN(chunk->unknown.length, 40));
    return word ? loader_ignore(loader, "unknown statements, such as \"%s\"", word)
                : fail_memory(loader->error);
}

#define ALLOCATE(list, wanted) (RESERVE(list, wanted) && ((list).count = (list).room, true))

/* Scans carry their colours both in a texture and at the vertices; the product would be dark. */
static bool prepare(Loader *loader, ObjFile *file)
{
    bool has_colors = false, all_mapped;
    for (int i = 0; i < file->chunk_count; i++) {
        has_colors |= file->chunks[i].has_colors;
        if (!note_what_is_skipped(loader, &file->chunks[i]))
            return false;
    }
    if (!find_hidden_faces(loader, file) || !assign_materials(loader, file, &all_mapped) ||
        (has_colors && all_mapped && !loader_ignore(loader, "vertex colours under a texture")))
        return false;

    const ObjCounts *total = &file->total;
    Geometry *geometry = &file->geometry;
    file->fans = total->polygons ? allocate_items((uint64_t)total->polygons, sizeof(Fan)) : NULL;
    if ((total->polygons && !file->fans) || !ALLOCATE(geometry->positions, total->positions) ||
        !ALLOCATE(geometry->normals, total->normals) ||
        !ALLOCATE(geometry->uvs, total->uvs ? total->uvs + 1 : 0) ||
        !ALLOCATE(geometry->colors, has_colors && !all_mapped ? total->positions : 0) ||
        !ALLOCATE(geometry->faces, total->triangles))
        return fail_memory(loader->error);
    if (total->uvs)
        geometry->uvs.items[total->uvs] = (TexturePoint){0, 1};
    return true;
}

/* The error is that of the first chunk that has one, whichever thread comes to it first. */
static bool parse_chunks(Loader *loader, const ObjFile *file, int first, int end)
{
    int failed = end;
#pragma omp parallel for num_threads(loader->threads) schedule(dynamic) if (end - first > 2)
    for (int i = first; i < end; i++) {
        gn_error error;
        if (parse_chunk(file, &file->chunks[i], &error))
            continue;
#pragma omp critical(obj_error)
        if (i < failed) {
            failed = i;
            *loader->error = error;
        }
    }
    return failed == end;
}

static bool parse(Loader *loader, const ObjFile *file)
{
    for (int first = 0; first < file->chunk_count; first += CHUNKS_AT_ONCE) {
        int end = MIN(first + CHUNKS_AT_ONCE, file->chunk_count);
        if (!parse_chunks(loader, file, first, end))
            return false;
        const char *start = file->chunks->start;
        arena_discard(&loader->scratch, start, (size_t)(file->chunks[end - 1].end - start));
    }
    return file->total.triangles || loader_fail(loader, "it has no faces");
}

/* Only now are all positions known. */
static bool cut_polygons(Loader *loader, const ObjFile *file)
{
    int most = 0;
    for (int i = 0; i < file->chunk_count; i++)
        most = MAX(most, file->chunks[i].most_corners);
    most += 16; /* keeps the threads off each other's cache lines */
    Corner *spare = TAKE(&loader->scratch, Corner, most * loader->threads);
    if (!spare)
        return fail_memory(loader->error);
    int count = (int)file->total.polygons;
#pragma omp parallel for num_threads(loader->threads) schedule(dynamic, 1024) if (count > 4096)
    for (int i = 0; i < count; i++) {
        Corner *corners = spare + (ptrdiff_t)most * omp_get_thread_num();
        Face *faces = file->geometry.faces.items + file->fans[i].first;
        corners[0] = faces->corners[0];
        corners[1] = faces->corners[1];
        for (int k = 2; k < file->fans[i].corner_count; k++)
            corners[k] = faces[k - 2].corners[2];
        cut_polygon(file->geometry.positions.items, corners, file->fans[i].corner_count, faces);
    }
    return true;
}

/* One colour well above 1 shows that they all go to 255. A vertex without one is white. */
static void decode_colors(const ObjFile *file, int threads)
{
    double full = 1;
    for (int i = 0; i < file->chunk_count; i++)
        full = file->chunks[i].brightest >= 2 ? 255 : full;
    int count = (int)file->geometry.colors.count;
#pragma omp parallel for num_threads(threads) if (count > 4096)
    for (int i = 0; i < count; i++) {
        VertexColor *color = &file->geometry.colors.items[i];
        float *channels[] = {&color->r, &color->g, &color->b};
        for (int c = 0; c < 3; c++)
            *channels[c] = isnan(*channels[c]) ? 1 : (float)linear_from_srgb(*channels[c] / full);
    }
}

bool obj_geometry(Loader *loader, Bytes text, Geometry *geometry)
{
    if (!recode_utf16(&loader->scratch, &text, loader->error))
        return false;
    while (text.size && !text.bytes[text.size - 1])
        text.size--;

    ObjFile file = {loader->path};
    bool ok = cut_into_chunks(loader, text, &file) && survey(loader, &file) &&
              prepare(loader, &file) && parse(loader, &file) && cut_polygons(loader, &file);
    if (ok && file.hidden.count)
        drop_hidden_faces(&file);
    free(file.hidden.items);
    if (ok)
        decode_colors(&file, loader->threads);
    else
        geometry_free(&file.geometry);
    for (int i = 0; i < file.chunk_count; i++)
        free(file.chunks[i].mentions.items);
    free(file.chunks);
    free(file.fans);
    *geometry = file.geometry;
    return ok;
}

bool read_obj(Loader *loader, Bytes file)
{
    Geometry geometry;
    if (!obj_geometry(loader, file, &geometry))
        return false;
    if (!geometry.faces.count)
        return geometry_free(&geometry), true;
    const Mesh *mesh = loader_mesh(loader, &geometry);
    return mesh && loader_place(loader, mesh, matrix_identity());
}
