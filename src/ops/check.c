/* `test`, `doctor` and `fix`. */
#include "doctor/doctor.h"
#include "doctor/experiment.h"
#include "ops/choice.h"
#include "ops/ops.h"

/* Each round takes one remedy, and each ICD may need several. */
enum { ROUNDS_MAX = 200 };

static void warn_of_roots_view(struct session *session, const struct machine *machine)
{
    struct text_list closed = {0};
    FOR_EACH (gpu, machine->gpus)
        FOR_EACH (node, gpu->nodes)
            if ((tree_stat(&machine->tree, node).mode & S_IRWXO & ~(mode_t)S_IXOTH) != (S_IROTH | S_IWOTH))
                list_add_new_text(&closed, node);
    if (closed.count && session->view.uid == 0 && !session->options.root)
        list_add(&session->warnings,
                 text_format(
                     "This is root's view. Other users may not be able to open %s: check with --user NAME.",
                     text_join_some(closed, 3)));
}

/* An ICD that is off lacks the paths and variables that `use` would bring, so it is tested with them. */
static const struct test *test_named(struct session *session, const struct machine *machine,
                                     struct text_list arguments, json_t **names, struct text_list *notes)
{
    struct choice choice = {.machine = machine};
    struct icd_list icds = {0};
    if (!session_icds(session, machine, arguments, names).count)
        return NULL;
    FOR_EACH (name, arguments) {
        struct icd_list named = session_icds(session, machine, TEXTS(name), NULL), on = icds_enabled(named);
        FOR_EACH (icd, on)
            list_add_new_text(&choice.files, icd->file);
        if (!on.count && !choice_add_names(&choice, session, TEXTS(name)))
            return NULL;
        FOR_EACH (icd, LIST_IF(on.count, named))
            if (!icd->enabled && !choice_add_file(&choice, session, icd->file))
                return NULL;
    }
    *notes = choice.notes;
    if (choice.steps.count)
        list_add(notes, text_format("Tested as if this were done, which 'oclctl use' does: %s.",
                                    steps_text(choice.steps)));
    FOR_EACH (file, choice.files)
        list_add(&icds, icd_by_file(choice.machine->icds, file));
    return test_icds(&session->prober, choice.machine, icds);
}

json_t *op_test(struct session *session, struct text_list arguments)
{
    const struct machine *machine = session_may_probe(session, "a test") ? session_machine(session) : NULL;
    json_t *names = NULL;
    struct text_list notes = {0};
    if (!machine)
        return NULL;
    progress_activity(&session->progress, "Running the test kernel");
    const struct test *test = arguments.count ? test_named(session, machine, arguments, &names, &notes)
                                              : test_machine(&session->prober, machine);
    if (!test || !prober_ok(&session->prober, &session->error))
        return NULL;
    warn_of_roots_view(session, machine);
    session->check_failed = !test_passes(test);
    return test_answer_doc_write(
        MAKE(test_answer_doc, .test = test_describe(test, &session->view), .names = names, .notes = notes));
}

static const struct diagnosis *examine(struct session *session, const struct machine *machine)
{
    if (!machine)
        return NULL;
    progress_activity(&session->progress, "Looking for causes");
    const struct diagnosis *diagnosis = doctor_examine(&session->doctor, &session->view, machine);
    if (!prober_ok(&session->prober, &session->error))
        return NULL;
    warn_of_roots_view(session, machine);
    session->check_failed = diagnosis->verdict.failed;
    return diagnosis;
}

json_t *op_doctor(struct session *session, struct text_list arguments)
{
    (void)arguments;
    const struct diagnosis *diagnosis = examine(session, session_machine_with_versions(session));
    return diagnosis ? doctor_doc_write(diagnosis_describe(diagnosis)) : NULL;
}

struct fixing {
    struct session *session;
    struct text_list wanted; /* "ID" or "ID:SUBJECT"; none means every error */
    const struct machine *machine;
    const struct diagnosis *first, *last;
    struct finding_list fixed;
};

static bool is_wanted(const struct fixing *fixing, const struct finding *finding)
{
    const char *id = finding_name(finding->id);
    if (fixing->wanted.count)
        return list_has_text(fixing->wanted, id) ||
               list_has_text(fixing->wanted, text_format("%s:%s", id, finding->subject));
    /* Once one GPU has been mended, the next counts only as a warning. It was an error when we began. */
    return finding->severity == SEVERITY_ERROR ||
           (finding->gpu && !devices_have_gpu(fixing->first->seen->working) &&
            !findings_include(fixing->first->findings, GPU_BUSY));
}

static struct finding *next_to_fix(const struct fixing *fixing, struct text_list taken)
{
    FOR_EACH (finding, fixing->last->findings)
        if (finding->fixable && is_wanted(fixing, finding) &&
            !list_has_text(taken, steps_text(finding->steps)))
            return finding;
    return NULL;
}

/* One fault hides another, so it looks again after each remedy, on the machine as it would then be. */
static bool collect_remedies(struct fixing *fixing, struct error *error)
{
    struct session *session = fixing->session;
    struct text_list taken = {0};
    fixing->fixed = (struct finding_list){0};
    fixing->first = fixing->last = doctor_examine(&session->doctor, &session->view, fixing->machine);
    for (struct finding *finding; taken.count < ROUNDS_MAX && (finding = next_to_fix(fixing, taken));) {
        list_add(&taken, steps_text(finding->steps));
        list_add(&fixing->fixed, finding);
        const struct machine *mended = predict(fixing->last->seen->machine, finding->steps, NULL, error);
        if (!mended)
            return false;
        fixing->last = doctor_examine(&session->doctor, &session->view,
                                      machine_with_shell(mended, fixing->machine->shell));
    }
    return true;
}

/* The last try, after every experiment. A hang has had its own. */
static bool failures_repeat(const struct fixing *fixing)
{
    FOR_EACH (finding, fixing->fixed)
        if (finding->failure && finding->failure->state.outcome != OUTCOME_TIMED_OUT &&
            !failure_repeats(&fixing->session->prober, finding->failure))
            return false;
    return true;
}

static bool plan_fix(void *context, const struct machine *machine, struct proposal *proposal,
                     struct error *error)
{
    struct fixing *fixing = context;
    struct session *session = fixing->session;
    fixing->machine = machine_with_shell(machine, session->options.root ? (struct text_list){0}
                                                                        : view_shell(&session->view));
    progress_activity(&session->progress, "Looking for causes");
    session->doctor.will_act = true;
    /* A driver that has passed once is never turned off, so this ends. */
    do {
        if (!collect_remedies(fixing, error))
            return false;
    } while (!session->prober.error.kind && !failures_repeat(fixing));
    session->doctor.will_act = false;
    proposal->plan.must_hold = true;
    struct fixed_doc *fix = NEW(struct fixed_doc);
    proposal->fix = fix;
    FOR_EACH (finding, fixing->fixed) {
        list_extend(&proposal->plan.steps, finding->steps);
        list_add(&fix->fixed, finding_describe(finding));
    }
    return true;
}

json_t *op_fix(struct session *session, struct text_list arguments)
{
    FOR_EACH (wanted, arguments) {
        if (finding_named(text_before(wanted, ":")) == FINDING_IDS) {
            fail(&session->error, ERROR_USAGE,
                 "there is no finding called '%s'. 'oclctl doctor' shows this machine's", wanted);
            return NULL;
        }
    }
    struct fixing fixing = {session, .wanted = arguments};
    struct change_doc *change = session_change(session, plan_fix, &fixing, true);
    if (session->error.kind)
        return change_doc_write(change);
    const struct diagnosis *diagnosis =
        change->changed ? examine(session, machine_reread(fixing.machine)) : fixing.first;
    if (!diagnosis) {
        /* The change stands, so the exit status must not say that it does not. */
        list_add(&session->warnings, text_format("The last look was cut short: %s.", session->error.message));
        session->error = (struct error){0};
        diagnosis = fixing.last;
    }
    session->check_failed = diagnosis->verdict.failed;
    const struct doctor_doc *left = diagnosis_describe(diagnosis);
    /* A dry run still has every fault. The advice is for those that the plan would leave. */
    change->advice = (session->options.dry_run ? diagnosis_describe(fixing.last) : left)->advice;
    change->left = left->found;
    change->test = change->test ? change->test : left->test;
    return change_doc_write(change);
}
