#include "cli/choices.h"

#include "api/handles.h"

#include <string.h>
#include <strings.h>

const Flag filters_flag = {"--filter", "A,B", "The filters; `all` is every one but `reference`.",
                           'f'};
const Flag sweep_flag = {"--sweep", "KEY=A,B,C", "Tries each value of a setting. Repeatable.", 0};

static const char *joined(Arena *arena, const char *list, const char *more)
{
    return list ? arena_print(arena, "%s%s%s", list, *list ? "," : "", more) : NULL;
}

/* Adds a text's names to a list, spelling `all` out. NULL if there is no memory. */
static const char *with_filters(Arena *arena, const char *list, const char *text, bool shader)
{
    char *rest = arena_print(arena, "%s", text);
    if (!rest)
        return NULL;
    for (const char *name; (name = strsep(&rest, ","));) {
        bool all = strcasecmp(name, "all") == 0;
        for (int i = 0; all && gn_filter_name(i); i++)
            if (strcmp(gn_filter_name(i), "reference") != 0)
                list = joined(arena, list, gn_filter_name(i));
        if (!all || shader)
            list = joined(arena, list, all ? "shader" : name);
    }
    return list;
}

static bool add_sweep(Sweep *sweep, const char *text, gn_error *error)
{
    size_t length = strcspn(text, "=");
    if (!length || !text[length])
        return fail_with(error, GN_BAD_INPUT, "--sweep: expected KEY=A,B,C, not \"%s\"", text);
    const char *key = arena_text(&sweep->memory, text, length);
    return key ? sweep_add(sweep, key, text + length + 1, error) : fail_memory(error);
}

bool read_choices(const Arguments *arguments, const char *preset, const gn_scene *scene,
                  Sweep *sweep, gn_error *error)
{
    bool shader = scene_light(&scene->scene, 0)->shadow.shader.file;
    const char *filters = "";
    for (size_t i = 0; i < arguments->flags.count; i++) {
        GivenFlag given = arguments->flags.items[i];
        if (given.flag == &filters_flag)
            filters = with_filters(&sweep->memory, filters, given.value, shader);
        else if (given.flag == &sweep_flag && !add_sweep(sweep, given.value, error))
            return false;
    }
    if (!flag_value(arguments, &filters_flag)) {
        if (!preset || sweep_has(sweep, FILTER_KEY))
            return true;
        shader |= sweep_has(sweep, "shadow.shader") || sweep_has(sweep, "shadow.shader.file");
        filters = with_filters(&sweep->memory, filters, preset, shader);
    }
    /* The filter is set last, so that a sweep of whole lights cannot undo it. */
    return filters ? sweep_add(sweep, FILTER_KEY, filters, error) : fail_memory(error);
}
