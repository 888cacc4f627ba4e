/* A scene as its file gives it. options.c names each field and gives its range and default.
 *
 * A number that has no default is NaN until it is given, and such a choice is ABSENT. Each
 * section starts with its origin, whose file is NULL if the section was left out. */
#pragma once

#include "base/node.h"
#include "scene/filter_table.h"
#include "scene/model.h"
#include "scene/shapes.h"

enum {
    ABSENT = -1,
    MAX_LIGHTS = 256,
    MAX_OBJECTS = 1000 * 1000,
    MAX_SAMPLES = 64,
    MAX_TAPS = 256,
    MAX_WEIGHTS = 31,
    MAX_BLUR = 16,
    MAX_CASCADES = 8
};

typedef enum { UP_Y, UP_Z } UpAxis;
typedef enum { FORMAT_D16, FORMAT_D24, FORMAT_D32F, FORMAT_RGBA8 } DepthFormat;

typedef enum { COMPARE_LEQUAL, COMPARE_LESS, COMPARE_GEQUAL, COMPARE_GREATER } Compare;
typedef enum { SAMPLER_HARDWARE, SAMPLER_IDEAL } SamplerModel;
typedef enum { PATTERN_VOGEL, PATTERN_POISSON } Pattern;
typedef enum { NOISE_IGN, NOISE_NONE } Noise;
typedef enum { FIT_AUTO, FIT_SCENE, FIT_VIEW } Fit;
typedef enum { FACES_BOTH, FACES_FRONT, FACES_BACK } Faces;
typedef enum { ZERO_TO_ONE, MINUS_ONE_TO_ONE } DepthRange;
typedef enum { CONVENTION_OPENGL, CONVENTION_DIRECT3D, CONVENTION_VULKAN } Convention;
typedef enum { MOMENTS_16, MOMENTS_32 } MomentBits;
typedef enum { SEARCH_ROBUST, SEARCH_CLASSIC } Search;

typedef enum {
    DIALECT_GLSL,
    DIALECT_ESSL,
    DIALECT_VULKAN,
    DIALECT_HLSL,
    DIALECT_UNITY,
    DIALECT_COUNT
} Dialect;

extern const char *const format_names[], *const dialect_names[DIALECT_COUNT + 1];

typedef struct {
    const float *values;
    int count;
} Numbers;

/* A value as it was parsed, for keys whose names the user chooses. */
typedef struct {
    const Node *node; /* NULL if it was left out */
    const char *base; /* paths in it are relative to this file; NULL for the working directory */
} Tree;

/* A user's shader, and how to call it. */
typedef struct {
    Origin origin;
    const char *file, *call;
    int dialect; /* a Dialect, or ABSENT */
    Tree uniforms, textures, defines, include;
    double reach;
} ShaderSettings;

typedef struct {
    Origin origin;
    Convention convention;
    Numbers view, projection;
} EngineMatrices;

typedef struct {
    Origin origin;
    int steps;
    double length, thickness;
} Contact;

typedef struct {
    Origin origin;
    int width, height, samples;
    Vec3 background;
    bool transparent;
} ImageSettings;

typedef struct {
    Origin origin;
    Vec3 position, target, up;
    double fov, near, far, orthographic;
    int model;
    EngineMatrices matrices;
} Camera;

typedef struct {
    Origin origin;
    Vec3 sky, ground;
} Ambient;

typedef struct {
    Origin origin;
    Vec3 center;
    double width, depth, near, far;
} Frustum;

/* Left out, it is `auto`. */
typedef struct {
    Origin origin;
    double constant, slope, max, normal, caster_depth, caster_normal, raster_constant, raster_slope;
    bool receiver_plane;
} Bias;

typedef struct {
    Origin origin;
    FilterId filter;
    int size;
    DepthFormat format;
    Frustum frustum;
    EngineMatrices matrices;
    Fit fit;
    int cascades; /* 0 to choose */
    Numbers splits;
    double distance, split_weight, cascade_blend, strength;
    const char *map, *captured_from;
    gn_image captured; /* read from `map` */
    Faces faces;
    bool reversed_z;
    DepthRange depth_range;
    Contact contact;
    Bias bias;
    SamplerModel sampler;
    Wrap wrap;
    Compare compare;
    int taps, search_taps;
    double radius;
    Pattern pattern;
    Noise noise;
    Search search;
    double spacing, min_radius, max_radius, search_bias, bleed_reduction;
    bool merge_taps;
    Numbers weights, points; /* points are pairs */
    int blur, field_size, rays;
    MomentBits moment_bits;
    ShaderSettings shader;
} ShadowSettings;

typedef struct {
    Origin origin;
    LightType type;
    Vec3 position, direction, color;
    double intensity, angle, cone, softness, radius, falloff;
    ShadowSettings shadow;
} Light;

typedef struct {
    Origin origin;
    const char *path;
    int shape; /* a Shape, or ABSENT */
    int segments;
    double crease;
    Vec3 scale, rotate, translate, color;
    bool cast, receive;
    UpAxis up;
    const Model *model; /* loaded from the path or the shape, or built from a caller's arrays */
    bool from_arrays;
} Object;

/* A list of sections. Those in a Scene hold Lights and Objects. */
typedef struct {
    void *items;
    int count, room;
    const Arena *owner; /* a binder with any other arena copies the items before it changes one */
} Sections;

typedef struct {
    Origin origin;
    ImageSettings image;
    Camera camera;
    Ambient ambient;
    bool ground;
    Sections lights, objects;
    const Model *floor; /* a plane, for `ground` */
} Scene;

static inline bool given(double number)
{
    return !isnan(number);
}

static inline Light *scene_light(const Scene *scene, int index)
{
    return (Light *)scene->lights.items + index;
}

static inline Object *scene_object(const Scene *scene, int index)
{
    return (Object *)scene->objects.items + index;
}

/* Checks what no single key can show: keys that are missing, or that contradict each other. */
bool scene_validate(const Scene *scene, gn_error *error);
bool shadow_validate(const ShadowSettings *shadow, gn_error *error);

/* The same scene under this one light, which must outlive it. */
static inline Scene scene_lit_by(const Scene *scene, const Light *light)
{
    Scene lit = *scene;
    lit.lights = (Sections){(Light *)light, 1, 1};
    return lit;
}
