/* The drivers that programs do not get because their .icd file is where the loader does not look. */
#pragma once

#include "machine/icds/search.h"

/* Such a file, and the driver that it names. */
struct unread_file {
    const char *path;
    const struct found_driver *driver;
};
LIST_TYPE(unread_file_list, const struct unread_file);

/* Without those that lead to no driver, or to one that a registered ICD leads to as well. */
struct unread_file_list unread_files(const struct machine *machine);
