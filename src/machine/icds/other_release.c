#include "machine/icds/other_release.h"

#include "machine/ldso/binary.h"
#include "profile/version.h"
#include "util/files.h"
#include "util/mem.h"

#include <ctype.h>
#include <string.h>

/* A release's number follows a dash, a dot or a slash. That leaves lib64 and x86_64 alone. */
static const char *release_at(const char *path, const char *at)
{
    return at > path && strchr("-./", at[-1]) && isdigit((unsigned char)*at) ? version_prefix(at) : NULL;
}

static const char *any_release_of(const char *path)
{
    struct text_list pieces = {0};
    for (const char *at = path; *at;) {
        const char *release = release_at(path, at);
        list_add(&pieces, release ? "[0-9]*" : strchr("*?[", *at) ? "?" : mem_copy(at, 1));
        at += release ? strlen(release) : 1;
    }
    return text_join(pieces, "");
}

/* Whether the library of an ICD lies in the folder that this path's first release number ends. */
static bool is_in_use(const struct machine *machine, const char *path)
{
    const char *at = path;
    while (*at && !release_at(path, at))
        at++;
    const char *folder = text_format("%.*s/", (int)(at - path + (long)strcspn(at, "/")), path);
    return LIST_ANY(icd, icds_enabled(machine->icds), text_starts(icd->real, folder));
}

bool path_is_leftover(const struct tree *tree, const char *path)
{
    return !LIST_ANY(name, tree_names(tree, path),
                     is_library_name(name) && tree_exists(tree, path_join(path, name))) &&
           tree_is_directory(tree, path);
}

const char *path_in_other_release(const struct machine *machine, const char *path)
{
    const char *newest = NULL;
    FOR_EACH (other, LIST_IF(*path == '/', tree_glob(&machine->tree, any_release_of(path)))) {
        if (!tree_exists(&machine->tree, other) || path_is_leftover(&machine->tree, other))
            continue;
        if (is_in_use(machine, other))
            return other;
        newest = !newest || strverscmp(other, newest) > 0 ? other : newest;
    }
    return newest;
}
