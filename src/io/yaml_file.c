/* Reads libyaml's events, not its documents: those take duplicate keys and any nesting. */
#include "io/yaml_file.h"

#include "base/list.h"
#include "base/text.h"
#include "io/file.h"

#include <string.h>
#include <yaml.h>

enum { MAX_FILE_SIZE = 128 << 20, MAX_NODES = 20 * 1000 * 1000, MAX_ANCHORS = 1000 };

typedef struct {
    const char *name;
    const Node *node;
} Anchor;

typedef struct {
    Arena *arena;
    const char *path;
    Bytes file;
    yaml_parser_t parser;
    yaml_event_t event;
    LIST(Anchor) anchors;
    int node_count;
    gn_error *error;
} Reader;

static Origin here(const Reader *reader)
{
    return (Origin){reader->path, (int)reader->event.start_mark.line + 1};
}

static bool report_syntax(const Reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        return fail_memory(reader->error);
    Origin origin = {reader->path, 1};
    const char *line = reader->file.bytes;
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < parser->problem_offset; i++)
            origin.line += line[i] == '\n';
        return fail_at(reader->error, origin, "%s; save the file as UTF-8 text", parser->problem);
    }
    for (; (size_t)origin.line <= parser->problem_mark.line && strchr(line, '\n'); origin.line++)
        line = strchr(line, '\n') + 1;
    if (line[strspn(line, " ")] == '\t')
        return fail_at(reader->error, origin,
                       "a tab is used for indentation; YAML takes only spaces");
    if (!parser->context)
        return fail_at(reader->error, origin, "%s", parser->problem);
    return fail_at(reader->error, origin, "%s %s that starts on line %zu", parser->problem,
                   parser->context, parser->context_mark.line + 1);
}

static bool advance(Reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || report_syntax(reader);
}

/* A copy shares its children with the original. */
static Node *new_node(Reader *reader, const Node *original)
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

static const char *keep_text(Reader *reader, const yaml_char_t *text)
{
    const char *copy = arena_text(reader->arena, (const char *)text, strlen((const char *)text));
    return copy || fail_memory(reader->error) ? copy : NULL;
}

static Node *read_value(Reader *reader, int depth);

static Node *read_alias(Reader *reader)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    for (size_t i = reader->anchors.count; i-- > 0;)
        if (strcmp(reader->anchors.items[i].name, name) == 0)
            return new_node(reader, reader->anchors.items[i].node);
    set_error(reader->error, GN_BAD_INPUT, here(reader),
              "no finished anchor \"%s\" comes before this alias", name);
    return NULL;
}

static bool read_scalar(Reader *reader, Node *node)
{
    static const char *const nulls[] = {"~", "null", NULL};
    node->text = keep_text(reader, reader->event.data.scalar.value);
    if (node->text && reader->event.data.scalar.plain_implicit && find_name(nulls, node->text) >= 0)
        node->text = "";
    return node->text;
}

static bool read_list(Reader *reader, Node *list, int depth)
{
    list->kind = NODE_LIST;
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        Node *item = read_value(reader, depth + 1);
        if (!item)
            break;
        node_append(list, item);
    }
    return false;
}

/* `<<` brings in the keys of a mapping, or of a list of them, that are not there yet. */
static bool merge(Reader *reader, Node *map, const Node *source, bool may_be_list)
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

static bool read_map(Reader *reader, Node *map, int depth)
{
    map->kind = NODE_MAP;
    const Node *merged = NULL;
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return !merged || merge(reader, map, merged, true);
        Origin origin = here(reader);
        if (reader->event.type != YAML_SCALAR_EVENT)
            return fail_at(reader->error, origin, "expected a name as the key");
        const char *key = keep_text(reader, reader->event.data.scalar.value);
        Node *value = key && advance(reader) ? read_value(reader, depth + 1) : NULL;
        if (!value)
            break;
        value->key = key;
        value->origin = origin;
        if (strcmp(key, "<<") == 0 && !merged)
            merged = value;
        else if (!node_insert(map, value, reader->error))
            break;
    }
    return false;
}

static bool keep_anchor(Reader *reader, const char *name, const Node *node)
{
    if (reader->anchors.count == MAX_ANCHORS)
        return fail_at(reader->error, node->origin, "more than %d anchors", MAX_ANCHORS);
    return PUSH(reader->anchors, (Anchor){name, node}) || fail_memory(reader->error);
}

/* Starts at the value's first event and stops at its last. */
static Node *read_value(Reader *reader, int depth)
{
    const yaml_event_t *event = &reader->event;
    yaml_event_type_t type = event->type;
    if (type == YAML_ALIAS_EVENT)
        return read_alias(reader);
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

static bool read_document(Reader *reader, Node **root)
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

Node *yaml_file_read(Arena *arena, const char *path, gn_error *error)
{
    Reader reader = {.arena = arena, .path = path, .error = error};
    if (!file_read(arena, path, MAX_FILE_SIZE, &reader.file, error) ||
        !(yaml_parser_initialize(&reader.parser) || fail_memory(error)))
        return NULL;
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)reader.file.bytes,
                                 reader.file.size);
    Node *root = NULL;
    bool ok = read_document(&reader, &root);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    free(reader.anchors.items);
    return ok ? root : NULL;
}
