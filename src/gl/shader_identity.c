#include "gl/shader_identity.h"

#include "io/file.h"
#include "scene/bind.h"

#include <string.h>

enum { LARGEST_FILE = 1 << 28, MAX_SOURCES = 1024 };

typedef struct {
    const ShaderSettings *settings;
    FileLog *log;
    Arena memory;
    uint64_t hash;
    uint64_t sources[MAX_SOURCES]; /* the hashes of those that have been read */
    int source_count;
} Hasher;

/* FNV-1a. */
static uint64_t hashed(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3;
    return hash;
}

static void add_text(Hasher *hasher, const char *text)
{
    hasher->hash = hashed(hasher->hash, text ? text : "", text ? strlen(text) + 1 : 1);
}

static void add_node(Hasher *hasher, const Node *node)
{
    add_text(hasher, node ? node->key : NULL);
    add_text(hasher, node ? node->text : NULL);
    for (const Node *child = node ? node->first : NULL; child; child = child->next)
        add_node(hasher, child);
    add_text(hasher, "]");
}

/* NULL if there is none. */
static const char *path_beside(Arena *arena, const char *base, const char *name)
{
    gn_error ignored;
    const char *path = NULL;
    bind_option(&(Binder){arena, base, &ignored}, &(Option){.type = OPTION_PATH}, &path,
                &(Node){.text = name}, NULL);
    return path;
}

static bool add_file(Hasher *hasher, const char *path, Bytes *contents)
{
    gn_error ignored;
    if (path)
        file_log_add(hasher->log, path);
    if (!path || !file_read(&hasher->memory, path, LARGEST_FILE, contents, &ignored))
        return false;
    hasher->hash = hashed(hasher->hash, contents->bytes, contents->size + 1);
    return true;
}

/* Whether a text has been seen goes by the text, since a file has many paths. */
static bool is_new(Hasher *hasher, Bytes source)
{
    uint64_t hash = hashed(1, source.bytes, source.size);
    for (int i = 0; i < hasher->source_count; i++)
        if (hasher->sources[i] == hash)
            return false;
    if (hasher->source_count == MAX_SOURCES)
        return false;
    hasher->sources[hasher->source_count++] = hash;
    return true;
}

/* Follows every #include to every place where it might be: a file too many does no harm. */
static void add_source(Hasher *hasher, const char *path)
{
    Arena *memory = &hasher->memory;
    const Tree *include = &hasher->settings->include;
    const Node *first =
        include->node && include->node->first ? include->node->first : include->node;
    Bytes source;
    if (!add_file(hasher, path, &source) || !is_new(hasher, source))
        return;
    for (const char *at = source.bytes; (at = strstr(at, "include"));) {
        at += strlen("include");
        at += strspn(at, " \t");
        const char *name =
            *at == '"' || *at == '<' ? arena_text(memory, at + 1, strcspn(at + 1, "\">\n")) : NULL;
        if (!name)
            continue;
        add_source(hasher, path_beside(memory, path, name));
        add_source(hasher, path_beside(memory, hasher->settings->file, name));
        for (const Node *folder = first; folder; folder = folder->next) {
            const char *inside = arena_print(memory, "%s/%s", folder->text, name);
            add_source(hasher, inside ? path_beside(memory, include->base, inside) : NULL);
        }
    }
}

uint64_t shader_identity(const ShadowSettings *shadow, bool cube, FileLog *log)
{
    const ShaderSettings *settings = &shadow->shader;
    const int state[] = {settings->dialect,  cube,
                         shadow->format,     shadow->sampler,
                         shadow->wrap,       shadow->compare,
                         shadow->reversed_z, shadow->depth_range};
    Hasher hasher = {settings, log, .hash = 1};
    for (size_t i = 0; i < sizeof state / sizeof state[0]; i++)
        hasher.hash = hashed(hasher.hash, &(uint8_t){(uint8_t)state[i]}, 1);
    const Tree *trees[] = {&settings->uniforms, &settings->textures, &settings->defines,
                           &settings->include};
    add_text(&hasher, settings->file);
    add_text(&hasher, settings->call);
    for (size_t i = 0; i < sizeof trees / sizeof trees[0]; i++)
        add_node(&hasher, trees[i]->node);
    add_source(&hasher, settings->file);
    const Node *textures = settings->textures.node;
    for (const Node *texture = textures ? textures->first : NULL; texture; texture = texture->next)
        add_file(&hasher, path_beside(&hasher.memory, settings->textures.base, texture->text),
                 &(Bytes){0});
    arena_free(&hasher.memory);
    return hasher.hash;
}
