/* The libraries that the drivers and the loader are made of, and their packages. Reading them takes a while.
 */
#pragma once

#include "watch/facts.h"

/* Whether the files, the library cache, the package database and the boot are as `state` has them. */
bool software_is_unchanged(const struct machine *machine, const struct state_doc *state);
/* Fills in `software` and `stamp`, with as little asking as `earlier` allows. That may be an empty state. */
void software_read(struct state_doc *state, const struct machine *machine, const struct state_doc *earlier);
/* False if one of its files has been replaced since the machine was read, as by an upgrade during its test.
 */
bool software_was_tested(const struct state_doc *state, const struct machine *machine);
/* For a record: a test says nothing of modules and firmware that were upgraded since the boot. */
void software_keep_booted(struct state_doc *state, const struct state_doc *earlier);
