#include "gl/load/load.h"

static const unsigned char names[] = {
#include "gl/load/names.glsl.bytes"
    0};

static const char *our_names(Load *load)
{
    return say(&load->scratch, "#define GN_COORD vec%d\n%s", 3 + load->request.cube,
               (const char *)names);
}

static const char *main_function(Load *load, const char *assignments)
{
    return say(&load->scratch,
               "\nvoid main()\n{\ngn_read_pixel();\n%sgn_shader();\ngn_out = gn_result;\n}\n",
               assignments);
}

const char *trial_shader(Load *load, int index)
{
    return say(&load->scratch, "#version 450\nvec4 gn_frag_coord;\n%svoid main() { %s }\n",
               our_names(load), load->trials.items[index]);
}

static const char *wrap(Load *load, Span file, Span call)
{
    if (call.first == call.end) {
        load->call = load->call ? load->call : default_call(load, file);
        if (!load->call)
            return NULL;
        call = tokenize(&load->scratch, with_our_names(load, load->call));
    }
    return wrap_call(load, file, call);
}

/* The text comes before all else, so that it must state the precision of its own samplers. */
static bool take_as_it_is(Load *load, Fragment *fragment)
{
    Scratch *scratch = &load->scratch;
    const char *text = load->request.text;
    load->dialect = load->request.settings->dialect == DIALECT_ESSL ? DIALECT_ESSL : DIALECT_GLSL;
    Span file =
        tokenize(scratch, starts_with(text, "#version") ? text + strcspn(text, "\n") : text);
    for (Token *token = file.first; token < file.end; token++)
        if (is(token, "gl_FragCoord"))
            token->text = "gn_frag_coord";
    const char *wrapper = wrap(load, file, (Span){0});
    if (!wrapper)
        return false;
    fragment->head = say(scratch,
                         "#version %s\nprecision highp float;\nvec4 gn_frag_coord;\n#line 1\n%s\n"
                         "precision highp int;\n%s",
                         load->dialect == DIALECT_ESSL ? "300 es" : "450",
                         span_text(scratch, (Span){file.first, file.end + 1}), our_names(load));
    fragment->rest =
        say(scratch, "%s%s%s", slot_declarations(load), wrapper, main_function(load, ""));
    return true;
}

static const char *translate(Load *load)
{
    Scratch *scratch = &load->scratch;
    const char *text = read_source(load);
    text = text ? preprocess(load,
                             say(scratch, "%s\n#line 1 %d\n" CALL_MARK " %s\n", text, SOURCE_CALL,
                                 with_our_names(load, load->call ? load->call : "")))
                : NULL;
    if (!text)
        return NULL;
    Span all = tokenize(scratch, text), file = {all.first, span_find(all, CALL_MARK)};
    if (!file.end) {
        (void)fail_in_file(load, "a comment or a macro's bracket is never closed");
        return NULL;
    }
    const char *prelude = adapt_source(load, file, all);
    const char *wrapper = wrap(load, file, (Span){file.end + 1, all.end});
    gn_error no_call = wrapper ? (gn_error){0} : *load->error;
    /* A fault in the file comes first, since it may be what hides the function. */
    const char *no_wrapper = is_hlsl(load) ? "\nvoid gn_main() {}" : "\nvoid main() {}";
    text = compile_to_regular(load, say(scratch, "%s%s\n#line 1 %d\n%s", prelude,
                                        span_text(scratch, file), SOURCE_END,
                                        wrapper ? wrapper : no_wrapper));
    if (text && !wrapper)
        *load->error = no_call;
    return text && wrapper && check_bindings_are_declared(load) ? text : NULL;
}

/* Takes the directives off the start. Those for Vulkan's extensions are not needed any more. */
static const char *take_directives(Load *load, const char **text)
{
    Words kept = {0};
    for (size_t length; **text == '#'; *text += length) {
        length = strcspn(*text, "\n") + 1;
        const char *line = say(&load->scratch, "%.*s", (int)length, *text);
        if (!strstr(line, "samplerless") && !strstr(line, "nonuniform"))
            words_add(&load->scratch, &kept, line);
    }
    return words_joined(&load->scratch, &kept, "");
}

static bool take_translated(Load *load, Fragment *fragment)
{
    Scratch *scratch = &load->scratch;
    const char *text = translate(load);
    if (!text)
        return false;
    fragment->head =
        say(scratch, "%svec4 gn_frag_coord;\n%s", take_directives(load, &text), our_names(load));
    Span regular = tokenize(scratch, text);
    if (!bind_inputs(load, regular) || !rewrite_lookups(load, regular))
        return false;
    fragment->rest = say(scratch, "%s%s%s", slot_declarations(load), span_text(scratch, regular),
                         main_function(load, words_joined(scratch, &load->assignments, "")));
    return true;
}

static bool take(Load *load, bool (*way)(Load *, Fragment *), Fragment *fragment)
{
    const ShaderSettings *settings = load->request.settings;
    load->file = say(&load->scratch, "%s", settings->file ? settings->file : "shader");
    load->call = settings->call && *settings->call ? settings->call : NULL;
    bool ok = way(load, fragment);
    return load->scratch.exhausted ? fail_memory(load->error) : ok;
}

bool load_as_it_is(Load *load, Fragment *fragment)
{
    return take(load, take_as_it_is, fragment);
}

bool load_shader(Load *load, Fragment *fragment)
{
    ShaderRequest *request = &load->request;
    request->as_it_is &= request->text && !request->modelled;
    return request->as_it_is ? load_as_it_is(load, fragment)
                             : take(load, take_translated, fragment);
}
