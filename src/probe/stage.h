/* Gives a process a machine that is not on disk: its own vendors directory, libraries and variables. */
#pragma once

#include "machine/view.h"
#include "probe/scratch.h"

struct stage {
    bool private_vendors;
    struct list entries; /* one library for each .icd file, in load order */
    struct list links;   /* struct library_move: the libraries that a path change would bring */
    struct list environment;
};

/* With `icds` in a private directory, or with whatever the loader finds if `icds` is NULL. */
struct stage stage_describe(const struct machine *machine, const struct view *view, const struct list *icds);
/* Makes its directories, and returns the environment that leads to them. Empty after an error. */
struct list stage_build(const struct stage *stage, struct scratch *scratch, struct error *error);
