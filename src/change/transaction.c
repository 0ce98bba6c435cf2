#include "change/transaction.h"

#include "change/edits.h"
#include "change/journal.h"
#include "machine/ldcache.h"
#include "plan/textfile.h"
#include "util/mem.h"
#include "util/store.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static const char *cache_path(const struct tree *tree)
{
    return tree_host_entry(tree, LDCACHE_FILE);
}

static bool run_ldconfig(const struct tree *tree, struct error *error)
{
    const char *output;
    /* It syncs the new cache, but not the rename. */
    return ldconfig_run(tree, (struct text_list){0}, &output, error) &&
           store_sync_parent(cache_path(tree), error);
}

static bool tidy(const struct tree *tree, const struct entry *entry)
{
    bool files_tidy = edits_tidy(tree, entry->edits);
    return (!entry->rebuilds_cache || store_discard(backup_path(cache_path(tree)))) && files_tidy;
}

bool transaction_write(struct transaction *transaction, struct error *error)
{
    const struct tree *tree = transaction->tree;
    struct entry *entry = &transaction->entry;
    entry->cache_existed = tree_exists(tree, LDCACHE_FILE);
    if (!journal_next_id(tree, &entry->id, error) || !edits_check(tree, entry->edits, error))
        return false;
    transaction->journaled = true;
    if (!journal_write_pending(tree, entry, error) || !edits_back_up(tree, entry->edits, error) ||
        (entry->rebuilds_cache && entry->cache_existed && !backup_make(cache_path(tree), error)) ||
        !edits_write(tree, entry->edits, error))
        return false;
    transaction->ran_ldconfig = entry->rebuilds_cache;
    bool written = !entry->rebuilds_cache || run_ldconfig(tree, error);
    lstat(cache_path(tree), &transaction->our_cache);
    return written;
}

bool transaction_commit(struct transaction *transaction, const char *result, struct error *error)
{
    bool as_expected = text_equal(transaction->entry.head.result, result);
    transaction->entry.head.result = result;
    if ((!as_expected && !journal_write_pending(transaction->tree, &transaction->entry, error)) ||
        !journal_commit(transaction->tree, &transaction->entry, error))
        return false;
    tidy(transaction->tree, &transaction->entry);
    return true;
}

/* A file that someone else has changed since is theirs now: it goes to `spared`. */
static struct file_edit_list reversed_edits(const struct tree *tree, const struct entry *entry,
                                            struct text_list *spared)
{
    struct tree back = *tree;
    FOR_EACH (edit, entry->edits) {
        struct file_state now = tree_entry(tree, edit->path), restored;
        if (edit_reversed(edit, &now, &restored) || now.kind == FILE_ABSENT || now.kind == FILE_DIRECTORY)
            tree_put(&back, edit->path, restored);
        else
            list_add(spared, edit->path);
    }
    return back.edits;
}

static bool cache_is(const struct tree *tree, const struct stat *known)
{
    struct stat cache;
    return lstat(cache_path(tree), &cache) == 0 && cache.st_ino == known->st_ino &&
           cache.st_mtim.tv_sec == known->st_mtim.tv_sec && cache.st_mtim.tv_nsec == known->st_mtim.tv_nsec;
}

static bool put_old_cache_back(const struct tree *tree, const struct entry *entry)
{
    struct error ignored;
    const char *path = cache_path(tree);
    return (entry->cache_existed ? rename(backup_path(path), path) == 0 : store_discard(path)) &&
           store_sync_parent(path, &ignored);
}

/* If anyone may have run ldconfig since we did, packages may have come or gone: the old cache is second
 * choice. */
static bool restore_cache(const struct transaction *transaction, struct error *error)
{
    const struct tree *tree = transaction->tree;
    const struct entry *entry = &transaction->entry;
    struct stat old;
    if (lstat(backup_path(cache_path(tree)), &old) == 0 && cache_is(tree, &old))
        return true;
    if (!entry->cache_existed || cache_is(tree, &transaction->our_cache))
        return put_old_cache_back(tree, entry) || run_ldconfig(tree, error);
    return run_ldconfig(tree, error) || put_old_cache_back(tree, entry);
}

static bool fail_to_restore(const struct tree *tree, const struct entry *entry, struct error *error)
{
    struct text_list tasks = {0}, spared = {0};
    FOR_EACH (edit, reversed_edits(tree, entry, &spared))
        list_add(&tasks,
                 text_format("%s %s", edit->after.kind == FILE_ABSENT ? "remove" : "restore", edit->path));
    if (entry->rebuilds_cache)
        list_add(&tasks, "run ldconfig");
    return fail(error, ERROR_ROLLBACK,
                "the rollback failed: %s. The next changing command tries again. To do it by hand: %s. "
                "The old contents are in %s",
                error->message, text_or(text_join(tasks, "; "), "nothing is left to do"), JOURNAL_PENDING);
}

static bool restore(const struct transaction *transaction, struct text_list *spared, struct error *error)
{
    const struct tree *tree = transaction->tree;
    return (edits_write(tree, reversed_edits(tree, &transaction->entry, spared), error) &&
            (!transaction->ran_ldconfig || restore_cache(transaction, error))) ||
           fail_to_restore(tree, &transaction->entry, error);
}

/* The entry goes last, since only it tells the next command what is left to clear away. */
static bool clear_away(const struct transaction *transaction, struct error *error)
{
    const struct tree *tree = transaction->tree;
    struct entry undone = {.rebuilds_cache = transaction->entry.rebuilds_cache};
    FOR_EACH (edit, transaction->entry.edits)
        list_add(&undone.edits, MAKE(file_edit, edit->path, edit->after, edit->before, {0}));
    const char *cut_short_cache = text_format("%s~", cache_path(tree));
    if (!tidy(tree, &undone) || (transaction->ran_ldconfig && !store_discard(cut_short_cache)))
        return fail(error, ERROR_SYSTEM, "cannot remove the temporary files of the change in %s",
                    JOURNAL_PENDING);
    return journal_drop_pending(tree, error);
}

bool transaction_roll_back(struct transaction *transaction, struct error *error)
{
    struct text_list spared = {0};
    struct error ignored;
    if (!transaction->journaled)
        return true;
    if (!restore(transaction, &spared, error))
        return false;
    /* If the entry stays, the next command finds nothing to restore, and drops it. */
    clear_away(transaction, &ignored);
    return true;
}

/* Without this way past, an entry that cannot be read or rolled back would bar every change for good. */
static bool pass_over(const struct tree *tree, bool force, struct text_list *notes, struct error *error)
{
    const char *problem = error->message;
    if (!force)
        return fail(
            error, error->kind,
            "%s. A change may be half made: check 'oclctl doctor', then use --force to go on without it",
            problem);
    *error = (struct error){0};
    const char *kept = journal_set_pending_aside(tree, error);
    if (kept)
        list_add(
            notes,
            text_format("A change that could not be rolled back was left as it is, and its entry kept as %s.",
                        kept));
    return kept != NULL;
}

bool transaction_recover(const struct tree *tree, bool force, struct text_list *notes, struct error *error)
{
    struct transaction cut_short = {tree, .journaled = true};
    struct entry last;
    struct error ignored;
    struct text_list spared = {0};
    store_tidy(tree_host_entry(tree, JOURNAL_PENDING));
    if (!tree_has_entry(tree, JOURNAL_PENDING)) {
        /* It may have been cut short just after its commit. */
        if (journal_read(tree, journal_path(journal_last_id(tree)), &last, &ignored))
            tidy(tree, &last);
        return true;
    }
    if (!journal_read(tree, JOURNAL_PENDING, &cut_short.entry, error))
        return pass_over(tree, force, notes, error);
    cut_short.ran_ldconfig = cut_short.entry.rebuilds_cache;
    if (!restore(&cut_short, &spared, error) || !clear_away(&cut_short, error))
        return pass_over(tree, force, notes, error);
    *error = (struct error){0};
    list_add(notes,
             text_format("An interrupted change was rolled back first: %s.", cut_short.entry.head.command));
    FOR_EACH (path, spared)
        list_add(notes,
                 text_format("%s has been changed by something else since, and was left as it is.", path));
    return true;
}
