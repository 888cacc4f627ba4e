/* The materials, textures and vertex colours of glTF files. */
#include "support/gltf_files.h"

static int vertex_of(int triangle, int corner)
{
    const Mesh *mesh = gltf.model->parts[0].mesh;
    int place;
    const Cluster *cluster = find_triangle(mesh, triangle, &place);
    return cluster->first_vertex + mesh->corners[corner][place];
}

static const Material *material_of(int triangle)
{
    return find_triangle(gltf.model->parts[0].mesh, triangle, &(int){0})->material;
}

#define IMAGE "'images':[{'uri':'data:,P6%201%201%20255%20abc'}],'textures':[{'source':0}]"

static const Material *load_material(const char *members)
{
    begin_gltf();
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
    TexturePoint uv = gltf.model->parts[0].mesh->uvs[vertex_of(0, 1)];
    assert_true(uv.u == 5 && uv.v == 6);
    load_material(BASE("'baseColorTexture':{'index':0,'texCoord':2}"));
    assert_contains(gltf.warnings, "lacks the TEXCOORD_2");
    load(PRIMITIVE("",
                   ",'material':0") "," IMAGE ",'images':[{'uri':'lost.png'}],"
                                    "'materials':[{" BASE("'baseColorTexture':{'index':0}") "}]");
    assert_contains(gltf.warnings, "lost.png");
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
    begin_gltf();
    ADD(uint8_t, U8, "VEC3", 3, NORMALIZED, 255, 0, 51, 0, 0, 0, 0, 0, 0);
    load(PRIMITIVE("", "},{'attributes':{'POSITION':0,'COLOR_0':1}},{'attributes':{'POSITION':0}"));
    const PackedColor *colors = gltf.model->parts[0].mesh->colors;
    const uint16_t white[] = {65535, 65535, 65535, 65535}, tinted[] = {65535, 0, 13107, 65535};
    for (int t = 0; t < 3; t++)
        assert_memory_equal(colors[vertex_of(t, 0)].rgba, t == 1 ? tinted : white, sizeof white);
}

TEST(alpha_never_hides_a_mesh_in_silence)
{
#define FAINT BASE("'baseColorFactor':[1,1,1,0.2]")
    assert_true(load_material(FAINT)->cutoff == 0);
    const Material *material = load_material(FAINT ",'alphaMode':'MASK','alphaCutoff':0.125");
    assert_true(material->alpha == 0.2 && material->cutoff == 0.125 && !*gltf.warnings);
    load_material(FAINT ",'alphaMode':'MASK'");
    assert_contains(gltf.warnings, "cannot be seen");
    material = load_material(FAINT ",'alphaMode':'BLEND'");
    assert_true(material->alpha == 1 && material->cutoff == 0.5);
    assert_contains(gltf.notes, "mostly glass is drawn solid");
    load(PRIMITIVE(",'TEXCOORD_0':1",
                   ",'material':0") "," IMAGE ",'images':[{'uri':'data:,%00%00%02"
                                    "%00%00%00%00%00%00%00%00%00%01%00%01%00%20%08abc%40'}],'"
                                    "materials':[{'alphaMode':'BLEND'," BASE(
                                        "'baseColorTexture':{'index':0}") "}]");
    assert_contains(gltf.warnings, "more than half transparent");
#define PANE "{'name':'pane','extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}}"
#define TWO_MORE "},{'attributes':{'POSITION':0}},{'attributes':{'POSITION':0},'material':0"
    load(PRIMITIVE("", TWO_MORE) ",'materials':[" PANE "]");
    assert_int_equal(gltf.model->triangle_count, 2);
    assert_contains(gltf.warnings, "the glass \"pane\" is left out");
}

RUN_TESTS(CASE(textures_keep_their_set_sampler_and_transform),
          CASE(colours_come_from_the_base_the_diffuse_or_the_emission),
          CASE(vertex_colours_stay_with_their_primitive), CASE(alpha_never_hides_a_mesh_in_silence))
