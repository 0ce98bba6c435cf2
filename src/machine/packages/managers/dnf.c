/* RHEL's dnf 4 and Fedora's dnf 5. */
#include "machine/packages/managers/managers.h"

/* A row of the transaction's table has a name, an architecture and a version first. dnf 4 breaks a row that
 * is too wide, and goes on further to the right. */
static struct text_list rows_of(const char *output)
{
    struct text_list rows = {0};
    FOR_EACH (line, text_lines(output)) {
        if (rows.count && text_starts(line, "      "))
            rows.items[rows.count - 1] = text_format("%s%s", list_last(rows), line);
        else
            list_add(&rows, line);
    }
    return rows;
}

/* dnf 5 shows an epoch of 0 too. */
static void add_row(struct text_list *packages, const char *name, const char *version)
{
    plan_add(packages, name, text_starts(version, "0:") ? version + 2 : version);
}

/* "replacing NAME.ARCH VERSION" in dnf 4, and "replacing NAME ARCH VERSION REPOSITORY SIZE" in dnf 5. */
static void add_replaced(struct text_list *replaced, struct text_list words)
{
    if (words.count > 3) {
        add_row(replaced, words.items[1], words.items[3]);
        return;
    }
    struct text_list parts = text_split(words.items[1], ".");
    if (parts.count > 1)
        add_row(replaced, text_join(list_without(parts, list_last(parts)), "."), words.items[2]);
}

/* Which list the rows under this heading belong in, or NULL. */
static struct text_list *section_of(const char *heading, struct simulation *simulation)
{
    if (text_matches_any(heading, TEXTS("Installing*:", "Upgrading:", "Downgrading:", "Reinstalling:")))
        return &simulation->installs;
    return text_matches_any(heading, TEXTS("Removing*:")) ? &simulation->removals : NULL;
}

/* It ends with "aborted" and status 1, as if the user had said no. */
static bool read_plan(const char *output, struct simulation *simulation)
{
    struct text_list *section = NULL, replaced = {0};
    bool is_whole = false;
    FOR_EACH (row, rows_of(output)) {
        struct text_list words = text_split(row, TEXT_BLANKS);
        is_whole |= text_starts(row, "Transaction Summary");
        if (*row != ' ')
            section = section_of(text_trim(row), simulation);
        else if (section && words.count >= 3 && text_starts(row, "  ") &&
                 text_equal(words.items[0], "replacing"))
            add_replaced(&replaced, words);
        else if (section && words.count >= 3)
            add_row(section, words.items[0], words.items[2]);
    }
    /* To dnf 5, an upgrade replaces the old version. */
    FOR_EACH (package, replaced)
        if (!plan_has(simulation->installs, text_before(package, " ")))
            list_add_new_text(&simulation->removals, package);
    return is_whole;
}

static struct text_list read_conflicts(const char *output)
{
    return text_split(output, "\n");
}

static const struct symptom symptoms[] = {
    {"*already locked by *", TROUBLE_LOCKED},
    {"*Failed to obtain *transaction lock*", TROUBLE_LOCKED},
    {"*can't create transaction lock*", TROUBLE_LOCKED},
    {"*rpmdb open failed*", TROUBLE_DAMAGED},
    {"error: cannot open Packages *", TROUBLE_DAMAGED},
    {"*Error: Cache-only enabled but no cache*", TROUBLE_NO_INDEXES},
    {"Cache-only enabled but no cache*", TROUBLE_NO_INDEXES},
    {"No match for argument: *", TROUBLE_UNKNOWN_PACKAGE},
    {"All matches were filtered out *", TROUBLE_UNSOLVABLE},
    {"*Public key for * is not installed*", TROUBLE_UNTRUSTED},
    {"*Package * is not signed*", TROUBLE_UNTRUSTED},
    {"*GPG check FAILED*", TROUBLE_UNTRUSTED},
    {"*Signature verification failed*", TROUBLE_UNTRUSTED},
    {"*Failed to download metadata*signature verification*", TROUBLE_UNTRUSTED},
    {"*needs * more space on the * filesystem*", TROUBLE_NO_ROOM},
    {"*No space left on device*", TROUBLE_NO_ROOM},
    {"*file * conflicts with file from package *", TROUBLE_FILE_CONFLICT},
    {"*scriptlet failed*", TROUBLE_PACKAGE_FAILED},
    /* These come after, since another mirror may have made up for the one that failed. */
    {"*Status code: 404 for *.rpm*", TROUBLE_STALE_INDEXES},
    {"Error opening *.rpm: No such file*", TROUBLE_STALE_INDEXES},
    {"*Failed to download metadata*", TROUBLE_UNREACHABLE},
    {"*Failed to download packages*", TROUBLE_UNREACHABLE},
    {"*Error downloading packages*", TROUBLE_UNREACHABLE},
    {"*Librepo error: *", TROUBLE_UNREACHABLE},
    {"*Cannot prepare internal mirrorlist*", TROUBLE_UNREACHABLE},
    {"*Usable URL not found*", TROUBLE_UNREACHABLE},
    {"- nothing provides *", TROUBLE_UNSOLVABLE},
    {"Problem: *", TROUBLE_UNSOLVABLE},
    {"Problem [0-9]*: *", TROUBLE_UNSOLVABLE},
    {0},
};

/* An install goes by the indexes that its simulation saw, however old. Agreeing to it would also agree to
 * import any key that a repository names, so every repository is said to name an empty file. */
#define DNF_COMMON                                                                                     \
    .name = "dnf", .list_installed = RPM_LIST_INSTALLED, .read_offers = offers_read_pairs,             \
    .refresh = "makecache --refresh --assumeno",                                                       \
    .install = "install --setopt=install_weak_deps=False --setopt=*.metadata_expire=-1",               \
    .removing = "--allowerasing", .pretending = "--assumeno --cacheonly",                              \
    .agreeing = "--assumeyes --setopt=*.gpgkey=file:///dev/null", .read_plan = read_plan,              \
    .simulate = simulate_by_pretending,                                                                \
    .kernel_packages = "*-dkms akmod-* kmod-nvidia* kernel kernel-core kernel-modules* kernel-*-core", \
    .symptoms = symptoms,                                                                              \
    .by_hand = {"sudo dnf install", "sudo dnf remove", "sudo dnf makecache --refresh",                 \
                "sudo rpm --rebuilddb"}
#define REPOQUERY " repoquery --quiet --cacheonly --latest-limit=1 "
#define AS_PAIRS "--queryformat=%{name}\\t%{version}\\n"

const struct package_manager dnf4_manager = {
    DNF_COMMON,
    .program = "dnf",
    .options = "--color=never --setopt=exit_on_lock=True",
    .indexes = "/var/cache/dnf/*.solv",
    .locks = RPM_LOCKS,
    .list_offers = "dnf" REPOQUERY AS_PAIRS,
    .simulate_unprivileged = simulate_by_estimate,
    .list_conflicts = "dnf" REPOQUERY "--queryformat=%{conflicts}\\n%{obsoletes}",
    .read_conflicts = read_conflicts,
    .list_providers = RPM_LIST_PROVIDERS,
};

const struct package_manager dnf5_manager = {
    DNF_COMMON,
    .program = "dnf5",
    .indexes = "/var/cache/libdnf5/*/repodata/repomd.xml",
    .locks = RPM_LOCKS " /run/dnf/rpmtransaction.lock /var/lib/dnf/system-repo.lock",
    .list_offers = "dnf5" REPOQUERY AS_PAIRS,
    .simulate_unprivileged = simulate_by_pretending,
};
