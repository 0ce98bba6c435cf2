/* The package managers that can hold a file. Only machine/packages/holds.c uses them. */
#pragma once

#include "machine/packages/holds.h"

struct holder {
    const char *name;
    const char *means; /* what it holds with, for a sentence */
    const char *sign;  /* exists where it keeps a database */
    struct hold_list (*read)(const struct tree *tree);
    bool (*owns)(const struct tree *tree, const char *path);
    /* Why it cannot hold this file of its own, or NULL. */
    const char *(*obstacle)(const struct tree *tree, const char *path);
    /* For a file that is on again: how to lift what the administrator has set up against it. */
    void (*advise_release)(struct advice_list *advice, const struct tree *tree, const char *path);
};
LIST_TYPE(holder_list, const struct holder);

extern const struct holder dpkg_holder, pacman_holder;
