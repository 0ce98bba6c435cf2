/* What a change that the user has made through oclctl does to the last good state. */
#pragma once

#include "change/engine.h"
#include "document/state.h"

/* The slow part of a record, for the time in which the change is being confirmed. */
const struct state_doc *own_change_read_ahead(const struct machine *written);
/* Gives up the devices that the change has taken away on purpose, and gives notes on that. It never fails.
 * `ahead` may be NULL. */
struct text_list record_own_change(const struct kept_change *change, const struct view *view,
                                   const struct state_doc *ahead);
