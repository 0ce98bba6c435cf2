/* A 32-bit program needs a 32-bit loader and driver. oclctl cannot load those, and tells whether they exist.
 */
#pragma once

#include "doctor/finding.h"
#include "machine/programs/program.h"

/* By the process that was watched, or else by its file. */
bool program_is_32_bit(const struct machine *machine, const struct program *program);
/* The `not-tested` finding for such a program. */
struct finding *finding_of_32_bit_program(const struct machine *machine, const struct program *program);
