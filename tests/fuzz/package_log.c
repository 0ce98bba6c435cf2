/* A package manager's log: an entry is one line about a named package, and can be found again. */
#include "fuzz.h"

#include "machine/packages/package_log.h"
#include "util/text.h"

void fuzz_one(const char *data, size_t size)
{
    (void)size;
    struct log_entry_list entries = package_log_parse(data);
    FOR_EACH (entry, entries) {
        HOLDS(*entry->package && text_contains(entry->text, entry->package));
        HOLDS(!text_contains(entry->text, "\n"));
        HOLDS(package_log_find(entries, entry->package, entry->version));
    }
}
