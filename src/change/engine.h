/* The one way to change a machine: lock, plan, rehearse, journal, write, confirm, and roll back if need be.
 */
#pragma once

#include "plan/predict.h"
#include "probe/prober.h"
#include "profile/advice.h"

struct proposal {
    struct plan plan;
    struct advice_list advice;
    json_t *extra; /* more keys for the document */
    /* Only `undo` sets these: it has edits, and no steps to derive them from. */
    const struct machine *restored;
    long long undoes;
    json_t *undone_steps;
};

/* Runs under the lock, on the machine as a fresh login sees it. After a question it runs a second time. */
typedef bool planner(void *context, const struct machine *machine, struct proposal *proposal,
                     struct error *error);

struct change {
    const struct catalog *catalog;
    const char *root, *command;
    struct prober *prober; /* NULL under --root */
    const struct progress *progress;
    bool dry_run, force, allow_unsafe;
    planner *plan;
    void *plan_context;
    /* Optional. Gets the document so far, just before the first write. */
    bool (*approve)(void *context, json_t *document, struct error *error);
    void *approve_context;
};

/* Always returns a document. `error` is set unless the change was made, needless, or rehearsed well. */
json_t *change_make(const struct change *change, const struct view *view, struct error *error);
