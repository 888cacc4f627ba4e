/* A model with no scene file, and pictures with no background. */
#include "support/testing.h"

#define BOX_ON_THE_GROUND \
    "{image: {width: 96, height: 64, samples: 4, background: 1}, ground: true, objects: [{shape: " \
    "box}]}"

TEST(a_transparent_picture_over_its_own_ground_is_the_opaque_one)
{
    const char *white = "ambient={sky: 0.2, ground: 0.2}; lights.0.color=1";
    gn_image opaque = render_floats(BOX_ON_THE_GROUND, white, GN_VIEW_COLOR);
    gn_image clear = render_floats(BOX_ON_THE_GROUND, text_of("%s; image.transparent=true", white),
                                   GN_VIEW_COLOR);
    const float *whole = opaque.pixels, *cut = clear.pixels, lit_ground = whole[4 * 96 * 63];
    int solid = 0, empty = 0, shadow = 0, rim = 0;
    for (int i = 0; i < 96 * 64; i++, whole += 4, cut += 4) {
        assert_near(cut[0] * cut[3] + lit_ground * (1 - cut[3]), whole[0], 1e-5);
        solid += cut[3] == 1, empty += cut[3] == 0;
        *(cut[0] == 0 ? &shadow : &rim) += cut[3] > 0 && cut[3] < 1;
    }
    assert_true(solid > 500 && empty > 2000 && shadow > 100 && rim > 30);
}

TEST(a_transparent_png_keeps_its_alpha_on_every_instruction_set)
{
    const char *scene = scratch_file("box.yaml", BOX_ON_THE_GROUND);
    expect_exit(0, text_of("$GNOMON render %s --set image.transparent=true --set "
                           "camera.position=[0,0,9] -o $T/a.png",
                           scene));
    gn_image written = read_image(scratch_path("a.png"));
    assert_int_equal(written.channels, 4);
    assert_int_equal(((uint8_t *)written.pixels)[3], 0);
    for (const char *const *isa = usable_isas(); *isa; isa++) {
        gn_image image = render_with(&(gn_context_options){.isa = *isa}, BOX_ON_THE_GROUND,
                                     "image.transparent=true; camera.position=[0, 0, 9]",
                                     GN_VIEW_COLOR, GN_UINT8);
        assert_true(same_pixels(&image, &written));
    }
}

TEST(a_model_that_lies_on_its_side_stands_up)
{
    scratch_file("y.obj", "v 0 0 0\nv 2 0 -1\nv 0 3 0\nf 1 2 3\n");
    scratch_file("z.obj", "v 0 0 0\nv 2 1 0\nv 0 0 3\nf 1 2 3\n");
    gn_image y = render_with(NULL, scratch_path("y.obj"), "image.width=64; image.height=64",
                             GN_VIEW_COLOR, GN_UINT8);
    gn_image z =
        render_with(NULL, scratch_path("z.obj"), "image.width=64; image.height=64; objects.0.up=z",
                    GN_VIEW_COLOR, GN_UINT8);
    assert_true(same_pixels(&y, &z));
}

/* A triangle in the plane z = 0, with a camera and a red lamp. */
static const char *lit_triangle(const char *camera, double intensity)
{
    return scratch_file(
        "lit.gltf",
        text_of("{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0, 1, 2]}], "
                "\"nodes\": [{\"mesh\": 0},"
                " {\"camera\": 0, \"translation\": %s}, {\"translation\": [0, 1, 3], "
                "\"extensions\": {\"KHR_lights_punctual\": {\"light\": 0}}}],"
                " \"cameras\": [{\"type\": \"perspective\", \"perspective\": {\"yfov\": "
                "0.5235987756, \"znear\": 0.1}}],"
                " \"extensions\": {\"KHR_lights_punctual\": {\"lights\": [{\"type\": \"point\", "
                "\"color\": [1, 0, 0], \"intensity\": %g}]}},"
                " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
                " \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, "
                "\"type\": \"VEC3\"}],"
                " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}], \"buffers\": "
                "[{\"byteLength\": 36, \"uri\":"
                " \"data:application/"
                "octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}",
                camera, intensity));
}

static gn_image small(const char *model, const char *settings)
{
    return render_with(NULL, model, text_of("image.width=48; image.height=48;%s", settings),
                       GN_VIEW_COLOR, GN_UINT8);
}

TEST(a_models_own_camera_is_used_if_it_sees_the_model)
{
    const char *model = lit_triangle("[0.25, 0.25, 3]", 5);
    gn_image own = small(model, ""), framed = small(model, "camera.model=0");
    gn_image spelled =
        small(model, "camera={position: [0.25, 0.25, 3], target: [0.25, 0.25, 0], fov: 30}");
    assert_true(same_pixels(&own, &spelled) && !same_pixels(&own, &framed));
    gn_image turned_away = small(lit_triangle("[0.25, 0.25, -3]", 5), "");
    assert_true(same_pixels(&turned_away, &framed));
    assert_contains(
        expect_exit(2, text_of("$GNOMON render %s --set camera.model=2 -o $T/a.png", model)).err,
        "has 1 cameras");
}

TEST(a_models_own_lights_are_exposed_whatever_their_unit)
{
    gn_image dim = small(lit_triangle("[0.25, 0.25, 3]", 0x1p-2), ""),
             bright = small(lit_triangle("[0.25, 0.25, 3]", 0x1p16), "");
    const uint8_t *middle = (const uint8_t *)image_row(&dim, 24) + 4 * 24;
    assert_true(same_pixels(&dim, &bright));
    assert_true(middle[0] > 200 && middle[1] < 130);
}

RUN_TESTS(CASE(a_transparent_picture_over_its_own_ground_is_the_opaque_one),
          CASE(a_transparent_png_keeps_its_alpha_on_every_instruction_set),
          CASE(a_model_that_lies_on_its_side_stands_up),
          CASE(a_models_own_camera_is_used_if_it_sees_the_model),
          CASE(a_models_own_lights_are_exposed_whatever_their_unit))
