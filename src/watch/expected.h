/* Which devices and GPUs should work now. docs/monitoring.md states the rule. It does no I/O. */
#pragma once

#include "document/change.h"
#include "watch/state.h"

struct expected {
    struct state_doc *state;            /* the record, without the devices that are given up */
    struct known_gpu_doc_list given_up; /* the GPUs of `now` that need not work */
};

/* `accepted` is what `diff --accept` gave up. Of `now`, the machine as it is, the devices do not count. */
struct expected expected_derive(const struct state_doc *record, struct entry_doc_list journal,
                                struct given_up_doc_list accepted, const struct state_doc *now);
