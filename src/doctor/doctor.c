#include "doctor/doctor.h"

#include "doctor/rules.h"
#include "util/mem.h"

/* From the outside in. A rule passes over the GPUs and ICDs that an earlier one has explained. */
static void (*const rules[])(struct exam *) = {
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
static void set_shell_apart(struct exam *exam, const struct machine *machine)
{
    struct list plain = {0}, hints = {0};
    FOR_EACH (const char, assignment, machine->shell) {
        const char *name = text_before(assignment, "=");
        if (!catalog_variable_matters(machine->catalog, name))
            list_add(&plain, assignment);
        else if (!text_equal(assignment_get(machine->login, name), text_after(assignment, "=")))
            list_add(&hints, assignment);
    }
    exam->machine = plain.count == machine->shell.count ? machine : machine_with_shell(machine, plain);
    exam->with_shell = hints.count && exam->repairer->prober ? machine : NULL;
    exam->repairer->hints = hints;
    exam->repairer->search.extra_directories = text_split(assignment_get(hints, "LD_LIBRARY_PATH"), ":");
}

static void run_surveys(struct exam *exam)
{
    struct prober *prober = exam->repairer->prober;
    exam->own_survey = exam->survey = survey_machine(prober, exam->machine);
    if (exam->machine->view.group_count != exam->view->group_count)
        exam->own_survey = survey_machine(prober, machine_with_view(exam->machine, *exam->view));
    exam->working = survey_working(exam->survey);
    list_extend(&exam->working, devices_except(result_working(exam->survey->together), exam->working));
}

struct exam *doctor_examine(struct repairer *repairer, const struct view *view, const struct machine *machine)
{
    struct exam *exam = NEW(struct exam);
    *exam = (struct exam){.repairer = repairer, .view = view};
    set_shell_apart(exam, machine_with_node_groups(machine_with_view(machine, *view)));
    exam->host = installed_host(exam->machine);
    if (repairer->prober)
        run_surveys(exam);
    rule_unsafe_layers(exam);
    if (!rule_loader_withheld(exam) && !rule_loader_missing(exam))
        FOR_EACH_ROW (rule, rules)
            if (!repairer->prober || !repairer->prober->error.kind)
                (*rule)(exam);
    exam->verdict = verdict_reach(exam->own_survey, &exam->findings);
    return exam;
}

json_t *exam_to_json(const struct exam *exam)
{
    struct list advice = {0};
    json_t *document = json_object();
    doc_set_text(document, "summary", exam->verdict.headline);
    doc_set(document, "view", exam->survey ? view_to_json(exam->view) : NULL);
    json_t *findings = doc_new_array(document, "findings");
    for (enum severity severity = 0; severity < SEVERITIES; severity++) {
        FOR_EACH (const struct finding, finding, exam->findings) {
            if (finding->severity != severity)
                continue;
            json_array_append(findings, finding_to_json(finding));
            if (severity != SEVERITY_NOTE && !finding->fixable)
                list_extend(&advice, finding->advice);
        }
    }
    if (advice.count)
        advise(&advice, ADVICE_FINISH, "Test again", "oclctl doctor");
    doc_set(document, "advice", advice_to_json(advice));
    doc_set(document, "test", exam->survey ? survey_to_json(exam->own_survey, exam->view) : NULL);
    return document;
}
