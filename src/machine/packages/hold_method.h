/* How one package database is told to leave an .icd file off through upgrades. Every `path` here is where the
 * file is when its ICD is on. */
#pragma once

#include "profile/recommend/advice.h"
#include "util/tree.h"

/* While a file is held, each new version of it goes to its name with ICD_OFF_SUFFIX. */
struct hold {
    const char *path;     /* the file may have gone with its package */
    const char *database; /* the name of the package database that keeps the hold */
    bool is_ours;         /* false if an administrator made the hold by hand: oclctl then leaves it alone */
};
LIST_TYPE(hold_list, const struct hold);

struct hold_method {
    const char *means; /* ends a sentence: "keep upgrades from bringing the file back, with MEANS" */
    /* The holds that exist. Every command reads them, so this runs no program. */
    struct hold_list (*read)(const struct tree *tree);
    /* Whether a package has the file, even while the file is renamed. */
    bool (*owns)(const struct tree *tree, const char *path);
    /* Why a file that a package has cannot be held, or NULL. */
    const char *(*obstacle)(const struct tree *tree, const char *path);
    /* For a file that is on again: advises lifting what an administrator has set up against it. */
    void (*advise_release)(struct advice_list *advice, const struct tree *tree, const char *path);

    /* A hold is either a file that oclctl writes, */
    const char *(*file_path)(const char *path), *(*file_text)(const char *path);
    /* or an entry in `list_file`, which `program` adds or removes while oclctl has taken the `locks`. */
    const char *list_file, *program, *locks;
    struct text_list (*arguments)(const struct tree *tree, const char *path, bool adds);
};
