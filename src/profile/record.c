#include "profile/record.h"

#include "util/text.h"

static struct record_entry_list entries_of(const struct record *record)
{
    return record ? record->entries : (struct record_entry_list){0};
}

struct record_entry_list record_entries(const struct record *record, enum key key)
{
    return LIST_WHERE(entry, entries_of(record), entry->key == key);
}

const char *record_id(const struct record *record)
{
    return record ? record->id : NULL;
}

const char *record_get(const struct record *record, enum key key)
{
    FOR_EACH (entry, entries_of(record))
        if (entry->key == key)
            return entry->value;
    return NULL;
}

unsigned record_choice(const struct record *record, enum key key)
{
    const struct record_entry *entry = list_first(record_entries(record, key));
    return entry ? (unsigned)list_find_text(entry->rule->choices(), entry->value) : 0;
}

bool record_flag(const struct record *record, enum key key)
{
    return record_get(record, key) && record_choice(record, key) == FLAG_YES;
}

struct text_list record_values(const struct record *record, enum key key)
{
    return LIST_MAP(text_list, entry, record_entries(record, key), entry->value);
}

struct text_list record_items(const struct record *record, enum key key)
{
    struct text_list items = {0};
    FOR_EACH (value, record_values(record, key))
        list_extend(&items, text_split(value, ","));
    return items;
}
