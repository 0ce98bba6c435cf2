/* An enabled ICD fails by itself. */
#include "doctor/moves.h"
#include "doctor/rules.h"
#include "machine/binary.h"
#include "machine/library.h"
#include "profile/stack.h"
#include "util/escape.h"
#include "util/files.h"
#include "util/mem.h"

#include <string.h>

enum { LOG_LINES_SHOWN = 4 };

struct patient {
    struct exam *exam;
    const struct icd *icd;
    const struct probe_result *result;
    const char *detail;
    struct list gpus; /* the unserved ones that it is for */
};

/* What to do when no cure is found. */
enum last_resort { TURN_OFF, KEEP_FOR_ITS_GPU, KEEP };

struct symptom {
    enum finding_id id;
    enum last_resort last_resort;
    const char *(*sentence)(
        const struct patient *); /* what follows the file's name; NULL when it is not this */
};

static const char *unreadable(const struct patient *p)
{
    if (icd_is_unreadable(p->exam->repairer, p->exam->machine, p->icd))
        return text_format("may not be read by %s, so the loader passes over it", p->exam->view->user);
    return p->result->state.outcome == OUTCOME_LOAD_FAILED && strstr(p->detail, "Permission denied")
               ? text_format("names a library that %s may not read", p->exam->view->user)
               : NULL;
}

static const char *dead_link(const struct patient *p)
{
    return p->icd->state.kind == FILE_ABSENT ? p->icd->flaw : NULL;
}

static const char *malformed(const struct patient *p)
{
    return p->icd->rejected ? text_format("%s, so the loader %s", p->icd->flaw,
                                          p->icd->stalls ? "waits on it for ever" : "rejects it")
                            : NULL;
}

static const char *off_path(const struct patient *p)
{
    if (p->icd->resolved || strchr(p->icd->library, '/'))
        return NULL;
    const char *found =
        list_first(search_library(&p->exam->repairer->search, p->exam->machine, p->icd->library, NULL));
    return found ? text_format("names %s, which is in %s, where ld.so does not find it", p->icd->library,
                               path_parent(found))
                 : NULL;
}

static const char *dangling(const struct patient *p)
{
    return p->icd->resolved ? NULL : text_format("names %s, which is not there", p->icd->library);
}

static const char *bad_binary(const struct patient *p)
{
    const char *problem = binary_read(&p->exam->machine->tree, p->icd->resolved, false).problem;
    return problem ? text_format("names %s, which %s", p->icd->resolved, problem) : NULL;
}

static const char *version_clash(const struct patient *p)
{
    return p->result->state.outcome == OUTCOME_LOAD_FAILED && strstr(p->detail, ": version `")
               ? text_format("needs a newer %s than the one that is loaded",
                             path_name(text_before(p->detail, ":")))
               : NULL;
}

static const char *lacks_dependency(const struct patient *p)
{
    struct list missing = library_dependencies(p->exam->machine, p->icd->resolved).missing;
    if (!missing.count && strstr(p->detail, ": cannot open shared object file"))
        list_add(&missing, text_before(p->detail, ":"));
    return p->result->state.outcome == OUTCOME_LOAD_FAILED && missing.count
               ? text_format("needs %s, which ld.so does not find", text_join_some(missing, 3))
               : NULL;
}

static const char *hangs(const struct patient *p)
{
    return p->result->state.outcome == OUTCOME_TIMED_OUT
               ? text_format("hangs at step %s, and so will programs that use OpenCL", p->result->state.step)
               : NULL;
}

static const char *crashes(const struct patient *p)
{
    return p->result->state.outcome == OUTCOME_CRASHED
               ? text_format("ends the whole process at step %s", p->result->state.step)
               : NULL;
}

static const char *miscomputes(const struct patient *p)
{
    return p->result->state.outcome == OUTCOME_WRONG_RESULT ? "reports success, and computes a wrong result"
                                                            : NULL;
}

static const char *fails_at(const struct patient *p, struct list steps, const char *what)
{
    return list_has_text(steps, p->result->state.step)
               ? text_format("lists %s, but %s (%s)",
                             device_names(devices_except(p->result->devices, result_working(p->result))),
                             what, text_or(p->result->state.error, "no error code"))
               : NULL;
}

static const char *no_queue(const struct patient *p)
{
    return fails_at(p, LIST_OF("context", "queue"),
                    text_format("cannot make a %s on it", p->result->state.step));
}

static const char *no_build(const struct patient *p)
{
    return fails_at(p, LIST_OF("build"), "cannot build a kernel for it");
}

static const char *no_run(const struct patient *p)
{
    return fails_at(p, LIST_OF("run", "verify"), "cannot run a kernel on it");
}

static const char *no_load(const struct patient *p)
{
    return text_format("names %s, which the loader cannot use", p->icd->resolved);
}

/* The first that applies names the cause. */
static const struct symptom symptoms[] = {
    {ICD_UNREADABLE, KEEP, unreadable},
    {ICD_DANGLING, TURN_OFF, dead_link},
    {ICD_MALFORMED, TURN_OFF, malformed},
    {ICD_LIB_NOT_ON_PATH, TURN_OFF, off_path},
    {ICD_DANGLING, TURN_OFF, dangling},
    {ICD_LOAD_FAILS, TURN_OFF, bad_binary},
    {LIBRARY_VERSION_CLASH, KEEP_FOR_ITS_GPU, version_clash},
    {ICD_DEPENDENCY_MISSING, KEEP_FOR_ITS_GPU, lacks_dependency},
    {ICD_HANGS, TURN_OFF, hangs},
    {ICD_CRASHES, TURN_OFF, crashes},
    {WRONG_RESULT, TURN_OFF, miscomputes},
    {QUEUE_CREATION_FAILS, TURN_OFF, no_queue},
    {BUILD_FAILS, KEEP_FOR_ITS_GPU, no_build},
    {KERNEL_FAILS, TURN_OFF, no_run},
    {ICD_LOAD_FAILS, TURN_OFF, no_load},
};

static void add_evidence(const struct patient *p, struct finding *finding)
{
    struct list log = text_split(p->detail, "\n"), output = text_split(p->result->output, "\n");
    const char *compiler = record_get(p->icd->stack, "compiler_library");
    if (p->icd->rejected)
        return;
    if (p->icd->resolved)
        finding_add_evidence(finding, "%s leads to %s", p->icd->path, p->icd->resolved);
    finding_add_evidence(finding, "Alone, it %s", result_summary(p->result));
    for (size_t i = p->result->state.error ? 0 : 1; i < log.count && i < LOG_LINES_SHOWN; i++)
        finding_add_evidence(finding, "Its log says: %.200s", (const char *)log.items[i]);
    if (output.count)
        finding_add_evidence(finding, "It printed: %.200s", (const char *)list_last(output));
    if (finding->id == BUILD_FAILS && compiler && !library_find(p->exam->machine, compiler))
        finding_add_evidence(finding, "%s is not found, which has caused this error elsewhere", compiler);
}

static void advise_way_out(const struct patient *p, struct finding *finding)
{
    FOR_EACH (const struct gpu, gpu, p->gpus) {
        const struct match *bad = known_bad_for(p->exam, gpu);
        if (bad && bad->stack == p->icd->stack) {
            finding_add_evidence(finding, "This is the known-bad profile %s", bad->profile->id);
            advise(&finding->advice, ADVICE_PREPARE, record_get(bad->profile, "way_out"), NULL);
        }
        exam_advise_runtime(p->exam, finding, gpu, p->icd->resolved ? p->icd->stack : NULL);
    }
}

static void give_up(const struct patient *p, struct finding *finding, enum last_resort last_resort)
{
    struct list others = {0};
    FOR_EACH (const struct device, device, p->exam->working)
        if (!text_equal(device->library, p->icd->real))
            list_add(&others, device);
    bool is_needed = last_resort == KEEP_FOR_ITS_GPU && p->gpus.count;
    FOR_EACH (const struct device, device, result_working(p->result))
        is_needed |= device->gpu && !devices_serve(others, device->gpu);
    advise_way_out(p, finding);
    if (last_resort == KEEP) {
        const char *path = p->icd->state.error || !p->icd->real ? p->icd->path : p->icd->real;
        advise(&finding->advice, ADVICE_OTHER, "Make it readable, and the directories above it",
               escape_command(LIST_OF("sudo", "chmod", "go+r", path)));
    } else if (is_needed ||
               !exam_offer(p->exam, finding, LIST_OF(step_new(STEP_DISABLE, p->icd->file, NULL)))) {
        finding->remedy = text_format("Reinstall %s with all its parts, or use another driver. It is left "
                                      "on, since nothing else serves its GPU.",
                                      p->icd->stack ? stack_name(p->icd->stack) : "the driver");
    }
}

static void treat(const struct patient *p, struct finding *finding, enum last_resort last_resort)
{
    static const enum goal_kind goals[] = {GOAL_DEVICE, GOAL_LOADS};
    /* A variable that merely hides the failing device would pass for loading well. */
    size_t tried = p->result->devices.count ? 1 : COUNT_OF(goals);
    for (size_t i = 0; i < tried; i++)
        if (exam_offer_cure(p->exam, finding,
                            repair(p->exam->repairer, p->exam->machine, p->icd->file, (struct list){0},
                                   (struct goal){goals[i], NULL})))
            return;
    give_up(p, finding, last_resort);
}

static void diagnose(struct exam *exam, const struct icd *icd, struct list open_gpus)
{
    struct patient patient = {exam, icd, exam_result(exam, icd),
                              .detail = text_or(exam_result(exam, icd)->state.detail, "")};
    FOR_EACH (const struct gpu, gpu, open_gpus)
        if (icd_is_meant_for(icd, gpu) || devices_serve(patient.result->devices, gpu))
            list_add(&patient.gpus, gpu);
    const struct symptom *symptom = symptoms;
    const char *sentence;
    while (!(sentence = symptom->sentence(&patient)))
        symptom++;
    struct finding *finding =
        exam_report(exam, symptom->id, SEVERITY_ERROR, icd->file, "%s %s.", icd->file, sentence);
    add_evidence(&patient, finding);
    treat(&patient, finding, symptom->last_resort);
    list_extend(&exam->explained, patient.gpus);
}

static void report_withheld(struct exam *exam, const struct icd *icd)
{
    struct finding *finding = exam_report(exam, ICD_LOAD_FAILS, SEVERITY_WARNING, icd->file, "%s was %s.",
                                          icd->file, exam_result(exam, icd)->state.detail);
    finding->remedy =
        "Test it as an ordinary user, or move the library to a place that only root can write to.";
}

void rule_broken_icds(struct exam *exam)
{
    struct list open_gpus = exam_open_gpus(exam), explained = list_copy(exam->explained);
    FOR_EACH (const struct icd, icd, icds_enabled(exam->machine->icds)) {
        const struct probe_result *result = exam_result(exam, icd);
        if (!result_is_failure(result) || result->loader_failed || list_has(explained, icd))
            continue;
        if (result->withheld)
            report_withheld(exam, icd);
        else
            diagnose(exam, icd, open_gpus);
        list_add(&exam->explained, icd);
    }
}
