#include "support/testing.h"

#define RENDER "\"$GNOMON\" render scenes/sundial.yaml --size 96x54 "

TEST(help_and_version_go_to_standard_output)
{
    assert_contains(expect_exit(0, "\"$GNOMON\" --help").out, "gnomon render model.obj");
    assert_contains(expect_exit(0, "\"$GNOMON\" bench --help").out, "--frames N");
    assert_contains(expect_exit(0, "\"$GNOMON\" --version").out, "gnomon " GN_VERSION);
}

TEST(bad_usage_exits_with_2_and_a_hint)
{
    assert_contains(expect_exit(2, "\"$GNOMON\" rendr").err, "did you mean \"render\"");
    assert_contains(expect_exit(2, "\"$GNOMON\" render").err, "usage");
    assert_contains(expect_exit(2, RENDER "--filtr hard").err, "did you mean \"--filter\"");
    assert_contains(expect_exit(2, RENDER "--view").err, "needs a value");
    assert_contains(expect_exit(2, RENDER "--size 100").err, "WxH");
    assert_contains(expect_exit(2, RENDER "--threads 0").err, "from 1");
    assert_contains(expect_exit(2, RENDER "--set shadow.sise=3").err, "did you mean \"size\"");
    assert_contains(expect_exit(2, RENDER "-o $T/a.jpg").err, ".png, .pfm or .webp");
}

TEST(a_failed_write_exits_with_3_and_keeps_the_old_file)
{
    skip_under_wine("no limit on a file's size");
    expect_exit(3, RENDER "-o $T/no/such/folder.png");
    expect_exit(0, "mkdir $T/full && echo old >$T/full/a.png");
    expect_exit(3, LIMIT_FILES(1) RENDER "-o $T/full/a.png");
    assert_string_equal(expect_exit(0, "ls -A $T/full; cat $T/full/a.png").out, "a.png\nold\n");
}

TEST(an_output_keeps_its_link_and_permissions)
{
    skip_under_wine("permissions");
    expect_exit(
        0, "touch $T/real.png && chmod 640 $T/real.png && ln -s real.png $T/link.png && " RENDER
           "-o $T/link.png");
    assert_contains(expect_exit(0, "test -L $T/link.png && ls -l $T/real.png").out, "-rw-r-----");
    assert_int_equal(read_image(scratch_path("real.png")).width, 96);
}

TEST(a_model_alone_is_rendered_beside_its_texture_not_over_it)
{
    scratch_file("tile.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_string_equal(expect_exit(0, "cd $T && \"$GNOMON\" render tile.obj").out,
                        "tile.render.png\n");
    assert_int_equal(read_image(scratch_path("tile.render.png")).channels, 3);
}

TEST(bench_times_the_frame_that_render_draws)
{
    expect_exit(0, RENDER "-o $T/rendered.png");
    assert_contains(
        expect_exit(
            0,
            "\"$GNOMON\" bench scenes/sundial.yaml --size=96x54 --frames 2 --json -o $T/timed.png")
            .out,
        "{\"frame_ms\": ");
    gn_image rendered = read_image(scratch_path("rendered.png")),
             timed = read_image(scratch_path("timed.png"));
    assert_true(same_pixels(&rendered, &timed));
}

TEST(sample_finds_columns_by_name_in_any_dialect)
{
    static const char *const tables[] = {
        "u,v,ref\n0.375,0.5,0.5\n1,0,0.5",
        "\xEF\xBB\xBFMy "
        "lookups\r\n\r\nRef;\"note\";V;U\r\n0,5;\"a;\"\"\r\nb\";0,5;0,375\r\n;;;\r\n0,5;;0;1\r\n",
        "u\tv\tref\t\n 3.75E-1 \t.5\t.5\t\n\n1\t0\t.5\n"};
    const char *command = "cd $T && \"$GNOMON\" sample map.pfm l.csv --filter bilinear";
    assert_ok(gn_image_write(scratch_path("map.pfm"),
                             &(gn_image){2, 1, 1, GN_FLOAT, (float[]){0.25f, 0.75f}}, 1, &error));
    for (int i = 0; i < COUNT(tables); i++) {
        scratch_file("l.csv", tables[i]);
        assert_string_equal(expect_exit(0, command).out, "0.25\n1\n");
    }
    static const char *const bad[][2] = {{"u,v\n", "l.csv:1: expected a header"},
                                         {"u,v,ref\n0,0\n", "l.csv:2: ref"},
                                         {"u,v,ref\n0,5,0,5,0,5\n", "decimal mark"},
                                         {"u,v,ref\n\nnan,0,0\n", "l.csv:3"}};
    for (int i = 0; i < COUNT(bad); i++) {
        scratch_file("l.csv", bad[i][0]);
        assert_contains(expect_exit(2, command).err, bad[i][1]);
    }
}

TEST(the_page_of_keys_is_current)
{
    expect_exit(0, "tools/reference.sh \"$GNOMON\" | diff - docs/keys.md");
}

RUN_TESTS(CASE(help_and_version_go_to_standard_output), CASE(bad_usage_exits_with_2_and_a_hint),
          CASE(a_failed_write_exits_with_3_and_keeps_the_old_file),
          CASE(an_output_keeps_its_link_and_permissions),
          CASE(a_model_alone_is_rendered_beside_its_texture_not_over_it),
          CASE(bench_times_the_frame_that_render_draws),
          CASE(sample_finds_columns_by_name_in_any_dialect), CASE(the_page_of_keys_is_current))
