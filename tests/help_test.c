/* The man page and the completion scripts. The scripts run in the shells themselves. */
#include "support/testing.h"

static void require_program(const char *name)
{
    if (run(text_of("command -v %s", name)).status != 0)
        skip();
}

TEST(the_man_page_has_every_command_option_filter_and_key)
{
    scratch_file("unescape", "s/\\\\-/-/g; s/\\\\f.//g; s/\\\\(aq/'/g\n");
    const char *page = expect_exit(0, "$GNOMON help man | sed -f $T/unescape").out;
    for (int i = 0; gn_filter_name(i); i++)
        assert_contains(page, text_of(".TP\n%s\n%s\n", gn_filter_name(i), gn_filter_help(i)));
    gn_key key;
    for (int i = 0; gn_describe_key(i, &key); i++)
        assert_contains(page, text_of(".TP\n%s\n", key.name));
    assert_contains(page, ".SS \"gnomon shader emit FILTER|PART\"\n");
    assert_contains(page, ".SS \"gnomon probe\"\n");
    assert_contains(page, ".TP\n-s, --set KEY=VALUE\n");
}

TEST(the_man_page_takes_its_date_from_the_build)
{
    assert_contains(expect_exit(0, "SOURCE_DATE_EPOCH=86400 $GNOMON help man").out,
                    "\"1970-01-02\"");
}

TEST(the_man_page_is_sound_and_shows_examples_as_they_are_typed)
{
    require_program("mandoc");
    expect_exit(0, "$GNOMON help man | mandoc -Tlint -Wwarning");
    assert_contains(expect_exit(0, "$GNOMON help man | mandoc -Tutf8").out,
                    "--filter hard --set 'shadow.bias={}'");
}

/* ---- Completion ---- */

/* Types a line into an interactive shell, presses Tab, and prints the line as it then is. */
static const char press_tab[] =
    "zmodload zsh/zpty\n"
    "zpty shell \"TERM=dumb HOME=$T XDG_CONFIG_HOME=$T XDG_DATA_HOME=$T INPUTRC=/dev/null $1\"\n"
    "zpty -w shell \"$2\"\n"
    "while IFS= read -r line; do\n"
    "    zpty -w shell \"$line\"$'\\t'$'@\\C-aecho >>$T/typed '\n"
    "done <$T/lines\n"
    "zpty -w shell exit\n"
    "zpty -r shell >/dev/null\n"
    "cat $T/typed\n";

/* What is typed, and what Tab adds. */
static const char *const completions[][2] = {
    {"rend", "er "},
    {"--vers", "ion "},
    {"shader em", "it "},
    {"shader emit cas", "cades "},
    {"shader emit tent5 --dialect vu", "lkan "},
    {"shader check --against four", "-tap "},
    {"plot prec", "ision "},
    {"help completion z", "sh "},
    {"render --wat", "ch "},
    {"render --watch only", ".yaml "},
    {"render -o only", ".yaml "},
    {"render --asset-root fold", "er/"},
    {"render --threads only", ""},
    {"render a.yaml --view vis", "ibility "},
    {"render --view=vis", "ibility "},
    {"render -f lerp", "-depth "},
    {"score --filter hard,poi", "sson "},
    {"render --set image.wid", "th="},
    {"render -s shadow.bias.raster_sl", "ope="},
    {"render --set ligh", "ts.0."},
    {"render --set lights.2.dire", "ction="},
    {"render --set lights.12.type=sp", "ot "},
    {"render --set=shadow.reversed_z=t", "rue "},
    {"render --set shadow.size=64 --vie", "w "},
    {"render --set objects.0.mesh=only", ".yaml "},
    {"sheet --sweep shadow.format=d16,d3", "2f "},
};

static void assert_completes(const char *shell, const char *start, const char *load)
{
    require_program("zsh");
    require_program(shell);
    const char *lines = "", *expected = "";
    for (int i = 0; i < COUNT(completions); i++) {
        lines = text_of("%sgnomon %s\n", lines, completions[i][0]);
        expected = text_of("%sgnomon %s%s@\n", expected, completions[i][0], completions[i][1]);
    }
    scratch_file("lines", lines);
    scratch_file("press_tab", press_tab);
    scratch_file("only.yaml", "");
    expect_exit(0, text_of("$GNOMON help completion %s >$T/_gnomon", shell));
    Outcome typed = expect_exit(0, text_of("cd $T && rm -f typed && mkdir -p folder && "
                                           "timeout 60 zsh -f press_tab '%s' '%s'",
                                           start, load));
    assert_string_equal(typed.out, expected);
}

TEST(bash_completes_commands_options_values_and_keys)
{
    assert_completes("bash", "bash --norc", "source ./_gnomon");
}

TEST(zsh_completes_commands_options_values_and_keys)
{
    assert_completes("zsh", "zsh -f", "bindkey -e; fpath+=($T); autoload compinit; compinit -u -D");
}

TEST(fish_completes_commands_options_values_and_keys)
{
    assert_completes("fish", "fish --no-config", "source ./_gnomon");
}

/* The words of a place, as a refusal lists them: "a, b, c". */
static const char *offered_at(const char *place)
{
    expect_exit(0, "$GNOMON help completion bash >$T/table");
    const char *command =
        "bash -c 'source $T/table; _gnomon_words \"%s\"' | cut -f1 | paste -sd, - "
        "| sed 's/,/, /g'";
    return expect_exit(0, text_of(command, place)).out;
}

TEST(the_values_offered_are_those_that_the_commands_accept)
{
    require_program("bash");
    static const char *const places[][2] = {{"render --isa", "scenes/grid.yaml"},
                                            {"render --backend", "scenes/grid.yaml"},
                                            {"render --format", "scenes/grid.yaml"},
                                            {"score --cost", "scenes/grid.yaml"},
                                            {"bench --against", "scenes/grid.yaml"},
                                            {"probe --driver", ""},
                                            {"plot", ""}};
    for (int i = 0; i < COUNT(places); i++) {
        const char *offered = text_of("expected one of: %s", offered_at(places[i][0]));
        const char *command = text_of("$GNOMON %s zzzzzzzz %s", places[i][0], places[i][1]);
        assert_contains(expect_exit(2, command).err, offered);
    }
}

TEST(completion_needs_a_known_shell)
{
    assert_contains(expect_exit(2, "$GNOMON help completion").err, "bash|zsh|fish");
    assert_contains(expect_exit(2, "$GNOMON help completion csh").err, "bash|zsh|fish");
}

RUN_TESTS(CASE(the_man_page_has_every_command_option_filter_and_key),
          CASE(the_man_page_takes_its_date_from_the_build),
          CASE(the_man_page_is_sound_and_shows_examples_as_they_are_typed),
          CASE(bash_completes_commands_options_values_and_keys),
          CASE(zsh_completes_commands_options_values_and_keys),
          CASE(fish_completes_commands_options_values_and_keys),
          CASE(the_values_offered_are_those_that_the_commands_accept),
          CASE(completion_needs_a_known_shell))
