/* A raster pass: the stage seen through one projection, its clusters sorted into rows of tiles.
 * Once it is binned, any thread may draw any of its tiles. */
#pragma once

#include "core/scene/stage.h"

enum {
    TILE = 128,
    SUBPIXEL_BITS = 8,
    SUBPIXELS = 1 << SUBPIXEL_BITS,
    /* Triangles are clipped this many pixels from the image's centre. Within it, an edge
     * function changes by less than 2^30 from a tile's centre to its rim. */
    GUARD_BAND = 16000
};

/* Added to each depth: slope · the steepest change in a pixel + constant. */
typedef struct {
    float slope, constant;
    bool floating; /* the constant is multiplied by 2^e, e being the largest depth's exponent */
} RasterBias;

/* Moves each vertex away from a source, and against its normal by the more the nearer it is to
 * grazing. Both lengths are for w = 1. */
typedef struct {
    float away, inward;
    float
        by_sine; /* inward too, times the sine of the normal's angle to the source, whatever w is */
    float source[4]; /* on the stage, in homogeneous coordinates */
} VertexShift;

typedef struct {
    FloatMatrix to_stage, from_stage, normals;
    float longest; /* the longest shift, in the mesh's own units */
} ShiftSpace;

typedef struct {
    Matrix to_clip; /* from the stage */
    int width, height;
    float nearest, farthest; /* the range of depth, z / w; the depth test is `less` */
    Role role;
    Faces faces; /* of the casters that name none */
    RasterBias bias;
    VertexShift shift;
    bool shortcuts;
} RasterView;

/* Only the camera draws all instances. `material` may be NULL. */
static inline Faces faces_drawn(const RasterView *view, const Instance *instance,
                                const Material *material)
{
    if (view->role == ALL_INSTANCES)
        return instance->faces != ABSENT            ? (Faces)instance->faces
               : material && material->is_one_sided ? FACES_FRONT
                                                    : FACES_BOTH;
    return !has_role(instance, view->role)  ? FACES_NONE
           : instance->cast_faces == ABSENT ? view->faces
                                            : (Faces)instance->cast_faces;
}

/* One cluster of one instance, with bounds on what it can draw. */
typedef struct {
    const Mesh *mesh;
    int instance, cluster;
    int16_t left, top, right, bottom; /* pixels, inclusive */
    float nearest;
    bool needs_clipping, has_holes;
    int8_t dropped_area; /* triangles whose area has this sign are left out */
} Placement;

static inline const Cluster *placed_cluster(const Placement *placement)
{
    return &placement->mesh->clusters[placement->cluster];
}

typedef struct KeptPass KeptPass;

typedef struct {
    RasterView view;
    const Instance *instances;
    FloatMatrix *to_clip; /* for each instance */
    ShiftSpace *shifts;   /* for each instance, or NULL */
    int columns, rows;    /* of tiles */
    Placement *placements;
    int placement_count;
    int *first_placement; /* while it is binned: where each instance has room for its own */
    /* Row r of tiles touches the placements listed from row_start[r] to row_start[r + 1], front
     * to back, each with its first column of tiles and, 16 bits up, its last. */
    int *row_start;
    int32_t *listed, *listed_columns;
    int longest_row;
    KeptPass *kept; /* NULL, or its tiles from earlier frames */
} RasterPass;

/* Roughly, in triangles. The alpha test makes one much slower. */
static inline int placement_work(const Placement *placement)
{
    return placed_cluster(placement)->triangle_count * (placement->has_holes ? 16 : 1);
}

/* Makes room for the placements. Both functions return false if there is no memory. */
bool pass_begin(RasterPass *pass, Arena *arena, const Stage *stage, const RasterView *view);

/* Fills in what the pass keeps for an instance that it may show. Returns the sign of a back face's
 * area. */
int pass_take_instance(const RasterPass *pass, int instance);

/* Sorts the placements into the rows. */
bool pass_fill_rows(RasterPass *pass, Arena *arena);
