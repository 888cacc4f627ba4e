/* Neither the instruction set, nor the threads, nor any shortcut may change a bit. */
#include "support/testing.h"

static const char *random_vector(double reach, double low_y, double high_y)
{
    double x = random_between(-reach, reach), y = random_between(low_y, high_y),
           z = random_between(-reach, reach);
    return text_of("[%.3f, %.3f, %.3f]", x, y, z);
}

#define PICK(...) \
    ((const char *[]){ \
        __VA_ARGS__})[random_below(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

static const char *random_shadow(int filter)
{
    const char *text = text_of("filter: %s, size: %s", gn_filter_name(filter),
                               PICK("64", "256", "300", "512", "1000"));
    text = text_of("%s, field_size: 24, rays: 4, %s", text,
                   PICK("search: classic", "search: classic, noise: none",
                        "radius: 1.7, spacing: 1.5, blur: 5", "merge_taps: no, moment_bits: 16",
                        "min_radius: 1, taps: 5"));
    text = text_of("%s, format: %s", text, PICK("d16", "d24", "d32f", "d32f", "rgba8"));
    text = text_of("%s, %s", text,
                   PICK("fit: auto", "fit: scene", "cascades: 3", "fit: view, distance: 7"));
    text = text_of("%s, %s", text,
                   PICK("faces: both", "reversed_z: true", "reversed_z: true, strength: 0.5",
                        "contact: true", "faces: back", "depth_range: minus-one-to-one"));
    text = text_of("%s, wrap: %s", text, PICK("edge", "edge", "border", "repeat", "mirror"));
    text = text_of("%s, compare: %s", text, PICK("lequal", "lequal", "less", "gequal", "greater"));
    text = text_of("%s, sampler: %s", text, PICK("hardware", "hardware", "hardware", "ideal"));
    return text_of("%s, bias: %s", text,
                   PICK("auto", "auto", "{}", "{constant: 0.0002, raster_slope: 2}", "{normal: 1}",
                        "{caster_depth: 2, caster_normal: 1, slope: 0.001}",
                        "{receiver_plane: true, raster_slope: 1}",
                        "{raster_constant: -40, constant: 0.002}"));
}

static const char *random_light(int filter)
{
    const char *shadow = random_shadow(filter), *type = PICK("spot", "point");
    const char *size = PICK("0.1", "0.3", "0.9");
    if (random_below(2))
        return text_of("{type: %s, position: %s, direction: [0.1, -1, 0], cone: 100, radius: %s, "
                       "shadow: {%s}}",
                       type, random_vector(2, 3, 8), size, shadow);
    const char *frustum = PICK("auto", "{width: 7, depth: 9}");
    return text_of("{angle: %g, direction: %s, shadow: {%s, frustum: %s}}", 30 * strtod(size, NULL),
                   random_vector(1, -1, -0.2), shadow, frustum);
}

static const char *random_scene(int filter)
{
    const char *lens = PICK("fov: 50", "fov: 50", "fov: 20", "orthographic: 6");
    const char *yaml =
        text_of("image: {width: 211, height: 139, samples: %s}\n", PICK("1", "1", "1", "3"));
    yaml = text_of("%scamera: {position: %s, target: [0, 0, 0], %s}\n", yaml,
                   random_vector(6, 0.5, 5), lens);
    yaml = text_of("%slights: [%s, ", yaml, random_light(filter));
    yaml = text_of("%s%s]\nobjects:\n- {shape: plane, scale: 6}\n", yaml,
                   random_below(3) ? "" : random_light(filter));
    for (int i = 0; i < 5; i++) {
        yaml = text_of("%s- {shape: %s, segments: 24, ", yaml,
                       PICK("plane", "box", "sphere", "cylinder", "torus"));
        yaml =
            text_of("%s%s, rotate: ", yaml,
                    PICK("scale: 0.7", "scale: [-1, 0.3, 0.6]", "receive: false", "cast: false"));
        yaml = text_of("%s%s, translate: ", yaml, random_vector(90, 0, 360));
        yaml = text_of("%s%s}\n", yaml, random_vector(3, 0, 1.5));
    }
    return yaml;
}

TEST(random_scenes_give_the_same_bits_every_way)
{
    seed_random(1);
    const char *wanted = getenv("ROUNDS");
    int rounds = wanted ? (int)strtol(wanted, NULL, 10) : 60;
    for (int round = 0, filter = 0; round < rounds;
         round++, filter = gn_filter_name(filter + 1) ? filter + 1 : 0) {
        const char *only = getenv("FILTER");
        while (only && strcmp(gn_filter_name(filter), only) != 0)
            filter = gn_filter_name(filter + 1) ? filter + 1 : 0;
        const char *yaml = random_scene(filter);
        gn_view view = round % 5 < 3 ? GN_VIEW_COLOR : (gn_view)random_below(GN_VIEW_ERROR);
        gn_pixel_type type = round % 3 ? GN_FLOAT : GN_UINT8;
        gn_image plain = render_with(&(gn_context_options){1, NULL, false}, yaml, "", view, type);
        int threads = 1;
        for (const char *const *isa = usable_isas(); *isa; isa++, threads += 2) {
            gn_image fast =
                render_with(&(gn_context_options){threads, *isa, true}, yaml, "", view, type);
            assert_that(same_pixels(&plain, &fast), "%s differs in view %d of\n%s", *isa, view,
                        yaml);
        }
    }
}

TEST(a_context_keeps_nothing_from_frame_to_frame)
{
    gn_context *context = gn_context_create(NULL, &error);
    gn_scene *scene = load_scene(context, "scenes/sundial.yaml", "image={width: 200, height: 130}");
    gn_image image = {0};
    assert_ok(gn_render(context, scene, NULL, &image, &error));
    assert_ok(gn_scene_set(scene, "lights.0.direction", "[-1, -1, 0]", &error));
    assert_ok(gn_render(context, scene, NULL, &image, &error));
    gn_image fresh = render_with(NULL, "scenes/sundial.yaml",
                                 "image={width: 200, height: 130}; lights.0.direction=[-1, -1, 0]",
                                 GN_VIEW_COLOR, GN_UINT8);
    assert_true(same_pixels(&image, &fresh));
    gn_image_free(&image);
    gn_scene_destroy(scene);
    gn_context_destroy(context);
}

TEST(the_program_holds_no_fused_or_approximate_arithmetic)
{
    expect_exit(0, "${OBJDUMP:-objdump} -d \"$GNOMON\" >$T/code && grep -qE 'mulps|fmul' $T/code");
    expect_exit(
        1, "grep -m3 -E '[[:space:]](vfn?m(add|sub)|v?rcp|v?rsqrt|fn?madd|fn?msub|fml[as]|frecpe)"
           "|set_fast_math' "
           "$T/code");
}

RUN_TESTS(CASE(random_scenes_give_the_same_bits_every_way),
          CASE(a_context_keeps_nothing_from_frame_to_frame),
          CASE(the_program_holds_no_fused_or_approximate_arithmetic))
