/* dpkg holds a file with a diversion to its name when it is off. */
#include "machine/packages/holders/holders.h"

#include "machine/icds/icd.h"
#include "util/escape.h"
#include "util/mem.h"
#include "util/process.h"

#define LOCAL_OWNER ":"

struct diversion {
    const char *from, *to, *owner;
};
LIST_TYPE(diversion_list, const struct diversion);

/* Three lines each. `dpkg-divert --list` would read the whole database, too slow for every command. */
static struct diversion_list diversions_of_icds(const struct tree *tree)
{
    struct diversion_list diversions = {0};
    const char *text = tree_text(tree, DPKG_DIVERSIONS);
    struct text_list lines = LIST_IF(text_contains(text, ".icd"), text_split(text, "\n"));
    for (size_t i = 0; i + 2 < lines.count; i += 3)
        list_add(&diversions, MAKE(diversion, lines.items[i], lines.items[i + 1], lines.items[i + 2]));
    return diversions;
}

static struct hold_list dpkg_holds(const struct tree *tree)
{
    struct hold_list holds = {0};
    FOR_EACH (diversion, diversions_of_icds(tree))
        if (text_ends(diversion->from, ".icd") && text_equal(diversion->to, icd_off_path(diversion->from)) &&
            list_has_text(TEXTS(DIVERSION_OWNER, LOCAL_OWNER), diversion->owner))
            list_add(&holds, MAKE(hold, diversion->from, HOLD_BY_DPKG,
                                  .is_ours = text_equal(diversion->owner, DIVERSION_OWNER)));
    return holds;
}

static const char *ask_dpkg(const struct tree *tree, const char *option, const char *argument)
{
    const char *program = process_find("dpkg-query", SYSTEM_PATH),
               *database = text_format("--admindir=%s", tree_host(tree, DPKG_FOLDER));
    return program ? process_output(TEXTS(program, database, option, argument)) : "";
}

/* What follows the path in dpkg's list of conffiles, which starts with its MD5 sum. NULL for another file. */
static const char *conffile_record(const struct tree *tree, const char *path)
{
    return text_after(ask_dpkg(tree, "--show", "--showformat=${Conffiles}\n"), text_format(" %s ", path));
}

const char *conffile_packaged_sum(const struct tree *tree, const char *path)
{
    const char *record = tree_exists(tree, DPKG_FOLDER "/status") ? conffile_record(tree, path) : NULL;
    return record ? text_before(record, " \n") : NULL;
}

const char *conffile_sum(const struct tree *tree, const char *path)
{
    const char *md5sum = process_find("md5sum", SYSTEM_PATH);
    if (!md5sum || tree_entry(tree, path).kind != FILE_REGULAR)
        return NULL;
    const char *sum = text_before(process_output(TEXTS(md5sum, "--zero", "--", tree_host(tree, path))), " ");
    return *sum ? sum : NULL;
}

const char *conffile_packaged_copy(const struct tree *tree, const char *path, struct text_list copies)
{
    FOR_EACH (copy, copies) {
        const char *sum = conffile_sum(tree, copy);
        if (sum && text_equal(sum, conffile_packaged_sum(tree, path)))
            return copy;
    }
    return NULL;
}

/* Most .icd files are conffiles, and listing those takes a tenth of the time of a search. */
static bool dpkg_owns(const struct tree *tree, const char *path)
{
    if (conffile_record(tree, path))
        return true;
    /* Owners are listed as "a, b: PATH". A diversion has lines too, also if no package has the file. */
    FOR_EACH (line, text_split(ask_dpkg(tree, "--search", path), "\n"))
        if (text_ends(line, text_format(": %s", path)) &&
            text_matches_any(text_before(line, " "), TEXTS("*[:,]")))
            return true;
    return false;
}

static const char *dpkg_obstacle(const struct tree *tree, const char *path)
{
    struct text_list names = TEXTS(path, icd_off_path(path));
    FOR_EACH (other, diversions_of_icds(tree))
        if (list_has_text(names, other->from) || list_has_text(names, other->to))
            return text_format("%s has diverted %s to %s, and that diversion is left alone",
                               text_equal(other->owner, LOCAL_OWNER)
                                   ? "an administrator"
                                   : text_format("the package %s", other->owner),
                               other->from, other->to);
    return NULL;
}

static void dpkg_advise_release(struct advice_list *advice, const struct tree *tree, const char *path)
{
    const struct hold *hold = hold_on(dpkg_holds(tree), path);
    if (hold && !hold->is_ours)
        advise(advice, ADVICE_OTHER, "Let package upgrades reach the file again",
               escape_command(TEXTS("sudo", "dpkg-divert", "--local", "--no-rename", "--remove", path)));
}

const struct holder dpkg_holder = {.name = HOLD_BY_DPKG,
                                   .means = "dpkg-divert",
                                   .sign = DPKG_FOLDER "/status",
                                   .read = dpkg_holds,
                                   .owns = dpkg_owns,
                                   .obstacle = dpkg_obstacle,
                                   .advise_release = dpkg_advise_release};
