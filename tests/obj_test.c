/* OBJ and MTL files as exporters write them, and files that are wrong. */
#include "support/testing.h"

#include "formats/model/obj/obj.h"
#include "host/scenes/assets.h"

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define MAPPED TRIANGLE "vt 0 0\nmtllib m.mtl\nusemtl m\nf 1/1 2/1 3/1\n"

/* Of the latest file that was read. */
static Geometry geometry;
static const char *warnings, *notes;

static bool try_obj(Bytes text, int threads)
{
    Loader loader = {&test_memory, scratch_path("m.obj"), 30,
                     threads,      read_asset_file,       .error = &error};
    geometry_free(&geometry);
    bool ok = obj_geometry(&loader, text, &geometry) && PUSH(loader.parts, (ModelPart){0});
    const Model *model = loader_finish(&loader, "OBJ", ok);
    warnings = notes = "";
    for (int i = 0; model && i < model->note_count; i++) {
        const char **list = model->notes[i].is_warning ? &warnings : &notes;
        *list = text_of("%s%s\n", *list, model->notes[i].text);
    }
    return model;
}

static void load(const char *text)
{
    assert_ok(try_obj((Bytes){text, strlen(text)}, 1));
}

static const Material *material_of(size_t face)
{
    const Material *material = NULL;
    for (size_t i = 0; i < geometry.runs.count && geometry.runs.items[i].first <= face; i++)
        material = geometry.runs.items[i].material;
    return material;
}

/* The material m of a triangle. */
static const Material *load_material(const char *statements)
{
    scratch_file("m.mtl", text_of("newmtl m\n%s", statements));
    scratch_file("a b.ppm", "P6 1 1 255 abc");
    scratch_file("2.pgm", "P5 1 1 255 \xC8");
    load(MAPPED);
    assert_non_null(material_of(0));
    return material_of(0);
}

static double area(void)
{
    double sum = 0;
    for (size_t f = 0; f < geometry.faces.count; f++) {
        Vec3 p[3];
        for (int c = 0; c < 3; c++)
            p[c] = geometry.positions.items[geometry.faces.items[f].corners[c].position];
        sum += vec_length(vec_cross(vec_sub(p[1], p[0]), vec_sub(p[2], p[0]))) / 2;
    }
    return sum;
}

TEST(bad_models_are_refused_with_file_and_line)
{
    static const char *const cases[][2] = {
        {TRIANGLE "f 1 2 4\n", "m.obj:4: vertex index 4 is out of range"},
        {TRIANGLE "f 0 1 2\n", "m.obj:4: vertex index 0"},
        {TRIANGLE "f -4 1 2\n", "m.obj:4: vertex index -4"},
        {TRIANGLE "f 1 2 99999999999999999999999\n", "m.obj:4: vertex index"},
        {TRIANGLE "f 1 2 18446744073709551619\n", "m.obj:4: vertex index"},
        {TRIANGLE "f 1//1 2//1 3//1\n", "m.obj:4: normal index 1"},
        {TRIANGLE "vt 0\nf 1/1 2/2 3/1\n", "m.obj:5: texture index 2"},
        {TRIANGLE "f 1 2", "m.obj:4: expected a face of 3"},
        {TRIANGLE "f 1 \\\n2 x\n", "m.obj:5: expected a corner"},
        {"v 0 nan 0\n", "m.obj:1: expected a coordinate"},
        {"v 0 0 1.#QNAN\n", "m.obj:1: expected a coordinate"},
        {"\r\nv 0 1e99 0\n", "m.obj:2: expected a coordinate"},
        {"v 0,5 0 0\n", "decimal point"},
        {"vt 0 0,5\n", "decimal point"},
        {"v 0 0", "the line ends"},
        {TRIANGLE, "m.obj: it has no faces"},
        {"", "m.obj: it has no faces"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"}};
    for (int i = 0; i < COUNT(cases); i++) {
        scratch_file("m.obj", cases[i][0]);
        scratch_file("out.png", "precious");
        assert_contains(expect_exit(2, "cd $T && \"$GNOMON\" render m.obj -o out.png").err,
                        cases[i][1]);
        assert_string_equal(read_text(scratch_path("out.png")), "precious");
    }
    assert_false(try_obj((Bytes){"v \0 0", 5}, 1));
    assert_contains(error.message, "binary");
}

TEST(obj_files_in_any_style_give_the_same_triangles)
{
    static const char *const styles[] = {
        "\xEF\xBB\xBFv 0 0 0 1 0 0\r  v\t+1. 0 0\rv 0 .1E1 0 # top\rl 1 2\rf -3 \\\r -2 -1",
        TRIANGLE "vt 0 0\nvn 0 0 nan\nusemtl a b\nf 1/1 2/1/1 3//1\n",
        TRIANGLE "vn -1.#IND00 -1.#IND00 -1.#IND00\nvn -nan(ind) 0 0\nf 1/7/1 2/8/2 3/9/\n",
        "f 1 2 3\r\n# C:\\models\\\r\no tree\\\r\nv 0 0 0 1\r\nv 1 \\ \r\n0 0\r\nv 0 1 0\r\n",
        TRIANGLE "g a b\nf 1 2\nl 1 \\\nf 1 2 3\nf 1 2 3#the only face\n"};
    for (int i = 0; i < COUNT(styles); i++) {
        load(styles[i]);
        assert_near(area(), 0.5, 0);
    }
    const char plain[] = TRIANGLE "f 1 2 3";
    for (int high = 0; high < 2; high++) {
        char wide[2 * sizeof plain + 1] = {high ? '\xFF' : '\xFE', high ? '\xFE' : '\xFF'};
        for (size_t i = 0; plain[i]; i++)
            wide[2 * i + 3 - high] = plain[i];
        assert_ok(try_obj((Bytes){wide, sizeof wide - 1}, 1));
        assert_near(area(), 0.5, 0);
    }
}

TEST(what_gives_no_triangles_is_noted)
{
    load(TRIANGLE "f 1 2 3\nl 1 2\np 3\ncstype bezier\nshadow_obj x.obj\ng a\no b\n");
    assert_string_equal(notes, "lines\npoints\nfree-form curves and surfaces\n"
                               "unknown statements, such as \"shadow_obj\"\n");
    assert_string_equal(warnings, "");
}

TEST(concave_polygons_keep_their_outline)
{
    for (int first = 0; first < 6; first++) {
        const char *text = "v 0 0 0\nv 3 0 0\nv 3 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nf";
        for (int i = 0; i < 6; i++)
            text = text_of("%s %d", text, (first + i) % 6 + 1);
        load(text);
        assert_near(area(), 5, 1e-12);
    }
}

TEST(uvs_have_one_to_three_numbers_and_v_is_flipped)
{
    load(TRIANGLE "vt 0.5\nvt 2 0.25\nvt 3 -1 9\nf 1/1 2/-2 3/3\nf 1 2 3\n");
    const TexturePoint expected[] = {{0.5f, 1}, {2, 0.75f}, {3, 2}, {0, 1}};
    for (int i = 0; i < 4; i++)
        assert_memory_equal(&geometry.uvs.items[geometry.faces.items[i / 3].corners[i % 3].uv],
                            &expected[i], sizeof *expected);
}

TEST(vertex_colours_are_srgb_up_to_1_or_255)
{
    load("v 0 0 0 1 0.2 0\nv 1 0 0 0 0 0 1\nv 0 1 0\nf 1 2 3\n");
    VertexColor first = geometry.colors.items[0];
    assert_true(first.r == 1 && first.b == 0 && first.a == 1 && geometry.colors.items[2].g == 1);
    assert_near(first.g, 0.0331048, 1e-6);
    load("v 0 0 0 255 51 0\nv 1 0 0 1 1 1\nv 0 1 0\nf 1 2 3\n");
    assert_memory_equal(&geometry.colors.items[0], &first, sizeof first);
    for (int level = 11; level < 256; level++)
        assert_near(linear_from_srgb(level / 255.0), pow((level / 255.0 + 0.055) / 1.055, 2.4),
                    1e-12);

    load_material("map_Kd 2.pgm");
    load(MAPPED "v 0 0 0 1 0 0\n");
    assert_int_equal(geometry.colors.count, 0);
    assert_contains(notes, "vertex colours");
}

/* Whether two faces that meet at an edge have the same normal there. */
static bool is_smooth(double slope, const char *first, const char *second)
{
    load(text_of(TRIANGLE "v -1 0 %g\n%s\nf 1 2 3\n%s\nf 1 3 4\n", slope, first, second));
    Normals normals;
    assert_true(find_normals(&test_memory, &geometry, 30, 1, SCALAR_ISA, &normals));
    return normals.of_corners[0] == normals.of_corners[3];
}

TEST(smoothing_groups_overrule_the_crease_angle)
{
    assert_true(is_smooth(0.2, "", "") && !is_smooth(2, "", ""));
    assert_true(is_smooth(2, "s 1", "") && is_smooth(2, "s 4294967295", "s 4294967295"));
    assert_false(is_smooth(0.2, "s off", "") || is_smooth(0.2, "s 0", "") ||
                 is_smooth(0.2, "s 1", "s 2") || is_smooth(0.2, "", "s 1"));
}

TEST(materials_are_found_in_any_library_and_order)
{
    scratch_file("one two.mtl",
                 "\xEF\xBB\xBFnewmtl Material #1\r\n\tkd 1 0 0\r\nnewmtl d\xE6k\r\n");
    scratch_file("3.mtl", "# Blender 4.0\nnewmtl\tgrey\t\nKd 0.5\nnewmtl Material #1\nKd 0 1 0\n"
                          "newmtl unused\nmap_Kd nowhere.png\n");
    load(TRIANGLE "f 1 2 3\nusemtl Material #1 \nf 1 2 3\nusemtl d\xC3\xA6k\nf 1 2 3\nusemtl lost\n"
                  "f 1 2 3\nusemtl faceless\nmtllib one two.mtl 3.MTL\nusemtl grey\nf 1 2 3\n");
    assert_true(!material_of(0) && material_of(1)->color.x == 1 && !material_of(3));
    assert_string_equal(material_of(2)->name, "d\xC3\xA6k");
    assert_near(material_of(4)->color.z, 0.5, 0);
    assert_string_equal(warnings, "no library has the material \"lost\"\n");
    assert_near(load_material("Kd 0.5 0.5 0.5")->color.y, 0.214041, 1e-6);

    load(TRIANGLE "mtllib renamed.mtl\nusemtl m\nf 1 2 3\n");
    assert_non_null(material_of(0));
    assert_contains(warnings, "m.mtl is read instead: \"renamed.mtl\" is not in");
    remove(scratch_path("m.mtl"));
    load(MAPPED);
    assert_contains(warnings, "materials are left out: \"m.mtl\" is not in");
}

TEST(a_map_takes_the_place_of_its_number)
{
    const Material *material = load_material("Kd 0 0 0\nd 0\nmap_Kd a b.ppm\nmap_d 2.pgm\n");
    assert_true(material->color.x == 1 && material->alpha == 1 && material->cutoff == 0.5);
    assert_memory_equal(material->color_map.bitmap->texels, "abc\xFF", 4);
    assert_int_equal(material->alpha_map.bitmap->texels[3], 200);
    assert_null(load_material("map_Kd 2.pgm\nmap_d 2.pgm")->alpha_map.bitmap);
    assert_near(load_material("Kd 0 0 0\nmap_Kd lost.png")->color.x, 0.8, 0);
    assert_contains(warnings, "\"lost.png\" is not in");
    load_material("\nKd 0,5 0,5 0,5");
    assert_contains(warnings, "m.mtl:3: Kd is left out");
}

TEST(the_options_of_a_map_are_not_its_name)
{
    static const char *const maps[] = {
        "-bm 1 -blendu off -blendv on -boost 2 -mm 0 1 -cc off -texres 64 -t 0 0 0 a b.ppm",
        "-o 0 -s 1 2.pgm", "-imfchan l \\\n \"a b.ppm\" # bark", "a b.ppm -s 1 1 1\t\r"};
    for (int i = 0; i < COUNT(maps); i++) {
        assert_non_null(load_material(text_of("map_Kd %s\n", maps[i]))->color_map.bitmap);
        assert_string_equal(warnings, "");
    }
    Mapping map = load_material("map_Kd -s 2 3 1 -o 0.5 -0.25 -clamp on 2.pgm")->color_map;
    assert_memory_equal(map.transform, ((float[]){2, 0, 0.5f, 0, 3, -1.75f}), sizeof map.transform);
    assert_true(map.wrap[0] == WRAP_EDGE && map.wrap[1] == WRAP_EDGE);
    load_material("map_d -imfchan g 2.pgm");
    assert_contains(warnings, "m.mtl:2: the option -imfchan is left out");
}

TEST(a_model_is_never_silently_invisible)
{
    static const char *const solid[] = {"Tr 1", "d 0", "d 1\nTr 0.9", "d 0.5", "Tr 0", "d 0.1"};
    for (int i = 0; i < COUNT(solid); i++) {
        const Material *material = load_material(solid[i]);
        assert_true(material->alpha >= 0.5 && material->cutoff == 0);
    }
    assert_contains(warnings, "drawn opaque");
    load_material("Tr 0.75");
    load(TRIANGLE "f 1 2 3\n" MAPPED);
    assert_true(material_of(1)->alpha == 0.25 && material_of(1)->cutoff == 0.5);
    assert_contains(warnings, "\"m\" has an opacity of 0.25, and is left out");
}

/* Strips of faces in every style, over many chunks. A bad face has an index of 0. */
static Bytes long_file(int strips, int first_bad)
{
    char *text = TAKE(&test_memory, char, 200 * strips), *at = text;
    seed_random(7);
    for (int i = 0; i < strips; i++) {
        const char *end = (const char *[]){"\n", "\r\n", "\r"}[random_below(3)];
        at += sprintf(at, "v %d 0 0%sv %d 0 0\nv %d%*s1 0\nv %d 1 0\n", i, end, i + 1, i + 1,
                      1 + random_below(9), "", i);
        at += sprintf(at, i % 3000 ? "\n" : "s %d\n", i / 3000 + 1);
        at += sprintf(at, "f -4 \\%s%d \\\n-2\t\\\n-1%s", end,
                      i >= first_bad && i % 100 == 0 ? 0 : 4 * i + 2, end);
    }
    return (Bytes){text, (size_t)(at - text)};
}

TEST(chunks_and_threads_change_neither_faces_nor_errors)
{
    enum { STRIPS = 12000 };
    Bytes good = long_file(STRIPS, STRIPS), bad = long_file(STRIPS, 5000);
    for (int threads = 1; threads <= 5; threads += 2) {
        assert_ok(try_obj(good, threads));
        assert_near(area(), STRIPS, 0);
        for (int f = 0; f < 2 * STRIPS; f++) {
            Corner corner = geometry.faces.items[f].corners[2];
            assert_true(corner.position == f / 2 * 4 + 2 + f % 2 &&
                        corner.normal == SMOOTH_GROUP(f / 6000 + 1));
        }
        assert_false(try_obj(bad, threads));
        assert_contains(error.message, "m.obj:45007: vertex index 0");
    }
}

RUN_TESTS(CASE(bad_models_are_refused_with_file_and_line),
          CASE(obj_files_in_any_style_give_the_same_triangles),
          CASE(what_gives_no_triangles_is_noted), CASE(concave_polygons_keep_their_outline),
          CASE(uvs_have_one_to_three_numbers_and_v_is_flipped),
          CASE(vertex_colours_are_srgb_up_to_1_or_255),
          CASE(smoothing_groups_overrule_the_crease_angle),
          CASE(materials_are_found_in_any_library_and_order),
          CASE(a_map_takes_the_place_of_its_number), CASE(the_options_of_a_map_are_not_its_name),
          CASE(a_model_is_never_silently_invisible),
          CASE(chunks_and_threads_change_neither_faces_nor_errors))
