/* Takes a machine wholly from one state to another, or wholly back. Everything here needs the lock. */
#pragma once

#include "change/entry.h"
#include "plan/effect.h"

/* A change that is being written. The caller sets `tree` and `entry`. */
struct transaction {
    const struct tree *tree; /* with no edits laid over it */
    struct entry entry;
    bool journaled;
    struct effect_list effects;
};

/* Journals, writes and applies the effects. Whether or not it succeeds, a commit or a rollback must follow.
 */
bool transaction_write(struct transaction *transaction, struct error *error);
/* Makes it final, with this result in its entry, and what it gave up, which may be NULL. */
bool transaction_commit(struct transaction *transaction, enum change_result result,
                        const struct given_up_doc *gave_up, struct error *error);
/* On failure the error says what to restore by hand, and the entry stays pending. */
bool transaction_roll_back(struct transaction *transaction, struct error *error);
/* Rolls back a change that was cut short, and adds what it did to `notes`. */
bool transaction_recover(const struct tree *tree, bool force, struct text_list *notes, struct error *error);
