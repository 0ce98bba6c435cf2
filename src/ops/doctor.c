/* `doctor`. */
#include "doctor/programs/programs.h"
#include "ops/examine.h"
#include "ops/last_good.h"
#include "ops/ops.h"

static struct doctor_doc *examine_program(struct session *session, const struct machine *machine,
                                          struct text_list command)
{
    const struct program *program = examine_find_program(session, machine, command);
    if (!program)
        return NULL;
    progress_activity(&session->progress, text_format("Testing as %s", program->name));
    struct examination examination = examine(session, machine, program);
    session->check_failed = examination.diagnosis->verdict.failed;
    if (!program->service)
        examine_warn_of_root(session, machine);
    return examination_describe(examination);
}

/* Compares the test with the last good state, and records a pass. Gives the differences if a device was lost.
 */
static const struct diff_doc *hold_against_record(struct session *session, const struct diagnosis *diagnosis)
{
    if (!diagnosis->seen->own_test || session->prober.error.kind)
        return NULL;
    struct comparison *comparison = last_good_compare(session, diagnosis->seen->own_test);
    last_good_record(session, comparison);
    return comparison->lost.count ? comparison_describe(comparison) : NULL;
}

static struct doctor_doc *examine_machine(struct session *session, const struct machine *machine)
{
    /* Before any driver runs, since one may make the nodes that a service lacks. */
    struct program_list programs = programs_find(machine);
    session->doctor.asked_next = programs_views(machine, programs);
    progress_activity(&session->progress, "Looking for causes");
    struct diagnosis *diagnosis = doctor_examine(&session->doctor, &session->view, machine);
    struct program_doc_list verdicts = programs_survey(diagnosis, machine, programs);
    struct doctor_doc *document = diagnosis_describe(diagnosis);
    document->programs = verdicts;
    document->last_worked = hold_against_record(session, diagnosis);
    session->check_failed = diagnosis->verdict.failed;
    examine_warn_of_root(session, machine);
    return document;
}

json_t *op_doctor(struct session *session, struct text_list arguments)
{
    struct text_list command = list_tail(arguments, 1);
    if (arguments.count && !text_equal(list_first(arguments), "--")) {
        fail(&session->error, ERROR_USAGE,
             "usage: oclctl doctor [--for PROGRAM | --service UNIT | -- COMMAND...]");
        return NULL;
    }
    const struct machine *machine = !command.count || session_may_probe(session, "running a command")
                                        ? session_machine_with_versions(session)
                                        : NULL;
    if (!machine)
        return NULL;
    const struct doctor_doc *document = command.count || examine_has_program(session)
                                            ? examine_program(session, machine, command)
                                            : examine_machine(session, machine);
    return document && prober_ok(&session->prober, &session->error) ? doctor_doc_write(document) : NULL;
}
