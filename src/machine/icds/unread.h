/* Compares the directories that the loader reads with those that have .icd files. */
#pragma once

#include "machine/icds/search.h"

/* An .icd file in a directory that the loader does not read, and the driver that it names. */
struct unread_file {
    const char *path;
    const struct found_driver *driver;
};
LIST_TYPE(unread_file_list, const struct unread_file);

/* The unread files that lead to a driver which no registered ICD leads to. */
struct unread_file_list unread_files(const struct machine *machine);
/* The directories that hold an ICD that is on; if none does, the one that a loader should read. */
struct text_list vendors_in_use(const struct machine *machine);
/* Whether programs get the registered ICDs, and no others. */
bool loader_reads_system_vendors(const struct machine *machine);
