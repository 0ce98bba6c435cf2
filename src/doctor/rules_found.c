/* A driver that is already on disk could do the job. */
#include "doctor/circumstances.h"
#include "doctor/rules.h"
#include "machine/library.h"
#include "profile/stack.h"
#include "util/escape.h"
#include "util/files.h"

const struct cure *cure_by_driver(struct exam *exam, const struct found_driver *driver, struct goal goal)
{
    const struct icd *icd = icd_leading_to(exam->machine, driver->real);
    const char *file = icd ? icd->file : driver_icd_name(exam->machine, driver);
    return repair(
        exam->repairer, exam->machine, file,
        LIST_OF(icd ? step_new(STEP_ENABLE, file, NULL) : step_new(STEP_WRITE, file, driver->library)), goal);
}

static struct list stray_drivers(const struct machine *machine)
{
    struct list drivers = {0};
    FOR_EACH (const char, directory, record_items(catalog_system(machine->catalog), "stray_vendors")) {
        FOR_EACH (const char, path, tree_glob(&machine->tree, path_join(directory, "*.icd"))) {
            struct file_state file = tree_file(&machine->tree, path);
            const char *library =
                file.data ? library_find(machine, icd_parse(file.data, file.size).library) : NULL;
            list_add(&drivers, library ? driver_at(machine, library) : NULL);
        }
    }
    return drivers;
}

static struct list unregistered_drivers(struct exam *exam)
{
    struct list all = stray_drivers(exam->machine), unregistered = {0}, seen = {0};
    list_extend(&all, search_all_drivers(&exam->repairer->search, exam->machine));
    FOR_EACH (const struct found_driver, driver, all) {
        if (!driver_is_registered(exam->machine, driver) && !list_has_text(seen, driver->real))
            list_add(&unregistered, driver);
        list_add(&seen, driver->real);
    }
    return unregistered;
}

/* The stacks that the profiles favour first, and no driver for another vendor's GPUs. */
static struct list candidates_for(struct exam *exam, const struct gpu *gpu)
{
    struct list found = unregistered_drivers(exam), ordered = {0};
    FOR_EACH (const struct match, match, installed_matches(exam->host, gpu))
        FOR_EACH (const struct found_driver, driver, found)
            if (profile_is_good(match->profile) && driver->stack == match->stack &&
                !list_has(ordered, driver))
                list_add(&ordered, driver);
    FOR_EACH (const struct found_driver, driver, found) {
        bool suits = !gpu ? !text_equal(record_get(driver->stack, "kind"), "simulator")
                          : !driver->stack || stack_covers_vendor(driver->stack, &gpu->model);
        if (suits && !list_has(ordered, driver))
            list_add(&ordered, driver);
    }
    return ordered;
}

static bool try_enabled(struct exam *exam, const struct gpu *gpu)
{
    FOR_EACH (const struct icd, icd, exam_icds_for(exam, gpu)) {
        const struct cure *cure =
            repair(exam->repairer, exam->machine, icd->file, (struct list){0}, (struct goal){GOAL_GPU, gpu});
        if (!cure || (!cure->steps.count && list_has(exam->explained, icd)))
            continue;
        const struct step *step = list_first(cure->steps);
        if (!step) {
            explain_by_chance(
                exam, (struct fault){LIST_OF(icd), exam_result(exam, icd)},
                exam_report_gpu(exam, ICD_INTERMITTENT, gpu, "is not always listed by %s.", icd->file));
            list_add(&exam->explained, icd);
            return true;
        }
        struct finding *finding =
            step->kind == STEP_UNSET
                ? exam_report_gpu(exam, LOADER_ENV_OVERRIDE, gpu,
                                  "is hidden from %s by %s in /etc/environment.", icd->file, step->subject)
                : exam_report_gpu(exam, DEVICE_NEEDS_OPT_IN, gpu, "is served by %s only when it is asked to.",
                                  icd->file);
        exam_offer_cure(exam, finding, cure);
        return true;
    }
    return false;
}

static void report_turned_off(struct exam *exam, struct finding *finding, const struct icd *icd)
{
    finding->severity = SEVERITY_WARNING;
    advise(&finding->advice, ADVICE_OTHER, "Turn it on if you want it",
           escape_command(LIST_OF("sudo", "oclctl", "use", icd->file)));
    list_add(&exam->explained, icd);
}

static bool works_if_on(struct exam *exam, const struct icd *icd, struct goal goal)
{
    return !icd->enabled && repair(exam->repairer, exam->machine, icd->file,
                                   LIST_OF(step_new(STEP_ENABLE, icd->file, NULL)), goal);
}

static bool try_turned_off(struct exam *exam, const struct gpu *gpu)
{
    FOR_EACH (const struct icd, icd, exam->machine->icds) {
        if ((!icd->stack || icd_is_meant_for(icd, gpu)) &&
            works_if_on(exam, icd, (struct goal){GOAL_GPU, gpu})) {
            report_turned_off(exam,
                              exam_report_gpu(exam, GPU_NOT_SERVED, gpu,
                                              "would be served by %s, which is turned off.", icd->file),
                              icd);
            return true;
        }
    }
    return false;
}

static void offer_registration(struct exam *exam, struct finding *finding, const struct found_driver *driver,
                               const struct cure *cure)
{
    if (!exam_offer_cure(exam, finding, cure))
        finding->remedy = text_format("See the evidence, then register it: %s",
                                      escape_command(LIST_OF("sudo", "oclctl", "add", driver->library)));
}

static bool try_unregistered(struct exam *exam, const struct gpu *gpu)
{
    FOR_EACH (const struct found_driver, driver, candidates_for(exam, gpu)) {
        const struct cure *cure = cure_by_driver(exam, driver, (struct goal){GOAL_GPU, gpu});
        if (cure) {
            offer_registration(exam,
                               exam_report_gpu(exam, ICD_NOT_REGISTERED, gpu,
                                               "has a driver, %s, but no .icd file names it.", driver->path),
                               driver, cure);
            return true;
        }
    }
    return false;
}

void rule_gpu_curable(struct exam *exam)
{
    FOR_EACH (const struct gpu, gpu, exam_open_gpus(exam))
        if (!list_has(exam->explained, gpu) && !try_enabled(exam, gpu) && !try_turned_off(exam, gpu))
            try_unregistered(exam, gpu);
}

/* A CPU runtime is the last resort: not while a driver for a GPU, or any other fault, waits to be mended. */
static bool something_else_may_work(const struct exam *exam)
{
    FOR_EACH (const struct finding, finding, exam->findings) {
        bool has_driver = finding->gpu && exam_icds_for(exam, finding->gpu).count;
        if (finding->severity != SEVERITY_NOTE && finding->id != WSL_NO_NATIVE_RUNTIME &&
            finding->id != LAYER_UNSAFE &&
            (finding->fixable || !finding->gpu || has_driver || finding->id == GPU_BUSY))
            return true;
    }
    return false;
}

static bool offer_fallback(struct exam *exam, const char *caveat)
{
    FOR_EACH (const struct found_driver, driver, candidates_for(exam, NULL)) {
        const struct cure *cure = cure_by_driver(exam, driver, (struct goal){GOAL_DEVICE, NULL});
        if (cure) {
            offer_registration(exam,
                               exam_report(exam, ICD_NOT_REGISTERED, SEVERITY_ERROR, driver->path,
                                           "Nothing runs OpenCL here. %s could, but no .icd file names it.%s",
                                           driver->path, caveat),
                               driver, cure);
            return true;
        }
    }
    FOR_EACH (const struct icd, icd, icds_enabled(exam->machine->icds)) {
        const struct cure *cure =
            repair(exam->repairer, exam->machine, icd->file, (struct list){0}, (struct goal){GOAL_ANY, NULL});
        if (cure) {
            exam_offer_cure(
                exam,
                exam_report(exam, DEVICE_NEEDS_OPT_IN, SEVERITY_ERROR, icd->file,
                            "Nothing runs OpenCL here. %s could, on the CPU, if it were asked to.%s",
                            icd->file, caveat),
                cure);
            return true;
        }
    }
    return false;
}

void rule_nothing_works(struct exam *exam)
{
    if (!exam->survey || exam->working.count || something_else_may_work(exam))
        return;
    bool has_gpu = false;
    FOR_EACH (const struct gpu, gpu, exam->machine->gpus)
        has_gpu |= gpu_wants_opencl(gpu);
    FOR_EACH (const struct icd, icd, exam->machine->icds) {
        if (list_has(exam->explained, icd) && !icd->enabled)
            return;
        if (works_if_on(exam, icd, (struct goal){GOAL_DEVICE, NULL})) {
            report_turned_off(exam,
                              exam_report(exam, NO_RUNTIME_INSTALLED, SEVERITY_WARNING, icd->file,
                                          "No ICD that is on has a device. %s has one, and is turned off.",
                                          icd->file),
                              icd);
            return;
        }
    }
    if (!offer_fallback(exam, has_gpu ? " It is a fallback: the GPU stays unserved." : "") && !has_gpu)
        exam_advise_runtime(exam,
                            exam_report(exam, NO_RUNTIME_INSTALLED, SEVERITY_ERROR, "CPU",
                                        "There is no GPU here, and no runtime for the CPU %s.",
                                        exam->repairer->search.cut_short
                                            ? "was found before the search was cut short"
                                            : "is installed"),
                            NULL, NULL);
}

static bool is_mentioned(const struct exam *exam, const struct found_driver *driver)
{
    FOR_EACH (const struct finding, finding, exam->findings)
        FOR_EACH (const struct step, step, finding->steps)
            if (text_equal(step->value, driver->library))
                return true;
    return false;
}

void rule_spare_drivers(struct exam *exam)
{
    FOR_EACH (const struct found_driver, driver, search_usual_drivers(exam->machine)) {
        bool relevant = stack_serves_no_gpu(driver->stack);
        FOR_EACH (const struct gpu, gpu, exam->machine->gpus)
            relevant |= stack_covers_vendor(driver->stack, &gpu->model);
        if (!relevant || driver_is_registered(exam->machine, driver) || is_mentioned(exam, driver))
            continue;
        struct finding *finding = exam_report(exam, ICD_NOT_REGISTERED, SEVERITY_NOTE, driver->path,
                                              "%s is installed (%s), and no .icd file names it.",
                                              stack_name(driver->stack), driver->path);
        finding->remedy = text_format("If you want it: %s",
                                      escape_command(LIST_OF("sudo", "oclctl", "add", driver->library)));
    }
}

bool another_driver_could_work(struct exam *exam, const struct icd *icd)
{
    FOR_EACH (const struct icd, other, list_without(icds_enabled(exam->machine->icds), icd))
        if (repair(exam->repairer, exam->machine, other->file, (struct list){0},
                   (struct goal){GOAL_ANY, NULL}))
            return true;
    FOR_EACH (const struct found_driver, driver, candidates_for(exam, NULL))
        if (cure_by_driver(exam, driver, (struct goal){GOAL_DEVICE, NULL}))
            return true;
    return false;
}

void rule_search_cut_short(struct exam *exam)
{
    const char *where = exam->repairer->search.cut_short;
    bool is_open = false;
    FOR_EACH (const struct finding, finding, exam->findings)
        is_open |= finding->severity != SEVERITY_NOTE && (!finding->fixable || finding->id == ICD_DANGLING);
    if (where && is_open)
        exam_report(
            exam, SEARCH_CUT_SHORT, SEVERITY_WARNING, "search",
            "The search for drivers and their libraries was cut short %s. One may be on disk all the same.",
            where)
            ->remedy = "If you know where it is, register a driver with 'oclctl add', or a directory with "
                       "'oclctl path add'.";
}
