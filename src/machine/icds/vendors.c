#include "machine/icds/vendors.h"

#include "machine/machine.h"
#include "util/files.h"

static struct text_list usual_packaged(const struct catalog *catalog)
{
    return record_items(catalog_system(catalog), KEY_STRAY_VENDORS);
}

/* The directory of an SDK's or a conda environment's loader is not the system's. */
struct vendors vendors_of(const struct loader *loader, const struct catalog *catalog)
{
    struct vendors vendors = {.are_fallback = loader->falls_back};
    if (text_equal(loader->built_in, VENDORS_DIRECTORY))
        vendors.packaged = loader->further;
    else if (list_has_text(usual_packaged(catalog), loader->built_in))
        vendors.packaged = TEXTS(loader->built_in);
    return vendors;
}

static bool is_among(const struct tree *tree, const char *directory, struct text_list directories)
{
    FOR_EACH (other, directories)
        if (text_equal(directory, other) ||
            text_equal(tree_resolve(tree, directory), tree_resolve(tree, other)))
            return true;
    return false;
}

struct text_list vendors_directories(const struct vendors *vendors, const struct tree *tree)
{
    struct text_list directories = TEXTS(VENDORS_DIRECTORY);
    if (vendors->are_fallback && tree_exists(tree, VENDORS_DIRECTORY))
        return directories;
    /* Where one is a link to another, each file would seem to have a duplicate that can be turned off. */
    FOR_EACH (directory, vendors->packaged)
        if (!is_among(tree, directory, directories))
            list_add(&directories, directory);
    return directories;
}

struct text_list vendors_unread_files(const struct machine *machine)
{
    const struct tree *tree = &machine->tree;
    struct text_list files = {0}, passed = vendors_directories(&machine->vendors, tree),
                     candidates = usual_packaged(machine->catalog);
    list_extend(&candidates, machine->vendors.packaged);
    list_extend(&passed, machine->loader.directories);
    FOR_EACH (directory, candidates) {
        if (!is_among(tree, directory, passed))
            list_extend(&files, tree_glob(tree, path_join(directory, "*.icd")));
        list_add(&passed, directory);
    }
    return files;
}

struct text_list vendors_in_use(const struct machine *machine)
{
    struct text_list directories = {0};
    FOR_EACH (icd, icds_enabled(machine->icds))
        list_add_new_text(&directories, path_parent(icd->on_path));
    return directories.count ? directories
                             : TEXTS(machine->vendors.are_fallback
                                         ? list_last(vendors_directories(&machine->vendors, &machine->tree))
                                         : VENDORS_DIRECTORY);
}

bool loader_reads_system_vendors(const struct machine *machine)
{
    const struct tree *tree = &machine->tree;
    FOR_EACH (directory, machine->loader.directories)
        if (!is_among(tree, directory, vendors_directories(&machine->vendors, tree)))
            return false;
    FOR_EACH (directory, vendors_in_use(machine))
        if (!is_among(tree, directory, machine->loader.directories))
            return false;
    return true;
}
