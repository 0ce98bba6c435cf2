/* A package manager's log: an entry is one line about a named package, and can be found again. */
#include "fuzz.h"

#include "machine/packages/package_log.h"
#include "util/text.h"

void fuzz_one(const char *data, size_t size)
{
    (void)size;
    struct log_entry_list entries = {0};
    FOR_EACH (line, text_split(data, "\n"))
        FOR_EACH (manager, managers_known())
            list_add_maybe(&entries, package_log_parse(manager, line));
    FOR_EACH (entry, entries) {
        HOLDS(*entry->package && text_contains(entry->text, entry->package));
        HOLDS(!text_contains(entry->text, "\n"));
        HOLDS(package_log_find(entries, entry->package, entry->version));
    }
}
