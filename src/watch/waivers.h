/* Which devices a change of the user's gives up: those that it has taken away, and no others. */
#pragma once

#include "change/engine.h"
#include "watch/state.h"

/* `now` is the state after the change. No text that only `recorded` has gets into them. */
struct waiver_doc_list waivers_for_change(const struct kept_change *change, const struct view *view,
                                          const struct state_doc *recorded, const struct state_doc *now);
