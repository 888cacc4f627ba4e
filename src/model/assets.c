#include "model/assets.h"

#include "base/text.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { MAX_ASSET_NAMES = 16384, MAX_TAILS = 4 };

#define MAX_ASSET_FILE ((size_t)4095 << 20)
#define MAX_TEXTURE_FILE ((size_t)1100 << 20)

struct KnownAsset {
    KnownAsset *next;
    dev_t device;
    ino_t inode;
    Bytes contents;
};

typedef struct {
    char text[PATH_MAX];
} Path;

static Path folder_of(const char *path)
{
    Path folder;
    const char *slash = strrchr(path, '/');
    snprintf(folder.text, sizeof folder.text, "%.*s", slash ? (int)(slash + 1 - path) : 0, path);
    return folder;
}

/* `real` is free of links, and `folder` "" for the working directory. */
static bool lies_in(const char *real, const char *folder, const char *step, bool root_counts)
{
    char given[PATH_MAX + 8], root[PATH_MAX];
    snprintf(given, sizeof given, "%s%s", folder, step);
    if (!realpath(given, root))
        return false;
    size_t length = strlen(root);
    return length == 1 ? root_counts : strncmp(real, root, length) == 0 && real[length] == '/';
}

/* A parent that is the root of all files does not count: that would be the whole machine. */
static bool may_read(const Loader *loader, const char *real, AssetKind kind)
{
    Path folder = folder_of(loader->path);
    return lies_in(real, folder.text, ".", true) ||
           (kind == ASSET_IMAGE && lies_in(real, folder.text, "..", false)) ||
           (loader->asset_root && lies_in(real, loader->asset_root, "", true));
}

/* Of the folder's entries that differ from a name in letter case alone, it takes the first in
 * order. */
static void mend_case(const char *folder, char *name)
{
    DIR *listing = opendir(*folder ? folder : ".");
    bool mended = false;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (strcasecmp(entry->d_name, name) == 0 && (!mended || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, strlen(name));
            mended = true;
        }
    if (listing)
        closedir(listing);
}

/* Files made on Windows or macOS may spell each step in any letter case. */
static bool find_in_any_case(Path *path)
{
    struct stat status;
    if (stat(path->text, &status) == 0)
        return true;
    for (char *step = path->text + (*path->text == '/'); *step;) {
        char *end = step + strcspn(step, "/"), ending = *end;
        *end = '\0';
        if (stat(path->text, &status) != 0)
            mend_case(folder_of(path->text).text, step);
        bool found = stat(path->text, &status) == 0;
        *end = ending;
        if (!found)
            return false;
        step = end + (ending == '/');
    }
    return true;
}

typedef struct {
    const Loader *loader;
    AssetKind kind;
    Path path, real;
    struct stat status;
    bool irregular;
} Search;

static bool try_path(Search *search, const char *folder, const char *step, const char *name)
{
    if (snprintf(search->path.text, PATH_MAX, "%s%s%s", *name == '/' ? "" : folder, step, name) >=
            PATH_MAX ||
        !find_in_any_case(&search->path) || !realpath(search->path.text, search->real.text) ||
        !may_read(search->loader, search->real.text, search->kind) ||
        stat(search->real.text, &search->status) != 0)
        return false;
    search->irregular |= !S_ISREG(search->status.st_mode);
    return S_ISREG(search->status.st_mode);
}

/* A path from the author's machine is tried by its last few steps, the most of them first. */
static bool find(Search *search, const char *folder, const char *name)
{
    static const char *const usual[] = {"textures/", "../textures/"};
    if (try_path(search, folder, "", name))
        return true;
    const char *tails[MAX_TAILS] = {name};
    int count = 0;
    for (const char *c = name + strlen(name); c-- > name && count < MAX_TAILS;)
        if (*c == '/' && c[1] && c[1] != '/')
            tails[count++] = c + 1;
    bool is_absolute = *name == '/' || (*name && name[1] == ':');
    while (count > 0 && (search->kind == ASSET_IMAGE || is_absolute))
        if (try_path(search, folder, "", tails[--count]))
            return true;
    for (int i = 0; search->kind == ASSET_IMAGE && *tails[0] != '/' && i < COUNT(usual); i++)
        if (try_path(search, folder, usual[i], tails[0]))
            return true;
    return false;
}

static bool read_once(Loader *loader, const Search *search, Bytes *contents, gn_error *reason)
{
    for (const KnownAsset *known = loader->assets; known; known = known->next)
        if (known->device == search->status.st_dev && known->inode == search->status.st_ino) {
            *contents = known->contents;
            return true;
        }
    KnownAsset *known = TAKE(&loader->scratch, KnownAsset, 1);
    if (!known)
        return fail_memory(reason);
    if (!file_read(&loader->scratch, search->real.text,
                   search->kind == ASSET_IMAGE ? MAX_TEXTURE_FILE : MAX_ASSET_FILE, contents,
                   reason))
        return false;
    *known = (KnownAsset){loader->assets, search->status.st_dev, search->status.st_ino, *contents};
    loader->assets = known;
    return true;
}

/* One message serves for a file that is missing and one that is out of bounds, so that it tells a
 * stranger nothing about the machine. */
bool read_asset_file(Loader *loader, const char *from, const char *name, AssetKind kind,
                     Asset *asset, gn_error *reason)
{
    Path spelled, folder = folder_of(from);
    snprintf(spelled.text, PATH_MAX, "%s", name + (strncasecmp(name, "file://", 7) == 0 ? 7 : 0));
    for (char *c = spelled.text; (c = strchr(c, '\\'));)
        *c = '/';
    const char *colon = strstr(spelled.text, "://");
    if (colon && colon > spelled.text + 1)
        return fail_with(reason, GN_BAD_INPUT, "\"%.200s\" is a URL; gnomon reads only files",
                         name);
    if (loader->files.count > MAX_ASSET_NAMES)
        return fail_with(reason, GN_BAD_INPUT, "the model names files more than %d times",
                         MAX_ASSET_NAMES);
    Search search = {loader, kind};
    bool found = find(&search, folder.text, spelled.text);
    asset->path = found ? arena_print(loader->arena, "%s", search.path.text)
                        : arena_print(loader->arena, "%s%s", folder.text, spelled.text);
    if (!asset->path || !PUSH(loader->files, asset->path))
        return fail_memory(reason);
    if (!found)
        return fail_with(
            reason, GN_BAD_INPUT,
            search.irregular
                ? "\"%.200s\" is not a regular file%.0s"
                : "\"%.200s\" is not in the model's folder%s; --asset-root allows another",
            name, kind == ASSET_IMAGE ? " or its parent" : "");
    return read_once(loader, &search, &asset->contents, reason) &&
           (!is_lfs_pointer(asset->contents.bytes) ||
            fail_with(reason, GN_BAD_INPUT, "\"%.200s\" is " LFS_POINTER_MESSAGE, name));
}
