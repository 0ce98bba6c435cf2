#include "machine/packages/holds.h"

#include "machine/packages/holders/holders.h"
#include "util/escape.h"
#include "util/files.h"
#include "util/mem.h"

static struct holder_list holders(void)
{
    return LIST_OF(holder_list, &dpkg_holder, &pacman_holder);
}

struct hold_list holds_read(const struct tree *tree)
{
    struct hold_list holds = {0};
    FOR_EACH (holder, holders())
        list_extend(&holds, holder->read(tree));
    return holds;
}

const struct hold *hold_on(struct hold_list holds, const char *path)
{
    FOR_EACH (hold, holds)
        if (text_equal(hold->path, path))
            return hold;
    return NULL;
}

/* NULL if nothing speaks against it. `asked` gets the last holder that was asked. */
static const char *obstacle_to_hold(const struct tree *tree, const char *path, const struct holder **asked)
{
    /* The path goes into a hook's command line and into patterns. */
    if (!text_made_of(path, TEXT_NAME_CHARACTERS "/.+-"))
        return "its name may have only letters, digits and ._+-";
    FOR_EACH (holder, holders()) {
        if (!tree_exists(tree, holder->sign))
            continue;
        *asked = holder;
        if (holder->owns(tree, path))
            return holder->obstacle(tree, path);
    }
    if (*asked)
        return text_format("%s names no package for it, and cannot stop an install script that writes it",
                           (*asked)->name);
    return "a hold needs dpkg or pacman. With rpm, remove its package or lock that package's version";
}

const char *hold_manager(const struct tree *tree, const char *path, struct error *error)
{
    const struct holder *holder = NULL;
    const char *obstacle = obstacle_to_hold(tree, path, &holder);
    if (obstacle)
        fail(error, ERROR_CONFLICT, "%s cannot be held: %s", path_name(path), obstacle);
    return !obstacle && holder ? holder->name : NULL;
}

bool hold_has_package(const struct tree *tree, const char *path)
{
    FOR_EACH (holder, holders())
        if (tree_exists(tree, holder->sign) && holder->owns(tree, path))
            return true;
    return false;
}

void hold_advise(struct advice_list *advice, const struct tree *tree, const char *path, const char *file)
{
    const struct holder *holder = NULL;
    if (!hold_on(holds_read(tree), path) && !obstacle_to_hold(tree, path, &holder) && holder)
        advise(advice, ADVICE_OTHER,
               text_format("Optional: keep package upgrades from bringing the file back, with %s",
                           holder->means),
               escape_command(TEXTS("sudo", "oclctl", "disable", "--hold", file)));
}

void hold_advise_release(struct advice_list *advice, struct text_list *notes, const struct tree *tree,
                         const char *path)
{
    static const char *const newer_copies[] = {".dpkg-dist", ".rpmnew", ".pacnew"};
    FOR_EACH_ROW (suffix, newer_copies)
        if (tree_exists(tree, text_format("%s%s", path, *suffix)))
            list_add(notes,
                     text_format("An upgrade has left the package's own version in %s%s.", path, *suffix));
    FOR_EACH (holder, holders())
        holder->advise_release(advice, tree, path);
}
