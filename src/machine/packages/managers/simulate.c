/* The two ways to learn what an install would do. */
#include "machine/packages/managers/run.h"

bool simulate_by_pretending(const struct package_manager *manager, struct text_list packages,
                            struct simulation *simulation, struct error *error)
{
    const char *arguments =
        text_join(TEXTS(manager->plan_format, manager->install, manager->removing, manager->pretending), " ");
    struct ending ending;
    struct error failure = {0};
    bool succeeded =
        job_run(manager, job_of_manager(manager, arguments, packages), packages, &ending, &failure);
    bool has_plan = manager->read_plan(ending.out, simulation) && !ending.stopped;
    if (!succeeded && !has_plan)
        *error = failure;
    return succeeded || has_plan;
}

static struct text_list ask_about(const struct package_manager *manager, const char *command,
                                  struct text_list (*read)(const char *output), struct text_list operands)
{
    return LIST_IF(operands.count, read(job_output(job_of_tool(manager, command, operands))));
}

void estimate_removals(const struct package_manager *manager, struct simulation *simulation)
{
    struct text_list names = {0}, conflicts = {0};
    FOR_EACH (package, simulation->installs)
        if (is_package_name(text_before(package, " ")))
            list_add(&names, text_before(package, " "));
    /* One that holds only for some versions is left out: most of those are about versions long gone. */
    FOR_EACH (conflict, ask_about(manager, manager->list_conflicts, manager->read_conflicts, names))
        if (is_package_name(conflict))
            list_add_new_text(&conflicts, conflict);
    FOR_EACH (package, ask_about(manager, manager->list_providers, plan_read_pairs, conflicts))
        if (!list_has_text(names, text_before(package, " ")))
            list_add(&simulation->removals, package);
}

bool simulate_by_estimate(const struct package_manager *manager, struct text_list packages,
                          struct simulation *simulation, struct error *error)
{
    struct installed_packages installed;
    if (!manager_installed(manager, &installed, error))
        return false;
    struct text_list offers = manager_offers(manager, packages);
    FOR_EACH (name, packages) {
        if (list_has_text(installed.names, name))
            continue;
        if (!assignment_get(offers, name))
            return trouble_report(manager, TROUBLE_UNKNOWN_PACKAGE, name, packages, error);
        plan_add(&simulation->installs, name, assignment_get(offers, name));
    }
    estimate_removals(manager, simulation);
    simulation->doubt =
        text_format("Without root, %s cannot simulate an install, so dependencies and upgrades "
                    "are not listed, and more may be removed.",
                    manager->name);
    return true;
}
