/* Runs a package manager, or one of its tools, on this system. */
#pragma once

#include "machine/packages/manager.h"
#include "util/detached.h"

/* A job that runs `command` on the operands, in the manager's environment. It is set up for a question: it
 * has a time limit, and an interruption stops it. */
struct detached job_of_tool(const struct package_manager *manager, const char *command,
                            struct text_list operands);
/* The same for the manager's own program and options. */
struct detached job_of_manager(const struct package_manager *manager, struct text_list arguments,
                               struct text_list operands);
/* Fails, naming the cause, unless the job succeeds. Fills in `ending` either way. `packages` are for the
 * command that the error may suggest. */
bool job_run(const struct package_manager *manager, struct detached job, struct text_list packages,
             struct ending *ending, struct error *error);
/* What a tool prints about the operands, whatever its exit status. With no operands it is not run. */
const char *job_ask(const struct package_manager *manager, const char *command, struct text_list operands);
