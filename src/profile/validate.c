#include "profile/validate.h"

#include "profile/condition.h"
#include "profile/needs.h"
#include "profile/schema.h"
#include "profile/version.h"
#include "util/escape.h"
#include "util/files.h"
#include "util/text.h"

#include <limits.h>
#include <string.h>

#define ALNUM "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
#define HEX4 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"
#define YEAR "[12][0-9][0-9][0-9]"

/* pam_env reads lines of up to 1023 bytes. A name leaves room for ".icd.disabled" and our temporary suffix.
 */
enum { ASSIGNMENT_MAX = 1000, ICD_NAME_MAX = 200 };

const char *assignment_problem(const struct catalog *catalog, const char *assignment)
{
    const char *name = text_before(assignment, "="), *value = text_after(assignment, "=");
    if (!value || !text_made_of(name, ALNUM "_"))
        return text_format("'%s' is not NAME=VALUE", assignment);
    if (!catalog_knows_variable(catalog, name))
        return text_format("%s is not a variable of an OpenCL driver or loader", name);
    /* pam_env and systemd both read /etc/environment, and agree on nothing else. */
    if (!text_made_of(value, ALNUM "_-+=/.,:@%") || strlen(assignment) > ASSIGNMENT_MAX)
        return text_format(
            "/etc/environment cannot hold that value for %s: use up to %d letters, digits and _-+=/.,:@%%",
            name, ASSIGNMENT_MAX);
    return NULL;
}

const char *directory_problem(const char *directory)
{
    if (*directory != '/')
        return text_format("'%s' is not an absolute path", directory);
    if (strlen(directory) >= PATH_MAX)
        return "the path is too long";
    /* ldconfig trims blanks, starts a comment at '#', and reads a library type after '='. */
    if (text_has_control(directory) || strpbrk(directory, "#=") || text_ends(directory, " "))
        return text_format(
            "ld.so.conf cannot hold '%s': it has a control character, '#', '=' or a final blank", directory);
    return NULL;
}

const char *icd_name_problem(const char *name)
{
    if (strchr(name, '/') || *name == '.' || *name == '-' || strlen(name) > ICD_NAME_MAX ||
        !text_ends(name, ".icd") || !text_equal(name, escape_unprintable(name)))
        return text_format(
            "'%s' is not a name for an .icd file: it must be short, printable, and without a slash or "
            "a leading '.' or '-'",
            name);
    return NULL;
}

static bool any_id_matches(struct record_list records, const char *pattern)
{
    struct text_list globs = TEXTS(pattern);
    return LIST_ANY(record, records, text_matches_any(record->id, globs));
}

static const char *gpu_problem(const struct catalog *catalog, const char *item)
{
    bool known = text_equal(item, "cpu") || text_matches_any(item, TEXTS(HEX4 ":" HEX4, HEX4 ":*[*]")) ||
                 catalog_find(catalog, RECORD_CHIP, item) ||
                 any_id_matches(catalog->records[RECORD_FAMILY], item) ||
                 any_id_matches(catalog->records[RECORD_CHIP], item);
    return known ? NULL : text_format("unknown GPU family, chip or PCI id '%s'", item);
}

static const char *ranges_problem(const struct catalog *catalog, const char *item)
{
    (void)catalog;
    return version_ranges_valid(item)
               ? NULL
               : text_format("'%s' is not a version or a range such as 4.7..6.7", item);
}

static const char *distro_problem(const struct catalog *catalog, const char *item)
{
    const char *release = item + strcspn(item, " :");
    if (!profile_id_valid(text_before(item, " :")))
        return text_format("'%s' is not a distro id such as ubuntu", item);
    return *release ? ranges_problem(catalog, release + 1) : NULL;
}

static const char *pci_id_problem(const struct catalog *catalog, const char *item)
{
    (void)catalog;
    return text_matches_any(item, TEXTS(HEX4, HEX4 "-" HEX4))
               ? NULL
               : text_format("'%s' is not four hex digits", item);
}

static const char *stack_problem(const struct catalog *catalog, const char *item)
{
    return catalog_find(catalog, RECORD_STACK, item) ? NULL : text_format("unknown stack '%s'", item);
}

static const char *family_problem(const struct catalog *catalog, const char *item)
{
    return catalog_find(catalog, RECORD_FAMILY, item) ? NULL : text_format("unknown family '%s'", item);
}

static const char *release_problem(const struct catalog *catalog, const char *item)
{
    return catalog_find(catalog, RECORD_RELEASE, item) ? NULL : text_format("unknown release '%s'", item);
}

static const char *version_problem(const struct catalog *catalog, const char *item)
{
    (void)catalog;
    return text_equal(version_prefix(item), item) ? NULL
                                                  : text_format("'%s' is not a version such as 6.12", item);
}

/* Packages and parameters end up in commands that people paste into a root shell. */
static const char *word_problem(const struct catalog *catalog, const char *item)
{
    (void)catalog;
    return text_made_of(item, ALNUM "_-+=.,:") && *item != '-'
               ? NULL
               : text_format("'%s' is not a plain name", item);
}

static const char *path_problem(const struct catalog *catalog, const char *item)
{
    (void)catalog;
    return directory_problem(item);
}

static const char *icd_problem(const struct catalog *catalog, const char *item)
{
    (void)catalog;
    const char *library = text_after(item, " ");
    if (!library || (strchr(library, '/') && *text_trim(library) != '/'))
        return "write the .icd file's name, a blank, and the library's name or absolute path";
    return icd_name_problem(text_before(item, " "));
}

static const char *date_problem(const struct catalog *catalog, const char *item)
{
    (void)catalog;
    bool valid = text_matches_any(item, TEXTS(YEAR, YEAR "-[01][0-9]", YEAR "-[01][0-9]-[0-3][0-9]"));
    return valid ? NULL : text_format("'%s' is not a date such as 2026-12", item);
}

static const char *test_problem(const struct catalog *catalog, const char *item)
{
    (void)catalog;
    return need_problem(item);
}

static const char *switch_problem(const struct catalog *catalog, const char *item)
{
    (void)catalog;
    struct text_list parts = text_split(item, ",");
    if (parts.count < 3 || parts.count > 4)
        return "write the setting's name, its value when off and its value when on, with commas between";
    return parts.count == 4 ? need_problem(list_last(parts)) : NULL;
}

static const struct value_check {
    const char *separators;
    const char *(*problem)(const struct catalog *catalog, const char *item);
} checks[] = {
    [VALUE_RANGES] = {",", ranges_problem},   [VALUE_DISTROS] = {",", distro_problem},
    [VALUE_GPUS] = {",", gpu_problem},        [VALUE_PCI_IDS] = {",", pci_id_problem},
    [VALUE_STACK] = {"", stack_problem},      [VALUE_FAMILY] = {"", family_problem},
    [VALUE_PACKAGES] = {", ", word_problem},  [VALUE_ASSIGNMENTS] = {" ", assignment_problem},
    [VALUE_PARAMETERS] = {" ", word_problem}, [VALUE_PATHS] = {",", path_problem},
    [VALUE_ICD] = {"", icd_problem},          [VALUE_DATE] = {"", date_problem},
    [VALUE_NEED] = {"", test_problem},        [VALUE_SWITCH] = {"", switch_problem},
    [VALUE_STACKS] = {",", stack_problem},    [VALUE_RELEASE] = {"", release_problem},
    [VALUE_VERSION] = {"", version_problem},
};

static const char *value_problem(const struct catalog *catalog, enum value_type type, const char *value)
{
    if (!checks[type].problem)
        return NULL;
    struct text_list items = text_split(value, checks[type].separators);
    if (!items.count)
        return text_format("'%s' names nothing", value);
    FOR_EACH (item, items) {
        const char *problem = checks[type].problem(catalog, item);
        if (problem)
            return problem;
    }
    return NULL;
}

static const char *entry_problem(const struct catalog *catalog, const struct record_entry *entry)
{
    word_set *choices = entry->rule->choices;
    if (choices && !list_has_text(choices(), entry->value))
        return text_format("'%s' must be one of: %s", key_word(entry->key), text_join(choices(), ", "));
    FOR_EACH (clause, condition_clauses(entry->condition)) {
        if (!clause->test || !*clause->argument)
            return "a condition is gpu, except, distro, kernel, version or driver, and a value";
        const char *problem = value_problem(catalog, clause->test->type, clause->argument);
        if (problem)
            return problem;
    }
    return value_problem(catalog, entry->rule->type, entry->value);
}

/* KEYS if none is missing. */
static enum key missing_key(const struct record *record)
{
    bool is_bad = record_choice(record, KEY_VERDICT) == PROFILE_BAD;
    for (const struct key_rule *rule = schema_rules(record->kind); rule->key != KEYS; rule++)
        if ((rule->flags & (is_bad ? RULE_REQUIRED | RULE_REQUIRED_IF_BAD : RULE_REQUIRED)) &&
            !record_get(record, rule->key))
            return rule->key;
    return KEYS;
}

struct profile_problem *record_validate(const struct catalog *catalog, const struct record *record)
{
    FOR_EACH (entry, record->entries) {
        const char *problem = entry_problem(catalog, entry);
        if (problem)
            return profile_problem_new(record->file, entry->line, problem);
    }
    enum key missing = missing_key(record);
    return missing == KEYS ? NULL
                           : profile_problem_new(record->file, record->line,
                                                 text_format("'%s' is missing", key_word(missing)));
}
