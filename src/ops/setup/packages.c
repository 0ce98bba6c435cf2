#include "ops/setup/packages.h"

#include "change/install.h"
#include "machine/packages/packages.h"
#include "machine/recommended.h"

#include <unistd.h>

#define ACTION_INSTALL "package-install"
#define ACTION_UPGRADE "package-upgrade"
#define ACTION_REMOVE "package-remove"

/* The package manager writes to the terminal, so the progress line must be out of its way. */
static void announce(struct session *session, const char *activity)
{
    progress_activity(&session->progress, activity);
    progress_emit(&session->progress, (struct event_doc){.event = EVENT_LAUNCH});
}

struct text_list packages_refresh(struct session *session, const struct machine *machine)
{
    const struct package_manager *manager = machine_manager(machine);
    struct error error = {0};
    if (!manager)
        return (struct text_list){0};
    if (!session->options.dry_run && geteuid() == 0) {
        progress_activity(&session->progress, "Fetching the package indexes");
        install_refresh(manager, -1, &error);
    }
    /* One repository that is out of reach should not stop an install from another. */
    if (error.kind == ERROR_SYSTEM && manager_has_indexes(manager))
        list_add(&session->warnings,
                 text_format("The package indexes may be out of date: %s.", error.message));
    else
        session->error = error;
    return recommended_offers(machine, manager);
}

const char *packages_simulate(struct session *session, const struct machine *machine,
                              struct text_list packages, struct choice_doc *choice)
{
    const struct package_manager *manager = machine_manager(machine);
    struct simulation simulation = {0};
    progress_activity(&session->progress, "Simulating the install");
    if (!manager_has_indexes(manager) && (session->options.dry_run || geteuid() != 0))
        simulation.doubt = "The package manager cannot simulate this: its indexes have not been fetched.";
    else if (!(session->options.dry_run ? manager_preview : manager_simulate)(manager, packages, &simulation,
                                                                              &session->error))
        return "The package manager cannot install it.";
    choice->installs = simulation.installs;
    choice->removals = simulation.removals;
    choice->doubt = simulation.doubt;
    if (simulation.kernel_packages.count)
        return text_format(
            "It would bring a kernel or its modules (%s), which oclctl leaves to you. To install it: %s",
            text_join(simulation.kernel_packages, ", "), manager_install_command(manager, packages));
    return NULL;
}

static struct text_list without_versions(struct text_list packages)
{
    struct text_list names = {0};
    FOR_EACH (package, packages)
        list_add(&names, text_before(package, " "));
    return names;
}

static const struct step_doc *removal_step(const struct choice_doc *choice)
{
    const char *names = text_join(without_versions(choice->removals), " ");
    return *names ? MAKE(step_doc, .action = ACTION_REMOVE, .subject = names,
                         .text = text_format("Remove %s", names))
                  : NULL;
}

/* Its subject is what was asked for and its value is all that is new, dependencies too. */
static const struct step_doc *install_step(struct text_list packages, struct text_list added)
{
    const char *names = text_join(packages, " ");
    return MAKE(step_doc, .action = ACTION_INSTALL, .subject = names,
                .value = text_or(text_join(added, " "), NULL), .text = text_format("Install %s", names));
}

static struct step_doc_list steps_for(const struct machine *machine, struct text_list packages,
                                      const struct choice_doc *choice, struct text_list added)
{
    struct step_doc_list steps = LIST_OF(step_doc_list, removal_step(choice));
    struct text_list fresh = {0};
    FOR_EACH (package, packages) {
        const char *before = packages_version(machine, package);
        if (before)
            list_add(&steps, MAKE(step_doc, .action = ACTION_UPGRADE, .subject = package, .value = before,
                                  .text = text_format("Upgrade %s from %s", package, before)));
        else
            list_add(&fresh, package);
    }
    list_add_maybe(&steps, fresh.count ? install_step(fresh, added) : NULL);
    return steps;
}

struct step_doc_list packages_planned_steps(const struct machine *machine, struct text_list packages,
                                            const struct choice_doc *choice)
{
    return steps_for(machine, packages, choice, (struct text_list){0});
}

struct step_doc_list packages_install(struct session *session, const struct machine *machine,
                                      struct text_list packages, const struct choice_doc *choice)
{
    struct install_request request = {packages, choice->removals.count > 0, STDERR_FILENO};
    struct text_list added = {0};
    announce(session, text_format("Installing %s", text_join(packages, " ")));
    bool installed = install_packages(machine_manager(machine), request, &added, &session->error);
    session->prober.hung = (struct hang_list){0};
    session->doctor.search = (struct search){0};
    return LIST_IF(installed || added.count, steps_for(machine, packages, choice, added));
}

struct text_list packages_added(struct step_doc_list done)
{
    const struct step_doc *step = DOC_FIND(done, action, ACTION_INSTALL);
    return text_split(step ? step->value : NULL, " ");
}

bool packages_changed(struct step_doc_list steps)
{
    FOR_EACH (step, steps)
        if (list_has_text(TEXTS(ACTION_INSTALL, ACTION_UPGRADE, ACTION_REMOVE), step->action))
            return true;
    return false;
}

/* Dependencies go with what needed them. */
static struct text_list to_remove(const struct step_doc *step)
{
    struct text_list added = text_split(step->value, " "), asked = {0};
    FOR_EACH (package, text_split(step->subject, " "))
        list_add_if(&asked, list_has_text(added, package), package);
    return asked;
}

const char *packages_advise_undo(struct advice_list *advice, const struct machine *machine,
                                 const struct step_doc *step)
{
    const struct package_manager *manager = machine_manager(machine);
    if (text_equal(step->action, ACTION_REMOVE)) {
        advise_install(advice, &machine->os.distro, "what was removed", text_split(step->subject, " "));
        return text_format("Leave removed: %s", step->subject);
    }
    if (text_equal(step->action, ACTION_UPGRADE)) {
        advise(advice, ADVICE_PACKAGE,
               text_format("To go back, install version %s of %s", step->value, step->subject), NULL);
        return text_format("Leave upgraded: %s", step->subject);
    }
    if (!text_equal(step->action, ACTION_INSTALL))
        return NULL;
    struct text_list packages = to_remove(step);
    if (packages.count)
        advise(advice, ADVICE_PREPARE,
               manager ? "Remove the packages, if you no longer want them"
                       : text_format("Remove %s", text_join(packages, " ")),
               manager ? manager_removal_command(manager, packages) : NULL);
    return text_format("Leave installed: %s", step->subject);
}
