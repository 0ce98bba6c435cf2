#include "doctor/driver_log.h"

#include "machine/ldso/library.h"
#include "profile/stack.h"
#include "profile/version.h"
#include "util/files.h"

#include <errno.h>
#include <string.h>

#define AROUND_NAMES " \t'\"`:,()<>"

/* Adds which copy of each matching library ld.so takes, since that tells which package to look at. */
static void show_library(const struct machine *machine, const char *pattern, struct finding *finding)
{
    bool found = false;
    FOR_EACH (cached, machine->cache) {
        const char *path =
            text_matches_any(cached->name, TEXTS(pattern)) ? library_find(machine, cached->name) : NULL;
        if (path)
            finding_add_evidence(finding, "%s is %s", cached->name, tree_resolve(&machine->tree, path));
        found |= path != NULL;
    }
    if (!found)
        finding_add_evidence(finding, "The library cache has no %s", pattern);
}

static const char *explain_known_error(const struct machine *machine, const struct icd *icd, const char *log,
                                       struct finding *finding)
{
    FOR_EACH (error, machine->catalog->records[RECORD_ERROR]) {
        if (!list_has_text(record_values(error, KEY_STACK), record_id(icd->stack)) ||
            !record_get(error, KEY_CAUSE) || !catalog_error_in(machine->catalog, error->id, log))
            continue;
        finding->message = text_format("%s %s", finding->message, record_get(error, KEY_CAUSE));
        FOR_EACH (pattern, record_items(error, KEY_LIBRARIES))
            show_library(machine, pattern, finding);
        finding_add_evidence(finding, "Source: %s", record_get(error, KEY_SOURCE));
        return record_get(error, KEY_WAY_OUT);
    }
    return NULL;
}

/* The word of `line` that stands where `text` has its star, if it looks like a file's name. */
static const char *name_in_place(const char *line, const char *text)
{
    if (!strchr(text, '*') || !text_matches_any(line, TEXTS(text_format("*%s*", text))))
        return NULL;
    return LIST_FIND(
        word, text_split(line, AROUND_NAMES),
        strpbrk(word, "./") && !strpbrk(word, "*?[\\") &&
            text_contains(line, text_format("%s%s%s", text_before(text, "*"), word, text_after(text, "*"))));
}

static const char *missing_file(const struct tree *tree, const struct record *error, const char *log)
{
    FOR_EACH (line, text_split(log, "\n")) {
        FOR_EACH (text, record_values(error, KEY_TEXT)) {
            const char *name = name_in_place(line, text);
            if (name && (*name != '/' || tree_stat(tree, name).error == ENOENT))
                return name;
        }
    }
    return NULL;
}

/* "15.0.7" and "llvm-15" become "*" and "llvm-*". "lib64" stays. */
static const char *with_any_version(const char *folder)
{
    const char *dash = strrchr(folder, '-'), *tail = dash ? dash + 1 : folder;
    return text_equal(version_prefix(tail), tail) ? text_format("%.*s*", (int)(tail - folder), folder)
                                                  : folder;
}

/* The newest copy of the missing file in a folder of another version, or NULL. A name with no folder is
 * sought in the compilers' folders. */
static const char *moved_file(const struct tree *tree, const struct record *error, const char *name)
{
    struct text_list folders = record_items(error, KEY_DIRECTORIES), parts = {0}, found = {0};
    if (*name == '/') {
        FOR_EACH (part, text_split(path_parent(name), "/"))
            list_add(&parts, with_any_version(part));
        folders = TEXTS(text_format("/%s", text_join(parts, "/")));
    }
    FOR_EACH (folder, folders)
        FOR_EACH (path, tree_glob(tree, path_join(folder, *name == '/' ? path_name(name) : name)))
            list_add_if(&found, tree_exists(tree, path), path);
    text_list_sort(found, strverscmp);
    return list_last(found);
}

static const char *explain_missing_file(const struct machine *machine, const struct icd *icd, const char *log,
                                        struct finding *finding)
{
    const struct record *error = catalog_find(machine->catalog, RECORD_ERROR, "file-missing");
    const char *name = missing_file(&machine->tree, error, log);
    if (!name)
        return NULL;
    const char *moved = moved_file(&machine->tree, error, name),
               *driver = icd->stack ? stack_name(icd->stack) : "the driver";
    if (!moved) {
        finding->message = text_format("%s Its compiler needs %s, which %s.", finding->message, name,
                                       *name == '/' ? "is not there" : "it does not find");
        return text_format("Install the package that has %s. If there is none, use a driver other than %s.",
                           path_name(name), driver);
    }
    finding->message = text_format("%s Its compiler does not find %s, which is in %s. The driver seems to "
                                   "have been built for another version of the compiler.",
                                   finding->message, name, path_parent(moved));
    return text_format("Upgrade or rebuild %s for the compiler that is installed, or install the version "
                       "that it was built for.",
                       driver);
}

const char *explain_by_log(const struct machine *machine, const struct icd *icd,
                           const struct probe_result *result, struct finding *finding)
{
    const char *log = result_log(result);
    const char *way_out = explain_known_error(machine, icd, log, finding);
    return way_out || result->state.step != STAGE_BUILD ? way_out
                                                        : explain_missing_file(machine, icd, log, finding);
}
