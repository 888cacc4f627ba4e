#include "support/rasterize.h"
#include "support/testing.h"

#include "host/scenes/text_files.h"

#define DEPTH_TOLERANCE 0x1p-20

typedef struct {
    Vec3 corners[3 * 2000];
    int count;
} Soup;

static Soup soup;

static void add(Vec3 a, Vec3 b, Vec3 c)
{
    Vec3 *corners = soup.corners + (ptrdiff_t)3 * soup.count++;
    corners[0] = a, corners[1] = b, corners[2] = c;
}

static RasterView flat_view(int width, int height)
{
    return (RasterView){.to_clip = matrix_scaling((Vec3){1, 1, 1}),
                        .width = width,
                        .height = height,
                        .farthest = 1,
                        .shortcuts = true};
}

/* Draws the soup with every instruction set, which must agree to the bit. */
static Picture draw(const RasterView *view)
{
#define ENTRY(name, unused) {rasterize_##name, RUNS_##name},
    const struct {
        void (*rasterize)(Arena *, const Stage *, const RasterView *, Picture);
        bool supported;
    } isas[] = {EACH_ISA(ENTRY, )};
    Geometry geometry = {0};
    for (int i = 0; i < 3 * soup.count; i++)
        assert_true(PUSH(geometry.positions, soup.corners[i]));
    for (int i = 0; i < 3 * soup.count; i += 3)
        assert_true(
            PUSH(geometry.faces, (Face){{{i, NO_NORMAL}, {i + 1, NO_NORMAL}, {i + 2, NO_NORMAL}}}));
    Arena arena = {0};
    const Mesh *mesh = mesh_build(&arena, &geometry, 0, 1, SCALAR_ISA);
    Stage stage = {.instances = &(Instance){mesh, mesh->to_model, .radius = INFINITY},
                   .instance_count = 1,
                   .threads = 1};
    size_t pixels = (size_t)view->width * (size_t)view->height;
    Picture first = {TAKE(&test_memory, float, pixels), TAKE(&test_memory, int, pixels)};
    Picture other = {TAKE(&arena, float, pixels), TAKE(&arena, int, pixels)};
    isas[0].rasterize(&arena, &stage, view, first);
    for (int i = 1; i < COUNT(isas) && isas[i].supported; i++) {
        isas[i].rasterize(&arena, &stage, view, other);
        assert_true(memcmp(first.depths, other.depths, pixels * 4) == 0);
        assert_true(memcmp(first.triangles, other.triangles, pixels * 4) == 0);
    }
    arena_free(&arena);
    geometry_free(&geometry);
    return first;
}

/* Returns how many triangles cover each pixel. */
static const int *hold_against_plain(const RasterView *view)
{
    int pixels = view->width * view->height;
    double *depths = TAKE(&test_memory, double, pixels);
    int *triangles = TAKE(&test_memory, int, pixels), *hits = TAKE(&test_memory, int, pixels);
    rasterize_plainly(soup.corners, soup.count, view, depths, triangles, hits);
    Picture picture = draw(view);
    for (int i = 0; i < pixels; i++) {
        assert_int_equal(picture.triangles[i], triangles[i]);
        assert_near(picture.depths[i], depths[i], 4 * 0x1p-24);
    }
    return hits;
}

static Vec3 random_corner(Vec3 around, double spread)
{
    return (Vec3){(float)(around.x + random_between(-spread, spread)),
                  (float)(around.y + random_between(-spread, spread)),
                  (float)random_between(0.01, 0.99)};
}

TEST(coverage_and_depth_equal_the_gpus)
{
    static const char *const names[] = {"large", "small", "on-centres", "snap-ties"};
    static const char *const columns[][4] = {
        {"x0", "y0", "z0"}, {"x1", "y1", "z1"}, {"x2", "y2", "z2"}};
    for (int n = 0; n < COUNT(names); n++) {
        for (int c = 0; c < 3; c++) {
            CsvTable table;
            assert_ok(csv_read(text_of("tests/recordings/raster/%s.csv", names[n]), columns[c],
                               NULL, &table, &error));
            soup.count = (int)table.lines.count;
            for (size_t t = 0; t < table.lines.count; t++)
                memcpy(&soup.corners[3 * t + (size_t)c], table.values.items + 3 * t, sizeof(Vec3));
            csv_free(&table);
        }
        RasterView view = flat_view(128, 128);
        Picture picture = draw(&view);
        const float *depths =
            read_image(text_of("tests/recordings/raster/%s.depth.pfm", names[n])).pixels;
        const float *triangles =
            read_image(text_of("tests/recordings/raster/%s.triangle.pfm", names[n])).pixels;
        double worst = 0;
        for (int i = 0; i < 128 * 128; i++) {
            assert_int_equal(picture.triangles[i], (int)triangles[i]);
            worst = fmax(worst, fabs((double)picture.depths[i] - depths[i]));
        }
        print_message("%s: depth within %.1f / 2^24\n", names[n], worst * 0x1p24);
        assert_true(worst <= DEPTH_TOLERANCE);
    }
}

TEST(random_triangles_equal_the_plain_rasterizer_at_any_size)
{
    static const int sizes[][2] = {{1, 1},     {2, 3},     {17, 5},  {127, 129},
                                   {128, 128}, {300, 131}, {1, 400}, {1030, 9}};
    seed_random(1);
    for (int s = 0; s < COUNT(sizes); s++)
        for (int round = 0; round < 6; round++) {
            double spread = 0.01 * pow(4, round);
            for (soup.count = 0; soup.count < (round < 3 ? 700 : 25);) {
                Vec3 centre = random_corner((Vec3){0}, 1.1);
                add(random_corner(centre, spread), random_corner(centre, spread),
                    random_corner(centre, spread));
            }
            RasterView view = flat_view(sizes[s][0], sizes[s][1]);
            hold_against_plain(&view);
        }
}

TEST(slivers_keep_their_depth)
{
    seed_random(2);
    for (soup.count = 0; soup.count < 400;) {
        Vec3 tip = random_corner((Vec3){0}, 1.5), base = random_corner((Vec3){0}, 1.5);
        add(tip, base, random_corner(base, 0.001));
    }
    RasterView view = flat_view(300, 200);
    hold_against_plain(&view);
}

/* The grid's points lie on pixel centres, so that many centres lie exactly on edges. */
TEST(shared_edges_cover_each_pixel_once)
{
    enum { CELLS = 16, SIZE = 256 };
    seed_random(3);
    Vec3 grid[CELLS + 3][CELLS + 3];
    for (int j = 0; j < CELLS + 3; j++)
        for (int i = 0; i < CELLS + 3; i++)
            grid[j][i] = (Vec3){(16 * (i - 1) + random_below(5) + 0.5) / 128 - 1,
                                (16 * (j - 1) + random_below(5) + 0.5) / 128 - 1, 0.5};
    soup.count = 0;
    for (int j = 0; j < CELLS + 2; j++)
        for (int i = 0; i < CELLS + 2; i++) {
            add(grid[j][i], grid[j][i + 1], grid[j + 1][i + 1]);
            add(grid[j][i], grid[j + 1][i], grid[j + 1][i + 1]);
        }
    RasterView view = flat_view(SIZE, SIZE);
    /* Either order, so that a pixel covered twice would show its other triangle in one of them. */
    for (int round = 0; round < 2; round++) {
        const int *hits = hold_against_plain(&view);
        for (int i = 0; i < SIZE * SIZE; i++)
            assert_int_equal(hits[i], 1);
        for (int i = 0, last = 3 * soup.count - 1; i < last - i; i++) {
            Vec3 corner = soup.corners[i];
            soup.corners[i] = soup.corners[last - i];
            soup.corners[last - i] = corner;
        }
    }
}

TEST(of_equal_depths_the_earlier_triangle_stays)
{
    seed_random(4);
    for (soup.count = 0; soup.count < 1500;) {
        Vec3 centre = random_corner((Vec3){0}, 1), corners[3];
        for (int c = 0; c < 3; c++) {
            corners[c] = random_corner(centre, soup.count % 3 ? 0.02 : 0.2);
            corners[c].z = 0.25;
        }
        add(corners[0], corners[1], corners[2]);
    }
    RasterView view = flat_view(150, 140);
    hold_against_plain(&view);
}

TEST(triangles_of_zero_area_draw_nothing)
{
    soup.count = 0;
    add((Vec3){-1, -1, 0.5}, (Vec3){0, 0, 0.2}, (Vec3){1, 1, 0.1});
    add((Vec3){0.125, 0.125, 0.5}, (Vec3){0.125, 0.125, 0.2}, (Vec3){0.125, 0.125, 0.1});
    add((Vec3){-1, 0.125, 0.5}, (Vec3){1, 0.125, 0.5}, (Vec3){1, 0.125, 0.5});
    RasterView view = flat_view(8, 8);
    Picture picture = draw(&view);
    for (int i = 0; i < 64; i++)
        assert_int_equal(picture.triangles[i], 0);
}

TEST(a_fan_a_million_pixels_wide_leaves_no_gap)
{
    seed_random(5);
    for (int round = 0; round < 10; round++) {
        Vec3 hub = random_corner((Vec3){0}, 1), rim[7];
        for (int i = 0; i < 7; i++) {
            double angle = (i + random_between(0, 0.9)) * 2 * PI / 7;
            rim[i] = (Vec3){5000 * cos(angle), 5000 * sin(angle), hub.z};
        }
        soup.count = 0;
        for (int i = 0; i < 7; i++)
            add(hub, rim[i], rim[(i + 1) % 7]);
        RasterView view = flat_view(200, 200);
        double *depths = TAKE(&test_memory, double, 40000);
        int *triangles = TAKE(&test_memory, int, 40000), differing = 0;
        rasterize_plainly(soup.corners, soup.count, &view, depths, triangles,
                          TAKE(&test_memory, int, 40000));
        Picture picture = draw(&view);
        for (int i = 0; i < 40000; i++) {
            assert_true(picture.triangles[i] && picture.depths[i] == (float)hub.z);
            differing += picture.triangles[i] != triangles[i];
        }
        /* Clipping snaps an edge's far end anew, which turns it by a ten-millionth. */
        assert_in_range(differing, 0, 1);
    }
}

/* How far inside the triangle, near and far the ray (x, y, 1) strikes; negative if it misses. */
static double strike(const Vec3 corners[3], Vec3 ray, double near, double far, double *distance)
{
    Vec3 normal = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    double side = vec_dot(normal, corners[0]);
    *distance = side / vec_dot(normal, ray);
    double margin = fmin(*distance / near - 1, 1 - *distance / far);
    for (int c = 0; c < 3; c++)
        margin =
            fmin(margin, copysign(1, side) *
                             vec_dot(vec_unit(vec_cross(corners[c], corners[(c + 1) % 3])), ray));
    return margin;
}

TEST(triangles_through_the_near_plane_and_behind_the_camera_match_rays)
{
    const double near = 0.5, far = 6;
    RasterView view = flat_view(150, 70);
    view.to_clip = matrix_perspective(1, 1, near, far);
    seed_random(6);
    int covered = 0;
    for (int round = 0; round < 150; round++) {
        soup.count = 1;
        for (int c = 0; c < 3; c++)
            soup.corners[c] = (Vec3){random_between(-5, 5), random_between(-5, 5),
                                     random_between(-5, round % 10 ? 8 : 0)};
        Picture picture = draw(&view);
        for (int y = 0, i = 0; y < view.height; y++)
            for (int x = 0; x < view.width; x++, i++) {
                Vec3 ray = {(x + 0.5) * 2 / view.width - 1, (y + 0.5) * 2 / view.height - 1, 1};
                double distance, margin = strike(soup.corners, ray, near, far, &distance);
                if (fabs(margin) > 2e-3)
                    assert_int_equal(picture.triangles[i], margin > 0);
                if (margin > 2e-3)
                    assert_near(picture.depths[i],
                                far * (distance - near) / (distance * (far - near)), 2e-3);
                covered += picture.triangles[i];
            }
    }
    assert_true(covered > 50000);
}

TEST(raster_bias_adds_the_steepest_slope_and_a_unit)
{
    soup.count = 0;
    add((Vec3){-1, -1, 0.25}, (Vec3){3, -1, 0.375}, (Vec3){-1, 3, 0.75});
    RasterView view = flat_view(8, 8);
    Picture plain = draw(&view);
    view.bias = (RasterBias){.slope = 2, .constant = 0.125f, .floating = true};
    Picture biased = draw(&view);
    for (int i = 0; i < 64; i++)
        assert_near(biased.depths[i], plain.depths[i] + 2 * 0.5 / 16 + 0.125 * 0.5, 1e-7);
}

RUN_TESTS(CASE(coverage_and_depth_equal_the_gpus),
          CASE(random_triangles_equal_the_plain_rasterizer_at_any_size),
          CASE(slivers_keep_their_depth), CASE(shared_edges_cover_each_pixel_once),
          CASE(of_equal_depths_the_earlier_triangle_stays),
          CASE(triangles_of_zero_area_draw_nothing),
          CASE(a_fan_a_million_pixels_wide_leaves_no_gap),
          CASE(triangles_through_the_near_plane_and_behind_the_camera_match_rays),
          CASE(raster_bias_adds_the_steepest_slope_and_a_unit))
