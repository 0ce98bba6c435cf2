/* `history` and `undo`. */
#include "change/journal.h"
#include "ops/changing.h"
#include "ops/ops.h"
#include "ops/setup/packages.h"
#include "ops/undo_dangling.h"
#include "plan/effect.h"
#include "plan/step_hold.h"
#include "plan/textfile.h"

json_t *op_history(struct session *session, struct text_list arguments)
{
    const struct tree tree = {.root = session->options.root};
    (void)arguments;
    journal_protect(&tree);
    return history_doc_write(MAKE(history_doc, .entries = journal_summaries(&tree)));
}

/* False after an error. `entry` keeps its id of 0 when there is nothing to undo. */
static bool find_last_change(const struct tree *tree, bool force, struct entry *entry, struct plan *plan,
                             struct error *error)
{
    FOR_EACH (summary, journal_summaries(tree)) {
        const char *path = journal_path(summary->id);
        if (summary->undone || summary->head->undoes)
            continue;
        if (journal_read_visible(tree, path, entry, error)) {
            entry->id = summary->id;
            return true;
        }
        if (error->kind == ERROR_PERMISSION)
            return false;
        if (!force)
            return fail(error, error->kind, "%s. --force passes over it to the entry before", error->message);
        list_add(&plan->notes, text_format("Passed over: %s.", error->message));
        *error = (struct error){0};
        *entry = (struct entry){0};
    }
    list_add(&plan->notes, "There is nothing to undo.");
    return true;
}

static bool reverse(struct tree *tree, const struct file_edit *edit, bool force, struct error *error)
{
    struct file_state now = tree_entry(tree, edit->path), restored;
    bool cannot_be_kept = now.kind == FILE_OPAQUE || now.kind == FILE_DIRECTORY;
    if (!edit_reversed(edit, &now, &restored)) {
        /* A directory that the change made stays if it has been put to other uses since. */
        if (now.kind == FILE_DIRECTORY && edit->after.kind == FILE_DIRECTORY)
            return true;
        if (cannot_be_kept)
            return fail(error, now.error ? ERROR_PERMISSION : ERROR_CONFLICT,
                        "%s has changed since, and the journal cannot keep a copy of it", edit->path);
        if (!force)
            return fail(error, ERROR_CONFLICT,
                        "%s has changed since, perhaps through a package upgrade. --force puts the old one "
                        "back, and keeps this one in the journal",
                        edit->path);
    }
    tree_put(tree, edit->path, restored);
    return true;
}

/* A public copy has too few of a file's lines to put it back whole, or to tell why it no longer fits. */
static bool needs_whole_entry(const struct entry *entry, const struct tree *tree)
{
    FOR_EACH (edit, LIST_IF(entry->is_public_copy, entry->edits)) {
        struct file_state now = tree_entry(tree, edit->path), restored;
        if (edit->before.kind == FILE_OPAQUE || (edit->swaps.count && !edit_reversed(edit, &now, &restored)))
            return true;
    }
    return false;
}

static bool reverse_edits(const struct entry *entry, struct tree *tree, bool force, struct error *error)
{
    struct file_edit_list edits = entry->edits;
    FOR_EACH (step, entry->head.steps)
        if (step_kind_named(step->action) == STEP_HOLD || step_kind_named(step->action) == STEP_CATCH_UP)
            edits = hold_edits_now(tree, step->subject, edits);
    FOR_EACH (edit, list_reversed(edits))
        if (!reverse(tree, edit, force, error))
            return false;
    return true;
}

/* Restoring files takes back most steps. A hold and a release need their opposite as a step of its own. */
static bool take_back(const struct step_doc *step, struct machine *restored, struct proposal *proposal,
                      struct error *error)
{
    enum step_kind kind = step_kind_named(step->action);
    if (step_effect(kind) == &hold_effect) {
        const struct step *opposite;
        if (!hold_take_back(step, restored, &opposite, error))
            return false;
        list_extend(&proposal->undone_steps, steps_describe(LIST_OF(step_list, opposite)));
        return true;
    }
    if (kind == STEP_SERVICE)
        advise_restart(&proposal->advice, step->subject);
    const char *text = packages_advise_undo(&proposal->advice, machine_real(restored), step);
    list_add(&proposal->undone_steps,
             MAKE(step_doc, .action = "undo", .subject = step->subject,
                  .text = text_or(text, text_format("Undo the step \"%s\"", step->text))));
    return true;
}

static bool plan_undo(void *context, const struct machine *machine, struct proposal *proposal,
                      struct error *error)
{
    const struct options *options = &((const struct session *)context)->options;
    struct entry entry = {0};
    if (!find_last_change(&machine->tree, options->force, &entry, &proposal->plan, error) || !entry.id)
        return !error->kind;
    struct machine *restored = predict_begin(machine);
    proposal->is_blind = needs_whole_entry(&entry, &machine->tree);
    if (proposal->is_blind)
        list_add(&proposal->plan.notes,
                 "Only root can rehearse this, since only root may read the old lines.");
    else if (!reverse_edits(&entry, &restored->tree, options->force, error))
        return false;
    FOR_EACH (step, list_reversed(entry.head.steps))
        if (!take_back(step, restored, proposal, error))
            return false;
    proposal->restored = restored;
    proposal->undoes = entry.id;
    if (entry.is_public_copy && !options->dry_run)
        return fail(error, ERROR_PERMISSION, "only root can make this change");
    return predict_finish(restored, entry.rebuilds_cache, error) &&
           (options->force || undo_keep_dangling_off(&entry, restored, proposal, error));
}

json_t *op_undo(struct session *session, struct text_list arguments)
{
    (void)arguments;
    return change_doc_write(session_change(session, plan_undo, session, false));
}
