/* glTF and GLB files as exporters write them, and files that are wrong. JSON is written here with
 * single quotes, and a member that is given twice has its later value. */
#include "support/testing.h"

#include "base/writer.h"
#include "model/assets.h"
#include "model/formats.h"

/* Of the file that is being made: b.bin, and its views and accessors. */
static Writer data;
static const char *views, *accessors;
static int accessor_count;

/* Of the latest file that was read. */
static const Model *model;
static const char *warnings, *notes;

/* Adds an accessor and a view of the same index. */
static void add(int component, const char *type, int count, const char *more, const void *bytes,
                size_t size)
{
    const char *comma = accessor_count ? "," : "";
    views = text_of("%s%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu}", views, comma, data.length,
                    size);
    accessors = text_of("%s%s{'bufferView':%d,'componentType':%d,'type':'%s','count':%d%s}",
                        accessors, comma, accessor_count++, component, type, count, more);
    write_bytes(&data, bytes, size);
}

enum { I8 = 5120, U8, I16, U16, U32 = 5125, F32 };
#define ADD(Type, component, type, count, more, ...) \
    add(component, type, count, more, (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}))
#define FLOATS(type, count, ...) ADD(float, F32, type, count, "", __VA_ARGS__)
#define NORMALIZED ",'normalized':true"

/* Accessor 0 is a triangle. */
static void begin(void)
{
    data = (Writer){&test_memory};
    views = accessors = "";
    accessor_count = 0;
    FLOATS("VEC3", 3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
}

#define PRIMITIVE(attributes, more) \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0" attributes "}" more "}]}]"
#define IMAGE "'images':[{'uri':'data:,P6%201%201%20255%20abc'}],'textures':[{'source':0}]"

static char *json_with(const char *members)
{
    char *json =
        text_of("{'asset':{'version':'2.0'},'buffers':[{'uri':'b.bin','byteLength':%zu}],"
                "'bufferViews':[%s],'accessors':[%s],'nodes':[{'mesh':0}],%s%s%s}",
                data.length, views, accessors, PRIMITIVE("", ""), *members ? "," : "", members);
    for (char *c = json; (c = strchr(c, '\''));)
        *c = '"';
    return json;
}

static void save(const char *name, const char *bytes, size_t size)
{
    assert_ok(file_replace(scratch_path(name), &(Bytes){bytes, size}, 1, &error));
}

static bool try_file(const char *bytes, size_t size)
{
    Loader loader = {&test_memory, scratch_path("m.gltf"), 30, 1, read_asset_file, .error = &error};
    Bytes file = {arena_text(&test_memory, bytes, size), size};
    model = loader_finish(&loader, "glTF", read_gltf(&loader, file));
    warnings = notes = "";
    for (int i = 0; model && i < model->note_count; i++) {
        const char **list = model->notes[i].is_warning ? &warnings : &notes;
        *list = text_of("%s%s\n", *list, model->notes[i].text);
    }
    return model;
}

static bool try_with(const char *members)
{
    const char *json = json_with(members);
    save("b.bin", data.bytes, data.length);
    return try_file(json, strlen(json));
}

#define load(members) assert_ok(try_with(members))

static void expect_refusal(const char *members, const char *message)
{
    assert_that(!try_with(members), "it was not refused with \"%s\"", message);
    assert_int_equal(error.status, GN_BAD_INPUT);
    assert_contains(error.message, message);
}

static Bytes glb_with(const char *members)
{
    const char *json = json_with(text_of("'buffers':[{'byteLength':%zu}]%s", data.length, members));
    uint32_t size = (uint32_t)strlen(json), data_size = (uint32_t)data.length;
    Writer file = {&test_memory};
    write_text(&file, "glTF");
    write_bytes(&file, (char *)(uint32_t[]){2, 28 + size + data_size, size}, 12);
    write_format(&file, "JSON%s", json);
    write_bytes(&file, (char *)&data_size, 4);
    write_bytes(&file, "BIN", 4);
    write_bytes(&file, data.bytes, data.length);
    return (Bytes){file.bytes, file.length};
}

/* The cluster that holds a part's triangle, and the triangle's place in the mesh. */
static const Cluster *find_triangle(const Mesh *mesh, int triangle, int *place)
{
    for (const Cluster *c = mesh->clusters; c < mesh->clusters + mesh->cluster_count; c++)
        for (*place = c->first_triangle; *place < c->first_triangle + c->triangle_count; ++*place)
            if (mesh->order[*place] == triangle)
                return c;
    stop_with("no triangle %d", triangle);
}

static int vertex_of(int triangle, int corner)
{
    const Mesh *mesh = model->parts[0].mesh;
    int place;
    const Cluster *cluster = find_triangle(mesh, triangle, &place);
    return cluster->first_vertex + mesh->corners[corner][place];
}

static const Material *material_of(int triangle)
{
    return find_triangle(model->parts[0].mesh, triangle, &(int){0})->material;
}

static double rounded(double value)
{
    return round(value * 1000) / 1000 + 0.0;
}

static const char *spelled(Vec3 v)
{
    return text_of("%g,%g,%g", rounded(v.x), rounded(v.y), rounded(v.z));
}

/* Every triangle's corners in the model's space, in the order of drawing. */
static const char *triangles(void)
{
    const char *text = "";
    for (const ModelPart *part = model->parts; part < model->parts + model->part_count; part++)
        for (int i = 0, place; i < 3 * part->mesh->triangle_count; i++) {
            const Cluster *cluster = find_triangle(part->mesh, i / 3, &place);
            Vec3 point =
                cluster_vertex(part->mesh, cluster, place - cluster->first_triangle, i % 3);
            point = transform_point(&part->mesh->to_model, point);
            text = text_of("%s%s%s", text,
                           i % 3   ? " "
                           : *text ? "; "
                                   : "",
                           spelled(transform_point(&part->to_model, point)));
        }
    return text;
}

#define PLAIN "0,0,0 1,0,0 0,1,0"
#define expect_triangles(members, expected) \
    do { \
        load(members); \
        assert_string_equal(triangles(), expected); \
    } while (0)

#define URI(text) "'buffers':[{'byteLength':36,'uri':'" text "'}]"
#define BASE64 "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACA"

TEST(buffers_may_be_external_embedded_or_a_chunk)
{
    begin();
    expect_triangles("", PLAIN);
    save("a b\xE2\x9D\xA4 5%.bin", data.bytes, data.length);
    expect_triangles(URI("a%20b%E2%9d%A4 5%.bin"), PLAIN);
    expect_triangles(URI(BASE64 "PwAAAAAAAAAAAAAAAAAAgD8AAAAA"), PLAIN);
    expect_triangles(URI(BASE64 "\\u0050wAAAAAAAAAA\\nAAAAAAAAgD8AAAAAAA%3D="), PLAIN);
    const char *marked = text_of("\xEF\xBB\xBF\r\n\t\t%s\r\n", json_with("'x':'\\'[\\\\'"));
    assert_ok(try_file(marked, strlen(marked)));
    Bytes glb = glb_with("");
    assert_ok(try_file(glb.bytes, glb.size));
    assert_string_equal(triangles(), PLAIN);
}

TEST(every_truncation_is_refused)
{
    begin();
    load("");
    const Bytes files[] = {glb_with(""), {json_with(""), strlen(json_with(""))}};
    for (int f = 0; f < COUNT(files); f++)
        for (size_t size = 0; size < files[f].size; size++) {
            assert_false(try_file(files[f].bytes, size));
            assert_int_equal(error.status, GN_BAD_INPUT);
            if (f == 0 && size >= 4)
                assert_contains(error.message, "cut short");
        }
    assert_false(try_file("{\n\"a\": NaN}", 11));
    assert_contains(error.message, "m.gltf:2: bad JSON");
    assert_false(try_file("glTF\1\0\0\0\0\0\0\0", 12));
    assert_contains(error.message, "it is glTF 1.0");
}

#define POSITIONS(n) "'meshes':[{'primitives':[{'attributes':{'POSITION':" #n "}}]}]"

TEST(accessors_may_be_strided_quantized_or_sparse)
{
    begin();
    ADD(int8_t, I8, "VEC3", 3, NORMALIZED, -128, 0, 0, 127, 0, 0, 0, -127, 0);
    ADD(int16_t, I16, "VEC3", 3, "", -300, 0, 0, 1, 0, 0, 0, 2, 0);
    ADD(uint16_t, U16, "VEC3", 3, NORMALIZED, 0, 0, 0, 65535, 0, 0, 0, 13107, 0);
    ADD(uint8_t, U8, "SCALAR", 2, "", 0, 2);
#define SPARSE \
    ",'sparse':{'count':2,'indices':{'bufferView':4,'componentType':5121}," \
    "'values':{'bufferView':0,'byteOffset':12}}"
    ADD(float, F32, "VEC3", 3, SPARSE, 5, 5, 5, 6, 6, 6, 7, 7, 7);
    ADD(float, F32, "VEC3", 3, SPARSE ",'bufferView':null", 0);
    expect_triangles(POSITIONS(1), "-1,0,0 1,0,0 0,-1,0");
    expect_triangles(POSITIONS(2), "-300,0,0 1,0,0 0,2,0");
    expect_triangles(POSITIONS(3), "0,0,0 1,0,0 0,0.2,0");
    expect_triangles(POSITIONS(5), "1,0,0 6,6,6 0,1,0");
    expect_triangles(POSITIONS(6), "1,0,0 0,0,0 0,1,0");

    begin();
    ADD(uint8_t, U8, "VEC3", 3, ",'bufferView':0,'byteOffset':1", 9, 1, 2, 3, 9, 4, 5, 6, 9, 7, 8,
        0);
    views = "{'buffer':0,'byteOffset':36,'byteLength':12,'byteStride':4}";
    expect_triangles(POSITIONS(1), "1,2,3 4,5,6 7,8,0");
}

TEST(strips_and_fans_keep_their_winding)
{
    begin();
    FLOATS("VEC3", 4, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    ADD(uint32_t, U32, "SCALAR", 4, "", 0, 1, 3, 2);
    expect_triangles(PRIMITIVE(",'POSITION':1", ",'mode':5"), PLAIN "; 1,0,0 1,1,0 0,1,0");
    expect_triangles(PRIMITIVE(",'POSITION':1", ",'mode':6,'indices':2"),
                     "1,0,0 1,1,0 0,0,0; 1,1,0 0,1,0 0,0,0");
    expect_triangles(POSITIONS(1), PLAIN);
    assert_contains(warnings, "accessors[1].count is no multiple of 3");
    expect_triangles(
        PRIMITIVE("", ",'mode':0},{'attributes':{'POSITION':0}},{'attributes':{},'mode':3"), PLAIN);
    assert_string_equal(notes, "points\nlines\n");
}

TEST(nodes_compose_and_share_their_meshes)
{
    begin();
    expect_triangles("'nodes':[{'mesh':0,'scale':[-2,1,1]},{'children':[0,2],'translation':[0,0,5],"
                     "'rotation':[0,0,0.7071,0.7071]},"
                     "{'mesh':0,'matrix':[1,0,0,0,3,1,0,0,0,0,1,0,7,0,0,1]}]",
                     "0,0,5 0,-2,5 -1,0,5; 0,7,5 0,8,5 -1,10,5");
    assert_ptr_equal(model->parts[0].mesh, model->parts[1].mesh);
    ADD(int8_t, I8, "VEC4", 3, NORMALIZED, 0, 0, 0, 127, 0, 0, 127, 0, 0, 0, 0, 127);
    expect_triangles("'nodes':[{'mesh':0,'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':"
                     "{'attributes':{'TRANSLATION':0,'ROTATION':1}}}}]",
                     "0,0,0 2,0,0 0,2,0; 2,0,0 0,0,0 2,-2,0; 0,2,0 2,2,0 0,4,0");
    assert_ptr_equal(model->parts[0].mesh, model->parts[2].mesh);
}

TEST(the_default_scene_is_shown_or_the_first_or_everything)
{
#define TWO "'nodes':[{'mesh':0},{'mesh':0,'scale':[3,3,3]}]"
    begin();
    expect_triangles(TWO ",'scenes':[{'nodes':[0]},{'nodes':[1]}],'scene':1", "0,0,0 3,0,0 0,3,0");
    expect_triangles(TWO ",'scenes':[{'nodes':[0]},{'nodes':[1]}]", PLAIN);
    expect_triangles(TWO, PLAIN "; 0,0,0 3,0,0 0,3,0");
    expect_triangles("'nodes':[]", PLAIN);
}

TEST(a_nodes_weights_replace_its_meshes)
{
    begin();
    FLOATS("VEC3", 3, 0, 0, 4, 0, 0, 0, 0, 0, 0);
    expect_triangles(
        "'meshes':[{'weights':[0.5,0],'primitives':[{'attributes':{'POSITION':0},"
        "'targets':[{'POSITION':1},{'POSITION':0}]}]}],'nodes':[{'mesh':0},"
        "{'mesh':0,'weights':[-1,1]},{'mesh':0,'weights':[0,0]},{'mesh':0,'weights':[0.5,0]}]",
        "0,0,2 1,0,0 0,1,0; 0,0,-4 2,0,0 0,2,0; " PLAIN "; 0,0,2 1,0,0 0,1,0");
    assert_ptr_equal(model->parts[0].mesh, model->parts[3].mesh);
}

TEST(a_skinned_mesh_follows_its_joints_and_not_its_node)
{
#define SKINNED(joints) \
    PRIMITIVE(",'JOINTS_0':1,'WEIGHTS_0':2,'NORMAL':4", "") \
    ",'scenes':[{'nodes':[0]}]," \
    "'nodes':[{'mesh':0,'skin':0,'scale':[9,9,9]},{'children':[2],'translation':[0,0,3]}," \
    "{'rotation':[0,1,0,0]}],'skins':[{'inverseBindMatrices':3,'joints':" joints "}]"
    begin();
    ADD(uint8_t, U8, "VEC4", 3, "", 0, 99, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0);
    FLOATS("VEC4", 3, 1, 0, 0, 0, 1, 0, 0, 0, 3, 1, 0, 0);
    FLOATS("MAT4", 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0,
           1, 0, 4, 0, 0, 1);
    FLOATS("VEC3", 3, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    expect_triangles(SKINNED("[1,2]"), "0,0,3 -5,0,3 -1,1,3");
    assert_int_equal(model->parts[0].mesh->normals[0][0], pack_normal((Vec3){0, 0, 1}));
    assert_int_equal(model->parts[0].mesh->normals[1][0], pack_normal((Vec3){0, 0, -1}));
    expect_refusal(SKINNED("[1]"), "accessors[1]: element 1 names joint 1, and the skin has 1");
    expect_refusal(SKINNED("[1,2,2]"), "accessors[3].count: it is 2, and element 2 is needed");
}

TEST(cameras_and_lights_are_placed_by_each_of_their_nodes)
{
    begin();
    load("'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':0.5}},{'type':"
         "'orthographic','orthographic':{'xmag':6,'ymag':2,'znear':0,'zfar':9}}],'extensions':{"
         "'KHR_lights_punctual':{'lights':[{'type':'spot','intensity':7,'color':[1,0.5,0],'spot':{}"
         "}]}},"
         "'nodes':[{'mesh':0,'camera':1,'extensions':{'KHR_lights_punctual':{'light':0}}},"
         "{'camera':0,'translation':[1,2,3],'rotation':[1,0,0,1],'scale':[5,5,5],"
         "'extensions':{'KHR_lights_punctual':{'light':0}}}]");
    assert_int_equal(model->camera_count, 2);
    const ModelCamera *flat = &model->cameras[0], *deep = &model->cameras[1];
    assert_true(isnan(flat->fov) && flat->orthographic == 4 && flat->aspect == 3 && flat->far == 9);
    assert_true(isnan(deep->orthographic) && isnan(deep->far) && deep->near == 0.5);
    assert_near(deep->fov, 57.2958, 1e-3);
    assert_string_equal(spelled(deep->position), "1,2,3");
    assert_string_equal(spelled(deep->forward), "0,1,0");
    assert_string_equal(spelled(deep->up), "0,0,1");
    assert_int_equal(model->light_count, 2);
    const ModelLight *light = &model->lights[1];
    assert_true(light->type == LIGHT_SPOT && light->intensity == 7 && light->inner_cone == 0);
    assert_near(light->cone, 90, 1e-9);
    assert_string_equal(spelled(light->direction), "0,1,0");
    assert_string_equal(spelled(light->color), "1,0.5,0");
}

static const Material *load_material(const char *members)
{
    begin();
    FLOATS("VEC2", 3, 0, 0, 1, 0, 0, 1);
    FLOATS("VEC2", 3, 0, 0, 5, 6, 0, 1);
    load(text_of("%s,%s,'materials':[{%s}]",
                 IMAGE ",'textures':[{'source':0,'sampler':0}],"
                       "'samplers':[{'magFilter':9728,'wrapS':33648,'wrapT':33071}]",
                 PRIMITIVE(",'TEXCOORD_0':1,'TEXCOORD_1':2", ",'material':0"), members));
    return material_of(0);
}

#define BASE(members) "'pbrMetallicRoughness':{" members "}"

TEST(textures_keep_their_set_sampler_and_transform)
{
    const Material *material = load_material(
        BASE("'baseColorTexture':{'index':0,'extensions':{'KHR_texture_transform':{'texCoord':1,"
             "'offset':[4,5],'scale':[2,3],'rotation':1.5707963268}}}"));
    const Mapping *map = &material->color_map;
    assert_true(map->nearest && map->wrap[0] == WRAP_MIRROR && map->wrap[1] == WRAP_EDGE);
    assert_memory_equal(map->bitmap->texels, "abc", 3);
    const float expected[2][3] = {{0, 3, 4}, {-2, 0, 5}};
    for (int i = 0; i < 6; i++)
        assert_near(map->transform[i / 3][i % 3], expected[i / 3][i % 3], 1e-6);
    TexturePoint uv = model->parts[0].mesh->uvs[vertex_of(0, 1)];
    assert_true(uv.u == 5 && uv.v == 6);
    load_material(BASE("'baseColorTexture':{'index':0,'texCoord':2}"));
    assert_contains(warnings, "lacks the TEXCOORD_2");
    load(PRIMITIVE("",
                   ",'material':0") "," IMAGE ",'images':[{'uri':'lost.png'}],"
                                    "'materials':[{" BASE("'baseColorTexture':{'index':0}") "}]");
    assert_contains(warnings, "lost.png");
}

TEST(colours_come_from_the_base_the_diffuse_or_the_emission)
{
    static const char *const cases[][2] = {
        {"", "1,1,1"},
        {BASE("'baseColorFactor':[0.5,2,0,1]") ",'emissiveFactor':[1,1,1]", "0.5,1,0"},
        {BASE("'baseColorFactor':[0,0,0,1]") ",'emissiveFactor':[1,0.5,0]", "1,0.5,0"},
        {"'emissiveFactor':[1,0.5,0]", "1,0.5,0"},
        {"'emissiveFactor':[1,0.5,0],'extensions':{'KHR_materials_unlit':{}}", "1,1,1"},
        {"'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0,1,0,1]}}",
         "0,1,0"}};
    for (int i = 0; i < COUNT(cases); i++)
        assert_string_equal(spelled(load_material(cases[i][0])->color), cases[i][1]);
    assert_non_null(
        load_material(BASE("'baseColorFactor':[0,0,0,1]") ",'emissiveFactor':[1,1,1],"
                                                          "'emissiveTexture':{'index':0}")
            ->color_map.bitmap);
}

TEST(vertex_colours_stay_with_their_primitive)
{
    begin();
    ADD(uint8_t, U8, "VEC3", 3, NORMALIZED, 255, 0, 51, 0, 0, 0, 0, 0, 0);
    load(PRIMITIVE("", "},{'attributes':{'POSITION':0,'COLOR_0':1}},{'attributes':{'POSITION':0}"));
    const PackedColor *colors = model->parts[0].mesh->colors;
    const uint16_t white[] = {65535, 65535, 65535, 65535}, tinted[] = {65535, 0, 13107, 65535};
    for (int t = 0; t < 3; t++)
        assert_memory_equal(colors[vertex_of(t, 0)].rgba, t == 1 ? tinted : white, sizeof white);
}

TEST(alpha_never_hides_a_mesh_in_silence)
{
#define FAINT BASE("'baseColorFactor':[1,1,1,0.2]")
    assert_true(load_material(FAINT)->cutoff == 0);
    const Material *material = load_material(FAINT ",'alphaMode':'MASK','alphaCutoff':0.125");
    assert_true(material->alpha == 0.2 && material->cutoff == 0.125 && !*warnings);
    load_material(FAINT ",'alphaMode':'MASK'");
    assert_contains(warnings, "cannot be seen");
    material = load_material(FAINT ",'alphaMode':'BLEND'");
    assert_true(material->alpha == 1 && material->cutoff == 0.5);
    assert_contains(notes, "mostly glass is drawn solid");
    load(PRIMITIVE(",'TEXCOORD_0':1",
                   ",'material':0") "," IMAGE ",'images':[{'uri':'data:,%00%00%02"
                                    "%00%00%00%00%00%00%00%00%00%01%00%01%00%20%08abc%40'}],'"
                                    "materials':[{'alphaMode':'BLEND'," BASE(
                                        "'baseColorTexture':{'index':0}") "}]");
    assert_contains(warnings, "more than half transparent");
    load(PRIMITIVE(
        "",
        "},{'attributes':{'POSITION':0}},{'attributes':{'POSITION':0},'material':0") ",'materials':"
                                                                                     "[{'name':'"
                                                                                     "pane','"
                                                                                     "extensions':{"
                                                                                     "'KHR_"
                                                                                     "materials_"
                                                                                     "transmission'"
                                                                                     ":{'"
                                                                                     "transmissionF"
                                                                                     "actor':1}}}"
                                                                                     "]");
    assert_int_equal(model->triangle_count, 2);
    assert_contains(warnings, "the glass \"pane\" is left out");
}

#define ACCESSOR(more) \
    "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':3," more "}]"

TEST(wrong_files_are_refused_with_the_place)
{
    static const char *const cases[][2] = {
        {"'asset':{'version':'1.0'}", "it is glTF 1.0"},
        {"'asset':{},'meshes':{}", "it is glTF 1.0"},
        {"'asset':{'version':'2.1','minVersion':'2.1'}", "it is glTF 2.1"},
        {"'extensionsRequired':['EXT_meshopt_compression']", "it needs EXT_meshopt_compression"},
        {"'nodes':[{'mesh':1}]", "nodes[0].mesh: there is no meshes[1]; the file has 1"},
        {"'nodes':[{'mesh':0.5}]", "nodes[0].mesh: there is no meshes[0.5]"},
        {"'nodes':[{'mesh':'0'}]", "nodes[0].mesh: expected a number"},
        {"'nodes':[7]", "nodes: expected an object as item 0"},
        {"'nodes':[{'scale':[1,2]}]", "nodes[0].scale: expected 3 numbers"},
        {"'nodes':[{'mesh':0,'scale':[1e300,1e300,1e300]}]", "beyond 1e12"},
        {"'nodes':[{'children':[0]}]", "nodes[0]: its parents form a cycle"},
        {"'nodes':[{'children':[2]},{'children':[2]},{}]",
         "nodes[1].children: nodes[2] is a child of nodes[0]"},
        {"'scenes':[{'nodes':[0,0]}]", "scenes[0].nodes: nodes[0] is listed twice"},
        {"'scenes':[{}]", "it has no triangles"},
        {ACCESSOR("'count':4"), "accessors[0].count: 4 elements end at byte 48"},
        {ACCESSOR("'count':1e18"), "accessors[0].count: expected an integer"},
        {ACCESSOR("'count':null"), "accessors[0].count: it is missing"},
        {ACCESSOR("'byteOffset':-4"), "accessors[0].byteOffset"},
        {ACCESSOR("'type':'VEC2'"), "attributes.POSITION: accessors[0] is a VEC2"},
        {ACCESSOR("'componentType':5124"), "accessors[0].componentType"},
        {ACCESSOR("'sparse':{'count':2,'indices':{'bufferView':0,'componentType':5121},'values':{'"
                  "bufferView':0}}"),
         "accessors[0].sparse.indices: expected rising indices"},
        {"'bufferViews':[{'buffer':0,'byteLength':999}]",
         "bufferViews[0].byteLength: it ends at byte 999"},
        {"'bufferViews':[{'buffer':0,'byteLength':36,'byteStride':4}]", "its byteStride of 4"},
        {"'buffers':[{'uri':'b.bin','byteLength':999}]",
         "buffers[0].byteLength: b.bin is cut short"},
        {"'buffers':[{'byteLength':36}]", "buffers[0].uri: it is missing"},
        {URI("lost.bin"), "buffers[0].uri: \"lost.bin\""},
        {URI("b.bin%00.png"), "buffers[0].uri: a path cannot hold %00"},
        {URI(BASE64 "!"), "buffers[0].uri: character 20 of its data is not base64"},
        {PRIMITIVE("", ",'indices':1"),
         "primitives[0].indices: index 2 is 3, and there are 3 vertices"},
        {PRIMITIVE(",'NORMAL':2", ""), "accessors[2]: element 0 is infinite or not a number"},
        {PRIMITIVE("", ",'mode':7"), "meshes[0].primitives[0].mode"},
        {PRIMITIVE("", ",'targets':[{}]") ",'nodes':[{'mesh':0,'weights':[1,1]}]",
         "nodes[0].weights"},
        {PRIMITIVE("", ",'material':0") ",'materials':[{'alphaMode':'MASKED'}]",
         "materials[0].alphaMode"}};
    begin();
    ADD(uint8_t, U8, "SCALAR", 3, "", 0, 1, 3);
    FLOATS("VEC3", 1, 0, NAN, 0);
    for (int i = 0; i < COUNT(cases); i++)
        expect_refusal(cases[i][0], cases[i][1]);
    load("'extensionsRequired':['KHR_materials_sheen']");
    assert_contains(notes, "KHR_materials_sheen");
}

static const char *repeated(const char *text, int count)
{
    Writer all = {&test_memory};
    for (int i = 0; i < count; i++)
        write_text(&all, text);
    return writer_text(&all);
}

TEST(small_files_cannot_ask_for_much_work)
{
#define EMPTY(count) ACCESSOR("'bufferView':null,'count':" #count)
    begin();
    expect_refusal(EMPTY(600000000), "accessors[0].count: more than 16777216 vertices");
    expect_refusal(EMPTY(15000000), "triangles out of 0 bytes");
    expect_refusal(text_of(EMPTY(3000000) ",'nodes':[%s{}]", repeated("{'mesh':0},", 201)),
                   "nodes[200]: more than 200000000 triangles after instancing");
    expect_refusal(EMPTY(3000000) ",'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':"
                                  "{'attributes':{'SCALE':0}}}}]",
                   "more than 2000000 instances");
    expect_refusal(
        text_of(EMPTY(3000000) ",'nodes':[%s{}]", repeated("{'mesh':0,'weights':[1]},", 5)),
        "triangles out of 0 bytes");
    expect_refusal(
        text_of(EMPTY(3000000) ",'nodes':[{'mesh':0,'weights':[%s1]}]", repeated("1,", 30)),
        "morph targets and joints move vertices");
    expect_refusal(text_of("'extras':%s", repeated("[", 300)), "nested more than 256 deep");
    expect_refusal(text_of("'extras':[%s0]", repeated("0,", 3000000)), "more than 3000000 values");
    expect_refusal(text_of("%s'a':0", repeated("'a':{},", 65536)), "more than 65536 members");
    Writer chain = {&test_memory};
    for (int i = 1; i <= MAX_MODEL_NESTING; i++)
        write_format(&chain, "{'children':[%d]},", i);
    expect_refusal(text_of("'nodes':[%s{}]", writer_text(&chain)),
                   "nodes[4096]: it is nested more");
}

TEST(draco_is_passed_over_where_plain_data_lies_beside_it)
{
#define PACKED PRIMITIVE("", ",'extensions':{'KHR_draco_mesh_compression':{'bufferView':0}}")
    begin();
    expect_triangles("'extensionsRequired':['KHR_draco_mesh_compression']," PACKED, PLAIN);
    expect_refusal(EMPTY(3) "," PACKED, "meshes[0].primitives[0].indices: it is missing");
}

TEST(variants_of_a_model_give_one_picture)
{
    begin();
    ADD(uint8_t, U8, "VEC3", 3, "", 0, 0, 0, 8, 0, 0, 0, 8, 0);
    load("");
    scratch_file("a.gltf", json_with(""));
    scratch_file("b.gltf",
                 json_with(POSITIONS(1) ",'nodes':[{'mesh':0,'scale':[0.125,0.125,0.125]}]"));
    Bytes glb = glb_with("");
    save("c.GLB", glb.bytes, glb.size);
    save("d.gltf", glb.bytes, glb.size);
    expect_exit(
        0, "cd $T && for m in a.gltf b.gltf c.GLB d.gltf; do "
           "\"$GNOMON\" render $m --size 64x48 -o $m.png && cmp a.gltf.png $m.png || exit 1; done");
}

RUN_TESTS(CASE(buffers_may_be_external_embedded_or_a_chunk), CASE(every_truncation_is_refused),
          CASE(accessors_may_be_strided_quantized_or_sparse),
          CASE(strips_and_fans_keep_their_winding), CASE(nodes_compose_and_share_their_meshes),
          CASE(the_default_scene_is_shown_or_the_first_or_everything),
          CASE(a_nodes_weights_replace_its_meshes),
          CASE(a_skinned_mesh_follows_its_joints_and_not_its_node),
          CASE(cameras_and_lights_are_placed_by_each_of_their_nodes),
          CASE(textures_keep_their_set_sampler_and_transform),
          CASE(colours_come_from_the_base_the_diffuse_or_the_emission),
          CASE(vertex_colours_stay_with_their_primitive), CASE(alpha_never_hides_a_mesh_in_silence),
          CASE(wrong_files_are_refused_with_the_place), CASE(small_files_cannot_ask_for_much_work),
          CASE(draco_is_passed_over_where_plain_data_lies_beside_it),
          CASE(variants_of_a_model_give_one_picture))
