/* Takes a machine wholly from one state to another, or wholly back. Everything here needs the lock. */
#pragma once

#include "change/entry.h"
#include "util/error.h"

struct transaction {
    const struct tree *tree; /* with no edits laid over it */
    struct entry entry;
    bool journaled, ran_ldconfig;
    struct stat our_cache; /* as our ldconfig left it */
};

/* Journals, writes and runs ldconfig. Whether or not it succeeds, a commit or a rollback must follow. */
bool transaction_write(struct transaction *transaction, struct error *error);
bool transaction_commit(struct transaction *transaction, const char *result, struct error *error);
/* On failure the error says what to restore by hand, and the entry stays pending. */
bool transaction_roll_back(struct transaction *transaction, struct error *error);
/* Rolls back a change that was cut short, and adds what it did to `notes`. */
bool transaction_recover(const struct tree *tree, bool force, struct text_list *notes, struct error *error);
