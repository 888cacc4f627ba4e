/* The geometry of glTF and GLB files, as exporters write them. */
#include "support/gltf_files.h"

TEST(buffers_may_be_external_embedded_or_a_chunk)
{
    begin_gltf();
    expect_triangles("", PLAIN);
    save_bytes("a b\xE2\x9D\xA4 5%.bin", gltf.data.bytes, gltf.data.length);
    expect_triangles(URI("a%20b%E2%9d%A4 5%.bin"), PLAIN);
    expect_triangles(URI(BASE64 "PwAAAAAAAAAAAAAAAAAAgD8AAAAA"), PLAIN);
    expect_triangles(URI(BASE64 "\\u0050wAAAAAAAAAA\\nAAAAAAAAgD8AAAAAAA%3D="), PLAIN);
    const char *marked = text_of("\xEF\xBB\xBF\r\n\t\t%s\r\n", json_with("'x':'\\'[\\\\'"));
    assert_ok(try_gltf(marked, strlen(marked)));
    Bytes glb = glb_with("");
    assert_ok(try_gltf(glb.bytes, glb.size));
    assert_string_equal(spelled_triangles(), PLAIN);
}

TEST(accessors_may_be_strided_quantized_or_sparse)
{
    begin_gltf();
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

    begin_gltf();
    ADD(uint8_t, U8, "VEC3", 3, ",'bufferView':0,'byteOffset':1", 9, 1, 2, 3, 9, 4, 5, 6, 9, 7, 8,
        0);
    gltf.views = "{'buffer':0,'byteOffset':36,'byteLength':12,'byteStride':4}";
    expect_triangles(POSITIONS(1), "1,2,3 4,5,6 7,8,0");
}

TEST(strips_and_fans_keep_their_winding)
{
    begin_gltf();
    FLOATS("VEC3", 4, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    ADD(uint32_t, U32, "SCALAR", 4, "", 0, 1, 3, 2);
    expect_triangles(PRIMITIVE(",'POSITION':1", ",'mode':5"), PLAIN "; 1,0,0 1,1,0 0,1,0");
    expect_triangles(PRIMITIVE(",'POSITION':1", ",'mode':6,'indices':2"),
                     "1,0,0 1,1,0 0,0,0; 1,1,0 0,1,0 0,0,0");
    expect_triangles(POSITIONS(1), PLAIN);
    assert_contains(gltf.warnings, "accessors[1].count is no multiple of 3");
    expect_triangles(
        PRIMITIVE("", ",'mode':0},{'attributes':{'POSITION':0}},{'attributes':{},'mode':3"), PLAIN);
    assert_string_equal(gltf.notes, "points\nlines\n");
}

TEST(nodes_compose_and_share_their_meshes)
{
    begin_gltf();
    expect_triangles("'nodes':[{'mesh':0,'scale':[-2,1,1]},{'children':[0,2],'translation':[0,0,5],"
                     "'rotation':[0,0,0.7071,0.7071]},"
                     "{'mesh':0,'matrix':[1,0,0,0,3,1,0,0,0,0,1,0,7,0,0,1]}]",
                     "0,0,5 0,-2,5 -1,0,5; 0,7,5 0,8,5 -1,10,5");
    assert_ptr_equal(gltf.model->parts[0].mesh, gltf.model->parts[1].mesh);
    ADD(int8_t, I8, "VEC4", 3, NORMALIZED, 0, 0, 0, 127, 0, 0, 127, 0, 0, 0, 0, 127);
    expect_triangles("'nodes':[{'mesh':0,'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':"
                     "{'attributes':{'TRANSLATION':0,'ROTATION':1}}}}]",
                     "0,0,0 2,0,0 0,2,0; 2,0,0 0,0,0 2,-2,0; 0,2,0 2,2,0 0,4,0");
    assert_ptr_equal(gltf.model->parts[0].mesh, gltf.model->parts[2].mesh);
}

TEST(the_default_scene_is_shown_or_the_first_or_everything)
{
#define TWO "'nodes':[{'mesh':0},{'mesh':0,'scale':[3,3,3]}]"
    begin_gltf();
    expect_triangles(TWO ",'scenes':[{'nodes':[0]},{'nodes':[1]}],'scene':1", "0,0,0 3,0,0 0,3,0");
    expect_triangles(TWO ",'scenes':[{'nodes':[0]},{'nodes':[1]}]", PLAIN);
    expect_triangles(TWO, PLAIN "; 0,0,0 3,0,0 0,3,0");
    expect_triangles("'nodes':[]", PLAIN);
}

TEST(a_nodes_weights_replace_its_meshes)
{
    begin_gltf();
    FLOATS("VEC3", 3, 0, 0, 4, 0, 0, 0, 0, 0, 0);
    expect_triangles(
        "'meshes':[{'weights':[0.5,0],'primitives':[{'attributes':{'POSITION':0},"
        "'targets':[{'POSITION':1},{'POSITION':0}]}]}],'nodes':[{'mesh':0},"
        "{'mesh':0,'weights':[-1,1]},{'mesh':0,'weights':[0,0]},{'mesh':0,'weights':[0.5,0]}]",
        "0,0,2 1,0,0 0,1,0; 0,0,-4 2,0,0 0,2,0; " PLAIN "; 0,0,2 1,0,0 0,1,0");
    assert_ptr_equal(gltf.model->parts[0].mesh, gltf.model->parts[3].mesh);
}

TEST(a_skinned_mesh_follows_its_joints_and_not_its_node)
{
#define SKINNED(joints) \
    PRIMITIVE(",'JOINTS_0':1,'WEIGHTS_0':2,'NORMAL':4", "") \
    ",'scenes':[{'nodes':[0]}]," \
    "'nodes':[{'mesh':0,'skin':0,'scale':[9,9,9]},{'children':[2],'translation':[0,0,3]}," \
    "{'rotation':[0,1,0,0]}],'skins':[{'inverseBindMatrices':3,'joints':" joints "}]"
    begin_gltf();
    ADD(uint8_t, U8, "VEC4", 3, "", 0, 99, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0);
    FLOATS("VEC4", 3, 1, 0, 0, 0, 1, 0, 0, 0, 3, 1, 0, 0);
    FLOATS("MAT4", 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0,
           1, 0, 4, 0, 0, 1);
    FLOATS("VEC3", 3, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    expect_triangles(SKINNED("[1,2]"), "0,0,3 -5,0,3 -1,1,3");
    assert_int_equal(gltf.model->parts[0].mesh->normals[0][0], pack_normal((Vec3){0, 0, 1}));
    assert_int_equal(gltf.model->parts[0].mesh->normals[0][1], pack_normal((Vec3){0, 0, -1}));
    expect_refusal(SKINNED("[1]"), "accessors[1]: element 1 names joint 1, and the skin has 1");
    expect_refusal(SKINNED("[1,2,2]"), "accessors[3].count: it is 2, and element 2 is needed");
}

TEST(cameras_and_lights_are_placed_by_each_of_their_nodes)
{
    begin_gltf();
    load("'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':0.5}},{'type':"
         "'orthographic','orthographic':{'xmag':6,'ymag':2,'znear':0,'zfar':9}}],'extensions':{"
         "'KHR_lights_punctual':{'lights':[{'type':'spot','intensity':7,'color':[1,0.5,0],'spot':{}"
         "}]}},"
         "'nodes':[{'mesh':0,'camera':1,'extensions':{'KHR_lights_punctual':{'light':0}}},"
         "{'camera':0,'translation':[1,2,3],'rotation':[1,0,0,1],'scale':[5,5,5],"
         "'extensions':{'KHR_lights_punctual':{'light':0}}}]");
    assert_int_equal(gltf.model->camera_count, 2);
    const ModelCamera *flat = &gltf.model->cameras[0], *deep = &gltf.model->cameras[1];
    assert_true(isnan(flat->fov) && flat->orthographic == 4);
    assert_true(isnan(deep->orthographic));
    assert_near(deep->fov, 57.2958, 1e-3);
    assert_string_equal(spelled(deep->position), "1,2,3");
    assert_string_equal(spelled(deep->forward), "0,1,0");
    assert_string_equal(spelled(deep->up), "0,0,1");
    assert_int_equal(gltf.model->light_count, 2);
    const ModelLight *light = &gltf.model->lights[1];
    assert_true(light->type == LIGHT_SPOT && light->intensity == 7 && light->inner_cone == 0);
    assert_near(light->cone, 90, 1e-9);
    assert_string_equal(spelled(light->direction), "0,1,0");
    assert_string_equal(spelled(light->color), "1,0.5,0");
}

TEST(variants_of_a_model_give_one_picture)
{
    begin_gltf();
    ADD(uint8_t, U8, "VEC3", 3, "", 0, 0, 0, 8, 0, 0, 0, 8, 0);
    load("");
    scratch_file("a.gltf", json_with(""));
    scratch_file("b.gltf",
                 json_with(POSITIONS(1) ",'nodes':[{'mesh':0,'scale':[0.125,0.125,0.125]}]"));
    Bytes glb = glb_with("");
    save_bytes("c.GLB", glb.bytes, glb.size);
    save_bytes("d.gltf", glb.bytes, glb.size);
    expect_exit(
        0, "cd $T && for m in a.gltf b.gltf c.GLB d.gltf; do "
           "\"$GNOMON\" render $m --size 64x48 -o $m.png && cmp a.gltf.png $m.png || exit 1; done");
}

TEST(a_nul_in_a_name_or_a_key_is_fine)
{
    begin_gltf();
    expect_triangles("'extras':{'a\\u0000':'\\\\u0000'},'nodes':[{'mesh':0,'name':'b\\u0000'}]",
                     PLAIN);
}

TEST(a_listed_node_stands_under_its_parent_once)
{
    begin_gltf();
#define FAMILY \
    "'nodes':[{'translation':[1,0,0],'children':[1,2]},{'mesh':0},{'mesh':0,'scale':[2,2,2]}],"
    expect_triangles(FAMILY "'scenes':[{'nodes':[1,1]}]", "1,0,0 2,0,0 1,1,0");
    load(FAMILY "'scenes':[{'nodes':[1,0,2]}]");
    assert_int_equal(gltf.model->triangle_count, 2);
}

TEST(a_room_casts_though_it_is_inside_out)
{
    begin_gltf();
    FLOATS("VEC3", 4, -9, -9, -9, 9, 9, -9, -9, 9, 9, 9, -9, 9);
    ADD(uint8_t, U8, "SCALAR", 12, "", 0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2);
    ADD(uint8_t, U8, "SCALAR", 9, "", 0, 1, 2, 0, 3, 1, 0, 2, 3);
    for (int indices = 2; indices <= 3; indices++) {
        load(text_of("'materials':[{}],'meshes':[{'primitives':[{'attributes':{'POSITION':0}},"
                     "{'attributes':{'POSITION':1},'indices':%d,'material':0}]}]",
                     indices));
        /* Without an opening it is a dome, and would keep out all light. */
        assert_int_equal(strstr(gltf.notes, "inside-out") != NULL, indices == 2);
    }
}

RUN_TESTS(CASE(buffers_may_be_external_embedded_or_a_chunk),
          CASE(accessors_may_be_strided_quantized_or_sparse),
          CASE(strips_and_fans_keep_their_winding), CASE(nodes_compose_and_share_their_meshes),
          CASE(the_default_scene_is_shown_or_the_first_or_everything),
          CASE(a_nodes_weights_replace_its_meshes),
          CASE(a_skinned_mesh_follows_its_joints_and_not_its_node),
          CASE(cameras_and_lights_are_placed_by_each_of_their_nodes),
          CASE(variants_of_a_model_give_one_picture), CASE(a_nul_in_a_name_or_a_key_is_fine),
          CASE(a_listed_node_stands_under_its_parent_once),
          CASE(a_room_casts_though_it_is_inside_out))
