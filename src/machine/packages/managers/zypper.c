/* SUSE's zypper. */
#include "machine/packages/managers/managers.h"

#include "util/mem.h"

#include <string.h>

/* Its XML has one element to a line, and nothing that is read here needs an escape. */
static const char *attribute(const char *line, const char *name)
{
    return text_before(text_or(text_after(line, text_format(" %s=\"", name)), ""), "\"");
}

static struct text_list read_offers(const char *output)
{
    struct text_list offers = {0};
    FOR_EACH (line, text_split(output, "\n"))
        if (text_starts(line, "<solvable ") &&
            !text_equal(attribute(line, "repository"), "(System Packages)"))
            offers_add(&offers, attribute(line, "name"), attribute(line, "edition"));
    return offers;
}

/* Under <to-install>, <to-upgrade>, <to-remove> and the like. */
static bool read_plan(const char *output, struct simulation *simulation)
{
    struct text_list *section = NULL;
    FOR_EACH (line, text_split(output, "\n")) {
        if (text_starts(line, "<to-"))
            section = text_starts(line, "<to-remove") ? &simulation->removals : &simulation->installs;
        else if (text_starts(line, "</to-"))
            section = NULL;
        else if (section && text_starts(line, "<solvable "))
            plan_add(section, attribute(line, "name"), attribute(line, "edition"));
    }
    return text_contains(output, "</install-summary>");
}

/* `zypper info` has "Conflicts : NAME", or "Conflicts : [COUNT]" and an indented line for each. */
static struct text_list read_conflicts(const char *output)
{
    struct text_list conflicts = {0};
    bool is_in_list = false;
    FOR_EACH (line, text_lines(output)) {
        if (*line != ' ')
            is_in_list = text_starts(line, "Conflicts ") || text_starts(line, "Obsoletes ");
        if (is_in_list)
            list_add(&conflicts, text_trim(*line == ' ' ? line : text_or(text_after(line, ":"), "")));
    }
    return conflicts;
}

/* In a simulation, an error comes as an element. */
static const char *plain_line(const char *line)
{
    static const struct {
        const char *escape;
        char character;
    } escapes[] = {{"&apos;", '\''}, {"&quot;", '"'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}};
    if (*line != '<')
        return line;
    const char *rest = text_before(text_or(text_after(line, ">"), ""), "<");
    char *plain = mem_alloc(strlen(rest) + 1);
    for (char *next = plain; *rest; next++, rest++) {
        *next = *rest;
        FOR_EACH_ROW (row, escapes)
            if (text_starts(rest, row->escape)) {
                *next = row->character;
                rest += strlen(row->escape) - 1;
                break;
            }
    }
    return plain;
}

static const struct symptom symptoms[] = {
    {"*System management is locked by *", TROUBLE_LOCKED},
    {"*can't create transaction lock*", TROUBLE_LOCKED},
    {"*cannot open Packages *", TROUBLE_DAMAGED},
    {"*No provider of * found*", TROUBLE_UNKNOWN_PACKAGE},
    {"*Package * not found*", TROUBLE_UNKNOWN_PACKAGE},
    {"*the need for license* confirmation*", TROUBLE_LICENCE},
    {"*New repository or package signing key received*", TROUBLE_UNTRUSTED},
    {"*Signature verification failed*", TROUBLE_UNTRUSTED},
    {"*File * from repository * is unsigned*", TROUBLE_UNTRUSTED},
    {"*needs * on the * filesystem*", TROUBLE_NO_ROOM},
    {"*No space left on device*", TROUBLE_NO_ROOM},
    {"*File *.rpm* not found on medium*", TROUBLE_STALE_INDEXES},
    {"*Download (curl) error for *", TROUBLE_UNREACHABLE},
    {"*Valid metadata not found at specified URL*", TROUBLE_UNREACHABLE},
    {"*Skipping repository * because of the above error*", TROUBLE_UNREACHABLE},
    {"Detected * file conflict*", TROUBLE_FILE_CONFLICT},
    {"*nothing provides *", TROUBLE_UNSOLVABLE},
    {"*Problem: *", TROUBLE_UNSOLVABLE},
    {"*scriptlet failed*", TROUBLE_PACKAGE_FAILED},
    {0},
};

const struct package_manager zypper_manager = {
    .name = "zypper",
    .program = "zypper",
    /* Unless told otherwise, it then refuses every licence and every new key. */
    .options = "--non-interactive --no-color",
    .indexes = "/var/cache/zypp/solv/[!@]*/solv",
    .locks = RPM_LOCKS,
    .list_installed = RPM_LIST_INSTALLED,
    .list_offers =
        "zypper --non-interactive --no-refresh --xmlout search --details --match-exact --type=package",
    .read_offers = read_offers,
    .refresh = "refresh",
    .install = "--no-refresh install --no-recommends",
    .removing = "--force-resolution",
    .keeping = "--no-force-resolution",
    .pretending = "--dry-run",
    .plan_format = "--xmlout",
    /* It has installed them, and adds that a reboot is due, that it was upgraded itself, or that it did
     * without some repository. */
    .harmless_statuses = "102 103 106",
    .read_plan = read_plan,
    .simulate = simulate_by_pretending,
    .simulate_unprivileged = simulate_by_estimate,
    .list_conflicts = "zypper --non-interactive --no-refresh --no-color info --conflicts --obsoletes",
    .read_conflicts = read_conflicts,
    .list_providers = RPM_LIST_PROVIDERS,
    .kernel_packages = "*-dkms *-kmp-* kernel-default kernel-default-base kernel-longterm kernel-64kb",
    .plain_line = plain_line,
    .symptoms = symptoms,
    .by_hand = {.install = "sudo zypper install",
                .remove = "sudo zypper remove",
                .refresh = "sudo zypper refresh",
                .repair = "sudo rpm --rebuilddb"},
};
