/* The libraries of the drivers and the loader, and their packages. Reading them takes a while. */
#pragma once

#include "watch/facts.h"

/* Whether the files, the library cache, the package database and the boot are as `state` has them. */
bool software_is_unchanged(const struct machine *machine, const struct state_doc *state);
/* Fills in `software` and `stamp`, with as little asking as `earlier` allows. That may be an empty state. */
void software_read(struct state_doc *state, const struct machine *machine, const struct state_doc *earlier);
/* The same for a record, taken from `ahead` if that is given and still true. Modules and firmware keep their
 * versions of `earlier` until the next boot. False if a file was replaced during the machine's test. */
bool software_record(struct state_doc *state, const struct machine *machine, const struct state_doc *earlier,
                     const struct state_doc *ahead);
