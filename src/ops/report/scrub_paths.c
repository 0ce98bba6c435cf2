#include "ops/report/scrub_paths.h"

#include "util/mem.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>

#define PATH_ENDS "\"`,;:()<>\t\n"
enum { WORDS_IN_A_NAME_MAX = 4 };

static bool is_system_path(const char *path)
{
    return !text_matches_any(path, TEXTS("*/home/*", "/usr/people/*", "/usr/local/*")) &&
           text_matches_any(path, TEXTS("/usr/*", "/lib*/*", "/etc/*", "/sys/*", "/dev/*", "/proc/*",
                                        "/bin/*", "/sbin/*"));
}

/* A name may have blanks, as in "/Users/Ann Lee/lib". In a sentence, a slash soon after tells that, or a
 * capital. */
static size_t name_length(const char *name, bool is_in_sentence)
{
    size_t whole = strcspn(name, "/" PATH_ENDS), length = strcspn(name, " /" PATH_ENDS);
    /* "Lee, Ann" */
    if (length && text_starts(name + whole, ", ") && isupper((unsigned char)name[whole + 2]))
        whole += 1 + strcspn(name + whole + 1, "/" PATH_ENDS);
    bool goes_on = name[whole] == '/' && whole && !strchr(" '=", name[whole - 1]);
    if ((goes_on || !is_in_sentence) && text_split(mem_copy(name, whole), " ").count <= WORDS_IN_A_NAME_MAX)
        return whole;
    while (length && name[length] == ' ' && name[length - 1] != '.' &&
           isupper((unsigned char)name[length + 1]))
        length += 1 + strcspn(name + length + 1, " /" PATH_ENDS);
    while (length && strchr(".'", name[length - 1]) && name[length] != '/')
        length--;
    return length;
}

static bool is_file_of_ours(const char *name)
{
    return !strchr(name, ' ') &&
           text_matches_any(name, TEXTS("lib*.so*", "*.icd*", "*.lay*", "*.ini", "*.conf", "*.bc"));
}

static bool holds_homes(const char *name)
{
    return list_has_text(TEXTS("home", "homes", "users", "media"), text_lower(name));
}

/* Adds the scrubbed path to `pieces`, and returns what follows it. */
static const char *take_path(const char *path, bool is_in_sentence, struct text_list *pieces,
                             folder_test *is_harmless, const void *context)
{
    bool is_system = is_system_path(text_before(path, " " PATH_ENDS)),
         among_vendors = text_starts(path, "/opt/") || text_starts(path, "/usr/local/");
    for (const char *parent = ""; *path == '/';) {
        const char *name = mem_copy(path + 1, name_length(path + 1, is_in_sentence));
        path += 1 + strlen(name);
        bool stays = is_system || !*name || text_equal(name, SCRUBBED_USER) ||
                     (*path != '/' && is_file_of_ours(name)) ||
                     (!holds_homes(parent) && is_harmless(name, among_vendors, context));
        among_vendors &= !holds_homes(name);
        list_extend(pieces, TEXTS("/", stays ? name : holds_homes(parent) ? SCRUBBED_USER : "DIR"));
        parent = name;
    }
    return path;
}

/* Not the slash of "and/or", nor those of a web address. */
static bool starts_a_path(const char *text, const char *slash)
{
    bool follows_word = slash > text && (isalnum((unsigned char)slash[-1]) || strchr("/._-*", slash[-1]));
    return !follows_word && slash[1] != '/';
}

const char *scrub_paths(const char *text, folder_test *is_harmless, const void *context)
{
    struct text_list pieces = {0};
    const char *rest = text;
    bool is_sentence = *text != '/' || text_ends(text, ".") || strstr(text, ": ") || strstr(text, " /");
    for (const char *slash = text; (slash = strchr(slash, '/'));) {
        if (!starts_a_path(text, slash)) {
            slash++;
            continue;
        }
        list_add(&pieces, mem_copy(rest, (size_t)(slash - rest)));
        slash = rest = take_path(slash, is_sentence, &pieces, is_harmless, context);
    }
    return pieces.count ? text_format("%s%s", text_join(pieces, ""), rest) : text;
}
