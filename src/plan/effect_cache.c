/* The effect of changing library directories: ldconfig. */
#include "plan/effect.h"

#include "plan/step.h"
#include "util/files.h"
#include "util/store.h"

#include <stdio.h>

/* A directory that is listed, and that ldconfig has not been run for. */
static bool freshens_cache(const struct step *step, const struct machine *predicted)
{
    return LIST_ANY(
        move, predicted->moved_libraries,
        list_has_text(TEXTS(path_parent(text_or(move->to, "")), path_parent(text_or(move->from, ""))),
                      step->subject) ||
            tree_same(&predicted->tree, path_parent(text_or(move->to, "/")), step->subject));
}

static const char *cache_path(const struct tree *tree)
{
    return tree_host_entry(tree, LDCACHE_FILE);
}

static bool run_ldconfig(const struct tree *tree, struct error *error)
{
    const char *output;
    /* ldconfig syncs the new cache, but not its rename. */
    return ldconfig_run(tree, (struct text_list){0}, &output, error) &&
           store_sync_parent(cache_path(tree), error);
}

static bool back_up_cache(const struct effect *effect, struct error *error)
{
    return !effect->existed || backup_make(cache_path(effect->tree), error);
}

static bool rebuild_cache(struct effect *effect, struct error *error)
{
    bool rebuilt = run_ldconfig(effect->tree, error);
    lstat(cache_path(effect->tree), &effect->left);
    return rebuilt;
}

static bool cache_is(const struct tree *tree, const struct stat *known)
{
    struct stat cache;
    return lstat(cache_path(tree), &cache) == 0 && cache.st_ino == known->st_ino &&
           cache.st_mtim.tv_sec == known->st_mtim.tv_sec && cache.st_mtim.tv_nsec == known->st_mtim.tv_nsec;
}

static bool put_old_cache_back(const struct effect *effect)
{
    struct error ignored;
    const char *path = cache_path(effect->tree);
    return (effect->existed ? rename(backup_path(path), path) == 0 : store_discard(path)) &&
           store_sync_parent(path, &ignored);
}

/* If anyone may have run ldconfig since we did, packages may have come or gone: the old cache is second
 * choice. */
static bool restore_cache(const struct effect *effect, struct error *error)
{
    const struct tree *tree = effect->tree;
    struct stat old;
    if (lstat(backup_path(cache_path(tree)), &old) == 0 && cache_is(tree, &old))
        return true;
    if (!effect->existed || cache_is(tree, &effect->left))
        return put_old_cache_back(effect) || run_ldconfig(tree, error);
    return run_ldconfig(tree, error) || put_old_cache_back(effect);
}

/* ldconfig leaves "ld.so.cache~" if it is cut short. */
static bool tidy_cache(const struct effect *effect)
{
    const char *path = cache_path(effect->tree);
    return backup_discard(path) && (!effect->applied || store_discard(text_format("%s~", path)));
}

const struct effect_kind library_cache_effect = {"run ldconfig",           .is_needed = freshens_cache,
                                                 .back_up = back_up_cache, .apply = rebuild_cache,
                                                 .undo = restore_cache,    .tidy = tidy_cache};
