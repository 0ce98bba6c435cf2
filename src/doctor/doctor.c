#include "doctor/doctor.h"

#include "doctor/rules/rules.h"
#include "util/mem.h"

/* From the outside in. A rule passes over the GPUs and ICDs that an earlier one has explained. */
static void (*const rules[])(struct observations *) = {
    rule_vendors_unreadable,
    rule_failing_layers,
    rule_login_variables,
    rule_loader_choice,
    rule_shell_hides,
    rule_shell_only,
    rule_node_permission,
    rule_gpu_out_of_reach,
    rule_cache_needed,
    rule_broken_icds,
    rule_fragile_files,
    rule_duplicates,
    rule_conflict,
    rule_came_back,
    rule_gpu_curable,
    rule_gpu_unserved,
    rule_wsl,
    rule_nothing_works,
    rule_empty_platforms,
    rule_spare_drivers,
    rule_dev_link,
    rule_passing_failure,
    rule_untied_gpus,
    rule_login_needed,
    rule_overridden_variables,
    rule_search_cut_short,
};

/* The machine is judged as a fresh login finds it. What the shell adds is a matter for two rules, and a hint
 * for the rest. */
static void set_shell_apart(struct observations *seen, const struct machine *machine)
{
    struct text_list plain = {0}, hints = {0};
    FOR_EACH (assignment, machine->shell) {
        const char *name = text_before(assignment, "=");
        if (!catalog_variable_matters(machine->catalog, name))
            list_add(&plain, assignment);
        else if (!text_equal(assignment_get(machine->login, name), text_after(assignment, "=")))
            list_add(&hints, assignment);
    }
    seen->machine = plain.count == machine->shell.count ? machine : machine_with_shell(machine, plain);
    seen->with_shell = hints.count && seen->doctor->prober ? machine : NULL;
    seen->doctor->hints = hints;
    seen->doctor->search.extra_directories = text_split(assignment_get(hints, "LD_LIBRARY_PATH"), ":");
}

static void run_tests(struct observations *seen)
{
    struct prober *prober = seen->doctor->prober;
    seen->own_test = seen->test = test_machine(prober, seen->machine);
    if (seen->machine->view.group_count != seen->view->group_count)
        seen->own_test = test_machine(prober, machine_with_view(seen->machine, *seen->view));
    seen->working = test_working(seen->test);
    list_extend(&seen->working, devices_except(result_working(seen->test->together), seen->working));
}

struct observations *doctor_examine(struct doctor *doctor, const struct view *view,
                                    const struct machine *machine)
{
    struct observations *seen = NEW(struct observations);
    *seen = (struct observations){.doctor = doctor, .view = view};
    set_shell_apart(seen, machine_with_node_groups(machine_with_view(machine, *view)));
    seen->host = installed_host(seen->machine);
    if (doctor->prober)
        run_tests(seen);
    rule_unsafe_layers(seen);
    if (!rule_loader_withheld(seen) && !rule_loader_missing(seen))
        FOR_EACH_ROW (rule, rules)
            if (!doctor->prober || !doctor->prober->error.kind)
                (*rule)(seen);
    seen->verdict = verdict_reach(seen->own_test, &seen->findings);
    return seen;
}

const struct doctor_doc *diagnosis_describe(const struct observations *seen)
{
    struct advice_list advice = {0};
    struct findings_doc found = {.summary = seen->verdict.headline};
    for (enum severity severity = 0; severity < SEVERITIES; severity++) {
        FOR_EACH (finding, seen->findings) {
            if (finding->severity != severity)
                continue;
            list_add(&found.findings, finding_describe(finding));
            if (severity != SEVERITY_NOTE && !finding->fixable)
                list_extend(&advice, finding->advice);
        }
    }
    if (advice.count)
        advise(&advice, ADVICE_FINISH, "Test again", "oclctl doctor");
    const struct test_doc *test = seen->test ? test_describe(seen->own_test, seen->view) : NULL;
    return MAKE(doctor_doc, .found = COPY(found), .view = test ? test->view : NULL,
                .advice = advice_describe(advice), .test = test);
}
