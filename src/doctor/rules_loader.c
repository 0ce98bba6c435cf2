/* Programs do not get the drivers that work, because of the loader or of where it looks. */
#include "doctor/experiment.h"
#include "doctor/rules.h"
#include "machine/environment.h"
#include "machine/library.h"
#include "util/escape.h"
#include "util/files.h"

#include <unistd.h>

static void advise_system_package(const struct exam *exam, struct finding *finding, const char *what,
                                  const char *key)
{
    struct situation situation = machine_situation(exam->machine, NULL, NULL);
    advise_install(&finding->advice, situation.distro, what,
                   situation_words(&situation, catalog_system(exam->machine->catalog), key));
}

static bool loader_fails(const struct exam *exam)
{
    return exam->survey && exam->survey->together->loader_failed;
}

bool rule_loader_withheld(struct exam *exam)
{
    if (!exam->survey || !exam->survey->together->withheld)
        return false;
    exam_report(exam, NOT_LOADED_AS_ROOT, SEVERITY_ERROR, exam->machine->loader.path, "The loader was %s.",
                exam->survey->together->state.detail)
        ->remedy = WITHHELD_REMEDY;
    return true;
}

bool rule_loader_missing(struct exam *exam)
{
    const char *path = exam->machine->loader.path;
    if (path && (!loader_fails(exam) || library_candidates(exam->machine, LOADER_NAME).count > 1))
        return false;
    struct finding *finding =
        exam_report(exam, LOADER_MISSING, SEVERITY_ERROR, LOADER_NAME,
                    "The ICD loader, %s, %s, so no OpenCL program can start.", text_or(path, LOADER_NAME),
                    path ? "cannot be loaded" : "is not installed");
    if (path)
        finding_add_evidence(finding, "%s",
                             text_or(exam->survey->together->state.detail, "no reason was given"));
    advise_system_package(exam, finding, "the ICD loader", "package");
    return true;
}

void rule_dev_link(struct exam *exam)
{
    if (library_find(exam->machine, "libOpenCL.so"))
        return;
    struct finding *finding = exam_report(exam, LOADER_DEV_LINK_MISSING, SEVERITY_NOTE, "libOpenCL.so",
                                          "There is no libOpenCL.so. Linking with -lOpenCL needs it, as do "
                                          "programs that open it by that name.");
    advise_system_package(exam, finding, "the loader's development files", "dev_package");
}

static struct list programs_get(const struct exam *exam)
{
    return result_working(exam->survey ? exam->survey->together : NULL);
}

static struct list programs_lose(const struct exam *exam)
{
    return devices_except(exam->working, programs_get(exam));
}

/* Another fault may keep the gain from showing, so leading back to the system's directory is enough. */
static struct list gain_from(struct exam *exam, const struct machine *other)
{
    if (!exam->survey)
        return (struct list){0};
    if (!loader_reads_system_vendors(exam->machine) && loader_reads_system_vendors(other) &&
        programs_lose(exam).count)
        return programs_lose(exam);
    return experiment_gain(exam->repairer->prober, exam->survey->together,
                           probe_together(exam->repairer->prober, other));
}

static bool misleads_untested(const struct exam *exam)
{
    return !exam->survey && !loader_reads_system_vendors(exam->machine) &&
           icds_enabled(exam->machine->icds).count;
}

static void add_loss(const struct exam *exam, struct finding *finding, struct list lost)
{
    if (!exam->survey)
        return;
    finding_add_evidence(finding, "Programs do not get: %s", device_names(lost));
    finding_add_evidence(finding, "With all ICDs together the test %s",
                         result_summary(exam->survey->together));
}

static bool blame_variables(struct exam *exam, struct list assignments)
{
    struct list steps = {0}, names = {0};
    FOR_EACH (const char, assignment, assignments) {
        list_add(&names, text_before(assignment, "="));
        list_add(&steps, step_new(STEP_UNSET, list_last(names), NULL));
    }
    const struct machine *without = predict_quietly(exam->machine, steps);
    struct list gained = without ? gain_from(exam, without) : (struct list){0};
    if (!gained.count && !(without && misleads_untested(exam) && loader_reads_system_vendors(without)))
        return false;
    struct finding *finding =
        exam_report(exam, LOADER_ENV_OVERRIDE, severity_of_loss(gained, programs_get(exam)),
                    text_join(names, ", "), "%s in %s keeps the loader from drivers that are installed.",
                    text_join(assignments, " with "), ENVIRONMENT_FILE);
    add_loss(exam, finding, gained);
    exam_explain_devices(exam, devices_except(gained, exam->working));
    if (!exam_offer(exam, finding, steps))
        finding->remedy = text_format(
            "Register what it names with 'oclctl add', then run 'oclctl env unset %s'.", finding->subject);
    return true;
}

void rule_login_variables(struct exam *exam)
{
    struct list globs = record_items(catalog_system(exam->machine->catalog), "variables"), suspects = {0};
    if (findings_include(exam->findings, LAYER_FAILS))
        return;
    FOR_EACH (const char, assignment, exam->machine->login)
        if (text_matches_any(text_before(assignment, "="), globs))
            list_add(&suspects, assignment);
    FOR_EACH (const char, suspect, suspects)
        if (blame_variables(exam, LIST_OF(suspect)))
            return;
    if (suspects.count > 1)
        blame_variables(exam, suspects);
}

static bool offer_steering(struct exam *exam, struct finding *finding)
{
    return exam->machine->loader.steerable && !loader_reads_system_vendors(exam->machine) &&
           exam_offer(
               exam, finding,
               LIST_OF(step_new(STEP_SET, "OCL_ICD_VENDORS", loader_vendors_value(VENDORS_DIRECTORY))));
}

static void offer_other_loader(struct exam *exam, struct finding *finding)
{
    const char *path = exam->machine->loader.path;
    struct list steps = LIST_OF(step_new(STEP_PATH_DISABLE, path_parent(path), NULL));
    const struct machine *without = predict_quietly(exam->machine, steps);
    struct list others = without ? prediction_side_effects(without) : (struct list){0};
    if (others.count)
        finding_add_evidence(finding, "Its directory stays on the path, since it also supplies %s",
                             text_join_some(others, 3));
    if ((without && !others.count && !text_equal(without->loader.path, path) &&
         exam_offer(exam, finding, steps)) ||
        offer_steering(exam, finding))
        return;
    advise(&finding->advice, ADVICE_OTHER, "Move that loader out of its directory",
           text_format("sudo mv %s* /var/tmp/ && sudo ldconfig",
                       escape_shell(path_join(path_parent(path), "libOpenCL.so"))));
}

static bool blame_loader(struct exam *exam, const char *other_path)
{
    const struct loader *ours = &exam->machine->loader;
    struct machine *other = machine_copy(exam->machine);
    other->loader = loader_inspect(other, other_path);
    struct list gained = gain_from(exam, other);
    if (!gained.count && !loader_fails(exam) &&
        !(misleads_untested(exam) && loader_reads_system_vendors(other)))
        return false;
    struct finding *finding = exam_report(
        exam, WRONG_LOADER, severity_of_loss(gained, programs_get(exam)), ours->path,
        "Programs get the loader in %s, which sees less than %s.", path_parent(ours->path), other_path);
    finding_add_evidence(finding, "%s looks in %s", ours->path, ours->vendors);
    add_loss(exam, finding, gained);
    offer_other_loader(exam, finding);
    return true;
}

void rule_loader_choice(struct exam *exam)
{
    const struct loader *loader = &exam->machine->loader;
    if (findings_include(exam->findings, LOADER_ENV_OVERRIDE) ||
        findings_include(exam->findings, LAYER_FAILS))
        return;
    if (!programs_lose(exam).count && !loader_fails(exam) && !misleads_untested(exam))
        return;
    FOR_EACH (const char, path, list_tail(library_candidates(exam->machine, LOADER_NAME), 1))
        if (blame_loader(exam, path))
            return;
    if (loader_reads_system_vendors(exam->machine))
        return;
    struct finding *finding = exam_report(
        exam, VENDOR_DIR_MISMATCH, severity_of_loss(programs_lose(exam), programs_get(exam)), loader->vendors,
        "The loader looks in %s, but the drivers are registered in %s.", loader->vendors, VENDORS_DIRECTORY);
    finding_add_evidence(finding, "The loader is %s", loader->path);
    add_loss(exam, finding, programs_lose(exam));
    if (!offer_steering(exam, finding))
        advise_system_package(exam, finding, "the distro's loader", "package");
}

void rule_vendors_unreadable(struct exam *exam)
{
    const struct tree *tree = &exam->machine->tree;
    const char *closed = NULL;
    FOR_EACH (const char, directory, LIST_OF(VENDORS_DIRECTORY, path_parent(VENDORS_DIRECTORY)))
        if (exam->survey && tree_is_directory(tree, directory) &&
            !view_may(exam->view, tree, directory,
                      text_equal(directory, VENDORS_DIRECTORY) ? R_OK | X_OK : X_OK))
            closed = directory;
    if (!closed)
        return;
    struct finding *finding =
        exam_report(exam, ICD_UNREADABLE, SEVERITY_ERROR, closed,
                    "%s may not read %s, so the loader finds no drivers.", exam->view->user, closed);
    finding_add_evidence(finding, "Its mode is %03o", tree_stat(tree, closed).mode & ACCESSPERMS);
    struct list steps = {0};
    FOR_EACH (const struct icd, icd, icds_enabled(exam->machine->icds))
        list_add(&steps, step_new(STEP_READABLE, icd->file, NULL));
    if (!steps.count || !exam_offer(exam, finding, steps))
        advise(&finding->advice, ADVICE_OTHER, "Open it up", text_format("sudo chmod -R go+rX %s", closed));
    list_extend(&exam->explained, exam->machine->icds);
    list_extend(&exam->explained, exam->machine->gpus);
}
