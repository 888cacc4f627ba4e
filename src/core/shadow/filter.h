/* What a filter is. Each describes itself in src/filters, and the rest of the program asks that
 * description. */
#pragma once

#include "core/base/isa.h"
#include "core/base/writer.h"
#include "core/sampler/texture.h"
#include "core/shadow/observer.h"

typedef struct Batch Batch;
typedef struct Shadow Shadow;
typedef struct ShadowContext ShadowContext;
typedef struct FilterSetup FilterSetup;
typedef struct Engine Engine;
typedef struct Area Area;
typedef struct MapPoints MapPoints;
struct Tile;

/* Whether each tap's reference follows the receiver's plane. Automatic bias follows it only toward
 * the light: past a wall's foot the plane runs on below the floor, which would then shade it. */
typedef enum { NO_TILT, TILT, TILT_TOWARD_LIGHT } Tilt;

/* What a map's stored depths mean. */
typedef struct {
    float spread; /* a penumbra's radius in texels, for each unit of stored depth to its blocker */
    float beyond_one; /* a lamp's stored depth at infinity, less 1; 0 for a sun */
    float crowding;   /* from 0 to 1, as a caster comes from two of a lamp's radii to one */
} DepthModel;

/* In texels along u or v, from a lookup to the centre of a texel. */
typedef struct {
    float taps;     /* the farthest that counts in a comparison */
    float dark;     /* if all this near fail, and those of the taps, then the result is 0 */
    float search;   /* the farthest that a search reads */
    float blockers; /* and the farthest that it can take for a blocker */
    float clear;    /* no texel this near fails */
} Reach;

/* Added to a reach that taps can meet exactly, because rounding may carry them just past it. */
#define JUST_OVER 0.01f

/* A filter's functions for one instruction set. */
typedef struct {
    /* With a map. DEFINE_RUN in taps.h makes it from the function that adds the taps. */
    void (*run)(const Batch *batch);
    /* If it searches: a bound on its reach, from the deepest reference and the nearest depth. */
    Reach (*bound_reach)(const FilterSetup *setup, float deepest, float nearest);
    /* With moments: fills those of the tile whose first texel is (x, y). */
    void (*prefilter)(const FilterSetup *setup, const Texture *texture, int x, int y);
    /* Without a map, in place of `run`. */
    void (*trace)(const Shadow *shadow, const Receivers *receivers, Visibility *visibility);

    /* Where a map holds something other than z / w: these turn that depth into a lookup's
     * reference, and into a stored value. */
    void (*measure)(const FilterSetup *setup, MapPoints *points);
    void (*store)(const FilterSetup *setup, MapPoints *points);
    /* With passes over the map: makes what lookups in the area read. */
    void (*require)(const ShadowMap *map, const Area *area, struct Tile *scratch);
    /* An engine's last word on the results from one map. */
    void (*finish)(const ShadowMap *map, const Lookups *lookups, Visibility *visibility);
    /* An engine's own way from receivers to the maps. The first map has it. */
    void (*receive)(const Shadow *shadow, const Receivers *receivers, struct Tile *scratch,
                    Visibility *visibility);
} FilterKernel;

/* KERNELS(tent3) defines tent3_kernels: the FilterKernel simd(tent3) of each instruction set. */
#define KERNEL_DECLARATION(isa, name) extern const FilterKernel name##_##isa;
#define KERNEL_ADDRESS(isa, name) &name##_##isa,
#define KERNELS(name) \
    EACH_ISA(KERNEL_DECLARATION, name) \
    static const FilterKernel *const name##_kernels[] = {EACH_ISA(KERNEL_ADDRESS, name)}

enum { NEEDS_MAP = 1, NEEDS_GEOMETRY = 2, NEEDS_RAY_TRACER = 4, NEEDS_DRIVER = 8 };

/* Of a prefiltered map. */
typedef struct {
    int count;       /* 2 or 4 */
    bool are_floats; /* in 16 bits too; otherwise they are fractions from 0 to 1 */
    bool cancel;     /* they are sums of both signs, so their rounding does not shrink with them */
} MomentFormat;

struct Filter {
    const char *name, *help;
    unsigned needs;
    const Section *keys[2]; /* the groups that it reads; filters may share one */
    const FilterKernel *const *kernels;
    float reach; /* its farthest tap's offset, plus 1 if bilinear; `prepare` may set it */

    /* The rest is optional. */
    int width; /* where a family has several sizes */
    /* Turns the keys into what the kernel needs. In a coarser cascade it narrows the filter. */
    void (*prepare)(FilterSetup *setup);
    /* Without a map: builds what `trace` needs for a frame. False if there is no memory. */
    bool (*begin)(Shadow *shadow, const ShadowContext *context);
    size_t (*gpu_bytes)(const Filtering *filtering); /* without a map */
    /* An error in its keys, starting with the key; or NULL. Called whichever filter is set. */
    const char *(*fault)(const Filtering *filtering);
    bool (*has_required_keys)(const Filtering *filtering);
    const struct FilterShader *shader;
    MomentFormat moments;
    bool searches;      /* for blockers, so that its reach follows the light's size */
    bool takes_points;  /* single comparisons only, never a bilinear tap */
    bool is_separable;  /* a texel's weight is one along u times one along v */
    bool blends_depths; /* before it compares */
    bool is_no_mean; /* of comparisons with the lookup's reference, so no texels' range foretells it
                      */
    const Engine *engine; /* if it stands for one, which then chooses the maps and the filter */

    /* For `explain`: what stands for the taps of a lookup that has none, lines about the lookup's
     * quantities, and what limits a filter that has no map. */
    const char *untapped;
    void (*explain)(Writer *out, const Filter *filter, const float quantities[QUANTITY_COUNT]);
    const char *limitation;
};

/* These are in filters/list.c and engines/list.c. The lists end with NULL. The choices are `auto`,
 * all filters and the engines. */
extern const Filter *const all_filters[], *const filter_choices[], *const truth_filters[];
extern const struct DefaultFilters {
    const Filter *automatic, *exact, *with_a_map; /* `auto`, and what it stands for */
    const Filter *nearest, *bilinear;             /* a single tap of each kind */
    const Filter *penumbra;                       /* for the views of a blocker search */
} default_filters;

/* Those filters that have none of these needs. */
Choices filter_names_without(unsigned needs);

/* NULL if there is none. */
const Filter *filter_named(const char *name);

/* ---- Keys. The groups of all filters lie one after another in Filtering.keys. ---- */

/* Its offset is within those; a NULL key is past the last. */
Option filter_key_at(int index);

size_t keys_offset(const Section *group);
static inline const void *keys_of(const Filtering *filtering, const Section *group)
{
    return filtering->keys + keys_offset(group);
}

/* The field of a key that some filter has, for code outside that filter. */
void *filter_key(const Filtering *filtering, const char *key);
bool filter_reads_key(const Filter *filter, const char *key);

static inline bool has_required_keys(const Filtering *filtering)
{
    return !filtering->filter->has_required_keys || filtering->filter->has_required_keys(filtering);
}

/* ---- A filter made ready for one map ---- */

struct FilterSetup {
    const Filter *filter; /* `prepare` may put another in the chosen one's place */
    const Filtering *filtering;
    double narrowing; /* below 1 in a cascade coarser than the first */
    FilterKernel kernel;
    float reach; /* of the taps; where that varies, what the bias must cover */
    struct {
        float *texels; /* four for each, at the texture's pitch */
        int blur;
        bool has_16_bits;
    } moments;
    const struct BlurPass *last_pass; /* or NULL */
    const void *engine_state;

    Tilt tilt;
    DepthModel depths;
    Observer *observer; /* or NULL */
    bool shortcuts;
    int image_height;

    _Alignas(16) char own[4224];
};

/* What a filter's `prepare` leaves for its kernel. */
#define OWN(Type, setup) \
    ((Type *)(setup)->own + 0 * sizeof(char[sizeof(Type) <= sizeof(setup)->own ? 1 : -1]))

void filter_prepare(FilterSetup *setup, const Filtering *filtering, double narrowing, int isa);

/* Makes room for the moments, if the filter has them. False if there is no memory. */
bool take_moments(FilterSetup *setup, const Texture *texture, Arena *arena);

static inline Quantity shown_quantity(const FilterSetup *setup)
{
    return setup->observer ? setup->observer->shown : Q_VISIBILITY;
}

/* The result where no lookup is made: lit, or none of the quantity that is shown. */
static inline bool without_lookup(const FilterSetup *setup)
{
    return shown_quantity(setup) == Q_VISIBILITY;
}

/* ---- A plain list of lookups ---- */

enum { LIST_WIDTH = 16 };

typedef struct {
    const gn_lookup *items;
    size_t count;
    bool at_pixels; /* lookup i is at pixel (i % LIST_WIDTH, i / LIST_WIDTH); else no noise */
    float slope[2]; /* with a tilt: the receiver's change in depth for one texel */
} LookupList;

/* Fills the results from `first`, a multiple of LIST_WIDTH, up to `end`. On a cube, only those of
 * the lookups on the texture's own face. */
typedef void RunList(const FilterSetup *setup, const Texture *texture, const LookupList *list,
                     size_t first, size_t end, float *results);

#ifdef ISA
#include "core/base/lanes.h"
RunList simd(run_list);
#endif
