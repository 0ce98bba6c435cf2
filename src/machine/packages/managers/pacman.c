/* Arch's pacman. */
#include "machine/packages/managers/run.h"

/* The value of a line of `pacman --sync --info`, if it has this label. */
static const char *value_of(const char *line, const char *label)
{
    return text_equal(text_trim(text_before(line, ":")), label) && text_contains(line, ":")
               ? text_trim(text_after(line, ":"))
               : NULL;
}

/* A package comes from the first repository that has it, whatever the versions. */
static struct text_list read_offers(const char *output)
{
    struct text_list offers = {0};
    const char *name = NULL;
    FOR_EACH (line, text_split(output, "\n")) {
        name = text_or(value_of(line, "Name"), name);
        if (name && value_of(line, "Version") && !assignment_get(offers, name))
            offers_add(&offers, name, value_of(line, "Version"));
    }
    return offers;
}

static struct text_list read_conflicts(const char *output)
{
    struct text_list conflicts = {0};
    FOR_EACH (line, text_split(output, "\n"))
        if (!text_equal(value_of(line, "Conflicts With"), "None"))
            list_extend(&conflicts, text_split(value_of(line, "Conflicts With"), " "));
    return conflicts;
}

/* --print is all the simulation that it has, and skips the search for conflicts. */
static bool simulate(const struct package_manager *manager, struct text_list packages,
                     struct simulation *simulation, struct error *error)
{
    struct ending ending;
    const char *arguments = text_format("%s --print --print-format=%%n\t%%v", manager->install);
    if (!job_run(manager, job_of_manager(manager, arguments, packages), packages, &ending, error))
        return false;
    simulation->installs = plan_read_pairs(ending.out);
    estimate_removals(manager, simulation);
    simulation->doubt =
        "pacman cannot simulate removals, so only the conflicts that the new packages declare are listed.";
    return true;
}

static const struct symptom symptoms[] = {
    {"error: *unable to lock database*", TROUBLE_LOCKED},
    {"error: could not open file */local/*", TROUBLE_DAMAGED},
    {"error: *could not find database*", TROUBLE_NO_INDEXES},
    {"error: target not found: *", TROUBLE_UNKNOWN_PACKAGE},
    {":: * are in conflict*. Remove *", TROUBLE_REMOVAL},
    {":: * are in conflict*", TROUBLE_UNSOLVABLE},
    {":: * breaks dependency *", TROUBLE_UNSOLVABLE},
    {":: unable to satisfy dependency *", TROUBLE_UNSOLVABLE},
    {"error: failed retrieving file *error: 404*", TROUBLE_STALE_INDEXES},
    {"error: failed retrieving file * from disk *", TROUBLE_STALE_INDEXES},
    {"error: failed retrieving file *", TROUBLE_UNREACHABLE},
    {"error: required key missing from keyring", TROUBLE_UNTRUSTED},
    {"error: *signature from * is *", TROUBLE_UNTRUSTED},
    {"error: *missing required signature", TROUBLE_UNTRUSTED},
    {"error: Partition * too full*", TROUBLE_NO_ROOM},
    {"* exists in filesystem*", TROUBLE_FILE_CONFLICT},
    {0},
};

const struct package_manager pacman_manager = {
    .name = "pacman",
    .program = "pacman",
    .options = "--color=never",
    .indexes = "/var/lib/pacman/sync/*.db",
    .lock_sign = "/var/lib/pacman/db.lck",
    .list_installed = "pacman --query --quiet",
    .list_offers = "pacman --color=never --sync --info",
    .read_offers = read_offers,
    /* No refresh: new indexes without a full upgrade would mix new packages with old libraries. */
    .install = "--sync --needed --noprogressbar",
    /* --ask turns the usual answer round: 4 agrees to remove what conflicts, and 64 refuses to import a key.
     */
    .removing = "--ask=68",
    .keeping = "--ask=64",
    .agreeing = "--noconfirm",
    .simulate = simulate,
    .simulate_unprivileged = simulate,
    .list_conflicts = "pacman --color=never --sync --info",
    .read_conflicts = read_conflicts,
    .list_providers = "pacman --color=never --query",
    .kernel_packages =
        "*-dkms linux linux-lts linux-zen linux-hardened nvidia nvidia-lts nvidia-open nvidia-open-lts",
    .symptoms = symptoms,
    .by_hand = {.install = "sudo pacman -S",
                .remove = "sudo pacman -R",
                .refresh = "sudo pacman -Syu",
                .repair = "sudo pacman -Dk"},
};
