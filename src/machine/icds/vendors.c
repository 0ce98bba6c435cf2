#include "machine/icds/vendors.h"

/* The directory of an SDK's or a conda environment's loader is not the system's. */
struct vendors vendors_of(const struct loader *loader, const struct catalog *catalog)
{
    struct vendors vendors = {.are_fallback = loader->falls_back};
    if (text_equal(loader->built_in, VENDORS_DIRECTORY))
        vendors.packaged = loader->further;
    else if (list_has_text(record_items(catalog_system(catalog), KEY_STRAY_VENDORS), loader->built_in))
        vendors.packaged = TEXTS(loader->built_in);
    return vendors;
}

bool directory_is_among(const struct tree *tree, const char *directory, struct text_list directories)
{
    return LIST_ANY(other, directories, tree_same(tree, directory, other));
}

struct text_list vendors_directories(const struct vendors *vendors, const struct tree *tree)
{
    struct text_list directories = TEXTS(VENDORS_DIRECTORY);
    if (vendors->are_fallback && tree_exists(tree, VENDORS_DIRECTORY))
        return directories;
    /* A directory that is a link to another is left out, or each file would seem to have a duplicate. */
    FOR_EACH (directory, vendors->packaged)
        if (!directory_is_among(tree, directory, directories))
            list_add(&directories, directory);
    return directories;
}
