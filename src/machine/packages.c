#include "machine/packages.h"

#include "machine/icd.h"
#include "profile/advice.h"
#include "util/escape.h"
#include "util/mem.h"
#include "util/process.h"

#define DPKG_DATABASE "/var/lib/dpkg"
#define PACMAN_SETTINGS "/etc/pacman.conf"

/* "" where this tree has no dpkg. */
static const char *ask_dpkg(const struct tree *tree, const char *program, struct text_list arguments)
{
    const char *path = tree_exists(tree, DPKG_DATABASE "/status") ? process_find(program, SYSTEM_PATH) : NULL;
    if (!path)
        return "";
    struct text_list argv = TEXTS(path, text_format("--admindir=%s", tree_host(tree, DPKG_DATABASE)));
    list_extend(&argv, arguments);
    return process_output(argv);
}

/* Most .icd files are conffiles, and listing those takes a tenth of the time of a search. */
static bool dpkg_owns(const struct tree *tree, const char *path)
{
    return text_contains(ask_dpkg(tree, "dpkg-query", TEXTS("--show", "--showformat=${Conffiles}\n")),
                         text_format(" %s ", path)) ||
           text_contains(ask_dpkg(tree, "dpkg-query", TEXTS("--search", path)), text_format(": %s\n", path));
}

static bool is_diverted(const struct tree *tree, const char *path)
{
    return text_equal(ask_dpkg(tree, "dpkg-divert", TEXTS("--truename", path)),
                      text_format("%s" ICD_OFF_SUFFIX "\n", path));
}

/* pacman's NoExtract is no such hold: once the file is on again, the next upgrade deletes it. */
void packages_advise_hold(struct advice_list *advice, const struct tree *tree, const char *path)
{
    if (dpkg_owns(tree, path) && !is_diverted(tree, path))
        advise(advice, ADVICE_OTHER, "Optional: keep package upgrades from bringing the file back",
               escape_command(TEXTS("sudo", "dpkg-divert", "--local", "--no-rename", "--divert",
                                    text_format("%s" ICD_OFF_SUFFIX, path), "--add", path)));
}

static bool keeps_from_extracting(const char *line, const char *path)
{
    return text_equal(text_trim(text_before(line, "=")), "NoExtract") &&
           text_matches_any(path + 1, text_split(text_after(text_before(line, "#"), "="), TEXT_BLANKS));
}

void packages_advise_release(struct advice_list *advice, struct text_list *notes, const struct tree *tree,
                             const char *path)
{
    static const char *const newer_copies[] = {".dpkg-dist", ".rpmnew", ".pacnew"};
    FOR_EACH_ROW (suffix, newer_copies)
        if (tree_exists(tree, text_format("%s%s", path, *suffix)))
            list_add(notes,
                     text_format("An upgrade has left the package's own version in %s%s.", path, *suffix));
    if (is_diverted(tree, path))
        advise(advice, ADVICE_OTHER, "Let package upgrades reach the file again",
               escape_command(TEXTS("sudo", "dpkg-divert", "--local", "--no-rename", "--remove", path)));
    if (text_lines_where(tree_text(tree, PACMAN_SETTINGS), keeps_from_extracting, path, 0).count)
        advise(advice, ADVICE_OTHER,
               text_format("Take %s out of NoExtract in " PACMAN_SETTINGS
                           ", or the next upgrade deletes the file",
                           path + 1),
               NULL);
}
