/* The caller's shell sees other devices than a fresh login does. */
#include "doctor/experiment.h"
#include "doctor/rules.h"
#include "machine/environment.h"
#include "util/escape.h"

static struct list working_with(const struct exam *exam, const struct machine *machine)
{
    return result_working(probe_together(exam->repairer->prober, machine));
}

static struct list working_without(const struct exam *exam, struct list hints)
{
    struct list shell = exam->with_shell->shell;
    FOR_EACH (const char, hint, hints)
        assignment_set(&shell, text_before(hint, "="), NULL);
    return working_with(exam, machine_with_shell(exam->with_shell, shell));
}

static struct list names_of(struct list assignments)
{
    struct list names = {0};
    FOR_EACH (const char, assignment, assignments)
        list_add(&names, text_before(assignment, "="));
    return names;
}

/* The fewest variables whose removal brings `devices` back (`present`), or takes them away. */
static struct list culprits(const struct exam *exam, struct list devices, bool present)
{
    struct list hints = exam->repairer->hints;
    FOR_EACH (const char, hint, exam->repairer->hints) {
        struct list fewer = list_without(hints, hint);
        if (fewer.count && (devices_except(devices, working_without(exam, fewer)).count == 0) == present)
            hints = fewer;
    }
    return hints;
}

void rule_shell_hides(struct exam *exam)
{
    if (!exam->with_shell)
        return;
    const struct probe_result *here = probe_together(exam->repairer->prober, exam->with_shell);
    if (here->withheld)
        exam_report(exam, NOT_LOADED_AS_ROOT, SEVERITY_WARNING, "this shell",
                    "What this shell's variables lead to was %s.", here->state.detail)
            ->remedy = WITHHELD_REMEDY;
    struct list left = result_working(here),
                lost = experiment_gain(exam->repairer->prober, here, exam->survey->together);
    if (!lost.count)
        return;
    struct list hints = culprits(exam, lost, true), names = names_of(hints);
    bool other_loader = !text_equal(exam->with_shell->loader.path, exam->machine->loader.path) &&
                        list_has_text(names, "LD_LIBRARY_PATH");
    struct finding *finding =
        exam_report(exam, other_loader ? WRONG_LOADER : LOADER_ENV_OVERRIDE, severity_of_loss(lost, left),
                    text_join(names, ", "), "In this shell, %s hides %s. A fresh login sees it.",
                    text_join(hints, " with "), device_names(lost));
    if (other_loader)
        finding_add_evidence(finding, "It makes programs use the loader %s", exam->with_shell->loader.path);
    advise(&finding->advice, ADVICE_OTHER, "Unset it here, and in the start-up file that sets it",
           text_format("unset %s", escape_command(names)));
}

/* One library's share of the cure. An ICD that the user turned off stays off. */
static const struct cure *cure_device(struct exam *exam, const struct device *device)
{
    const struct icd *icd = icd_leading_to(exam->machine, device->library);
    const struct found_driver *driver = device->library ? driver_at(exam->machine, device->library) : NULL;
    if (!driver || (icd && !icd->enabled))
        return NULL;
    return cure_by_driver(exam, driver, (struct goal){device->gpu ? GOAL_GPU : GOAL_ANY, device->gpu});
}

static void report_shell_only(struct exam *exam, struct list devices)
{
    struct list hints = culprits(exam, devices, false);
    struct finding *finding = exam_report(
        exam, SHELL_ONLY, severity_of_loss(devices, exam->working), text_join(names_of(hints), ", "),
        "%s works only through this shell's %s. SSH commands, cron jobs and services do not get it.",
        device_names(devices), text_join(names_of(hints), " and "));
    const struct device *first = list_first(devices);
    finding->gpu = first->gpu;
    FOR_EACH (const char, hint, hints)
        finding_add_evidence(finding, "This shell has %s", hint);
    finding_add_evidence(finding, "In a fresh login the test %s", result_summary(exam->survey->together));
    if (!exam_offer_cure(exam, finding, cure_device(exam, first)))
        finding->remedy =
            "Set the same variables wherever it is needed, or turn its driver on with 'oclctl use'.";
    exam_explain_devices(exam, devices);
}

void rule_shell_only(struct exam *exam)
{
    struct list gained = exam->with_shell
                             ? devices_except(working_with(exam, exam->with_shell), exam->working)
                             : (struct list){0};
    if (gained.count && !experiment_holds(exam->repairer->prober, exam->survey->together,
                                          probe_together(exam->repairer->prober, exam->with_shell)))
        return;
    while (gained.count) {
        struct list of_one_driver = {0};
        FOR_EACH (const struct device, device, gained)
            if (device == list_first(gained) ||
                text_equal(device->library, ((const struct device *)list_first(gained))->library))
                list_add(&of_one_driver, device);
        report_shell_only(exam, of_one_driver);
        FOR_EACH (const struct device, device, of_one_driver)
            gained = list_without(gained, device);
    }
}

void rule_login_needed(struct exam *exam)
{
    struct list running = view_running_login(exam->view), shell = list_copy(exam->machine->shell),
                missing = {0};
    if (!exam->survey || exam->machine->real || !running.count)
        return;
    FOR_EACH (const char, assignment, exam->machine->login) {
        const char *name = text_before(assignment, "="), *value = assignment_get(running, name);
        /* A value of this shell's own is rule_shell_hides' matter, where that rule sees the shell. */
        if (!catalog_knows_variable(exam->machine->catalog, name) || (value && !exam->view->fresh_login) ||
            text_equal(value, text_after(assignment, "=")))
            continue;
        list_add(&missing, assignment);
        list_add(&shell, value ? text_format("%s=%s", name, value) : name);
    }
    struct prober *prober = exam->repairer->prober;
    struct list lost =
        missing.count
            ? experiment_gain(prober, probe_together(prober, machine_with_shell(exam->machine, shell)),
                              exam->survey->together)
            : (struct list){0};
    if (!lost.count)
        return;
    struct finding *finding =
        exam_report(exam, LOGIN_NEEDED, SEVERITY_WARNING, text_join(names_of(missing), ", "),
                    "This login lacks %s, which %s sets, so its programs do not get %s.",
                    text_join(missing, " and "), ENVIRONMENT_FILE, device_names(lost));
    advise(&finding->advice, ADVICE_OTHER, "Log in again, or set it in this shell",
           text_format("export %s", escape_command(missing)));
}

void rule_overridden_variables(struct exam *exam)
{
    FOR_EACH (const char, assignment, exam->machine->login) {
        const char *name = text_before(assignment, "=");
        struct override override =
            catalog_knows_variable(exam->machine->catalog, name)
                ? environment_override(&exam->machine->tree, name, assignment_get(exam->machine->login, name))
                : (struct override){0};
        if (override.file)
            exam_report(exam, VARIABLE_OVERRIDDEN, SEVERITY_WARNING, name, "%s", override_text(override))
                ->remedy =
                text_format("Remove that line from %s, or make it agree with %s.", override.file, assignment);
    }
}
