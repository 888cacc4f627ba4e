/* Each of gnomon's own allocations in a load and a render is made to fail in turn. The linker sends
 * its calls of the allocator here. Under the sanitizers each piece of an arena is such a call. */
#include "support/testing.h"

enum { MOST_LIVE = 1 << 16 };

static struct {
    bool watching, failed;
    int until_failure, live_count;
    void *live[MOST_LIVE];
} heap;

static bool refuses(void)
{
    bool now = heap.watching && heap.until_failure-- == 0;
    heap.failed |= now;
    return now;
}

static void *kept(void *memory)
{
    if (heap.watching && memory && heap.live_count < MOST_LIVE)
        heap.live[heap.live_count++] = memory;
    return memory;
}

static void forget(const void *memory)
{
    for (int i = heap.live_count - 1; memory && i >= 0; i--)
        if (heap.live[i] == memory) {
            heap.live[i] = heap.live[--heap.live_count];
            return;
        }
}

#define WRAP(Result, name, parameters) \
    Result real_##name parameters __asm__("__real_" #name); \
    Result wrap_##name parameters __asm__("__wrap_" #name); \
    Result wrap_##name parameters

WRAP(void *, malloc, (size_t size))
{
    return refuses() ? NULL : kept(real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return refuses() ? NULL : kept(real_calloc(count, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return refuses() ? NULL : kept(real_aligned_alloc(alignment, size));
}

WRAP(void *, realloc, (void *memory, size_t size))
{
    if (refuses())
        return NULL;
    forget(memory);
    return kept(real_realloc(memory, size));
}

WRAP(void, free, (void *memory))
{
    forget(memory);
    real_free(memory);
}

static const char *output;

static bool load_and_render(const char *path, const char *shadow, gn_image *image)
{
    gn_context *context =
        gn_context_create(&(gn_context_options){.threads = 1, .shortcuts = true}, &error);
    gn_scene *scene = context ? gn_scene_load(context, path, &error) : NULL;
    bool ok =
        scene && gn_scene_set(scene, "image", "{width: 24, height: 16, samples: 2}", &error) &&
        gn_scene_set(scene, "shadow", shadow, &error) &&
        gn_render(context, scene, NULL, image, &error) && gn_image_write(output, image, 1, &error);
    gn_scene_destroy(scene);
    gn_context_destroy(context);
    return ok;
}

/* A failure must be reported as such, or else do the picture no harm. */
static void fail_each_allocation(const char *path, const char *shadow)
{
    gn_image whole = {0};
    output = scratch_path("out.png");
    assert_ok(load_and_render(path, shadow, &whole));
    int n = 0;
    for (heap.failed = true; heap.failed; n++) {
        gn_image image = {0};
        heap.failed = false, heap.until_failure = n, heap.live_count = 0, heap.watching = true;
        bool ok = load_and_render(path, shadow, &image), same = ok && same_pixels(&whole, &image);
        gn_image_free(&image);
        heap.watching = false;
        assert_that(ok ? same
                       : heap.failed && error.status == GN_ENVIRONMENT &&
                             strstr(error.message, "memory"),
                    "%s, allocation %d: %s", path, n, ok ? "another picture" : error.message);
        assert_that(!heap.live_count, "%s, allocation %d: %d blocks leak", path, n,
                    heap.live_count);
    }
    gn_image_free(&whole);
    print_message("%s: %d allocations\n", path, n - 1);
    assert_true(n > 10);
}

TEST(scene_files_survive_any_failed_allocation)
{
    const char *scene = scratch_file(
        "scene.yaml", "ground: true\nlights: [{}, {type: point, position: [1, 4, 2]}]\n"
                      "objects: [&box {shape: box}, {<<: *box, translate: [3, 0, 0]}]\n");
    fail_each_allocation(scene, "{size: 32, filter: vsm, cascades: 2, contact: true, faces: back, "
                                "bias: {caster_depth: 1}}");
    fail_each_allocation(scene, "{filter: sdf, field_size: 8}");
}

TEST(obj_files_survive_any_failed_allocation)
{
    const char *seed = read_text("tests/fuzz/seeds/model.obj"), *cut = strstr(seed, "--8<--\n");
    uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 0, 0, 0, 255, 255, 9, 9, 9, 128};
    assert_ok(
        gn_image_write(scratch_path("a.png"), &(gn_image){2, 2, 4, GN_UINT8, texels}, 1, &error));
    scratch_file("a b.mtl", strchr(cut, '\n'));
    fail_each_allocation(scratch_file("model.obj", text_of("%.*s", (int)(cut - seed), seed)),
                         "{size: 32}");
}

TEST(gltf_files_survive_any_failed_allocation)
{
    fail_each_allocation("tests/fuzz/seeds/model.gltf", "{size: 32}");
}

TEST(a_frame_drawn_again_allocates_nothing)
{
    static const char *const filters[] = {"tent5", "pcss", "msm", "sdf"};
    gn_context *context = gn_context_create(NULL, &error);
    for (int i = 0; i < COUNT(filters); i++) {
        gn_scene *scene =
            load_scene(context, "scenes/room.yaml",
                       text_of("image={width: 150, height: 40, samples: 2};shadow={size: 64, "
                               "field_size: 16, contact: true, filter: %s}",
                               filters[i]));
        gn_image image = {0};
        assert_ok(gn_render(context, scene, NULL, &image, &error));
        heap.failed = false, heap.until_failure = 0, heap.watching = true;
        bool ok = gn_render(context, scene, NULL, &image, &error);
        heap.watching = false;
        assert_that(ok && !heap.failed, "%s allocates", filters[i]);
        gn_image_free(&image);
        gn_scene_destroy(scene);
    }
    gn_context_destroy(context);
}

RUN_TESTS(CASE(a_frame_drawn_again_allocates_nothing),
          CASE(scene_files_survive_any_failed_allocation),
          CASE(obj_files_survive_any_failed_allocation),
          CASE(gltf_files_survive_any_failed_allocation))
