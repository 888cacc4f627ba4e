/* Many pictures in one call, and the commands that tell of a model. */
#include "support/testing.h"

#include <jansson.h>

#define RENDER "\"$GNOMON\" render --size 48x32 --set shadow.size=64 "
#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"

/* Runs a command in a folder of the test's own. */
static const char *folder;
static Outcome here(int status, const char *command)
{
    return expect_exit(status, text_of("cd \"$T/%s\" && { %s; }", folder, command));
}

static void put(const char *name, const char *text)
{
    scratch_file(text_of("%s/%s", folder, name), text);
}

static void enter(const char *name)
{
    folder = name;
    expect_exit(0, text_of("mkdir \"$T/%s\"", name));
    put("a.obj", TRIANGLE "f 1 2 3\n");
    put("s.yaml", "{ground: true, objects: [{shape: box}]}");
}

/* b.obj, whose texture is a.png. */
static void put_textured_model(void)
{
    put("b.obj", "mtllib b.mtl\n" TRIANGLE "usemtl red\033[2J\xC2\x9B\nf 1/1 2/1 3/1\nl 1 2\n");
    put("b.mtl", "newmtl red\033[2J\xC2\x9B\nKd 1 1 1\nmap_Kd a.png\n");
    assert_ok(gn_image_write(scratch_path(text_of("%s/a.png", folder)),
                             &(gn_image){2, 1, 1, GN_UINT8, (uint8_t[]){9, 99}}, 1, &error));
}

TEST(standard_output_gets_the_bytes_of_a_file)
{
    skip_under_wine("/dev");
    enter("stream");
    here(0, RENDER "s.yaml -o s.png && " RENDER "s.yaml -o - | cmp - s.png");
    here(0, RENDER "s.yaml -o s.pfm && " RENDER "s.yaml -o - --format PFM | cmp - s.pfm");
    here(0, RENDER "a.obj -o a.png && cat s.png a.png >both && " RENDER
                   "s.yaml a.obj -o - | cmp - both");
    assert_contains(here(2, RENDER "s.yaml -o s.png --format pfm").err, "contradicts");
    assert_contains(here(2, RENDER "s.yaml -o /dev/ptmx").err, "terminal");
    assert_contains(here(2, RENDER "s.yaml -o - >/dev/ptmx").err, "terminal");
}

TEST(a_full_disk_or_a_closed_pipe_exits_with_3)
{
    skip_under_wine("the words for a closed pipe");
    enter("full");
    assert_contains(here(3, RENDER "s.yaml -o - >/dev/full").err, "No space");
    /* The picture is larger than a pipe's buffer. */
    assert_contains(here(0,
                         "{ " RENDER "s.yaml -o - --format pfm --size 400x300; echo exit $? >&2; "
                         "} | true")
                        .err,
                    "Broken pipe\nexit 3");
    here(0, "mkdir out && echo old >out/s.pfm");
    here(3, LIMIT_FILES(4) RENDER "s.yaml a.obj -o out --format pfm");
    assert_string_equal(here(0, "ls -A out; cat out/s.pfm").out, "s.pfm\nold\n");
}

TEST(inputs_of_one_stem_get_names_of_their_own)
{
    enter("stems");
    here(0, "mkdir -p m/x m/y && cp a.obj m/x && cp a.obj m/y/A.obj && cp s.yaml m/x/a.yaml");
    assert_string_equal(here(0, RENDER "m/x/a.obj s.yaml m/y/A.obj m/x/a.yaml -o out").out,
                        "out/a.obj.png\nout/s.png\nout/y-A.png\nout/a.yaml.png\n");
    assert_string_equal(here(0, RENDER "a.obj s.yaml -o '{name}/p.pfm'").out, "a/p.pfm\ns/p.pfm\n");
    assert_string_equal(here(0, RENDER "a.obj s.yaml -o f%02d.png").out, "f00.png\nf01.png\n");
    assert_contains(here(2, RENDER "a.obj s.yaml -o one.png").err, "{name}");
    assert_contains(here(2, RENDER "a.obj a.obj").err, "two pictures");
    assert_contains(here(2, RENDER "a.obj -o m.0.png --mask m.png").err, "two pictures");
}

TEST(a_bad_input_does_not_stop_the_rest)
{
    enter("bad");
    put("bad.obj", "f 1 2 3\n");
    Outcome outcome =
        here(2, RENDER "bad.obj a.obj gone.obj s.yaml -o out/ --mask 'out/{name}.m.png'");
    assert_contains(outcome.err, "bad.obj:1");
    assert_contains(outcome.err, "2 of 4 inputs failed");
    assert_string_equal(here(0, "LC_ALL=C ls out").out, "a.m.0.png\na.png\ns.m.0.png\ns.png\n");
}

TEST(no_output_replaces_a_texture)
{
    enter("texture");
    put_textured_model();
    here(0, "cp a.png kept && ln -s a.png link.png");
    assert_contains(here(2, RENDER "b.obj -o a.png").err, "uses the file");
    here(2, RENDER "b.obj -o link.png");
    assert_string_equal(here(2, RENDER "a.obj b.obj -o .").out, "./b.png\n");
    here(0, "cmp a.png kept");
}

TEST(each_frame_of_a_sweep_is_the_picture_of_its_settings)
{
    enter("sweep");
    here(0, RENDER "s.yaml -o f.png --frames 5 --sweep shadow.filter=hard,box7 --sweep "
                   "'lights.0.direction=[2,-1,0]..[0,-3,0]..[-2,-1,1]' --sweep shadow.size=16..21");
    assert_string_equal(here(0, "ls f.* | sed -n '1p;$p;$='").out, "f.0000.png\nf.0009.png\n10\n");
    here(0, RENDER "s.yaml -o - -f hard -s 'lights.0.direction=[1,-2,0]' -s shadow.size=17 | "
                   "cmp - f.0001.png");
    here(0, RENDER "s.yaml -o - -f box7 -s 'lights.0.direction=[-2,-1,1]' -s shadow.size=21 | "
                   "cmp - f.0009.png");
    here(1, "cmp f.0001.png f.0006.png");
    assert_string_equal(
        here(0, RENDER "a.obj -o '{name}-%d.png' --sweep objects.0.mesh=../sweep/a.obj,a.obj").out,
        "a-0.png\na-1.png\n");
}

TEST(a_bad_sweep_is_refused_before_any_frame)
{
    static const char *const cases[][2] = {
        {"--sweep camera.fov=30..200", "camera.fov: expected a number"},
        {"--sweep camera.fov=30...40", "two dots"},
        {"--sweep camera.fov=0,5..40", "two dots"},
        {"--sweep 'camera.position=1..[1,2,3]'", "two dots"},
        {"--sweep camera.fov=30..40 --sweep camera.fov=1,2", "twice"},
        {"--sweep camera.fov=30,40 --frames 3", "needs a range"},
        {"--sweep camera.fov=30..40 --frames 9000 --sweep ground=on,off", "more than 10000"}};
    enter("refused");
    for (int i = 0; i < COUNT(cases); i++)
        assert_contains(here(2, text_of(RENDER "s.yaml -o out/ %s", cases[i][0])).err, cases[i][1]);
    here(1, "test -e out");
}

TEST(watching_follows_every_file_and_outlives_errors)
{
    enter("watch");
    put_textured_model();
    put("watch.sh",
        "await() { for i in $(seq 600); do [ $(grep -c \"$2\" log) -ge $1 ] && return; sleep 0.05; "
        "done; exit 1; }\n"
        ": >log; " RENDER "s.yaml -o out.png --watch >log 2>&1 &\n"
        "trap \"kill $!\" EXIT\n"
        "await 1 watching; cp out.png first.png\n"
        "echo 'objects: [{mesh: later.obj}]' >new; mv new s.yaml; await 1 'cannot read'\n"
        "cmp out.png first.png || exit 1\n"
        "cp b.obj later.obj; await 2 out.png; cp out.png second.png\n"
        "cp first.png a.png; await 3 out.png\n"
        "! cmp out.png second.png || exit 1\n"
        /* The model stays loaded while only the scene changes, and its files are still followed. */
        "echo 'objects: [{mesh: later.obj, rotate: [0, 9, 0]}]' >new; mv new s.yaml; await 4 "
        "out.png\n"
        "cp second.png a.png; await 5 out.png\n" RENDER
        "s.yaml -o fresh.png && cmp out.png fresh.png\n");
    here(0, "sh watch.sh || { cat log; false; }");
}

TEST(info_lists_what_a_model_contains)
{
    enter("info");
    put_textured_model();
    const char *text = here(0, "\"$GNOMON\" info b.obj").out;
    assert_contains(text, "name red?[2J?, triangles 1");
    assert_contains(text, "color_texture (name a.png, width 2, height 1)");
    assert_contains(text, "lines");
    put("two.yaml", "objects: [{mesh: b.obj}, {mesh: b.obj, rotate: [0, 0, 45], scale: 2}]");
    json_t *all = json_loads(here(0, "\"$GNOMON\" info two.yaml --json").out, 0, NULL);
    int triangles, width;
    double left, top, unused;
    assert_int_equal(json_unpack(all, "{si s{s[F] s[FF]} s[{s[{s{si}}]}!]}", "triangles",
                                 &triangles, "bounds", "min", &left, "max", &unused, &top, "models",
                                 "materials", "color_texture", "width", &width),
                     0);
    json_decref(all);
    assert_true(triangles == 2 && width == 2);
    assert_near(left, -sqrt(2), 1e-5);
    assert_near(top, sqrt(2), 1e-5);
}

TEST(a_starter_scene_gives_the_picture_of_the_bare_model)
{
    skip_under_wine("no name has a quote or a colon");
    enter("init");
    here(0, "mkdir -p 'm: #1' deep/er && ln -s deep/er link && "
            "cp \"$OLDPWD/scenes/pergola.obj\" 'm: #1/\"é\".obj'");
    here(0, "\"$GNOMON\" init m*/*.obj -o link/p.yaml && \"$GNOMON\" help schema | "
            "cmp - link/gnomon.schema.json");
    const char *text = read_text(scratch_path("init/link/p.yaml"));
    assert_contains(text, "$schema=gnomon.schema.json");
    assert_contains(text, "mesh: \"../../m: #1/");
    assert_contains(text, "  position: [");
    assert_contains(text, "    direction: [");
    here(0, "\"$GNOMON\" render m*/*.obj --size 160x90 -o bare.png && "
            "\"$GNOMON\" render link/p.yaml --size 160x90 -o - | cmp - bare.png");
    put("a.yaml", "mine");
    assert_contains(here(2, "\"$GNOMON\" init a.obj").err, "--force");
    assert_string_equal(here(0, "cat a.yaml").out, "mine");
    assert_contains(here(0, "\"$GNOMON\" init a.obj --force && cat a.yaml").out, "mesh: a.obj ");
}

RUN_TESTS(CASE(standard_output_gets_the_bytes_of_a_file),
          CASE(a_full_disk_or_a_closed_pipe_exits_with_3),
          CASE(inputs_of_one_stem_get_names_of_their_own), CASE(a_bad_input_does_not_stop_the_rest),
          CASE(no_output_replaces_a_texture),
          CASE(each_frame_of_a_sweep_is_the_picture_of_its_settings),
          CASE(a_bad_sweep_is_refused_before_any_frame),
          CASE(watching_follows_every_file_and_outlives_errors),
          CASE(info_lists_what_a_model_contains),
          CASE(a_starter_scene_gives_the_picture_of_the_bare_model))
