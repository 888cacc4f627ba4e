/* Passes that are kept from frame to frame, frames side by side, and PNGs that skip stb_image. */
#include "formats/image/images.h"
#include "host/scenes/context.h"
#include "support/testing.h"

static const char scene_text[] =
    "{image: {width: 300, height: 200}, ground: true, camera: {position: [0, 4, 6], target: [0, 0, "
    "0]}, lights: [{direction: [1, -2, 0], shadow: {filter: tent3, size: 300}}], objects: [{shape: "
    "sphere, segments: 96}, {shape: torus, segments: 64, translate: [2, 0, 0]}]}";

static gn_image render_in(gn_context *context, const char *settings, gn_view view)
{
    gn_scene *scene = load_scene(context, scene_text, settings);
    gn_image image = {0};
    assert_ok(gn_render(context, scene, &(gn_render_options){view, GN_FLOAT}, &image, &error));
    gn_scene_destroy(scene);
    return image;
}

static gn_context *keeping_context(void)
{
    gn_context *context = gn_context_create(NULL, &error);
    assert_ok(context);
    context->renderer.kept.is_on = true;
    return context;
}

TEST(kept_passes_change_no_byte_whatever_changes_between_frames)
{
    static const char *const changes[] = {
        "shadow.filter=hard",
        "shadow.filter=pcss",
        "shadow.filter=soft",
        "shadow.size=256",
        "shadow.format=d16",
        "shadow.faces=back",
        "shadow.reversed_z=true",
        "shadow.contact=true",
        "shadow.cascades=2",
        "shadow.bias={raster_slope: 3}",
        "shadow.bias={raster_constant: 90000}",
        "shadow.bias={caster_depth: 2}",
        "shadow.bias={caster_normal: 2}",
        "lights.0.direction=[1, -2, 1]",
        "lights=[{shadow: {filter: hard}}, {shadow: {filter: hard}}]",
        "lights=[{type: point, position: [1, 3, 0], shadow: {filter: hard, size: 128}}]",
        "image.samples=4",
        "image.samples=2",
        "image.width=299",
        "camera.fov=41",
        "objects.0.segments=95",
        "objects.0.cast=false",
        "objects.0.receive=false",
        "objects.0.faces=back",
        "objects.0.cast_faces=back",
        "objects.1.rotate=[0, 180, 0]",
        "objects.1.color=[1, 0, 0]"};
    gn_context *keeps = keeping_context(), *plain = gn_context_create(NULL, &error);
    for (int i = 0; i < 3 * COUNT(changes); i++) {
        const char *settings = i % 3 ? changes[i / 3] : "";
        gn_view view = i % 3 == 2 ? GN_VIEW_VISIBILITY : GN_VIEW_COLOR;
        gn_image kept = render_in(keeps, settings, view), drawn = render_in(plain, settings, view);
        assert_that(same_pixels(&kept, &drawn), "differs with %s", settings);
        gn_image_free(&kept);
        gn_image_free(&drawn);
    }
    gn_context_destroy(keeps);
    gn_context_destroy(plain);
}

TEST(a_kept_pass_is_not_drawn_again)
{
    gn_context *context = keeping_context();
    gn_scene *scene = load_scene(context, scene_text, "");
    gn_image first = {0}, second = {0};
    assert_ok(gn_render(context, scene, NULL, &first, &error));
    /* With its triangles collapsed, the sphere can only come from kept tiles. */
    const Mesh *mesh = scene_object(&scene->scene, 0)->model->parts->mesh;
    memset(mesh->corners[1], 0, (size_t)mesh->triangle_count);
    memset(mesh->corners[2], 0, (size_t)mesh->triangle_count);
    gn_image_free(&first);
    const gn_render_options depth = {GN_VIEW_DEPTH, GN_FLOAT};
    assert_ok(gn_render(context, scene, &depth, &first, &error));
    context->renderer.kept.is_on = false;
    assert_ok(gn_render(context, scene, &depth, &second, &error));
    assert_true(float_at(&first, 150, 100) < float_at(&second, 150, 100));
    gn_image_free(&first);
    gn_image_free(&second);
    gn_scene_destroy(scene);
    gn_context_destroy(context);
}

TEST(frames_that_go_side_by_side_are_those_of_one_thread)
{
    scratch_file("s.yaml", scene_text);
    expect_exit(0, "cd \"$T\" && for threads in 1 3; do \"$GNOMON\" render s.yaml --turntable 5 "
                   "--threads $threads -o $threads/ --mask $threads/mask%d.png || exit; done && "
                   "diff -r 1 3 && test $(ls 3 | wc -l) = 10");
}

TEST(both_readers_get_back_what_the_writer_was_given)
{
    seed_random(21);
    for (int round = 0; round < 40; round++) {
        gn_image image = {1 + random_below(round < 32 ? 9 : 700), 1 + random_below(300),
                          1 + round % 4, GN_UINT8, NULL},
                 own, general;
        assert_ok(image_allocate(&image, &error));
        bool is_opaque = round % 8 == 7;
        size_t size = image_row_bytes(&image) * (size_t)image.height;
        uint8_t *bytes = image.pixels;
        for (size_t i = 0; i < size; i++)
            bytes[i] = (uint8_t)(round % 4 == 3 && i % 4 == 3 ? 255 : random_below(255));
        /* Only the last strip finds out that it needs alpha. */
        bytes[size - 1] = is_opaque ? 255 : 254;
        Bytes file;
        assert_ok(png_encode(&test_memory, &image, PICTURE_STAMP, 2, &file, &error));
        assert_true(png_decode_own(file, &own));
        assert_ok(image_decode(file, "a.png", &general, &error));
        assert_true(same_pixels(&own, &general));
        assert_int_equal(own.channels, image.channels - is_opaque);
        for (size_t i = 0, k = 0; i < size; i++)
            if (!is_opaque || i % 4 != 3)
                assert_int_equal(((uint8_t *)own.pixels)[k++], bytes[i]);
        gn_image_free(&own);
        ((char *)file.bytes)[file.size - 18] ^= 1;
        assert_false(png_decode_own(file, &own));
        gn_image_free(&image);
        gn_image_free(&general);
    }
}

RUN_TESTS(CASE(kept_passes_change_no_byte_whatever_changes_between_frames),
          CASE(a_kept_pass_is_not_drawn_again),
          CASE(frames_that_go_side_by_side_are_those_of_one_thread),
          CASE(both_readers_get_back_what_the_writer_was_given))
