/* For each change on this machine: what the package manager's log says of it, and how to go back. */
#pragma once

#include "watch/differences.h"

/* The commands are only for a person to read and run. A record's text is quoted in them. */
struct difference_doc_list way_back_describe(const struct machine *machine, struct difference_list changes);
