#include "change/transaction.h"

#include "change/edits.h"
#include "change/journal.h"
#include "change/store.h"
#include "machine/ldcache.h"
#include "plan/textfile.h"
#include "util/mem.h"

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
    return ldconfig_run(tree, (struct list){0}, &output, error);
}

static void tidy(const struct tree *tree, const struct entry *entry)
{
    edits_tidy(tree, entry->edits);
    if (entry->rebuilds_cache)
        unlink(backup_path(cache_path(tree)));
}

bool transaction_write(struct transaction *transaction, struct error *error)
{
    const struct tree *tree = transaction->tree;
    struct entry *entry = &transaction->entry;
    entry->id = journal_last_id(tree) + 1;
    entry->cache_existed = tree_exists(tree, LDCACHE_FILE);
    if (!edits_check(tree, entry->edits, error))
        return false;
    transaction->journaled = true;
    if (!journal_write_pending(tree, entry, error) || !edits_back_up(tree, entry->edits, error) ||
        (entry->rebuilds_cache && entry->cache_existed && !backup_make(cache_path(tree), error)) ||
        !edits_write(tree, entry->edits, error))
        return false;
    transaction->ran_ldconfig = entry->rebuilds_cache;
    return !entry->rebuilds_cache || run_ldconfig(tree, error);
}

bool transaction_commit(struct transaction *transaction, const char *result, struct error *error)
{
    bool as_expected = text_equal(transaction->entry.result, result);
    transaction->entry.result = result;
    if ((!as_expected && !journal_write_pending(transaction->tree, &transaction->entry, error)) ||
        !journal_commit(transaction->tree, &transaction->entry, error))
        return false;
    tidy(transaction->tree, &transaction->entry);
    return true;
}

/* A file that someone else has changed since is theirs now: it goes to `spared`. */
static struct list reversed_edits(const struct tree *tree, const struct entry *entry, struct list *spared)
{
    struct tree back = *tree;
    FOR_EACH (const struct file_edit, edit, entry->edits) {
        struct file_state now = tree_entry(tree, edit->path), restored;
        if (edit_reversed(edit, &now, &restored) || now.kind == FILE_ABSENT || now.kind == FILE_DIRECTORY)
            tree_put(&back, edit->path, restored);
        else
            list_add(spared, edit->path);
    }
    return back.edits;
}

static bool cache_is_untouched(const struct tree *tree)
{
    struct stat cache, backup;
    return lstat(cache_path(tree), &cache) == 0 && lstat(backup_path(cache_path(tree)), &backup) == 0 &&
           cache.st_ino == backup.st_ino;
}

static bool put_old_cache_back(const struct tree *tree, const struct entry *entry)
{
    const char *path = cache_path(tree);
    return entry->cache_existed ? rename(backup_path(path), path) == 0 : unlink(path) == 0 || errno == ENOENT;
}

/* Long after the change, packages may have come and gone, so the old cache is only the second choice. */
static bool restore_cache(const struct tree *tree, const struct entry *entry, bool long_after,
                          struct error *error)
{
    bool restored =
        cache_is_untouched(tree) ||
        (long_after && entry->cache_existed ? run_ldconfig(tree, error) || put_old_cache_back(tree, entry)
                                            : put_old_cache_back(tree, entry) || run_ldconfig(tree, error));
    unlink(text_format("%s~", cache_path(tree))); /* the temporary of an ldconfig that was cut short */
    return restored;
}

static bool fail_to_restore(const struct tree *tree, const struct entry *entry, struct error *error)
{
    struct list tasks = {0}, spared = {0};
    FOR_EACH (const struct file_edit, edit, reversed_edits(tree, entry, &spared))
        list_add(&tasks,
                 text_format("%s %s", edit->after.kind == FILE_ABSENT ? "remove" : "restore", edit->path));
    if (entry->rebuilds_cache)
        list_add(&tasks, "run ldconfig");
    return fail(error, ERROR_ROLLBACK,
                "the rollback failed: %s. The next changing command tries again. To do it by hand: %s. "
                "The old contents are in %s",
                error->message, text_or(text_join(tasks, "; "), "nothing is left to do"), JOURNAL_PENDING);
}

static bool restore(const struct transaction *transaction, bool long_after, struct list *spared,
                    struct error *error)
{
    const struct tree *tree = transaction->tree;
    const struct entry *entry = &transaction->entry;
    struct list back = reversed_edits(tree, entry, spared);
    if (!edits_write(tree, back, error) ||
        (transaction->ran_ldconfig && !restore_cache(tree, entry, long_after, error)))
        return fail_to_restore(tree, entry, error);
    /* With the edits reversed, so that only the directories that the change made are removed. */
    struct entry undone = {.edits = list_copy(back), .rebuilds_cache = entry->rebuilds_cache};
    FOR_EACH (const struct file_edit, edit, entry->edits)
        list_add(&undone.edits, mem_copy(&(struct file_edit){.path = edit->path}, sizeof(*edit)));
    tidy(tree, &undone);
    return true;
}

bool transaction_roll_back(struct transaction *transaction, struct error *error)
{
    struct list spared = {0};
    struct error ignored;
    if (!transaction->journaled)
        return true;
    if (!restore(transaction, false, &spared, error))
        return false;
    /* If it stays, the next command finds nothing to restore, and drops it. */
    journal_drop_pending(transaction->tree, &ignored);
    return true;
}

static bool pass_over_damage(const struct tree *tree, bool force, struct list *notes, struct error *error)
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
        list_add(notes, text_format("An unreadable journal entry was kept as %s.", kept));
    return kept != NULL;
}

bool transaction_recover(const struct tree *tree, bool force, struct list *notes, struct error *error)
{
    struct transaction cut_short = {tree, .journaled = true};
    struct entry last;
    struct error ignored;
    struct list spared = {0};
    store_tidy(tree_host_entry(tree, JOURNAL_PENDING));
    if (!tree_exists(tree, JOURNAL_PENDING)) {
        /* It may have been cut short just after its commit. */
        if (journal_read(tree, journal_path(journal_last_id(tree)), &last, &ignored))
            tidy(tree, &last);
        return true;
    }
    if (!journal_read(tree, JOURNAL_PENDING, &cut_short.entry, error))
        return pass_over_damage(tree, force, notes, error);
    cut_short.ran_ldconfig = cut_short.entry.rebuilds_cache;
    if (!restore(&cut_short, true, &spared, error) || !journal_drop_pending(tree, error))
        return false;
    *error = (struct error){0};
    list_add(notes, text_format("An interrupted change was rolled back first: %s.", cut_short.entry.command));
    FOR_EACH (const char, path, spared)
        list_add(notes,
                 text_format("%s has been changed by something else since, and was left as it is.", path));
    return true;
}
