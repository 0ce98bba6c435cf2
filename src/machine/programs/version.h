/* Which release of a known program is installed, as far as that is told without running it. */
#pragma once

#include "machine/programs/program.h"

/* NULL if nothing tells the version, or if the program's rules are the same for every release. */
const char *program_version(const struct machine *machine, const struct program *program);
/* The values of a key in its [program] section that hold for its release, on a GPU that may be NULL. */
struct text_list program_values(const struct machine *machine, const struct program *program,
                                const struct gpu *gpu, enum key key);
/* The values that hold for any of the machine's GPUs, or for none. */
struct text_list program_values_anywhere(const struct machine *machine, const struct program *program,
                                         enum key key);
