/* The records that one run can see, and which of them it goes by. */
#pragma once

#include "watch/expected.h"
#include "watch/state_file.h"

struct records {
    struct state_file roots;
    struct state_file own;         /* the one that the caller writes */
    struct state_file best;        /* the one to compare with */
    struct entry_doc_list journal; /* at first only as far back as a missing device has passed */
    bool has_whole_journal;
};

/* `now` is the present state, and `view` the user's own. */
struct records records_read(const struct view *view, const struct state_doc *now);
/* Needed to tell whether a GPU is given up that has never passed. */
void records_read_whole_journal(struct records *records);
/* What one of the records expects of the machine `now`. */
struct expected records_expect(const struct records *records, const struct state_file *file,
                               const struct state_doc *now);
