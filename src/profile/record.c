#include "profile/record.h"

#include "util/text.h"

static struct record_entry_list entries_of(const struct record *record)
{
    return record ? record->entries : (struct record_entry_list){0};
}

struct record_entry_list record_entries(const struct record *record, const char *key)
{
    struct record_entry_list entries = {0};
    FOR_EACH (entry, entries_of(record))
        if (text_equal(entry->key, key))
            list_add(&entries, entry);
    return entries;
}

const char *record_id(const struct record *record)
{
    return record ? record->id : NULL;
}

const char *record_get(const struct record *record, const char *key)
{
    FOR_EACH (entry, entries_of(record))
        if (text_equal(entry->key, key))
            return entry->value;
    return NULL;
}

bool record_flag(const struct record *record, const char *key)
{
    return text_equal(record_get(record, key), "yes");
}

struct text_list record_values(const struct record *record, const char *key)
{
    struct text_list values = {0};
    FOR_EACH (entry, record_entries(record, key))
        list_add(&values, entry->value);
    return values;
}

struct text_list record_items(const struct record *record, const char *key)
{
    struct text_list items = {0};
    FOR_EACH (value, record_values(record, key))
        list_extend(&items, text_split(value, ","));
    return items;
}
