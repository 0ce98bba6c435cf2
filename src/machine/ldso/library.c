#include "machine/ldso/library.h"

#include "document/schema.h"
#include "machine/ldso/ldso.h"
#include "machine/ldso/library_file.h"
#include "util/files.h"
#include "util/mem.h"

#include <string.h>

enum { DEPENDENCIES_MAX = 500 };

static bool exists(const struct machine *machine, const char *path)
{
    return library_file(machine, path)->kind != FILE_ABSENT;
}

static struct text_list within_each(const struct machine *machine, struct text_list directories,
                                    const char *name)
{
    struct text_list paths = {0};
    FOR_EACH (directory, directories) {
        if (*directory != '/')
            continue;
        const char *variants = path_join(directory, HWCAPS_DIRECTORY);
        if (library_file(machine, variants)->kind == FILE_DIRECTORY)
            FOR_EACH (level, ldso_hwcaps())
                list_add(&paths, path_join(path_join(variants, level), name));
        list_add(&paths, path_join(directory, name));
    }
    return paths;
}

static struct text_list expanded(struct text_list directories, const char *origin)
{
    struct text_list paths = {0};
    FOR_EACH (directory, directories)
        list_add_maybe(&paths, ldso_expand(directory, origin));
    return paths;
}

struct text_list library_search_path(const struct machine *machine)
{
    return expanded(text_split(assignment_get(machine->variables, "LD_LIBRARY_PATH"), ":;"), NULL);
}

static struct text_list places_for(const struct machine *machine, const char *name, struct text_list run_path)
{
    struct text_list places = within_each(machine, library_search_path(machine), name);
    list_extend(&places, within_each(machine, run_path, name));
    FOR_EACH (cached, ldcache_lookup(machine->cache, name))
        list_add_maybe(&places, exists(machine, cached->path) ? cached->path : cached->file);
    list_extend(&places, within_each(machine, ldconf_builtin_directories(), name));
    return places;
}

static bool is_usable(const struct machine *machine, const char *path)
{
    return exists(machine, path) && !library_binary(machine, path, false)->foreign;
}

static const char *find(const struct machine *machine, const char *name, struct text_list run_path)
{
    if (strchr(name, '/'))
        return *name == '/' && exists(machine, ldso_expand(name, NULL)) ? ldso_expand(name, NULL) : NULL;
    FOR_EACH (path, places_for(machine, name, run_path))
        if (is_usable(machine, path))
            return path;
    return NULL;
}

const char *library_find(const struct machine *machine, const char *name)
{
    return name && *name ? find(machine, name, (struct text_list){0}) : NULL;
}

const char *library_find_along(const struct machine *machine, const char *name, struct text_list rpath,
                               struct text_list runpath)
{
    FOR_EACH (path, LIST_IF(!strchr(name, '/'), within_each(machine, rpath, name)))
        if (is_usable(machine, path))
            return path;
    return find(machine, name, runpath);
}

const char *library_find_32_bit(const struct machine *machine, const char *name, struct text_list run_path)
{
    /* Built into the 32-bit ld.so, which finds there also the names that the cache lacks. */
    struct text_list built_in =
        TEXTS("/lib/i386-linux-gnu", "/usr/lib/i386-linux-gnu", "/lib32", "/usr/lib32",
              "/lib/arm-linux-gnueabihf", "/usr/lib/arm-linux-gnueabihf");
    struct text_list places = TEXTS(library_find(machine, name));
    if (!strchr(name, '/')) {
        places = places_for(machine, name, run_path);
        list_extend(&places, within_each(machine, built_in, name));
    }
    FOR_EACH (path, places)
        if (exists(machine, path) && binary_is_32_bit(library_binary(machine, path, false)))
            return path;
    return NULL;
}

struct text_list library_candidates(const struct machine *machine, const char *name)
{
    struct text_list paths = {0}, seen = {0};
    FOR_EACH (path, places_for(machine, name, (struct text_list){0})) {
        const char *real = tree_resolve(&machine->tree, path);
        if (is_usable(machine, path) && !list_has_text(seen, real))
            list_add(&paths, path);
        list_add_maybe(&seen, real);
    }
    return paths;
}

struct dependencies library_dependencies(const struct machine *machine, const char *path)
{
    struct dependencies all = {.found = TEXTS(path)};
    struct text_list asked = {0}, run_path = {0};
    for (size_t i = 0; i < all.found.count && i < DEPENDENCIES_MAX; i++) {
        const struct binary *binary = library_binary(machine, all.found.items[i], false);
        /* Only an RPATH is inherited. Lending a RUNPATH too can hide a fault, which the probe then names. */
        FOR_EACH (directory, expanded(binary->run_path, path_parent(all.found.items[i])))
            list_add_new_text(&run_path, directory);
        FOR_EACH (name, binary->needed) {
            if (list_has_text(asked, name))
                continue;
            list_add(&asked, name);
            const char *found = find(machine, name, run_path);
            list_add_maybe(found ? &all.found : &all.missing, found ? found : name);
        }
    }
    return all;
}

static const char *paths_of(struct cached_library_list cache, const char *name)
{
    struct text_list paths = {0};
    FOR_EACH (library, ldcache_lookup(cache, name))
        list_add_maybe(&paths, library->path);
    return text_join(paths, "\n");
}

static struct library_move *move_of(const struct machine *before, const struct machine *after,
                                    const char *name)
{
    if (text_equal(paths_of(before->cache, name), paths_of(after->cache, name)))
        return NULL;
    struct library_move move = {name, library_find(before, name), library_find(after, name)};
    const char *from = move.from ? tree_resolve(&before->tree, move.from) : "";
    const char *to = move.to ? tree_resolve(&after->tree, move.to) : "";
    return text_equal(from, to) ? NULL : COPY(move);
}

struct library_move_list libraries_moved(const struct machine *before, const struct machine *after)
{
    struct text_list names = {0};
    struct library_move_list moves = {0};
    FOR_EACH (library, before->cache)
        list_add(&names, library->name);
    FOR_EACH (library, after->cache)
        list_add(&names, library->name);
    list_sort_texts(names);
    FOR_EACH (name, names)
        if (!text_equal(name, name_at[1]))
            list_add_maybe(&moves, move_of(before, after, name));
    return moves;
}

/* A library's full file name, which the cache never has, counts as its soname unless an ICD asks for it. */
static bool is_found_anyway(const struct machine *without_path, const char *path)
{
    const struct tree *tree = &without_path->tree;
    const char *found = library_find(without_path, path_name(path));
    if (!found && !DOC_FIND(without_path->icds, library, path_name(path)))
        found = library_find(without_path, library_binary(without_path, path, false)->soname);
    return found && text_equal(tree_resolve(tree, found), tree_resolve(tree, path));
}

bool library_path_is_idle(const struct machine *machine)
{
    struct machine without_path = *machine;
    assignment_set(&without_path.variables, "LD_LIBRARY_PATH", NULL);
    FOR_EACH (directory, library_search_path(machine))
        FOR_EACH (name, tree_names(&machine->tree, directory))
            if (text_equal(name, HWCAPS_DIRECTORY) ||
                (strstr(name, ".so") && !is_found_anyway(&without_path, path_join(directory, name))))
                return false;
    return true;
}
