/* Reads a machine's loaders and its registered ICDs. */
#pragma once

#include "machine/machine.h"

/* The loader at `path`, which may be NULL, with the machine's variables applied. */
struct loader loader_inspect(const struct machine *machine, const char *path);
/* Every ICD, on or off, sorted by file name. */
struct icd_list icds_read(const struct machine *machine);
