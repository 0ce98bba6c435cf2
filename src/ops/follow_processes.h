/* `doctor -- COMMAND`: runs the command, and watches what ld.so loads for it. */
#pragma once

#include "machine/programs/program.h"
#include "ops/session.h"

/* Gives the program its environment, its trace and its exit status. False after an error. */
bool follow_command(struct session *session, const struct machine *machine, struct program *program);
