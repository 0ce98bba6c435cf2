/* What ld.so's trace of a command shows of OpenCL. A trace counts for more than the machine's files. */
#pragma once

#include "machine/ldso/trace.h"
#include "machine/machine.h"

/* Whether the library got as far as its constructors. `real` has its links followed. */
bool trace_has_started(const struct machine *machine, const struct trace *trace, const char *real);
/* The first name under which the command looked for the loader, or NULL. `trace` may be NULL. */
const char *trace_sought_loader(const struct trace *trace);
/* A phrase that says how the command did not load OpenCL, or NULL if it did. */
const char *trace_lack(const struct machine *machine, const struct trace *trace);
/* The drivers that the command loaded, where it found any of them by itself and not through an enabled ICD.
 * Else none. */
struct icd_list trace_own_drivers(const struct machine *machine, const struct trace *trace);
