/* What a change says of the GPUs that `test --all-gpus` expects to work, so that a monitor neither falls
 * silent nor keeps failing for a reason that nobody was told. */
#pragma once

#include "change/engine.h"
#include "watch/state.h"

/* `now` is the state after the change; `before` and `after` are the record on either side of it. */
struct text_list notes_on_expectations(const struct kept_change *change, const struct state_doc *now,
                                       const struct state_doc *before, const struct state_doc *after);
