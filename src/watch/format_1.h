/* Opens a last good state as oclctl 0.2 stored it. It does no I/O. */
#pragma once

#include "document/change.h"

/* The same state in today's form. `journal`, newest first, tells which change a waiver belongs to. */
struct state_doc *state_from_format_1(json_t *json, struct entry_doc_list journal);
