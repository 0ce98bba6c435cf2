/* Debian's and Ubuntu's apt. */
#include "machine/packages/managers/managers.h"

#include <string.h>

/* `apt-cache policy` has "NAME:", an indented "Candidate: VERSION", and a line "PRIORITY SOURCE..." for each
 * place that has a version. What is only installed is a candidate too, so a repository must be among them. */
static struct text_list read_offers(const char *output)
{
    struct text_list offers = {0};
    const char *name = NULL, *candidate = NULL;
    FOR_EACH (line, text_lines(output)) {
        if (*line != ' ') {
            name = text_before(line, ":");
            candidate = NULL;
        } else if (text_starts(line, "  Candidate: ")) {
            candidate = text_after(line, ": ");
        } else if (name && candidate && text_ends(line, " Packages\n")) {
            offers_add(&offers, name, candidate);
        }
    }
    return offers;
}

/* "Inst NAME [OLD] (NEW SOURCE [ARCH])" and "Remv NAME [OLD]". A removal reads "Purg" if apt is set to purge.
 */
static bool read_plan(const char *output, struct simulation *simulation)
{
    FOR_EACH (line, text_split(output, "\n")) {
        bool installs = text_starts(line, "Inst ");
        if (!installs && !text_starts(line, "Remv ") && !text_starts(line, "Purg "))
            continue;
        const char *name = text_before(text_trim(strchr(line, ' ')), " ");
        plan_add(installs ? &simulation->installs : &simulation->removals, name,
                 text_before(text_or(text_after(line, installs ? " (" : " ["), ""), " ]"));
    }
    return false; /* its status can be trusted */
}

static const struct symptom symptoms[] = {
    {"E: Could not get lock *", TROUBLE_LOCKED},
    {"dpkg: error: *locked by another process*", TROUBLE_LOCKED},
    {"E: dpkg was interrupted*", TROUBLE_UNFINISHED},
    {"E: Unmet dependencies. Try *", TROUBLE_UNFINISHED},
    {"E: The package * needs to be reinstalled*", TROUBLE_UNFINISHED},
    {"E: Unable to locate package *", TROUBLE_UNKNOWN_PACKAGE},
    {"E: Package * has no installation candidate", TROUBLE_UNKNOWN_PACKAGE},
    {"E: Packages need to be removed but remove is disabled*", TROUBLE_REMOVAL},
    {"E: Held packages were changed*", TROUBLE_UNSOLVABLE},
    {"*Depends: * but *", TROUBLE_UNSOLVABLE},
    {"E: Unable to correct problems*", TROUBLE_UNSOLVABLE},
    {"E: You don't have enough free space*", TROUBLE_NO_ROOM},
    {"*No space left on device*", TROUBLE_NO_ROOM},
    {"E: There were unauthenticated packages*", TROUBLE_UNTRUSTED},
    {"E: The repository * is not signed.", TROUBLE_UNTRUSTED},
    {"[EW]: *NO_PUBKEY*", TROUBLE_UNTRUSTED},
    {"E: Failed to fetch *.deb  404 *", TROUBLE_STALE_INDEXES},
    {"E: Failed to fetch *.deb  File not found*", TROUBLE_STALE_INDEXES},
    {"[EW]: Failed to fetch *", TROUBLE_UNREACHABLE},
    {"E: The repository * a Release file.", TROUBLE_UNREACHABLE},
    {"trying to overwrite *", TROUBLE_FILE_CONFLICT},
    {"dpkg: error processing *", TROUBLE_PACKAGE_FAILED},
    {0},
};

const struct package_manager apt_manager = {
    .name = "apt",
    .program = "apt-get",
    .options = "--quiet -o DPkg::Lock::Timeout=0",
    /* Each of these hooks would ask a question, and needrestart would restart services. */
    .environment = "DEBIAN_FRONTEND=noninteractive UCF_FORCE_CONFFOLD=1 APT_LISTCHANGES_FRONTEND=none "
                   "APT_LISTBUGS_FRONTEND=none NEEDRESTART_MODE=l",
    .indexes = "/var/lib/apt/lists/*_Packages*",
    .locks = "/var/lib/dpkg/lock-frontend /var/lib/dpkg/lock",
    .list_installed = "dpkg-query --show --showformat=${Package}\\t${db:Status-Status}\\n",
    /* Without Pattern-Only, an unknown name with a dot in it is taken for a regular expression. */
    .list_offers = "apt-cache -o APT::Cmd::Pattern-Only=true policy",
    .read_offers = read_offers,
    .refresh = "update",
    .install = "install --assume-yes --no-install-recommends --no-install-suggests "
               "-o APT::Get::AutomaticRemove=false -o APT::Cmd::Pattern-Only=true",
    .keeping = "--no-remove",
    .pretending = "--simulate",
    .agreeing = "-o Dpkg::Options::=--force-confold -o Dpkg::Use-Pty=false",
    .read_plan = read_plan,
    .simulate = simulate_by_pretending,
    .simulate_unprivileged = simulate_by_pretending,
    .kernel_packages = "*-dkms *-dkms-* linux-image-* linux-modules-* linux-objects-* nvidia-kernel-[0-9]*",
    .symptoms = symptoms,
    /* An .icd file is a conffile, which a mere `remove` would leave behind, naming nothing. */
    .by_hand = {.install = "sudo apt install",
                .remove = "sudo apt purge --autoremove",
                .refresh = "sudo apt update",
                .repair = "sudo dpkg --configure -a && sudo apt --fix-broken install"},
};
