/* ld.so.cache: every string lies inside the file, and a lookup finds each entry. */
#include "fuzz.h"

static bool is_inside(const char *text, const char *data, size_t size)
{
    return text >= data && text + strlen(text) <= data + size;
}

void fuzz_one(const char *data, size_t size)
{
    struct cached_library_list cache = ldcache_parse(data, size);
    FOR_EACH (library, cache) {
        HOLDS(is_inside(library->name, data, size) && is_inside(library->path, data, size));
        HOLDS(list_has(ldcache_lookup(cache, library->name), library));
    }
}
