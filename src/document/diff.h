/* What `diff` gives. */
#pragma once

#include "document/state.h"

// clang-format off

#define DIFFERENCE_FIELDS(F) \
    F(WORD(fact_kind), kind) \
    F(TEXT, what) \
    F(TEXT, before, .help = "with a report, on its machine") \
    F(TEXT, after) \
    F(TEXT, brief, .optional = true, .help = "a word or two in place of both, where those are too long for a sentence") \
    F(TEXT, log, .help = "the package manager's entry") \
    F(TEXT, way_back, .help = "a sentence, where no command does it") \
    F(TEXT, command, .help = "one that would go back")
DOCUMENT(difference_doc, "difference", DIFFERENCE_FIELDS);

#define DIFF_FIELDS(F) \
    F(TEXT, summary, .help = "one sentence") \
    F(TEXT, since, .help = "when it last worked, or the report's time, in UTC; `null` with no record") \
    F(TEXT, record, .help = "the file that it was compared with") \
    F(FLAG, with_report) \
    F(FLAG, accepted, .help = "today's state has taken the record's place") \
    F(TEXT_LIST, lost, .help = "the devices that worked and now do not") \
    F(TEXT_LIST, notes, .help = "on those that could not be tested, or that pass only for root") \
    F(OBJECTS(difference_doc), changes, .help = "likeliest cause first")
DOCUMENT(diff_doc, "diff", DIFF_FIELDS);

// clang-format on
