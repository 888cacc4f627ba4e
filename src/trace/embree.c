#include "trace/embree.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#define LIBRARY "libembree4.so.4"
#elif __has_include(<embree3/rtcore.h>)
#include <embree3/rtcore.h>
#define LIBRARY "libembree3.so.3"
#endif

#ifdef LIBRARY
#include <dlfcn.h>
#include <stdio.h>

enum { PACKET = 8 };

#define EACH_FUNCTION(X) \
    X(rtcNewDevice); \
    X(rtcReleaseDevice); \
    X(rtcGetDeviceError); \
    X(rtcNewScene); \
    X(rtcSetSceneFlags); \
    X(rtcCommitScene); \
    X(rtcReleaseScene); \
    X(rtcNewGeometry); \
    X(rtcSetNewGeometryBuffer); \
    X(rtcCommitGeometry); \
    X(rtcAttachGeometry); \
    X(rtcReleaseGeometry); \
    X(rtcOccluded8)
#define FIELD(name) __typeof__(name) *name
#define FIND(name) found = (embree->name = (__typeof__(name) *)dlsym(library, #name)) && found

typedef struct {
    EACH_FUNCTION(FIELD);
    RTCDevice device;
    RTCScene scene;
} Embree;

static int count_clear(void *scene, const float origin[3], const float *const directions[3],
                       int count, float length)
{
    const Embree *embree = scene;
    int clear = 0;
    for (int first = 0; first < count; first += PACKET) {
        struct RTCRay8 rays = {0};
        _Alignas(32) int valid[PACKET] = {0};
        int here = MIN(count - first, PACKET);
        for (int i = 0; i < here; i++) {
            rays.org_x[i] = origin[0], rays.org_y[i] = origin[1], rays.org_z[i] = origin[2];
            rays.dir_x[i] = directions[0][first + i], rays.dir_y[i] = directions[1][first + i],
            rays.dir_z[i] = directions[2][first + i];
            rays.tfar[i] = length;
            rays.mask[i] = ~0U;
            valid[i] = -1;
        }
#if RTC_VERSION_MAJOR >= 4
        embree->rtcOccluded8(valid, embree->scene, &rays, NULL);
#else
        struct RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
        embree->rtcOccluded8(valid, embree->scene, &context, &rays);
#endif
        for (int i = 0; i < here; i++)
            clear += rays.tfar[i] >= 0;
    }
    return clear;
}

static void fill_buffers(const Stage *stage, float *vertices, unsigned *indices)
{
    unsigned base = 0;
    for (const Instance *instance = stage->instances;
         instance < stage->instances + stage->instance_count; instance++) {
        const Mesh *mesh = instance->mesh;
        for (const Cluster *cluster = mesh->clusters;
             instance->cast && cluster < mesh->clusters + mesh->cluster_count; cluster++) {
            for (int v = 0; v < cluster->vertex_count; v++) {
                const float *row = mesh->vertices + 4 * (size_t)(cluster->first_vertex + v);
                Vec3 point = transform_point(&instance->to_stage, (Vec3){row[0], row[1], row[2]});
                *vertices++ = (float)point.x, *vertices++ = (float)point.y,
                *vertices++ = (float)point.z;
            }
            for (int i = 0; i < 3 * cluster->triangle_count; i++)
                *indices++ = base + mesh->corners[i % 3][cluster->first_triangle + i / 3];
            base += (unsigned)cluster->vertex_count;
        }
    }
}

static bool build_scene(Embree *embree, const Stage *stage)
{
    size_t vertex_count = 0, triangle_count = 0;
    for (const Instance *instance = stage->instances;
         instance < stage->instances + stage->instance_count; instance++)
        if (instance->cast) {
            const Cluster *last = &instance->mesh->clusters[instance->mesh->cluster_count - 1];
            vertex_count += (size_t)last->first_vertex + (size_t)last->vertex_count;
            triangle_count += (size_t)instance->mesh->triangle_count;
        }
    embree->scene = embree->rtcNewScene(embree->device);
    embree->rtcSetSceneFlags(embree->scene, RTC_SCENE_FLAG_ROBUST);
    if (triangle_count) {
        RTCGeometry geometry = embree->rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_TRIANGLE);
        float *vertices = embree->rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0,
                                                          RTC_FORMAT_FLOAT3, 12, vertex_count);
        unsigned *indices = embree->rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0,
                                                            RTC_FORMAT_UINT3, 12, triangle_count);
        if (vertices && indices) {
            fill_buffers(stage, vertices, indices);
            embree->rtcCommitGeometry(geometry);
            embree->rtcAttachGeometry(embree->scene, geometry);
        }
        embree->rtcReleaseGeometry(geometry);
    }
    embree->rtcCommitScene(embree->scene);
    return embree->rtcGetDeviceError(embree->device) == RTC_ERROR_NONE;
}

bool embree_open(Tracer *tracer, const Stage *stage, int threads, gn_error *error)
{
    /* It is never closed: its threads outlive a device. */
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    Embree *embree = calloc(1, sizeof *embree);
    if (!embree)
        return fail_memory(error);
    *tracer = (Tracer){count_clear, embree};
    bool found = library;
    if (library) {
        EACH_FUNCTION(FIND);
    }
    if (!found)
        return fail_with(error, GN_ENVIRONMENT,
                         "the reference needs Embree (" LIBRARY "); install libembree-dev");
    char options[32];
    snprintf(options, sizeof options, "threads=%d", threads);
    embree->device = embree->rtcNewDevice(options);
    return (embree->device && build_scene(embree, stage)) ||
           fail_with(error, GN_ENVIRONMENT,
                     "Embree could not build the scene; is there enough memory?");
}

void embree_close(Tracer *tracer)
{
    Embree *embree = tracer->scene;
    if (embree->scene)
        embree->rtcReleaseScene(embree->scene);
    if (embree->device)
        embree->rtcReleaseDevice(embree->device);
    free(embree);
}

#else

bool embree_open(Tracer *tracer, const Stage *stage, int threads, gn_error *error)
{
    (void)tracer, (void)stage, (void)threads;
    return fail_with(error, GN_ENVIRONMENT,
                     "the reference needs Embree; install libembree-dev and build gnomon again");
}

void embree_close(Tracer *tracer)
{
    (void)tracer;
}

#endif
