#include "fuzz.h"

#include "plan/textfile.h"
#include "profile/load.h"
#include "util/files.h"

#include <stdint.h>
#include <stdlib.h>

static const struct catalog *catalog;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!catalog)
        catalog = catalog_load((struct profile_file_list){0});
    struct pool *pool = pool_new(), *outer = pool_use(pool);
    fuzz_one(mem_copy(data, size), size);
    pool_use(outer);
    pool_free(pool);
    return 0;
}

void fuzz_broken(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

const struct catalog *fuzz_catalog(void)
{
    return catalog;
}

struct tree fuzz_tree(const char *path, const char *data, size_t size)
{
    struct tree tree = {.root = "/dev/null"};
    for (const char *directory = path; !text_equal(directory, "/");) {
        directory = path_parent(directory);
        tree_put(&tree, directory, (struct file_state){.kind = FILE_DIRECTORY, .mode = S_IFDIR | 0755});
    }
    tree_put(&tree, path, (struct file_state){FILE_REGULAR, data, size, .mode = S_IFREG | 0644});
    return tree;
}

const char *fuzz_undone(const struct tree *before, const struct tree *after, const char *path,
                        const char *line)
{
    struct tree scratch = *after;
    struct file_state now = tree_file(after, path), restored;
    struct file_edit edit = *tree_put(&scratch, path, now);
    edit.before = tree_file(before, path);
    now.data = text_format("%s%s%s", now.data, *now.data && !text_ends(now.data, "\n") ? "\n" : "", line);
    now.size = strlen(now.data);
    return edit_reversed(&edit, &now, &restored) ? restored.data : NULL;
}

void fuzz_check_json(const json_t *document)
{
    const char *text = json_dumps(document, JSON_COMPACT);
    HOLDS(text && json_equal(document, json_loads(text, 0, NULL)));
}
