/* What the package managers' logs say was done to a package. */
#pragma once

#include "util/tree.h"

/* One install, upgrade, downgrade or removal. */
struct log_entry {
    const char *package;
    const char *version; /* that it brought; NULL for a removal */
    const char *text;    /* its line, without who ran it and where */
};
LIST_TYPE(log_entry_list, const struct log_entry);

/* The entries about these packages in every log that the caller may read, each log's oldest first. */
struct log_entry_list package_log_read(const struct tree *tree, struct text_list packages);
/* The entries in a text, whichever manager wrote it. */
struct log_entry_list package_log_parse(const char *text);
/* The last that brought this version of the package, or with NULL that removed it. NULL if there is none. */
const char *package_log_find(struct log_entry_list entries, const char *package, const char *version);
