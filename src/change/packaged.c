#include "change/packaged.h"

#include "machine/icd.h"
#include "profile/advice.h"
#include "util/escape.h"
#include "util/mem.h"

/* Each diversion is three lines: from, to, and ":" for a local one. */
static bool is_diverted(const struct tree *tree, const char *path)
{
    const char *diversions = text_or(tree_text(tree, "/var/lib/dpkg/diversions"), "");
    return text_after(text_format("\n%s", diversions),
                      text_format("\n%s\n%s" ICD_OFF_SUFFIX "\n:", path, path));
}

void packaged_remarks(const struct tree *tree, const char *path, struct list *notes, struct list *advice)
{
    static const char *const newer_copies[] = {".dpkg-dist", ".rpmnew", ".pacnew"};
    FOR_EACH_ROW (suffix, newer_copies)
        if (tree_exists(tree, text_format("%s%s", path, *suffix)))
            list_add(notes,
                     text_format("An upgrade has left the package's own version in %s%s.", path, *suffix));
    if (is_diverted(tree, path))
        advise(advice, ADVICE_OTHER, "Let package upgrades reach the file again",
               escape_command(LIST_OF("sudo", "dpkg-divert", "--local", "--no-rename", "--remove", path)));
}
