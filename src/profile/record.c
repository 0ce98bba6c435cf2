#include "profile/record.h"

#include "util/text.h"

static struct list entries_of(const struct record *record)
{
    return record ? record->entries : (struct list){0};
}

struct list record_entries(const struct record *record, const char *key)
{
    struct list entries = {0};
    FOR_EACH (const struct record_entry, entry, entries_of(record))
        if (text_equal(entry->key, key))
            list_add(&entries, entry);
    return entries;
}

const char *record_get(const struct record *record, const char *key)
{
    FOR_EACH (const struct record_entry, entry, entries_of(record))
        if (text_equal(entry->key, key))
            return entry->value;
    return NULL;
}

bool record_flag(const struct record *record, const char *key)
{
    return text_equal(record_get(record, key), "yes");
}

struct list record_values(const struct record *record, const char *key)
{
    struct list values = {0};
    FOR_EACH (const struct record_entry, entry, record_entries(record, key))
        list_add(&values, entry->value);
    return values;
}

struct list record_items(const struct record *record, const char *key)
{
    struct list items = {0};
    FOR_EACH (const char, value, record_values(record, key))
        list_extend(&items, text_split(value, ","));
    return items;
}
