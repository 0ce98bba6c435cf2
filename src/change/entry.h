/* One change in the journal, and its form on disk. docs/safety.md describes the format. */
#pragma once

#include "util/doc.h"
#include "util/tree.h"

enum { JOURNAL_FORMAT = 1 };

struct entry {
    long long id, undoes; /* `undoes` is 0 unless it takes an earlier entry back */
    const char *time, *user, *command, *result;
    json_t *steps;
    struct file_edit_list edits;
    bool rebuilds_cache, cache_existed;
};

/* What `history` shows of it: all but the files. */
json_t *entry_summary(const struct entry *entry);
const char *entry_encode(const struct entry *entry);
/* Returns why the text is not an entry, or NULL. */
const char *entry_decode(const char *text, size_t size, struct entry *entry);
/* Whether it holds a copy of a file that not everyone may read. */
bool entry_is_private(const struct entry *entry);
