/* Holds: what a package manager has been told, so that its upgrades leave an .icd file off. */
#pragma once

#include "profile/recommend/advice.h"
#include "util/error.h"
#include "util/tree.h"

#define HOLD_BY_DPKG "dpkg"
#define HOLD_BY_PACMAN "pacman"
#define DPKG_FOLDER "/var/lib/dpkg"
#define DPKG_DIVERSIONS DPKG_FOLDER "/diversions"
/* The package in whose name diversions are made, which tells them from everyone else's. */
#define DIVERSION_OWNER "oclctl"

/* Each new version of the file goes to its name with ICD_OFF_SUFFIX. */
struct hold {
    const char *path;    /* where the ICD is when it is on. It may have gone with its package. */
    const char *manager; /* HOLD_BY_DPKG or HOLD_BY_PACMAN */
    bool is_ours;        /* else an administrator has made it by hand, and it is left alone */
};
LIST_TYPE(hold_list, const struct hold);

/* Runs no program. */
struct hold_list holds_read(const struct tree *tree);
/* The hold on that path, or NULL. */
const struct hold *hold_on(struct hold_list holds, const char *path);
/* The manager that can hold a file that is not held. Fails with the reason if none can. */
const char *hold_manager(const struct tree *tree, const char *path, struct error *error);
/* Whether a package of a manager that can hold files has this one. */
bool hold_has_package(const struct tree *tree, const char *path);
/* The file, and its text, that make pacman hold `path`. */
const char *hold_hook_path(const char *path);
const char *hold_hook_text(const char *path);
/* The MD5 sum that dpkg has for the installed package's version of the conffile `path`, or NULL. */
const char *conffile_packaged_sum(const struct tree *tree, const char *path);
/* That of a regular file on disk, or NULL. */
const char *conffile_sum(const struct tree *tree, const char *path);
/* Of these files, the one that has the installed package's version of the conffile `path`, or NULL. */
const char *conffile_packaged_copy(const struct tree *tree, const char *path, struct text_list copies);

/* For an ICD that is turned off: the command that holds it, where that is possible and not yet done. */
void hold_advise(struct advice_list *advice, const struct tree *tree, const char *path, const char *file);
/* For one that has just been turned on: what a package manager has made of it, or would still do to it. */
void hold_advise_release(struct advice_list *advice, struct text_list *notes, const struct tree *tree,
                         const char *path);
