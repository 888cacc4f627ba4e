/* A unit test that holds an engine's shadow mask against gnomon's. The engine here is a stand-in
 * that knows one scene: a tile that floats above a floor, seen from straight above. */
#include <gnomon/gnomon.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { SIZE = 128 };

static const float quad[] = {-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1};
static const uint16_t quad_indices[] = {0, 1, 2, 0, 2, 3};
static const float floor_and_tile[] = {4, 0, 0, 0, 0, 1, 0, 0, 0, 0, 4, 0, 0, 0, 0, 1,
                                       1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1};
static const float sun[] = {0.75f, -1, 0.25f};
/* World x and z, from -4 to 4, go right and down the screen. */
static const float view_projection[] = {0.25f, 0,      0, 0, 0, 0, -0.1f, 0,
                                        0,     -0.25f, 0, 0, 0, 0, 0,     1};

static bool is_on_tile(float x, float z)
{
    return x > -1 && x < 1 && z > -1 && z < 1;
}

/* Read your own engine's mask back here: 255 is lit, and row 0 is the top. */
static void draw_engine_mask(float tile_height, uint8_t mask[SIZE][SIZE])
{
    for (int row = 0; row < SIZE; row++)
        for (int column = 0; column < SIZE; column++) {
            float x = ((float)column + 0.5f) * 8 / SIZE - 4, z = ((float)row + 0.5f) * 8 / SIZE - 4;
            bool shaded =
                !is_on_tile(x, z) && is_on_tile(x - sun[0] * tile_height, z - sun[2] * tile_height);
            mask[row][column] = shaded ? 0 : 255;
        }
}

static gn_comparison compare_with_gnomon(uint8_t engine[SIZE][SIZE])
{
    gn_mesh mesh = gn_default_mesh();
    mesh.positions = quad;
    mesh.vertex_count = 4;
    mesh.indices = quad_indices;
    mesh.index_size = sizeof *quad_indices;
    mesh.index_count = 6;
    mesh.transforms = floor_and_tile;
    mesh.instance_count = 2;

    gn_render_options options = gn_default_render_options();
    options.view = GN_VIEW_VISIBILITY;
    gn_tolerance tolerance = gn_default_tolerance();
    tolerance.percent = 0.1;

    uint8_t pixels[SIZE][SIZE];
    gn_image expected = {SIZE, SIZE, 1, GN_UINT8, pixels},
             actual = {SIZE, SIZE, 1, GN_UINT8, engine};
    gn_comparison result = {0};
    gn_error error;
    gn_context *context = gn_context_create(NULL, &error);
    gn_scene *scene = context ? gn_scene_create(context, &error) : NULL;
    bool ok =
        scene && gn_scene_add_mesh(scene, &mesh, &error) &&
        gn_scene_set(scene, "image", "{width: 128, height: 128}", &error) &&
        gn_scene_set(scene, "shadow.filter", "hard", &error) &&
        gn_scene_set_numbers(scene, "lights.0.direction", sun, 3, &error) &&
        gn_scene_set_numbers(scene, "camera.matrices.projection", view_projection, 16, &error) &&
        gn_render(context, scene, &options, &expected, &error) &&
        gn_compare(&expected, &actual, &tolerance, 0, &result, NULL, &error);
    gn_scene_destroy(scene);
    gn_context_destroy(context);
    if (!ok)
        fail_msg("%s", error.message);
    return result;
}

static void the_engines_mask_is_gnomons(void **state)
{
    (void)state;
    uint8_t mask[SIZE][SIZE];
    draw_engine_mask(2, mask);
    gn_comparison result = compare_with_gnomon(mask);
    if (!result.passed)
        fail_msg("%zu pixels differ, such as %d,%d. %s", result.differing, result.max_x,
                 result.max_y, result.cause);
}

static void a_shadow_that_has_slipped_is_caught(void **state)
{
    (void)state;
    uint8_t mask[SIZE][SIZE];
    draw_engine_mask(2.1f, mask);
    assert_false(compare_with_gnomon(mask).passed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_engines_mask_is_gnomons),
                                       cmocka_unit_test(a_shadow_that_has_slipped_is_caught)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
