/* One test of the whole machine, held against the last good state. */
#pragma once

#include "watch/shifts.h"
#include "watch/stored.h"

struct comparison {
    const struct test *test;
    const struct view *view; /* the user's own */
    struct stored own, best; /* the record that the caller writes, and the one that knows most */
    struct state_doc *now;
    struct good_device_doc_list lost; /* of the best record */
    /* Its other devices that did not pass: they are busy or asleep, or never were this user's. */
    struct good_device_doc_list untested;
    /* A sentence for each of those, and for a GPU that has vanished without its device. */
    struct text_list notes;
};

/* Where nothing is missing, it reads the records and little else. */
struct comparison *compare_with_record(const struct test *test, const struct view *view);
/* What has changed since the best record. */
struct shift_list comparison_shifts(struct comparison *comparison);
/* The machine's GPU that a device of the best record was on. NULL if there was none, or if it has vanished.
 */
const struct gpu *comparison_gpu_of(const struct comparison *comparison,
                                    const struct good_device_doc *device);
/* Its document. */
struct diff_doc *comparison_describe(struct comparison *comparison);
/* Each device's label. */
struct text_list device_labels(struct good_device_doc_list devices);
