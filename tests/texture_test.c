#include "support/testing.h"

#include "host/gl/backend/backend.h"
#include "host/gl/gl.h"
#include "host/scenes/context.h"

/* The first object stands for the test's model. In this light a pixel is its surface's colour. */
#define UNLIT \
    "{image: {width: 64, height: 64, background: 0}, ambient: {sky: 1, ground: 1}, " \
    "camera: {position: [0, 5, 0], target: [0, 0, 0], up: [0, 0, -1], orthographic: 2}, " \
    "lights: [{type: directional, direction: [0, -1, 0], intensity: 0}], objects: [{shape: box}]}"
#define OVER_A_FLOOR \
    "{image: {width: 200, height: 150}, camera: {position: [1, 3, 4], target: [0.3, 0, 0]}, " \
    "lights: [{type: directional, direction: [0.6, -1, 0.3], angle: 0, shadow: {size: 512}}], " \
    "objects: [{shape: box, rotate: [0, 13, 0], translate: [0, 1, 0]}, {shape: plane, scale: 3}]}"
/* The sheet then fills whole tiles, and reaches behind the camera. */
#define GRAZING \
    "image={width: 300, height: 280};" \
    "camera={position: [0.11, 1.1, 0.53], target: [0.2, 0.9, 0.3], fov: 70, near: 0.05};"

typedef uint32_t Design(int x, int y);

static uint32_t rgba(int red, int green, int blue, int alpha)
{
    return (uint32_t)red | (uint32_t)green << 8 | (uint32_t)blue << 16 | (uint32_t)alpha << 24;
}

static uint32_t checks(int x, int y)
{
    return (x + y) % 2 ? rgba(255, 255, 255, 255) : rgba(0, 0, 0, 255);
}

static uint32_t white_and_holes(int x, int y)
{
    return (x + y) % 2 ? rgba(255, 255, 255, 255) : 0;
}

static uint32_t twigs(int x, int y)
{
    return (x + y / 16) % 7 ? 0 : rgba(255, 255, 255, 255);
}

static uint32_t counting(int x, int y)
{
    return rgba(x, y, 255 - x, 255);
}

static uint32_t noise(int x, int y)
{
    (void)x, (void)y;
    return rgba(random_below(256), random_below(256), random_below(256), random_below(256));
}

static const Bitmap *bitmap_of(int width, int height, Design *design)
{
    uint32_t *pixels = TAKE(&test_memory, uint32_t, width * height);
    for (int i = 0; i < width * height; i++)
        pixels[i] = design(i % width, i / width);
    Bitmap *bitmap = TAKE(&test_memory, Bitmap, 1);
    *bitmap = (Bitmap){width, height};
    assert_true(bitmap_allocate(bitmap, &test_memory));
    bitmap_fill(bitmap, &(gn_image){width, height, 4, GN_UINT8, pixels}, false);
    return bitmap;
}

static Material mapped(int width, int height, Design *design, bool nearest)
{
    Material material = plain_material("");
    material.cutoff = 0.5;
    material.color_map.bitmap = bitmap_of(width, height, design);
    material.color_map.nearest = nearest;
    return material;
}

static const Model *model_of(Geometry *geometry)
{
    ModelPart *part = TAKE(&test_memory, ModelPart, 1);
    *part = (ModelPart){mesh_build(&test_memory, geometry, 30, 1, SCALAR_ISA),
                        matrix_scaling((Vec3){1, 1, 1})};
    geometry_free(geometry);
    Model *model = TAKE(&test_memory, Model, 1);
    *model = (Model){.parts = part, .part_count = 1};
    return model;
}

/* x and z run from -1 to 1 in `cells` steps, and u and v with them from 0 to 1. Where `kept` is
 * given, the cells that it makes transparent are left out. */
static Geometry grid(int cells, Design *kept)
{
    Geometry geometry = {0};
    int side = cells + 1;
    for (int i = 0; i < side * side; i++) {
        int x = i % side, y = i / side;
        double u = (double)x / cells, v = (double)y / cells;
        assert_true(PUSH(geometry.positions, (Vec3){2 * u - 1, 0, 2 * v - 1}) &&
                    PUSH(geometry.uvs, (TexturePoint){(float)u, (float)v}));
    }
    for (int i = 0; i < side * cells; i++) {
        Corner corners[] = {{i, FLAT, i},
                            {i + side, FLAT, i + side},
                            {i + side + 1, FLAT, i + side + 1},
                            {i + 1, FLAT, i + 1}};
        if (i % side < cells && (!kept || kept(i % side, i / side) >> 24))
            assert_true(geometry_add_polygon(&geometry, corners, 4));
    }
    return geometry;
}

static const Model *coated(Geometry geometry, const Material *material)
{
    assert_true(PUSH(geometry.runs, (MaterialRun){0, material}));
    return model_of(&geometry);
}

static const Model *sheet(int cells, const Material *material)
{
    return coated(grid(cells, NULL), material);
}

typedef struct {
    gn_view view;
    const gn_context_options *options;
    Gl *gl; /* NULL for gnomon's own rasterizer */
} Way;

static gn_image draw_by(Way way, const Model *model, const char *yaml, const char *settings)
{
    gn_context *context = gn_context_create(way.options, &error);
    gn_scene *scene = load_scene(context, yaml, settings);
    scene_object(&scene->scene, 0)->model = model;
    gn_image image = {scene->scene.image.width, scene->scene.image.height,
                      way.view == GN_VIEW_COLOR ? 4 : 1, GN_FLOAT};
    image.pixels = TAKE(&test_memory, float, image.width *image.height *image.channels);
    BackendOptions options = {{way.view, GN_FLOAT}};
    assert_ok(
        way.gl ? backend_render(way.gl, &context->renderer, &scene->scene, &options, &image, &error)
               : gn_render(context, scene, &options.render, &image, &error));
    gn_scene_destroy(scene);
    gn_context_destroy(context);
    return image;
}

static gn_image colors_of(const Model *model, const char *settings)
{
    return draw_by((Way){GN_VIEW_COLOR}, model, UNLIT, settings);
}

static gn_image shadows_of(const Model *model, const char *settings)
{
    return draw_by((Way){GN_VIEW_VISIBILITY}, model, OVER_A_FLOOR, settings);
}

static const float *pixel(const gn_image *image, int x, int y)
{
    return (const float *)image_row(image, y) + (ptrdiff_t)x * image->channels;
}

static double mean_of(gn_image image)
{
    double sum = 0;
    for (int i = 0; i < image.width * image.height; i++)
        sum += float_at(&image, i % image.width, i / image.width);
    return sum / (image.width * image.height);
}

/* The share of the pixels in which a channel differs by more than `tolerance`. */
static double differing(gn_image a, gn_image b, double tolerance)
{
    int count = 0;
    for (int i = 0; i < a.width * a.height; i++) {
        const float *p = pixel(&a, i % a.width, i / a.width),
                    *q = pixel(&b, i % a.width, i / a.width);
        bool differs = false;
        for (int c = 0; c < a.channels; c++)
            differs |= !(fabsf(p[c] - q[c]) <= tolerance);
        count += differs;
    }
    return (double)count / (a.width * a.height);
}

static double to_level(double light)
{
    return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055);
}

TEST(every_level_of_a_map_comes_back_as_it_was)
{
    Material material = mapped(256, 256, counting, false);
    gn_image image = colors_of(sheet(1, &material), "image={width: 256, height: 256}");
    for (int i = 0; i < 256; i++) {
        assert_near(to_level(pixel(&image, i, 7)[0]), i, 0.1);
        assert_near(to_level(pixel(&image, 7, i)[1]), i, 0.1);
        assert_near(to_level(pixel(&image, i, 7)[2]), 255 - i, 0.1);
    }
}

TEST(colours_are_the_product_of_material_map_vertices_and_tint)
{
    Material material = mapped(1, 1, counting, false), red = plain_material("");
    material.color = (Vec3){1, 1, 0.5};
    red.color = (Vec3){0.25, 0, 0};
    for (int colored = 0; colored < 2; colored++) {
        /* The rows of cells: none, mapped, red, and mapped again. */
        Geometry geometry = grid(4, NULL);
        for (size_t i = 0; colored && i < geometry.positions.count; i++)
            assert_true(PUSH(geometry.colors, (VertexColor){1, 1, geometry.uvs.items[i].u, 1}));
        assert_true(PUSH(geometry.runs, (MaterialRun){8, &material}) &&
                    PUSH(geometry.runs, (MaterialRun){16, &red}) &&
                    PUSH(geometry.runs, (MaterialRun){24, &material}));
        const Model *model = model_of(&geometry);
        assert_int_equal(model->parts->mesh->cluster_count, 3);
        gn_image image = colors_of(model, "objects.0.color=0.8");
        for (int x = 0; x < 64; x++) {
            double blue = 0.8 * (colored ? (x + 0.5) / 64 : 1);
            assert_near(pixel(&image, x, 8)[2], blue, 1e-4);
            assert_near(pixel(&image, x, 24)[2], blue / 2, 1e-4);
            assert_near(pixel(&image, x, 24)[0], 0, 1e-4);
            assert_near(pixel(&image, x, 40)[0], 0.2, 1e-4);
            assert_near(pixel(&image, x, 56)[2], blue / 2, 1e-4);
        }
        gn_image untinted = colors_of(model, "");
        assert_near(float_at(&untinted, 8, 8), colored ? 1 : 0.72, 1e-4);
    }
}

TEST(of_two_materials_at_one_depth_the_first_face_shows)
{
    Material dark = plain_material(""), light = plain_material("");
    dark.color = (Vec3){0.25, 0.25, 0.25};
    Geometry geometry = grid(1, NULL);
    Face first = geometry.faces.items[0], second = geometry.faces.items[1];
    assert_true(PUSH(geometry.faces, second) && PUSH(geometry.faces, first) &&
                PUSH(geometry.runs, (MaterialRun){0, &dark}) &&
                PUSH(geometry.runs, (MaterialRun){1, &light}) &&
                PUSH(geometry.runs, (MaterialRun){2, &dark}));
    gn_image image = colors_of(model_of(&geometry), "");
    assert_near(float_at(&image, 5, 50), 0.25, 1e-6);
    assert_near(float_at(&image, 50, 5), 1, 1e-6);
}

TEST(a_distant_checkerboard_is_linear_grey)
{
    static const int sizes[][2] = {{512, 512}, {300, 700}, {1023, 1}, {333, 255}};
    for (int i = 0; i < COUNT(sizes); i++) {
        Material material = mapped(sizes[i][0], sizes[i][1], checks, false);
        gn_image image = colors_of(sheet(1, &material), "image={width: 16, height: 16}");
        for (int n = 0; n < 256; n++)
            assert_near(float_at(&image, n % 16, n / 16), 0.5, 0.01);
    }
}

TEST(more_samples_read_a_finer_level)
{
    Material material = mapped(4, 4, checks, true);
    material.color_map.transform[0][0] = material.color_map.transform[1][1] = 32;
    material.color_map.transform[0][2] = 0.01f;
    /* Two texels to a pixel are one to a sample, so `nearest` gives quarters of pure texels. */
    gn_image one = colors_of(sheet(1, &material), "camera.orthographic=1.9"),
             four = colors_of(sheet(1, &material), "camera.orthographic=1.9;image.samples=4");
    assert_near(float_at(&one, 9, 9), 0.5, 0.06);
    for (int x = 0; x < 64; x++)
        assert_near(remainder(float_at(&four, x, 9), 0.25), 0, 1e-4);
}

static int wrapped(int texel, int size, Wrap wrap)
{
    int turn = (texel % (2 * size) + 2 * size) % (2 * size);
    if (wrap == WRAP_EDGE)
        return CLAMP(texel, 0, size - 1);
    return wrap == WRAP_REPEAT || turn < size ? turn % size : 2 * size - 1 - turn;
}

static uint32_t steps(int x, int y)
{
    return counting(50 * x, 100 * y);
}

static double blended(double place, int size, Wrap wrap, bool nearest, int step)
{
    int first = (int)floor(place * size - 0.5);
    double share = place * size - 0.5 - first, a = step * wrapped(first, size, wrap),
           b = step * wrapped(first + 1, size, wrap);
    share = nearest ? round(share) : share;
    return sqrt(a * a * (1 - share) + b * b * share);
}

TEST(wraps_and_transforms_follow_their_formulas)
{
    static const Wrap wraps[] = {WRAP_EDGE, WRAP_REPEAT, WRAP_MIRROR};
    for (int i = 0; i < 6; i++) {
        Material material = mapped(5, 3, steps, i % 2);
        Mapping *map = &material.color_map;
        map->wrap[0] = wraps[i / 2], map->wrap[1] = wraps[(i / 2 + 1) % 3];
        memcpy(map->transform, (float[2][3]){{1, 4, -2.1f}, {-5, 0, 3.02f}}, sizeof map->transform);
        gn_image image = colors_of(sheet(3, &material), "");
        for (int n = 0; n < 64 * 64; n++) {
            int x = n % 64, y = n / 64;
            double u = (x + 0.5) / 64, v = (y + 0.5) / 64;
            assert_near(to_level(pixel(&image, x, y)[0]),
                        blended(u + 4 * v - 2.1, 5, map->wrap[0], map->nearest, 50), 0.5);
            assert_near(to_level(pixel(&image, x, y)[1]),
                        blended(3.02 - 5 * u, 3, map->wrap[1], map->nearest, 100), 0.5);
        }
    }
}

TEST(a_map_lies_where_rays_meet_it_in_perspective)
{
    Material material = mapped(256, 256, counting, false);
    gn_image image = colors_of(sheet(1, &material),
                               "image={width: 200, height: 200, background: 0};"
                               "camera={position: [0, 0.3, 0.5], target: [0, 0.3, -1], fov: 90}");
    int seen = 0;
    for (int n = 100 * 200; n < 200 * 200; n++) {
        int row = n / 200;
        double distance = 0.3 / ((row + 0.5) / 100 - 1);
        double x = distance * ((n % 200 + 0.5) / 100 - 1), z = 0.5 - distance;
        if (fabs(x) > 0.8 || z < -0.8)
            continue;
        seen++;
        assert_near(to_level(pixel(&image, n % 200, row)[0]), 128 * (x + 1) - 0.5, 1.2);
        assert_near(to_level(pixel(&image, n % 200, row)[1]), 128 * (z + 1) - 0.5, 1.2);
    }
    assert_true(seen > 10000);
}

TEST(twigs_keep_their_share_and_their_colour_at_any_distance)
{
    Material material = mapped(252, 256, twigs, false);
    for (int size = 32; size <= 512; size *= 4) {
        gn_image image = colors_of(sheet(2, &material),
                                   text_of("image.width=%d;image.height=%d", size - 1, size - 1));
        assert_near(mean_of(image), 1.0 / 7, 0.01);
        for (int n = 0; n < image.width * image.height; n++)
            assert_near(remainder(float_at(&image, n % image.width, n / image.width), 1), 0, 0.002);
    }
}

TEST(a_cut_out_gives_the_picture_of_the_same_holes_as_geometry)
{
    static const char *const settings[] = {
        "",
        "image.samples=3;shadow.filter=pcss;lights.0.angle=3",
        "shadow.cascades=3",
        "shadow={size: 64, contact: {length: 1.5}}",
        "lights.0={type: point, position: [0.1, 1.3, 0.2], shadow: {size: 256}}",
        "shadow.filter=reference",
        (GRAZING)};
    Material material = mapped(8, 8, white_and_holes, true), white = plain_material("");
    const Model *lattice = coated(grid(8, white_and_holes), &white), *solid = sheet(1, &white);
    for (int i = 0; i < COUNT(settings); i++) {
        gn_image expected = shadows_of(lattice, settings[i]);
        assert_that(differing(expected, shadows_of(solid, settings[i]), 0.1) > 0.01,
                    "%s: the holes do not show", settings[i]);
        /* The triangles are large, and then small enough for the queue. */
        for (int cells = 1; cells <= 75; cells += 74) {
            double share =
                differing(expected, shadows_of(sheet(cells, &material), settings[i]), 0.1);
            assert_that(share < 0.001, "%s, %d cells: %g differ", settings[i], cells, share);
        }
    }
}

TEST(a_cut_outs_shadow_is_that_of_rays_and_leaves_it_lit)
{
    Material material = mapped(12, 12, white_and_holes, false);
    material.alpha_map = mapped(3, 2, white_and_holes, false).color_map;
    material.cutoff = 0.3;
    const Model *model = sheet(2, &material);
    gn_image traced = shadows_of(model, "shadow.filter=reference");
    assert_true(mean_of(traced) < 0.99);
    assert_true(differing(traced, shadows_of(model, "shadow={filter: bilinear, size: 2048}"), 0.5) <
                0.002);
    static const char *const filters[] = {"hard", "tent5", "pcss", "reference"};
    for (int i = 0; i < COUNT(filters); i++)
        assert_near(mean_of(shadows_of(
                        model, text_of("objects.1.receive=false;shadow.filter=%s", filters[i]))),
                    1, 0);
}

TEST(the_distance_field_has_the_holes_too)
{
    const char *settings = "shadow={filter: sdf, field_size: 48}";
    Material material = mapped(4, 4, white_and_holes, true), white = plain_material("");
    gn_image expected = shadows_of(coated(grid(4, white_and_holes), &white), settings);
    double missed = differing(expected, shadows_of(sheet(1, &material), settings), 0.5);
    assert_true(missed < differing(expected, shadows_of(sheet(1, &white), settings), 0.5) / 8);
}

TEST(alphas_multiply_and_what_is_below_the_cutoff_is_gone)
{
    Material material = plain_material("");
    material.alpha = 0.8, material.cutoff = 0.6;
    Geometry geometry = grid(1, NULL);
    for (size_t i = 0; i < geometry.positions.count; i++)
        assert_true(PUSH(geometry.colors, (VertexColor){1, 1, 1, geometry.uvs.items[i].u}));
    const Model *fading = coated(geometry, &material);
    assert_near(mean_of(colors_of(fading, "")), 0.25, 1e-6);
    material.alpha = 0.5;
    assert_near(mean_of(colors_of(fading, "")), 0, 0);
    static const char *const filters[] = {"tent3", "sdf;shadow.field_size=16", "reference"};
    for (int i = 0; i < COUNT(filters); i++)
        assert_near(mean_of(shadows_of(fading, text_of("shadow.filter=%s", filters[i]))), 1, 0);

    Material opaque = mapped(8, 8, white_and_holes, true);
    opaque.cutoff = 0;
    assert_near(mean_of(colors_of(sheet(1, &opaque), "image.background=1")), 0.5, 1e-4);
}

/* Crumpled, with a random material for each few faces. */
static const Model *random_model(int cells, bool wild)
{
    static const Wrap wraps[] = {WRAP_EDGE, WRAP_REPEAT, WRAP_MIRROR};
    static const float wild_values[] = {NAN, INFINITY, -1e30f, 3e9f, 1e-42f, 70000};
    Material *materials = TAKE(&test_memory, Material, 6);
    for (int i = 0; i < 6; i++) {
        Material *material = &materials[i];
        *material = mapped(1 + random_below(40), 1 + random_below(40), noise, i == 2);
        material->color_map.wrap[0] = wraps[i % 3], material->color_map.wrap[1] = wraps[i / 2];
        material->color_map.transform[0][0] = wild && i == 1 ? 1e38f : (float)random_between(-3, 3);
        material->alpha_map = i % 2 ? mapped(5, 7, noise, false).color_map : material->alpha_map;
        material->cutoff = i == 4 ? 0 : 0.2;
    }
    materials[5].color_map.bitmap = NULL;
    Geometry geometry = grid(cells, NULL);
    for (size_t i = 0; i < geometry.positions.count; i++) {
        geometry.positions.items[i].y = random_between(-0.3, 0) / cells;
        if (wild && !random_below(4))
            geometry.uvs.items[i].u = wild_values[random_below(COUNT(wild_values))];
        float shade = (float)random_between(0.5, 1);
        assert_true(cells % 2 || PUSH(geometry.colors, (VertexColor){shade, 1, 1 - shade, shade}));
    }
    for (size_t f = cells > 1; f < geometry.faces.count; f += 1 + (size_t)random_below(3))
        assert_true(PUSH(geometry.runs, (MaterialRun){f, &materials[random_below(6)]}));
    return model_of(&geometry);
}

TEST(any_uv_gives_the_same_finite_bits_every_way)
{
    static const int cells[] = {1, 2, 7, 40};
    seed_random(1);
    for (int round = 0; round < 8; round++) {
        const Model *model = random_model(cells[round % 4], round >= 2);
        const char *settings = round % 3 ? GRAZING : "image.samples=2";
        gn_image plain = draw_by((Way){GN_VIEW_COLOR, &(gn_context_options){1, NULL, false}}, model,
                                 OVER_A_FLOOR, settings);
        assert_near(differing(plain, plain, 0), 0, 0);
        int threads = 1;
        for (const char *const *isa = usable_isas(); *isa; isa++, threads++) {
            gn_image fast =
                draw_by((Way){GN_VIEW_COLOR, &(gn_context_options){threads, *isa, true}}, model,
                        OVER_A_FLOOR, settings);
            assert_that(same_pixels(&plain, &fast), "%s differs in round %d", *isa, round);
        }
    }
}

TEST(the_driver_draws_materials_as_gnomon_does)
{
    Gl *gl = gl_open(DRIVER_SOFTWARE, &error);
    assert_ok(gl);
    seed_random(2);
    for (int round = 0; round < 3; round++) {
        const Model *model = random_model(4 + round, false);
        const char *settings = text_of("shadow.sampler=ideal;%s", round == 1   ? GRAZING
                                                                  : round == 2 ? "image.samples=2"
                                                                               : "");
        double share =
            differing(draw_by((Way){GN_VIEW_COLOR}, model, OVER_A_FLOOR, settings),
                      draw_by((Way){GN_VIEW_COLOR, .gl = gl}, model, OVER_A_FLOOR, settings), 0.05);
        assert_that(share < 0.003, "%s: %g differ", settings, share);
    }
    gl_close(gl);
}

static uint32_t blobs(int x, int y)
{
    return rgba(255, 255, 255, (int)CLAMP(128 + 900 * sin(x * 0.21) * cos(y * 0.13), 0, 255));
}

static Mapping random_mapping(void)
{
    static const Wrap wraps[] = {WRAP_EDGE, WRAP_REPEAT, WRAP_MIRROR};
    int width = 1 + random_below(200), height = 1 + random_below(200);
    Mapping mapping = mapped(width, height, blobs, !random_below(3)).color_map;
    for (int axis = 0; axis < 2; axis++) {
        mapping.wrap[axis] = wraps[random_below(3)];
        for (int k = 0; k < 3 && random_below(4); k++)
            mapping.transform[axis][k] = (float)random_between(-2, 2);
    }
    return mapping;
}

TEST(exact_shadows_skip_only_the_alpha_tests_that_cannot_matter)
{
    static const char *const lights[] = {"{direction: [0.6, -1, 0.3], angle: 0.5}",
                                         "{direction: [1, -0.4, 0], angle: 6}",
                                         "{type: point, position: [0.2, 1.1, 0], radius: 0.3}",
                                         "{type: point, position: [0, 4, 1], radius: 0.1}"};
    seed_random(21);
    for (int round = 0; round < 24; round++) {
        Material material = plain_material("");
        material.cutoff = round % 6 == 5 ? 1 : random_between(0.05, 0.6);
        material.color_map = random_mapping();
        if (round % 3 == 1)
            material.alpha_map = random_mapping();
        Geometry geometry = grid(1 + round % 5, NULL);
        for (size_t i = 0; round % 3 == 2 && i < geometry.positions.count; i++)
            assert_true(
                PUSH(geometry.colors, (VertexColor){1, 1, 1, (float)random_between(0.3, 1.5)}));
        const Model *model = coated(geometry, &material);
        const char *settings = text_of(
            "image={width: 80, height: 60};lights.0=%s;shadow.filter=soft", lights[round % 4]);
        gn_image plain = draw_by((Way){GN_VIEW_VISIBILITY, &(gn_context_options){1}}, model,
                                 OVER_A_FLOOR, settings);
        for (const char *const *isa = usable_isas(); *isa; isa++) {
            gn_image fast = draw_by((Way){GN_VIEW_VISIBILITY, &(gn_context_options){1, *isa, true}},
                                    model, OVER_A_FLOOR, settings);
            assert_that(same_pixels(&plain, &fast), "round %d differs with %s", round, *isa);
        }
    }
}

RUN_TESTS(CASE(every_level_of_a_map_comes_back_as_it_was),
          CASE(colours_are_the_product_of_material_map_vertices_and_tint),
          CASE(of_two_materials_at_one_depth_the_first_face_shows),
          CASE(a_distant_checkerboard_is_linear_grey), CASE(more_samples_read_a_finer_level),
          CASE(wraps_and_transforms_follow_their_formulas),
          CASE(a_map_lies_where_rays_meet_it_in_perspective),
          CASE(twigs_keep_their_share_and_their_colour_at_any_distance),
          CASE(a_cut_out_gives_the_picture_of_the_same_holes_as_geometry),
          CASE(a_cut_outs_shadow_is_that_of_rays_and_leaves_it_lit),
          CASE(the_distance_field_has_the_holes_too),
          CASE(alphas_multiply_and_what_is_below_the_cutoff_is_gone),
          CASE(any_uv_gives_the_same_finite_bits_every_way),
          CASE(the_driver_draws_materials_as_gnomon_does),
          CASE(exact_shadows_skip_only_the_alpha_tests_that_cannot_matter))
