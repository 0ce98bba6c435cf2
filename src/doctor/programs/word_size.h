/* A 32-bit program needs a 32-bit loader and driver. oclctl cannot load those, but can look for them.
 */
#pragma once

#include "doctor/finding.h"
#include "machine/programs/program.h"

/* Judges by the process that was watched, or else by the program's file. */
bool program_is_32_bit(const struct machine *machine, const struct program *program);
/* The `not-tested` finding for such a program. */
struct finding *finding_of_32_bit_program(const struct machine *machine, const struct program *program);
