#include "machine/walk.h"

#include "util/files.h"
#include "util/text.h"

#include <dirent.h>
#include <string.h>

/* Large, and never a driver's home. */
static const char *const skipped[] = {"include",      "share",         "src",           "doc",
                                      "node_modules", "site-packages", "modules",       "firmware",
                                      "locale",       "__pycache__",   "dist-packages", "debug"};

struct walk {
    const struct tree *tree;
    struct list roots, libraries;
    size_t entries;
};

static bool is_skipped(const char *name)
{
    for (size_t i = 0; i < sizeof(skipped) / sizeof(*skipped); i++)
        if (text_equal(skipped[i], name))
            return true;
    return *name == '.' || text_starts(name, "python") || text_starts(name, "perl");
}

static void visit(struct walk *walk, const char *directory, struct list *deeper)
{
    DIR *stream = opendir(tree_host(walk->tree, directory));
    if (!stream)
        return;
    for (const struct dirent *entry; walk->entries++ < WALK_ENTRIES_MAX && (entry = readdir(stream));) {
        const char *name = entry->d_name;
        bool is_directory = entry->d_type == DT_DIR ||
                            (entry->d_type == DT_UNKNOWN &&
                             tree_entry(walk->tree, path_join(directory, name)).kind == FILE_DIRECTORY);
        if (!is_directory && text_starts(name, "lib") && strstr(name, ".so"))
            list_add(&walk->libraries, path_join(directory, name));
        else if (is_directory && !is_skipped(name) && !list_has_text(walk->roots, path_join(directory, name)))
            list_add(deeper, path_join(directory, name));
    }
    closedir(stream);
}

struct list walk_for_libraries(const struct tree *tree, struct list roots)
{
    struct walk walk = {.tree = tree};
    FOR_EACH (const char, root, roots)
        if (*root == '/' && tree_is_directory(tree, root))
            list_add_new_text(&walk.roots, tree_resolve(tree, root));
    struct list level = walk.roots;
    for (int depth = 0; depth <= WALK_DEPTH_MAX; depth++) {
        struct list deeper = {0};
        FOR_EACH (const char, directory, level)
            if (walk.entries < WALK_ENTRIES_MAX)
                visit(&walk, directory, &deeper);
        level = deeper;
    }
    return walk.libraries;
}
