#include "machine/packages/manager.h"

#include "machine/packages/managers/run.h"
#include "util/escape.h"
#include "util/mem.h"
#include "util/process.h"

#include <glob.h>
#include <unistd.h>

/* Of those with one name, the first whose program is here counts. */
static const struct package_manager *const managers[] = {&apt_manager, &dnf5_manager, &dnf4_manager,
                                                         &pacman_manager, &zypper_manager};

const struct package_manager *manager_find(const char *program)
{
    FOR_EACH_ROW (manager, managers)
        if (text_equal((*manager)->name, program) && process_find((*manager)->program, SYSTEM_PATH))
            return *manager;
    return NULL;
}

struct text_list manager_offers(const struct package_manager *manager, struct text_list packages)
{
    struct text_list names = {0}, offers = {0};
    FOR_EACH (name, packages)
        if (is_package_name(name))
            list_add_new_text(&names, name);
    /* zypper would fetch the indexes that it lacks. */
    if (!names.count || !manager_has_indexes(manager))
        return offers;
    /* It fails if one of them is unknown, and may list others besides. */
    struct text_list found =
        manager->read_offers(job_output(job_of_tool(manager, manager->list_offers, names)));
    FOR_EACH (name, names)
        assignment_set(&offers, name, assignment_get(found, name));
    return offers;
}

bool manager_has_indexes(const struct package_manager *manager)
{
    glob_t found = {0};
    bool has = glob(manager->indexes, GLOB_NOSORT, NULL, &found) == 0;
    globfree(&found);
    return has;
}

/* A simulation takes no notice of these, but the install would fail, or finish another's work. */
static bool is_at_rest(const struct package_manager *manager, struct text_list packages, struct error *error)
{
    struct installed_packages installed;
    if (!manager_is_free(manager, error) || !manager_installed(manager, &installed, error))
        return false;
    return !installed.unfinished.count ||
           trouble_report(manager, TROUBLE_UNFINISHED, text_join_some(installed.unfinished, 3), packages,
                          error);
}

static bool simulate(const struct package_manager *manager, simulator *method, struct text_list packages,
                     struct simulation *simulation, struct error *error)
{
    FOR_EACH (name, packages)
        if (!is_package_name(name))
            return fail(error, ERROR_USAGE, "'%s' is not the name of a package", escape_unprintable(name));
    if (!manager_has_indexes(manager))
        return trouble_report(manager, TROUBLE_NO_INDEXES, NULL, packages, error);
    if (!method(manager, packages, simulation, error))
        return false;
    FOR_EACH (package, simulation->installs)
        if (text_matches_any(text_before(package, " "), text_split(manager->kernel_packages, " ")))
            list_add(&simulation->kernel_packages, package);
    return true;
}

bool manager_simulate(const struct package_manager *manager, struct text_list packages,
                      struct simulation *simulation, struct error *error)
{
    simulator *method = geteuid() == 0 ? manager->simulate : manager->simulate_unprivileged;
    *simulation = (struct simulation){0};
    return !packages.count ||
           (is_at_rest(manager, packages, error) && simulate(manager, method, packages, simulation, error));
}

/* Only root can see dpkg's locks. To others, an install that is running looks like one that was cut short. */
static bool may_be_busy(const struct error *error)
{
    return error->kind == ERROR_LOCKED || (error->kind == ERROR_CONFLICT && geteuid() != 0);
}

bool manager_preview(const struct package_manager *manager, struct text_list packages,
                     struct simulation *simulation, struct error *error)
{
    struct error obstacle = {0}, setback = {0};
    if (manager_simulate(manager, packages, simulation, &obstacle))
        return true;
    if (!may_be_busy(&obstacle) ||
        (obstacle.kind != ERROR_LOCKED && is_at_rest(manager, packages, &setback))) {
        *error = obstacle;
        return false;
    }
    /* What works without root takes no lock. Amid another's install it may still fail, which proves nothing.
     */
    *simulation = (struct simulation){0};
    bool has_lists = simulate(manager, manager->simulate_unprivileged, packages, simulation, &setback);
    simulation->doubt = text_format("%s, and cannot be carried out now: %s.",
                                    has_lists ? "This plan may be incomplete" : "This could not be simulated",
                                    obstacle.message);
    return true;
}

const char *manager_removal_command(const struct package_manager *manager, struct text_list packages)
{
    return text_format("%s %s", manager->by_hand.remove, escape_command(packages));
}

const char *manager_install_command(const struct package_manager *manager, struct text_list packages)
{
    return text_format("%s %s", manager->by_hand.install, escape_command(packages));
}
