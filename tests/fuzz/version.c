/* A version, a line end, and ranges: comparing is an order, and the range tests agree with each other. */
#include "fuzz.h"

#include "profile/version.h"

void fuzz_one(const char *data, size_t size)
{
    (void)size;
    const char *version = text_before(data, "\n"), *ranges = text_or(text_after(data, "\n"), "");
    const char *prefix = version_prefix(version), *other = version_prefix(ranges);
    HOLDS(version_compare(version, version) == 0);
    HOLDS(!version_in(version, ranges) || !version_is_below(version, ranges));
    if (prefix)
        HOLDS(version_ranges_valid(prefix) && version_in(version, prefix));
    if (prefix && other && version_compare(prefix, other) > 0)
        HOLDS(version_compare(other, prefix) < 0);
    if (!version_ranges_valid(ranges))
        return;
    HOLDS(*version_ranges_text(ranges) && !strstr(version_ranges_text(ranges), ".."));
    FOR_EACH (range, text_split(ranges, ","))
        if (!strstr(range, ".."))
            HOLDS(version_in(range, ranges));
}
