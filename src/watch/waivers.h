/* Which devices a change of the user's gives up: those that it has taken away, and no others. */
#pragma once

#include "change/engine.h"
#include "watch/state.h"

struct waiving {
    struct waiver_doc_list waivers;
    /* The recorded devices whose GPUs the change leaves with none that works. Those that may have been lost
     * already are still watched. */
    struct good_device_doc_list given_up, still_watched;
};

/* `now` is the state after the change. */
struct waiving waivers_for_change(const struct kept_change *change, const struct view *view,
                                  const struct state_doc *recorded, const struct state_doc *now);
