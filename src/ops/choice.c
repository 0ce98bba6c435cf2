#include "ops/choice.h"

#include "change/journal.h"
#include "ops/ops.h"
#include "plan/verdict.h"

bool choice_add_steps(struct choice *choice, struct list steps, struct error *error)
{
    choice->machine = predict(choice->machine, steps, NULL, error);
    list_extend(&choice->steps, steps);
    return choice->machine != NULL;
}

static void note_as_brought_along(struct step *step, const struct machine *before, const char *file)
{
    const struct library_path *listed =
        step->kind == STEP_PATH_ADD
            ? list_first(ldconf_listings(&before->tree, before->ldconf.paths, step->subject))
            : NULL;
    if (step->kind == STEP_SET)
        step->previous = assignment_get(before->login, step->subject);
    if (listed)
        step->previous = "off";
    if (step->kind == STEP_SET || (step->kind == STEP_PATH_ADD && !(listed && listed->enabled)))
        step->for_icd = file;
}

static bool add_if_it_works(struct choice *choice, struct session *session, const char *file)
{
    progress_stage(&session->progress, text_format("Trying %s", file));
    const struct cure *cure = repair_fully(&session->repairer, choice->machine, file);
    if (!cure)
        return false;
    FOR_EACH (struct step, step, cure->steps)
        note_as_brought_along(step, machine_real(choice->machine), file);
    list_extend(&choice->steps, cure->steps);
    list_add_new_text(&choice->files, file);
    choice->machine = cure->machine;
    return true;
}

static bool add_as_it_is(struct choice *choice, struct session *session, const char *file)
{
    list_add_new_text(&choice->files, file);
    return choice_add_steps(choice, LIST_OF(step_new(STEP_ENABLE, file, NULL)), &session->error);
}

bool choice_add_file(struct choice *choice, struct session *session, const char *file)
{
    return add_if_it_works(choice, session, file) || add_as_it_is(choice, session, file);
}

bool choice_add_names(struct choice *choice, struct session *session, struct list names)
{
    if (!session_icds(session, choice->machine, names, &choice->names).count)
        return false;
    FOR_EACH (const char, name, names) {
        struct list files = icd_files(session_icds(session, choice->machine, LIST_OF(name), NULL)),
                    idle = {0};
        FOR_EACH (const char, file, files)
            if (!add_if_it_works(choice, session, file))
                list_add(&idle, file);
        FOR_EACH (const char, file, idle) {
            if (idle.count < files.count)
                list_add(&choice->notes, text_format("%s is left out: no device of its own passes.", file));
            else if (!add_as_it_is(choice, session, file))
                return false;
        }
    }
    return true;
}

/* Those that it works on. With `or_meant`, one that works on none counts for those that it is made for. */
static struct list gpus_of(struct session *session, const struct machine *machine, const struct icd *icd,
                           bool or_meant)
{
    const struct probe_result *result = repair_observe(&session->repairer, machine, icd);
    struct list working = result_working(result), gpus = {0};
    FOR_EACH (const struct gpu, gpu, machine->gpus)
        if (devices_serve(working, gpu) ||
            (or_meant && !working.count &&
             (icd_is_meant_for(icd, gpu) || devices_serve(result->devices, gpu))))
            list_add(&gpus, gpu);
    return gpus;
}

static const struct gpu *first_gpu(struct list gpus, struct list others, bool among_them)
{
    FOR_EACH (const struct gpu, gpu, gpus)
        if (list_has(others, gpu) == among_them)
            return gpu;
    return NULL;
}

/* A GPU that would be left unserved without `rival`. */
static const struct gpu *dependent_on(struct session *session, const struct machine *before,
                                      const struct icd *rival, struct list staying, struct list claimed)
{
    struct list covered = list_copy(claimed);
    FOR_EACH (const struct icd, icd, list_without(staying, rival))
        list_extend(&covered, gpus_of(session, before, icd, false));
    return first_gpu(gpus_of(session, before, rival, false), covered, false);
}

static struct list rivals_of(struct choice *choice, struct session *session, const struct machine *before)
{
    struct list rivals = {0}, claimed = {0}, staying = icds_enabled(before->icds);
    FOR_EACH (const char, file, choice->files)
        list_extend(&claimed,
                    gpus_of(session, choice->machine, icd_by_file(choice->machine->icds, file), true));
    FOR_EACH (const struct icd, icd, icds_enabled(before->icds)) {
        bool competes =
            session->options.only || first_gpu(gpus_of(session, before, icd, true), claimed, true);
        if (!competes || list_has_text(choice->files, icd->file))
            continue;
        const struct gpu *dependent =
            session->options.only ? NULL : dependent_on(session, before, icd, staying, claimed);
        if (dependent) {
            list_add(&choice->notes,
                     text_format("%s stays on: it alone serves %s.", icd->file, gpu_label(dependent)));
        } else {
            list_add(&rivals, icd->file);
            staying = list_without(staying, icd);
        }
    }
    return rivals;
}

static struct step *taking_back(const struct machine *machine, const json_t *step)
{
    const char *subject = doc_text(step, "subject"), *previous = text_or(doc_text(step, "previous"), NULL);
    if (step_kind_named(doc_text(step, "action")) == STEP_PATH_ADD)
        return step_new(previous ? STEP_PATH_DISABLE : STEP_PATH_REMOVE, subject, NULL);
    if (!text_equal(assignment_get(machine->login, subject), doc_text(step, "value")))
        return NULL;
    return step_new(previous ? STEP_SET : STEP_UNSET, subject, previous);
}

/* What `use` once brought along for the rivals, unless a later change has touched it. */
static struct list leftovers_of(const struct choice *choice, const struct machine *before, struct list rivals)
{
    struct list steps = {0};
    json_t *touched = json_object();
    FOR_EACH (const struct step, step, choice->steps)
        doc_set_flag(touched, step->subject, true);
    FOR_EACH (const json_t, entry, rivals.count ? journal_summaries(&before->tree) : (struct list){0}) {
        FOR_EACH (const json_t, step,
                  doc_flag(entry, "undone") || doc_number(entry, "undoes")
                      ? (struct list){0}
                      : list_reversed(doc_list(entry, "steps"))) {
            if (!doc_flag(touched, doc_text(step, "subject")) && list_has_text(rivals, doc_text(step, "for")))
                list_add(&steps, taking_back(before, step));
            doc_set_flag(touched, doc_text(step, "subject"), true);
        }
    }
    return steps;
}

static bool holds(struct session *session, const struct machine *before, const struct plan *plan)
{
    struct prober *prober = session->repairer.prober;
    const struct machine *after = predict_quietly(before, plan->steps);
    if (!after)
        return false;
    if (prober)
        return !verdict_objections(plan, survey_machine(prober, before), survey_machine(prober, after)).count;
    FOR_EACH (const char, file, plan->chosen)
        if (result_is_failure(repair_observe(&session->repairer, after, icd_by_file(after->icds, file))))
            return false;
    return true;
}

void choice_propose(struct choice *choice, struct session *session, const struct machine *before,
                    struct plan *plan)
{
    /* All at once, so that asking about them one by one below costs nothing. */
    if (session->repairer.prober)
        survey_machine(session->repairer.prober, before);
    struct list rivals = rivals_of(choice, session, before);
    FOR_EACH (const char, rival, rivals)
        list_add(&choice->steps, step_new(STEP_DISABLE, rival, NULL));
    list_extend(&plan->notes, choice->notes);
    plan->names = choice->names;
    plan->chosen = choice->files;
    plan->steps = choice->steps;
    FOR_EACH (const struct step, leftover, leftovers_of(choice, before, rivals)) {
        struct plan tidier = {
            .steps = list_copy(plan->steps), .chosen = plan->chosen, .needs_gpu = plan->needs_gpu};
        list_add(&tidier.steps, leftover);
        if (holds(session, before, &tidier))
            plan->steps = tidier.steps;
    }
}

struct use_request {
    struct session *session;
    struct list names;
};

static bool plan_use(void *context, const struct machine *machine, struct proposal *proposal,
                     struct error *error)
{
    const struct use_request *request = context;
    struct choice choice = {.machine = machine};
    proposal->plan.needs_gpu = true;
    if (choice_add_names(&choice, request->session, request->names))
        choice_propose(&choice, request->session, machine, &proposal->plan);
    return !error->kind;
}

json_t *op_use(struct session *session, struct list arguments)
{
    return session_change(session, plan_use, &(struct use_request){session, arguments}, false);
}
