/* What a change costs the installed programs. */
#pragma once

#include "machine/programs/program.h"
#include "probe/prober.h"

/* A sentence for each installed program that gets a device on `before` and none on `after`. If `before` is
 * NULL, a sentence for each that gets none on `after`. */
struct text_list programs_losing(struct prober *prober, struct program_list programs,
                                 const struct machine *before, const struct machine *after);
