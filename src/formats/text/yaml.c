/* Reads libyaml's events, not its documents: those take duplicate keys and any nesting. */
#include "formats/text/yaml.h"

#include "core/settings/typos.h"
#include "formats/text/encoding.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <yaml.h>

/* ---- The file's text, before and after libyaml has tried it ---- */

/* A place in the text. It only moves forward, so finding many marks takes one pass. */
typedef struct {
    const char *at;
    size_t line, column;
} TextPlace;

static const char *next_line(const char *line)
{
    line += strcspn(line, "\r\n");
    return line + (line[0] == '\r' && line[1] == '\n' ? 2 : *line != '\0');
}

/* libyaml refuses a tab that starts a line even where YAML gives it no meaning: on an empty line,
 * before a comment, and around JSON. Those become spaces, in place. */
static void blank_idle_tabs(Bytes file)
{
    if (!memchr(file.bytes, '\t', file.size))
        return;
    const char *line = skip_byte_order_mark(file.bytes);
    bool is_json = line[strspn(line, " \t\r\n")] == '{';
    for (; *line; line = next_line(line)) {
        size_t indent = strspn(line, " \t");
        if (is_json || strchr("#\r\n", line[indent]))
            memset((char *)line, ' ', indent);
    }
}

static bool starts_with_hash_word(const char *text)
{
    text += strspn(text, " \t");
    return text[0] == '#' && isalnum((unsigned char)text[1]);
}

/* Whether what follows the mark was meant as a value, such as #ff0000, but is a comment. */
static bool is_value_in_comment(TextPlace *place, yaml_mark_t mark)
{
    for (; place->line < mark.line && *place->at; place->line++, place->column = 0)
        place->at = next_line(place->at);
    /* Columns count characters. */
    for (; place->column < mark.column && *place->at; place->column++)
        while ((*++place->at & 0xC0) == 0x80)
            continue;
    return starts_with_hash_word(place->at);
}

/* Within brackets, such a comment swallows the closing one. */
static bool has_value_in_comment(const char *line)
{
    const char *hash = line + strcspn(line, "#\r\n"), *before = hash;
    while (before > line && before[-1] == ' ')
        before--;
    return before > line && before < hash && before[-1] == ':' && starts_with_hash_word(hash) &&
           strcspn(hash, "}]") < strcspn(hash, "\r\n");
}

/* What no line of a good file starts with. */
static const char *typo_in_line(const char *line)
{
    char start[64];
    line += strspn(line, " -");
    snprintf(start, sizeof start, "%.*s", (int)strcspn(line, "\r\n"), line);
    if (has_value_in_comment(line))
        return COMMENT_TYPO;
    if (*start == '\t')
        return "a tab is used for indentation; YAML takes only spaces";
    if (strncmp(start, "```", 3) == 0)
        return "a Markdown code fence; remove it";
    if (strncmp(start, "<<<<<<<", 7) == 0)
        return "a marker of a merge conflict";
    /* A line of a list that is spread over several may well start with numbers. */
    double number;
    return *start == '#' || scan_number(start, &number) ? NULL : typo_in_text(start);
}

/* libyaml's messages describe its own state, so the usual typos are looked for first. Returns
 * false. */
static bool explain_syntax_error(const yaml_parser_t *parser, Bytes file, const char *path,
                                 gn_error *error)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return fail_memory(error);
    Origin origin = {path, 1};
    const char *line = skip_byte_order_mark(file.bytes);
    if (parser->error == YAML_READER_ERROR) {
        while ((line = next_line(line)) <= file.bytes + parser->problem_offset && *line)
            origin.line++;
        return fail_at(error, origin, "%s; save the file as UTF-8 text", parser->problem);
    }
    /* A typo often shows only a line or two later. A tab within brackets is none. */
    const size_t looked_back = 3;
    size_t last = parser->problem_mark.line + 1;
    for (;; origin.line++) {
        const char *next = next_line(line);
        bool is_last = (size_t)origin.line == last || !*next;
        bool may_have_typo = is_last || ((size_t)origin.line + looked_back >= last &&
                                         line[strspn(line, " -")] != '\t');
        const char *typo = may_have_typo ? typo_in_line(line) : NULL;
        if (typo)
            return fail_at(error, origin, "%s", typo);
        if (is_last)
            break;
        line = next;
    }
    if (strstr(parser->problem, "escape") || strstr(parser->problem, "hexdecimal"))
        return fail_at(
            error, origin,
            "%s; in double quotes a backslash starts an escape, so use / or single quotes",
            parser->problem);
    if (!parser->context)
        return fail_at(error, origin,
                       "%s; check the indentation, and quote text that has \": \" in it",
                       parser->problem);
    return fail_at(error, origin, "%s %s that starts on line %zu", parser->problem, parser->context,
                   parser->context_mark.line + 1);
}

/* ---- Events ---- */

enum {
    MAX_NODES = 5 * 1000 * 1000,
    MAX_ANCHORS = 1000,
    MAX_REPEATED = 2 * 1000 * 1000, /* values that aliases stand for */
    BYTES_IN_VALUE = 64             /* a longer text counts as several of those */
};

typedef struct {
    Arena *arena;
    const char *path;
    Bytes file;
    TextPlace place;
    yaml_parser_t parser;
    yaml_event_t event;
    Table anchors; /* of Nodes */
    int anchor_count, node_count;
    size_t repeated;
    yaml_mark_t last_end; /* of the event before this one */
    gn_error *error;
} YamlReader;

static Origin here(const YamlReader *reader)
{
    return (Origin){reader->path, (int)reader->event.start_mark.line + 1};
}

static bool advance(YamlReader *reader)
{
    reader->last_end = reader->event.end_mark;
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) ||
           explain_syntax_error(&reader->parser, reader->file, reader->path, reader->error);
}

/* A copy shares its children with the original. */
static Node *new_node(YamlReader *reader, const Node *original)
{
    if (++reader->node_count > MAX_NODES) {
        set_error(reader->error, GN_BAD_INPUT, here(reader), "more than %d values", MAX_NODES);
        return NULL;
    }
    Node *node = node_new(reader->arena, NODE_TEXT, here(reader));
    if (node && original) {
        *node = *original;
        node->next = NULL;
    }
    return node || fail_memory(reader->error) ? node : NULL;
}

static const char *keep_text(YamlReader *reader, const yaml_char_t *text)
{
    const char *copy = arena_text(reader->arena, (const char *)text, strlen((const char *)text));
    return copy || fail_memory(reader->error) ? copy : NULL;
}

static Node *read_value(YamlReader *reader, int depth);

/* An alias costs nothing here, but whoever reads the tree meets every value that it stands for. */
static bool count_repeats(YamlReader *reader, const Node *node, int depth)
{
    reader->repeated +=
        1 + (strlen(node->text) + (node->key ? strlen(node->key) : 0)) / BYTES_IN_VALUE;
    if (reader->repeated > MAX_REPEATED)
        return fail_at(reader->error, here(reader), "aliases expand to more than %d values",
                       MAX_REPEATED);
    if (depth > MAX_NESTING)
        return fail_at(reader->error, here(reader), "nested more than %d deep", MAX_NESTING);
    for (const Node *child = node->first; child; child = child->next)
        if (!count_repeats(reader, child, depth + 1))
            return false;
    return true;
}

static Node *read_alias(YamlReader *reader, int depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const Node *anchor = table_value(reader->anchors, name, strlen(name));
    if (anchor)
        return count_repeats(reader, anchor, depth) ? new_node(reader, anchor) : NULL;
    set_error(reader->error, GN_BAD_INPUT, here(reader),
              "no finished anchor \"%s\" comes before this alias", name);
    return NULL;
}

static bool read_scalar(YamlReader *reader, Node *node)
{
    static const char *const nulls[] = {"~", "null", NULL};
    node->text = keep_text(reader, reader->event.data.scalar.value);
    if (node->text && *node->text > '9' && reader->event.data.scalar.plain_implicit &&
        find_name(nulls, node->text) >= 0)
        node->text = "";
    if (!reader->event.data.scalar.length && reader->event.data.scalar.plain_implicit)
        node->is_comment = is_value_in_comment(&reader->place, reader->event.start_mark);
    return node->text;
}

static bool is_digits(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

/* The characters between this event and the last; 0 if they stand on different lines. */
static size_t gap_before(const YamlReader *reader)
{
    yaml_mark_t start = reader->event.start_mark;
    return start.line == reader->last_end.line ? start.column - reader->last_end.column : 0;
}

/* Whether the event is the 5 of 0,5. `before` is the value before it, or NULL. */
static bool may_be_decimals(const YamlReader *reader, const Node *before)
{
    const yaml_event_t *event = &reader->event;
    return before && gap_before(reader) == 1 && event->type == YAML_SCALAR_EVENT &&
           event->data.scalar.plain_implicit && is_digits((const char *)event->data.scalar.value) &&
           is_digits(before->text + (*before->text == '-' || *before->text == '+'));
}

static bool refuse_comma(const YamlReader *reader, const Node *whole, const char *decimals)
{
    return fail_at(
        reader->error, whole->origin,
        "%.20s,%.20s looks like a number with a decimal comma; write %.20s.%.20s, or put "
        "a space after a comma that separates",
        whole->text, decimals, whole->text, decimals);
}

/* [0,5, 1, 2] is refused. In [0,5,1], [1,0,0, 0,1,0] or [0,5, 1.5] the commas must separate. */
static bool read_list(YamlReader *reader, Node *list, int depth)
{
    list->kind = NODE_LIST;
    const Node *candidate = NULL;
    bool spaced = false, is_ruled_out = false, after_bare_comma = false;
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return !candidate || !spaced || is_ruled_out ||
                   refuse_comma(reader, candidate, candidate->next->text);
        bool decimals = may_be_decimals(reader, list->last);
        bool bare_comma = list->last && gap_before(reader) == 1;
        spaced |= list->last && gap_before(reader) > 1;
        candidate = decimals && !candidate ? list->last : candidate;
        Node *item = read_value(reader, depth + 1);
        if (!item)
            break;
        is_ruled_out |= (bare_comma && (after_bare_comma || !decimals)) || strchr(item->text, '.');
        after_bare_comma = bare_comma;
        node_append(list, item);
    }
    return false;
}

/* `<<` brings in the keys of a mapping, or of a list of them, that are not there yet. */
static bool merge(YamlReader *reader, Node *map, const Node *source, bool may_be_list)
{
    if (source->kind != NODE_MAP && !(source->kind == NODE_LIST && may_be_list))
        return fail_at(reader->error, map->origin, "<<: expected a mapping, or a list of them");
    for (const Node *child = source->first; child; child = child->next)
        if (source->kind == NODE_LIST) {
            if (!merge(reader, map, child, false))
                return false;
        } else if (!node_find(map, child->key)) {
            Node *copy = new_node(reader, child);
            if (!copy || !node_insert(map, copy, reader->error))
                return false;
        }
    return true;
}

static bool read_map(YamlReader *reader, Node *map, int depth)
{
    map->kind = NODE_MAP;
    const Node *merged = NULL;
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return !merged || merge(reader, map, merged, true);
        Origin origin = here(reader);
        if (reader->event.type != YAML_SCALAR_EVENT)
            return fail_at(reader->error, origin, "expected a name as the key");
        if (may_be_decimals(reader, map->last))
            return refuse_comma(reader, map->last, (const char *)reader->event.data.scalar.value);
        const char *key = keep_text(reader, reader->event.data.scalar.value);
        Node *value = key && advance(reader) ? read_value(reader, depth + 1) : NULL;
        if (!value)
            break;
        /* Each key is compared with those before it, so in a large mapping it counts for more. */
        reader->node_count += map->count / 32;
        value->key = key;
        value->origin = origin;
        if (strcmp(key, "<<") == 0 && !merged)
            merged = value;
        else if (!node_insert(map, value, reader->error))
            break;
    }
    return false;
}

static bool keep_anchor(YamlReader *reader, const char *name, Node *node)
{
    if (++reader->anchor_count > MAX_ANCHORS)
        return fail_at(reader->error, node->origin, "more than %d anchors", MAX_ANCHORS);
    void **slot = table_slot(&reader->anchors, reader->arena, name, strlen(name));
    if (slot)
        *slot = node;
    return slot || fail_memory(reader->error);
}

/* Starts at the value's first event and stops at its last. */
static Node *read_value(YamlReader *reader, int depth)
{
    const yaml_event_t *event = &reader->event;
    yaml_event_type_t type = event->type;
    if (type == YAML_ALIAS_EVENT)
        return read_alias(reader, depth);
    if (depth > MAX_NESTING) {
        set_error(reader->error, GN_BAD_INPUT, here(reader), "nested more than %d deep",
                  MAX_NESTING);
        return NULL;
    }
    const yaml_char_t *anchor = type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                                : type == YAML_SEQUENCE_START_EVENT
                                    ? event->data.sequence_start.anchor
                                    : event->data.mapping_start.anchor;
    const char *name = anchor ? keep_text(reader, anchor) : "";
    Node *node = name ? new_node(reader, NULL) : NULL;
    bool ok = node && (type == YAML_SCALAR_EVENT           ? read_scalar(reader, node)
                       : type == YAML_SEQUENCE_START_EVENT ? read_list(reader, node, depth)
                                                           : read_map(reader, node, depth));
    return ok && (!*name || keep_anchor(reader, name, node)) ? node : NULL;
}

static bool read_document(YamlReader *reader, Node **root)
{
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return *root ||
                   fail_at(reader->error, ((Origin){reader->path, 1}), "the file is empty");
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        Node *document = advance(reader) ? read_value(reader, 0) : NULL;
        if (!document)
            break;
        if (document->kind == NODE_TEXT && !*document->text)
            continue;
        if (*root)
            return fail_at(reader->error, document->origin,
                           "a second document; expected one in a file");
        *root = document;
    }
    return false;
}

Node *yaml_parse(Arena *arena, Bytes file, const char *path, gn_error *error)
{
    YamlReader reader = {.arena = arena, .path = path, .file = file, .error = error};
    if (!recode_utf16(arena, &reader.file, error) ||
        !(yaml_parser_initialize(&reader.parser) || fail_memory(error)))
        return NULL;
    blank_idle_tabs(reader.file);
    reader.place.at = skip_byte_order_mark(reader.file.bytes);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)reader.file.bytes,
                                 reader.file.size);
    Node *root = NULL;
    bool ok = read_document(&reader, &root);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return ok ? root : NULL;
}
