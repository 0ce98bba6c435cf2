/* rpm's database, which dnf and zypper share. It cannot hold a file: docs/safety.md says why. */
#include "machine/packages/parsing.h"

/* rpm lists every file of each owner, already in the form that is wanted. */
static const char *read_owner(const char *line)
{
    return *line == '/' ? line : NULL;
}

const struct package_database rpm_database = {
    .name = "rpm",
    .folders = "/usr/lib/sysimage/rpm /var/lib/rpm",
    .signs = "rpmdb.sqlite Packages Packages.db",
    .locks = "/var/lib/rpm/.rpm.lock /usr/lib/sysimage/rpm/.rpm.lock",
    .new_copy_suffix = ".rpmnew",
    .program = "rpm",
    .folder_option = "--dbpath",
    .list_versions = "--query --queryformat=%{NAME}\\t%{EVR}\\n",
    .of_all = "--all",
    .of_providers = "--whatprovides",
    .read_versions = installed_read_pairs,
    .list_owners = "--query --file --queryformat=[%{FILENAMES}=%{=NAME}\\n]",
    .read_owner = read_owner,
};
