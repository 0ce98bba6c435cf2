#include "profile/anonymous.h"

#include "profile/keys/keys.h"
#include "profile/load.h"
#include "profile/privacy.h"
#include "profile/requirement.h"
#include "profile/version.h"
#include "util/files.h"
#include "util/mem.h"
#include "util/text.h"

#include <string.h>

static const char *anonymous_value(const struct record_entry *entry)
{
    if (entry->key == KEY_TITLE)
        return "A private profile";
    if (entry->key == KEY_KERNEL_TESTED || entry->key == KEY_VERSION_TESTED)
        return text_or(version_prefix(entry->value), HIDDEN_VALUE);
    /* The one requirement that is checked against the machine. */
    bool is_checked = requirement_in(entry->value) == REQUIRES_RESIZABLE_BAR;
    return (entry->rule->flags & RULE_PRIVATE) && !is_checked ? HIDDEN_VALUE : entry->value;
}

/* A file is usually named after the profile in it. */
static const char *anonymous_file(const char *file, const char *id)
{
    return path_join(path_parent(file), text_format("%s.ini", id));
}

static const struct record *anonymous_record(const struct record *record, size_t number)
{
    struct record copy = *record;
    const char *stand_in = text_format("private-%zu", number);
    copy.id = record->kind == RECORD_PROFILE ? stand_in : record->id;
    copy.file = anonymous_file(record->file, stand_in);
    copy.entries = (struct record_entry_list){0};
    FOR_EACH (entry, record->entries) {
        struct record_entry hidden = *entry;
        hidden.value = anonymous_value(entry);
        list_add(&copy.entries, COPY(hidden));
    }
    return COPY(copy);
}

static int by_id(const struct record *a, const struct record *b)
{
    return strcmp(a->id, b->id);
}

static struct record_list anonymous_records(struct record_list records)
{
    struct record_list copies = {0};
    size_t number = 0;
    FOR_EACH (record, records)
        list_add(&copies, record->builtin ? record : anonymous_record(record, ++number));
    record_list_sort(copies, by_id);
    return copies;
}

struct record_list catalog_private(const struct catalog *catalog, enum record_kind kind)
{
    return LIST_WHERE(record, catalog->records[kind], !record->builtin);
}

const struct catalog *catalog_anonymous(const struct catalog *catalog)
{
    struct catalog copy = {.variables = catalog->variables, .is_anonymous = true};
    for (size_t kind = 0; kind < RECORD_KINDS; kind++)
        copy.records[kind] = anonymous_records(catalog->records[kind]);
    /* A program's every line tells its name: its files, its service, its settings. */
    if (catalog_private(catalog, RECORD_PROGRAM).count)
        copy.records[RECORD_PROGRAM] = catalog_load((struct profile_file_list){0})->records[RECORD_PROGRAM];
    /* A cause may quote the line. */
    FOR_EACH (problem, catalog->problems)
        list_add(&copy.problems, profile_problem_new(anonymous_file(problem->file, "private"), problem->line,
                                                     "'oclctl profile list' tells why"));
    return COPY(copy);
}
