/* An enabled ICD fails by itself. */
#include "doctor/moves.h"
#include "doctor/rules.h"
#include "doctor/turn_off.h"
#include "machine/binary.h"
#include "machine/library.h"
#include "profile/stack.h"
#include "util/escape.h"
#include "util/files.h"
#include "util/mem.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { LOG_LINES_SHOWN = 4 };

struct patient {
    struct exam *exam;
    const struct icd *icd;
    const struct probe_result *result;
    const char *detail;
    struct list gpus; /* the unserved ones that it is for */
};

struct symptom {
    enum finding_id id;
    enum ground ground; /* for turning it off, when no cure is found */
    const char *(*sentence)(
        const struct patient *); /* what follows the file's name; NULL when it is not this */
};

static bool output_means(const struct patient *p, const char *error)
{
    return p->result->state.outcome == OUTCOME_LOAD_FAILED &&
           catalog_error_in(p->exam->machine->catalog, error, p->detail);
}

/* ld.so passes over what it may not read, and then says that the library does not exist. */
static const char *closed_library(const struct patient *p)
{
    const struct machine *machine = p->exam->machine;
    if (!p->exam->survey || p->result->state.outcome != OUTCOME_LOAD_FAILED || !p->icd->library)
        return NULL;
    FOR_EACH (const char, path,
              p->icd->resolved ? library_dependencies(machine, p->icd->resolved).found : (struct list){0})
        if (!view_may(&machine->view, &machine->tree, path, R_OK))
            return path;
    struct list places = LIST_OF(p->icd->library);
    FOR_EACH (const struct cached_library, cached, ldcache_lookup(machine->cache, p->icd->library))
        list_add(&places, cached->path);
    FOR_EACH (const char, path, p->icd->resolved ? (struct list){0} : places)
        if (*path == '/' && tree_stat(&machine->tree, path).error == EACCES)
            return path;
    return output_means(p, "library-unreadable") ? text_before(p->detail, ":") : NULL;
}

static const char *unreadable(const struct patient *p)
{
    if (icd_is_unreadable(p->exam->repairer, p->exam->machine, p->icd))
        return text_format("may not be read by %s, so the loader passes over it", p->exam->view->user);
    return closed_library(p)
               ? text_format("needs %s, which %s may not read", closed_library(p), p->exam->view->user)
               : NULL;
}

static const char *dead_link(const struct patient *p)
{
    return p->icd->state.kind == FILE_ABSENT ? p->icd->flaw : NULL;
}

static const char *malformed(const struct patient *p)
{
    bool loads_from_some_directories = text_contains(p->icd->flaw, "relative path");
    if (!p->icd->rejected || loads_from_some_directories)
        return p->icd->rejected ? p->icd->flaw : NULL;
    return text_format("%s, so the loader %s", p->icd->flaw,
                       p->icd->stalls ? "waits on it for ever" : "rejects it");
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
    if (p->icd->resolved)
        return NULL;
    search_library(&p->exam->repairer->search, p->exam->machine, path_name(p->icd->library), NULL);
    return text_format("names %s, which %s", p->icd->library,
                       p->exam->repairer->search.cut_short
                           ? "ld.so does not find. The search for it was cut short"
                           : "is not there");
}

static const char *bad_binary(const struct patient *p)
{
    const char *problem = binary_read(&p->exam->machine->tree, p->icd->resolved, false).problem;
    return problem ? text_format("names %s, which %s", p->icd->resolved, problem) : NULL;
}

static const char *version_clash(const struct patient *p)
{
    return output_means(p, "library-too-old") ? text_format("needs a newer %s than the one that is loaded",
                                                            path_name(text_before(p->detail, ":")))
                                              : NULL;
}

static const char *lacks_dependency(const struct patient *p)
{
    struct list missing = library_dependencies(p->exam->machine, p->icd->resolved).missing;
    if (!missing.count && output_means(p, "library-missing"))
        list_add(&missing, text_before(p->detail, ":"));
    return p->result->state.outcome == OUTCOME_LOAD_FAILED && missing.count
               ? text_format("needs %s, which ld.so does not find", text_join_some(missing, 3))
               : NULL;
}

static const char *hangs(const struct patient *p)
{
    return p->result->state.outcome != OUTCOME_TIMED_OUT ? NULL
           : p->result->starved
               ? text_format("gave no answer at step %s, in a test that hardly got to run",
                             p->result->state.step)
               : text_format("hangs at step %s, and so will programs that use OpenCL", p->result->state.step);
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
    {ICD_UNREADABLE, GROUND_FAILING, unreadable},
    {ICD_DANGLING, GROUND_DEAD_FILE, dead_link},
    {ICD_MALFORMED, GROUND_DEAD_FILE, malformed},
    {ICD_LIB_NOT_ON_PATH, GROUND_FAILING, off_path},
    {ICD_DANGLING, GROUND_DEAD_FILE, dangling},
    {ICD_LOAD_FAILS, GROUND_DEAD_FILE, bad_binary},
    {LIBRARY_VERSION_CLASH, GROUND_FAILING, version_clash},
    {ICD_DEPENDENCY_MISSING, GROUND_FAILING, lacks_dependency},
    {ICD_HANGS, GROUND_HARMFUL, hangs},
    {ICD_CRASHES, GROUND_HARMFUL, crashes},
    {WRONG_RESULT, GROUND_HARMFUL, miscomputes},
    {QUEUE_CREATION_FAILS, GROUND_FAILING, no_queue},
    {BUILD_FAILS, GROUND_FAILING, no_build},
    {KERNEL_FAILS, GROUND_FAILING, no_run},
    {ICD_LOAD_FAILS, GROUND_DEAD_FILE, no_load},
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

/* A file that leads to a real driver is not dead for everyone, nor is one whose library may yet be found. */
static bool is_dead(const struct patient *p)
{
    const struct icd *icd = p->icd;
    if (icd->stalls || !icd->library)
        return true;
    if (!icd->resolved)
        return strchr(icd->library, '/') || !p->exam->repairer->search.cut_short;
    struct binary binary = binary_read(&p->exam->machine->tree, icd->resolved, true);
    return !binary.is_driver && !binary.other_word_size;
}

static void give_up(const struct patient *p, struct finding *finding, enum ground ground)
{
    enum finding_id symptom = finding->id;
    advise_way_out(p, finding);
    if (symptom == ICD_UNREADABLE) {
        advise(&finding->advice, ADVICE_OTHER, "Make it readable, and the directories above it",
               escape_command(LIST_OF("sudo", "chmod", "go+r", text_or(closed_library(p), p->icd->path))));
        return;
    }
    ground = ground == GROUND_DEAD_FILE && !is_dead(p) ? GROUND_FAILING : ground;
    if (turn_off_offer(p->exam, finding, ground, LIST_OF(p->icd),
                       (struct fault){LIST_OF(p->icd), p->result}) ||
        finding->id != symptom)
        return;
    finding->remedy = text_format("Reinstall %s with all its parts, or use another driver. It is left on.",
                                  p->icd->stack ? stack_name(p->icd->stack) : "the driver");
    list_extend(&p->exam->failing, p->gpus);
}

static void treat(const struct patient *p, struct finding *finding, enum ground ground)
{
    static const enum goal_kind goals[] = {GOAL_DEVICE, GOAL_LOADS};
    if (p->exam->survey &&
        explain_by_busy_gpu(p->exam, (struct fault){LIST_OF(p->icd), p->result}, true, finding))
        return;
    /* A variable that merely hides the failing device would pass for loading well. */
    size_t tried = p->result->state.outcome == OUTCOME_LOAD_FAILED || !p->result->probe ? COUNT_OF(goals) : 1;
    for (size_t i = 0; i < tried; i++)
        if (exam_offer_cure(p->exam, finding,
                            repair(p->exam->repairer, p->exam->machine, p->icd->file, (struct list){0},
                                   (struct goal){goals[i], NULL})))
            return;
    give_up(p, finding, ground);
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
    treat(&patient, finding, symptom->ground);
    FOR_EACH (const struct gpu, gpu, patient.gpus)
        list_add(&exam->explained, list_has(exam->failing, gpu) ? NULL : gpu);
}

static void report_withheld(struct exam *exam, const struct icd *icd)
{
    struct finding *finding = exam_report(exam, ICD_LOAD_FAILS, SEVERITY_WARNING, icd->file, "%s was %s.",
                                          icd->file, exam_result(exam, icd)->state.detail);
    finding->remedy = WITHHELD_REMEDY;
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
