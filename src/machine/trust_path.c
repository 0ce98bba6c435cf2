#include "machine/trust_path.h"

#include "util/text.h"

static const char *access_problem(const char *path, struct file_state state, struct file_state top)
{
    if (state.kind == FILE_ABSENT)
        return NULL;
    if (state.uid != 0 && state.uid != top.uid)
        return text_format("%s belongs to a user other than root", path);
    if ((state.mode & S_IWOTH) || ((state.mode & S_IWGRP) && state.gid != 0 && state.gid != top.gid))
        return text_format("users other than root can write to %s", path);
    return NULL;
}

const char *trust_path_problem(const struct tree *tree, const char *path)
{
    /* Whoever builds an image owns its files, and stands for its root. */
    struct file_state top = tree->root ? tree_stat(tree, "/") : (struct file_state){0};
    struct text_list visited = {0};
    tree_walk(tree, path, &visited);
    FOR_EACH (step, visited) {
        const char *problem = access_problem(step, tree_stat(tree, step), top);
        /* A link can only be swapped through its directory, and what it leads to is visited too. */
        if (problem && text_equal(tree_resolve(tree, step), step))
            return problem;
    }
    return NULL;
}
