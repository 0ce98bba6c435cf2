/* Starts package managers and their tools. */
#pragma once

#include "machine/packages/managers/managers.h"
#include "util/detached.h"

/* A run of `command`, which is words with blanks between them, and then the operands.
 * As it is made, it suits a question: it has a time limit, and an interruption stops it. */
struct detached job_of_tool(const struct package_manager *manager, const char *command,
                            struct text_list operands);
/* The same for the manager's own program. */
struct detached job_of_manager(const struct package_manager *manager, const char *arguments,
                               struct text_list operands);
/* Fails, naming the cause, unless it ends with status 0. Fills in `ending` either way. `packages` are for the
 * command that the error may suggest. */
bool job_run(const struct package_manager *manager, struct detached job, struct text_list packages,
             struct ending *ending, struct error *error);
/* What it prints, however it ends. */
const char *job_output(struct detached job);
