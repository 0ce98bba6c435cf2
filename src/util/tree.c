#include "util/tree.h"

#include "util/files.h"
#include "util/mem.h"
#include "util/text.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { LINKS_MAX = 40 };

static const char *under_root(const struct tree *tree, const char *resolved)
{
    if (!resolved)
        return "";
    return tree->root ? path_join(tree->root, resolved + 1) : resolved;
}

static const struct file_edit *edit_of(const struct tree *tree, const char *resolved)
{
    return LIST_FIND(edit, tree->edits, text_equal(edit->path, resolved));
}

static const char *link_target(const struct tree *tree, const char *resolved)
{
    const struct file_edit *edit = edit_of(tree, resolved);
    if (edit)
        return edit->after.kind == FILE_LINK ? edit->after.data : NULL;
    char target[PATH_MAX];
    ssize_t length = readlink(under_root(tree, resolved), target, sizeof(target));
    return length > 0 ? mem_copy(target, (size_t)length) : NULL;
}

const char *tree_walk(const struct tree *tree, const char *path, struct text_list *visited)
{
    const char *done = "/";
    int links = 0;
    if (strlen(path) >= PATH_MAX)
        return NULL;
    while (*(path += strspn(path, "/"))) {
        const char *name = text_before(path, "/");
        path += strlen(name);
        if (text_equal(name, ".") || text_equal(name, "..")) {
            done = name[1] ? path_parent(done) : done;
            continue;
        }
        const char *next = path_join(done, name), *target = link_target(tree, next);
        if (visited)
            list_add(visited, next);
        if (!target) {
            done = next;
            continue;
        }
        if (++links > LINKS_MAX)
            return NULL;
        done = *target == '/' ? "/" : done;
        path = path_join(target, path);
    }
    return done;
}

const char *tree_resolve(const struct tree *tree, const char *path)
{
    return tree_walk(tree, path, NULL);
}

const char *tree_resolve_parent(const struct tree *tree, const char *path)
{
    if (text_equal(path_name(path), ".."))
        return tree_resolve(tree, path);
    const char *parent = tree_resolve(tree, path_parent(path));
    return parent ? path_join(parent, path_name(path)) : NULL;
}

bool tree_same(const struct tree *tree, const char *path, const char *other)
{
    return text_equal(path, other) || text_equal(tree_resolve(tree, path), tree_resolve(tree, other));
}

const char *tree_host(const struct tree *tree, const char *path)
{
    return tree->root ? under_root(tree, tree_resolve(tree, path)) : path;
}

const char *tree_host_entry(const struct tree *tree, const char *path)
{
    return tree->root ? under_root(tree, tree_resolve_parent(tree, path)) : path;
}

/* Without a file's content or a link's target. */
static struct file_state state_from(const struct stat *status)
{
    mode_t mode = status->st_mode;
    return (struct file_state){.kind = S_ISDIR(mode)   ? FILE_DIRECTORY
                                       : S_ISLNK(mode) ? FILE_LINK
                                       : S_ISREG(mode) ? FILE_REGULAR
                                                       : FILE_OPAQUE,
                               .mode = mode,
                               .uid = status->st_uid,
                               .gid = status->st_gid,
                               .size = S_ISREG(mode) ? (size_t)status->st_size : 0};
}

static struct file_state state_of(const struct tree *tree, const char *resolved, bool with_content)
{
    const struct file_edit *edit = edit_of(tree, resolved);
    if (edit)
        return edit->after;
    struct stat status;
    if (!resolved || lstat(under_root(tree, resolved), &status) < 0)
        return (struct file_state){.error = resolved ? errno : ELOOP};
    struct file_state state = state_from(&status);
    if (state.kind == FILE_LINK) {
        state.data = text_or(link_target(tree, resolved), "");
        state.size = strlen(state.data);
    } else if (state.kind == FILE_REGULAR && with_content &&
               !(state.data = file_read(under_root(tree, resolved), FILE_SIZE_MAX, &state.size))) {
        state.kind = FILE_OPAQUE;
        state.error = errno;
    }
    return state;
}

struct file_state tree_entry(const struct tree *tree, const char *path)
{
    return state_of(tree, tree_resolve_parent(tree, path), true);
}

struct file_state tree_file(const struct tree *tree, const char *path)
{
    return state_of(tree, tree_resolve(tree, path), true);
}

struct file_state tree_stat(const struct tree *tree, const char *path)
{
    if (tree->root || tree->edits.count || *path != '/')
        return state_of(tree, tree_resolve(tree, path), false);
    /* The kernel follows the links in one call, and a driver's libraries take thousands of these. */
    struct stat status;
    return stat(path, &status) < 0 ? (struct file_state){.error = errno} : state_from(&status);
}

bool tree_is_edited(const struct tree *tree, const char *path)
{
    return edit_of(tree, tree_resolve(tree, path)) != NULL;
}

bool tree_exists(const struct tree *tree, const char *path)
{
    return tree_stat(tree, path).kind != FILE_ABSENT;
}

bool tree_has_entry(const struct tree *tree, const char *path)
{
    return state_of(tree, tree_resolve_parent(tree, path), false).kind != FILE_ABSENT;
}

bool tree_is_directory(const struct tree *tree, const char *path)
{
    return tree_stat(tree, path).kind == FILE_DIRECTORY;
}

const char *tree_text(const struct tree *tree, const char *path)
{
    size_t size;
    const char *data = tree->edits.count ? tree_file(tree, path).data
                                         : file_read(tree_host(tree, path), FILE_SIZE_MAX, &size);
    return data ? text_trim(data) : NULL;
}

struct text_list tree_names(const struct tree *tree, const char *directory)
{
    struct text_list names = {0};
    const char *resolved = tree_resolve(tree, directory);
    if (!resolved)
        return names;
    FOR_EACH (name, directory_names(under_root(tree, resolved)))
        if (!tree->edits.count || !edit_of(tree, path_join(resolved, name)))
            list_add(&names, name);
    FOR_EACH (edit, tree->edits)
        if (edit->after.kind != FILE_ABSENT && text_equal(path_parent(edit->path), resolved))
            list_add(&names, path_name(edit->path));
    list_sort_texts(names);
    return names;
}

static struct text_list glob_one_level(const struct tree *tree, struct text_list directories,
                                       const char *part)
{
    struct text_list found = {0};
    FOR_EACH (directory, directories) {
        if (found.count >= DIRECTORY_ENTRIES_MAX)
            break;
        if (!strpbrk(part, "*?[")) {
            if (tree_exists(tree, path_join(directory, part)))
                list_add(&found, path_join(directory, part));
            continue;
        }
        FOR_EACH (name, tree_names(tree, directory))
            if (fnmatch(part, name, FNM_PERIOD) == 0)
                list_add(&found, path_join(directory, name));
    }
    return found;
}

/* glob(3) would follow links out of the tree, and would miss planned files. */
struct text_list tree_glob(const struct tree *tree, const char *pattern)
{
    struct text_list found = TEXTS("/");
    FOR_EACH (part, text_split(pattern, "/"))
        found = glob_one_level(tree, found, part);
    return found;
}

struct file_edit *tree_put(struct tree *tree, const char *path, struct file_state state)
{
    const char *resolved = text_or(tree_resolve_parent(tree, path), path);
    const struct file_edit *earlier = edit_of(tree, resolved);
    struct file_edit *edit = NEW(struct file_edit);
    *edit = (struct file_edit){.path = resolved, .after = state};
    edit->before = earlier ? earlier->before : state_of(tree, resolved, true);
    if (earlier)
        edit->swaps = list_copy(earlier->swaps);
    tree->edits = list_without(tree->edits, earlier);
    if (!file_state_equal(&edit->before, &edit->after))
        list_add_maybe(&tree->edits, edit);
    return edit;
}

bool file_state_equal(const struct file_state *a, const struct file_state *b)
{
    if (a->kind != b->kind || a->kind == FILE_ABSENT)
        return a->kind == b->kind;
    return a->mode == b->mode && a->uid == b->uid && a->gid == b->gid && a->size == b->size &&
           (!a->data || !b->data || memcmp(a->data, b->data, a->size) == 0);
}
