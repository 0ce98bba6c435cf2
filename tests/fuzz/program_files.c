/* A unit file, a program's settings, a need and ld.so's log. A quoted word comes back as it was. */
#include "fuzz.h"

#include "machine/ldso/trace.h"
#include "machine/programs/switches.h"
#include "machine/programs/unit_file.h"
#include "profile/needs.h"

void fuzz_one(const char *data, size_t size)
{
    (void)size;
    FOR_EACH (setting, unit_file_parse(data, "file", "job@ann.service")) {
        HOLDS(!strchr(setting->value, '\n'));
        FOR_EACH (word, unit_words(setting->value))
            HOLDS(!*word || text_equal(list_first(unit_words(unit_quote(word))), word));
    }
    const struct off_switch *found = switch_find(data, "opencl");
    HOLDS(!found || strstr(data, found->lead));
    FOR_EACH (path, trace_parse(data).mapped)
        HOLDS(*path == '/');
    const struct listing_doc *device = listing_doc_read(NULL);
    HOLDS(need_problem(data) || !need_why_false(data, device) != !need_why_true(data, device));
}
