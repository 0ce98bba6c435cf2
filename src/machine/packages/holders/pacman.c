/* pacman holds a file with a hook that renames it after each transaction. */
#include "machine/packages/holders/holders.h"

#include "machine/icds/icd.h"
#include "util/files.h"
#include "util/mem.h"

#include <string.h>

#define PACMAN_FOLDER "/var/lib/pacman"
#define PACMAN_SETTINGS "/etc/pacman.conf"
#define PACMAN_HOOKS "/etc/pacman.d/hooks"
#define HOOK_TARGET "\nTarget = "

const char *hold_hook_path(const char *path)
{
    return text_format(PACMAN_HOOKS "/oclctl-%s.hook", text_join(text_split(path, "/"), "-"));
}

/* NoExtract would keep the file off too, but would throw its new versions away. */
const char *hold_hook_text(const char *path)
{
    return text_format("# Written by oclctl. 'oclctl enable %s' removes it.\n"
                       "[Trigger]\nOperation = Install\nOperation = Upgrade\nType = Path" HOOK_TARGET "%s\n\n"
                       "[Action]\nDescription = Keeping %s off...\nWhen = PostTransaction\n"
                       "Exec = /usr/bin/mv -f %s %s\n",
                       path_name(path), path + 1, path_name(path), path, icd_off_path(path));
}

static struct hold_list pacman_holds(const struct tree *tree)
{
    struct hold_list holds = {0};
    FOR_EACH (hook, tree_glob(tree, hold_hook_path("*.icd"))) {
        const char *target = text_after(text_or(tree_text(tree, hook), ""), HOOK_TARGET),
                   *path = path_join("/", text_before(text_or(target, ""), "\n"));
        if (text_equal(hook, hold_hook_path(path)))
            list_add(&holds, MAKE(hold, path, HOLD_BY_PACMAN, .is_ours = true));
    }
    return holds;
}

/* Asking pacman would need the settings of this system, also for another tree. */
static bool pacman_owns(const struct tree *tree, const char *path)
{
    const char *line = text_format("\n%s\n", path + 1);
    FOR_EACH (list, tree_glob(tree, PACMAN_FOLDER "/local/*/files"))
        if (file_holds(tree_host(tree, list), line, strlen(line)))
            return true;
    return false;
}

static struct text_list pacman_setting(const struct tree *tree, const char *key)
{
    struct text_list values = {0};
    FOR_EACH (line, text_split(tree_text(tree, PACMAN_SETTINGS), "\n"))
        if (text_equal(text_trim(text_before(line, "=")), key))
            list_extend(&values, text_split(text_after(text_before(line, "#"), "="), TEXT_BLANKS));
    return values;
}

static const char *pacman_obstacle(const struct tree *tree, const char *path)
{
    if (tree_has_entry(tree, hold_hook_path(path)))
        return text_format("%s is in the way", hold_hook_path(path));
    struct text_list folders = pacman_setting(tree, "HookDir");
    FOR_EACH (folder, folders)
        if (text_equal(path_tidy(folder), PACMAN_HOOKS))
            return NULL;
    return folders.count ? "HookDir in " PACMAN_SETTINGS " does not list " PACMAN_HOOKS : NULL;
}

static void pacman_advise_release(struct advice_list *advice, const struct tree *tree, const char *path)
{
    if (text_matches_any(path + 1, pacman_setting(tree, "NoExtract")))
        advise(advice, ADVICE_OTHER,
               text_format("Take %s out of NoExtract in " PACMAN_SETTINGS
                           ", or the next upgrade deletes the file",
                           path + 1),
               NULL);
}

const struct holder pacman_holder = {.name = HOLD_BY_PACMAN,
                                     .means = "a pacman hook",
                                     .sign = PACMAN_FOLDER "/local/ALPM_DB_VERSION",
                                     .read = pacman_holds,
                                     .owns = pacman_owns,
                                     .obstacle = pacman_obstacle,
                                     .advise_release = pacman_advise_release};
