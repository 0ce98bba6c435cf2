#include "machine/icds/disk_walk.h"

#include "util/files.h"
#include "util/mem.h"
#include "util/process.h"
#include "util/text.h"

#include <dirent.h>
#include <string.h>

enum likelihood { LIKELY, ORDINARY, HUGE, LIKELIHOODS };
enum { HUGE_ENTRIES = 10000 };

struct place {
    const char *directory;
    int depth;
    enum likelihood likelihood;
    size_t skipped; /* the entries that an earlier visit has read */
};
LIST_TYPE(place_list, const struct place);

struct walk {
    const struct tree *tree;
    struct text_list roots, likely;
    struct place_list queues[LIKELIHOODS];
    size_t taken[LIKELIHOODS], entries;
    double deadline;
    struct walk_result result;
};

/* Directories of these names are large, and never hold a driver. */
static bool is_skipped(const char *name)
{
    return *name == '.' || text_starts(name, "python") || text_starts(name, "perl") ||
           list_has_text(TEXTS("include", "share", "src", "doc", "node_modules", "site-packages", "modules",
                               "firmware", "locale", "__pycache__", "dist-packages", "debug"),
                         name);
}

static void enqueue(struct walk *walk, struct place place)
{
    list_add(&walk->queues[place.likelihood], COPY(place));
}

static const struct place *next_place(struct walk *walk)
{
    for (enum likelihood queue = 0; queue < LIKELIHOODS && !walk->result.cut_short; queue++)
        if (walk->taken[queue] < walk->queues[queue].count)
            return walk->queues[queue].items[walk->taken[queue]++];
    return NULL;
}

static void take_entry(struct walk *walk, const struct place *place, const struct dirent *entry)
{
    const char *name = entry->d_name;
    bool is_directory = entry->d_type == DT_DIR ||
                        (entry->d_type == DT_UNKNOWN &&
                         tree_entry(walk->tree, path_join(place->directory, name)).kind == FILE_DIRECTORY);
    if (!is_directory && text_starts(name, "lib") && strstr(name, ".so"))
        list_add(&walk->result.libraries, path_join(place->directory, name));
    if (!is_directory || place->depth == WALK_DEPTH_MAX || is_skipped(name))
        return;
    const char *directory = path_join(place->directory, name);
    if (!list_has_text(walk->roots, directory))
        enqueue(walk,
                (struct place){directory, place->depth + 1,
                               text_matches_any(text_lower(name), walk->likely) ? LIKELY : ORDINARY, 0});
}

static bool is_within_bounds(struct walk *walk, const struct place *place)
{
    if (++walk->entries > WALK_ENTRIES_MAX)
        walk->result.cut_short = text_format("after %d files, in %s", WALK_ENTRIES_MAX, place->directory);
    else if (seconds_now() > walk->deadline)
        walk->result.cut_short = text_format("after %d s, in %s", WALK_SECONDS_MAX, place->directory);
    return !walk->result.cut_short;
}

static void visit(struct walk *walk, const struct place *place)
{
    DIR *stream = opendir(tree_host(walk->tree, place->directory));
    if (!stream)
        return;
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(stream));) {
        if (count++ < place->skipped)
            continue;
        if (!is_within_bounds(walk, place))
            break;
        take_entry(walk, place, entry);
        if (count == HUGE_ENTRIES) {
            enqueue(walk, (struct place){place->directory, place->depth, HUGE, count});
            break;
        }
    }
    closedir(stream);
}

struct walk_result walk_for_libraries(const struct tree *tree, struct text_list roots,
                                      struct text_list likely)
{
    struct walk walk = {.tree = tree, .likely = likely, .deadline = seconds_now() + WALK_SECONDS_MAX};
    FOR_EACH (root, roots)
        if (*root == '/' && tree_is_directory(tree, root))
            list_add_new_text(&walk.roots, tree_resolve(tree, root));
    FOR_EACH (root, walk.roots)
        enqueue(&walk, (struct place){.directory = root, .likelihood = LIKELY});
    for (const struct place *place; (place = next_place(&walk));)
        visit(&walk, place);
    return walk.result;
}
