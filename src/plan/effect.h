/* What a kind of step does besides editing files, such as running a program once they are written. */
#pragma once

#include "document/checks.h"
#include "machine/machine.h"

struct step;

/* One effect within one change. */
struct effect {
    const struct effect_kind *kind;
    const struct tree *tree;
    const struct step_doc *step; /* as the journal has it; NULL for an effect that all the steps share */
    bool existed;                /* for the library cache: there was one before the change */
    bool applied;                /* or may have been, in a change that was cut short */
    struct stat left;            /* and the one that `apply` made */
    int locks[2];                /* the descriptors that `lock` has opened, which the change closes */
    size_t lock_count;
};
LIST_TYPE(effect_list, struct effect);

/* The functions of one effect. `apply` and `undo` must be set, and `is_needed` or `predict` for one that a
 * kind of step has. */
struct effect_kind {
    const char *by_hand; /* what to do if a rollback fails */
    /* Whether a step that edits no file still changes something. */
    bool (*is_needed)(const struct step *step, const struct machine *predicted);
    bool (*back_up)(const struct effect *effect, struct error *error); /* before any file is written */
    bool (*apply)(struct effect *effect, struct error *error);         /* after all are written */
    bool (*undo)(const struct effect *effect, struct error *error);    /* after all are restored */
    bool (*tidy)(const struct effect *effect);                         /* removes its temporary files */
    /* Lays the effect over a prediction, right after the step's edits. Gives whether it changes anything. */
    bool (*predict)(const struct step *step, struct machine *predicted);
    /* Keeps other programs away, from before the files are checked until the change has ended. */
    bool (*lock)(struct effect *effect, struct error *error);
};

/* Rebuilds ld.so's cache, once for all the steps that change library directories. */
extern const struct effect_kind library_cache_effect;
/* Runs the program that makes or releases a hold, for a package database that has such a program. */
extern const struct effect_kind hold_effect;
/* Has systemd read its units again, once for all the edits under /etc/systemd. */
extern const struct effect_kind unit_reload_effect;
/* Whether these edits call for that. */
bool edits_touch_units(struct file_edit_list edits);
