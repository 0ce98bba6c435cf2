/* The directories whose .icd files count as registered: /etc's, and those that the system's loader adds. */
#pragma once

#include "machine/icds/loader.h"
#include "profile/catalog.h"
#include "util/tree.h"

/* What the system's loader adds. Zeroed, it adds nothing. */
struct vendors {
    struct text_list packaged; /* directories that packages fill, and in which oclctl makes no file */
    bool are_fallback;         /* they count only while VENDORS_DIRECTORY does not exist */
};

/* What this loader adds. Variables play no part: a file that they hide is still registered. */
struct vendors vendors_of(const struct loader *loader, const struct catalog *catalog);
/* VENDORS_DIRECTORY, then the packaged directories that count in this tree. */
struct text_list vendors_directories(const struct vendors *vendors, const struct tree *tree);
/* Whether `directory` is one of `directories`, or leads to the same place as one. */
bool directory_is_among(const struct tree *tree, const char *directory, struct text_list directories);
