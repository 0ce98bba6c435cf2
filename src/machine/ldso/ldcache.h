/* ld.so.cache: as it is, and as ldconfig would make it. */
#pragma once

#include "machine/ldso/ldconf.h"
#include "util/error.h"
#include "util/tree.h"

#define LDCACHE_FILE "/etc/ld.so.cache"

/* One name in ld.so.cache, and where it leads. */
struct cached_library {
    const char *name, *path;
    const char *file; /* what to open: `path` may be a link that ldconfig has yet to make */
    long order;
};
LIST_TYPE(cached_library_list, const struct cached_library);

/* The cache on disk. Every cache is sorted by name, and then in the order that ld.so tries the entries. */
struct cached_library_list ldcache_read(const struct tree *tree);
/* What ldconfig would put in the cache for these directories. It writes nothing. */
bool ldcache_predict(const struct tree *tree, struct library_path_list paths,
                     struct cached_library_list *cache, struct error *error);

/* The entries in the bytes of a cache file. */
struct cached_library_list ldcache_parse(const char *data, size_t size);
/* The entries with this name, in the cache's order. */
struct cached_library_list ldcache_lookup(struct cached_library_list cache, const char *name);
/* Runs ldconfig on the tree, with these arguments. */
bool ldconfig_run(const struct tree *tree, struct text_list arguments, const char **output,
                  struct error *error);
