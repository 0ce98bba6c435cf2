/* The directories in which .icd files count as registered: /etc's, and those that the system's loader adds.
 */
#pragma once

#include "machine/icds/loader.h"
#include "profile/catalog.h"
#include "util/tree.h"

#define VENDORS_DIRECTORY "/etc/OpenCL/vendors"

/* What the system's loader adds. Zeroed, it adds nothing. */
struct vendors {
    struct text_list packaged; /* directories that packages fill, and in which oclctl makes no file */
    bool are_fallback;         /* they count only while VENDORS_DIRECTORY does not exist */
};

/* Those of this loader. Its variables play no part: a file that they hide is still registered. */
struct vendors vendors_of(const struct loader *loader, const struct catalog *catalog);
/* VENDORS_DIRECTORY, then the packaged directories that count in this tree. */
struct text_list vendors_directories(const struct vendors *vendors, const struct tree *tree);
/* The .icd files in packages' usual directories that do not count here. */
struct text_list vendors_unread_files(const struct machine *machine);
/* Those that hold an ICD that is on; if none does, the one that a loader should read. */
struct text_list vendors_in_use(const struct machine *machine);
/* Whether programs get the registered ICDs, and no others. */
bool loader_reads_system_vendors(const struct machine *machine);
