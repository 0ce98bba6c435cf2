#include "machine/packages/packages.h"

#include "machine/packages/package_database.h"
#include "profile/recommend/ships.h"
#include "profile/version.h"

/* A question costs as much for one package as for all, so it is about those of every stack and known program.
 */
static struct process start_query(const struct machine *machine)
{
    struct text_list packages = shipped_names(machine->catalog, &machine->os.distro, NULL);
    list_extend(&packages, shipped_modules(machine->catalog, &machine->os.distro));
    FOR_EACH (program, machine->catalog->records[RECORD_PROGRAM])
        list_add_maybe(&packages, record_get(program, KEY_PACKAGE));
    return database_ask_versions(machine, packages);
}

void packages_ask(const struct machine *machine)
{
    struct package_versions *known = machine->packages;
    if (!known->asked)
        known->query = start_query(machine);
    known->asked = true;
}

const char *packages_version(const struct machine *machine, const char *package)
{
    struct package_versions *known = machine->packages;
    packages_ask(machine);
    FOR_EACH (installed, database_take_versions(known->query))
        assignment_set(&known->versions, text_before(installed, "="),
                       version_of_package(text_after(installed, "=")));
    known->query = (struct process){0};
    return assignment_get(known->versions, package);
}
