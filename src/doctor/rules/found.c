/* A driver that is already on disk could do the job. */
#include "doctor/circumstances.h"
#include "doctor/rules/rules.h"
#include "machine/library.h"
#include "profile/stack.h"
#include "util/escape.h"
#include "util/files.h"

const struct repair *repair_with_driver(struct observations *seen, const struct found_driver *driver,
                                        struct goal goal)
{
    const struct icd *icd = icd_leading_to(seen->machine, driver->real);
    const char *file = icd ? icd->file : driver_icd_name(seen->machine, driver);
    return repair_find(seen->doctor, seen->machine, file,
                       LIST_OF(step_list, icd ? step_new(STEP_ENABLE, file, NULL)
                                              : step_new(STEP_WRITE, file, driver->library)),
                       goal);
}

static struct found_driver_list stray_drivers(const struct machine *machine)
{
    struct found_driver_list drivers = {0};
    FOR_EACH (directory, record_items(catalog_system(machine->catalog), "stray_vendors")) {
        FOR_EACH (path, tree_glob(&machine->tree, path_join(directory, "*.icd"))) {
            struct file_state file = tree_file(&machine->tree, path);
            const char *library =
                file.data ? library_find(machine, icd_parse(file.data, file.size).library) : NULL;
            list_add(&drivers, library ? driver_at(machine, library) : NULL);
        }
    }
    return drivers;
}

static struct found_driver_list unregistered_drivers(struct observations *seen)
{
    struct found_driver_list all = stray_drivers(seen->machine), unregistered = {0};
    struct text_list libraries = {0};
    list_extend(&all, search_all_drivers(&seen->doctor->search, seen->machine));
    FOR_EACH (driver, all) {
        if (!driver_is_registered(seen->machine, driver) && !list_has_text(libraries, driver->real))
            list_add(&unregistered, driver);
        list_add(&libraries, driver->real);
    }
    return unregistered;
}

/* The stacks that the profiles favour first, and no driver for another vendor's GPUs. */
static struct found_driver_list candidates_for(struct observations *seen, const struct gpu *gpu)
{
    struct found_driver_list found = unregistered_drivers(seen), ordered = {0};
    FOR_EACH (match, installed_matches(seen->host, gpu))
        FOR_EACH (driver, found)
            if (profile_is_good(match->profile) && driver->stack == match->stack &&
                !list_has(ordered, driver))
                list_add(&ordered, driver);
    FOR_EACH (driver, found) {
        bool suits = !gpu ? !text_equal(record_get(driver->stack, "kind"), "simulator")
                          : !driver->stack || stack_covers_vendor(driver->stack, &gpu->model);
        if (suits && !list_has(ordered, driver))
            list_add(&ordered, driver);
    }
    return ordered;
}

static bool try_enabled(struct observations *seen, const struct gpu *gpu)
{
    FOR_EACH (icd, icds_for_gpu(seen, gpu)) {
        const struct repair *repair = repair_find(seen->doctor, seen->machine, icd->file,
                                                  (struct step_list){0}, (struct goal){GOAL_GPU, gpu});
        if (!repair || (!repair->steps.count && list_has(seen->explained_icds, icd)))
            continue;
        const struct step *step = list_first(repair->steps);
        if (!step) {
            explain_by_chance(
                seen, (struct fault){LIST_OF(icd_list, icd), result_alone(seen, icd)},
                finding_for_gpu(seen, ICD_INTERMITTENT, gpu, "is not always listed by %s.", icd->file));
            list_add(&seen->explained_icds, icd);
            return true;
        }
        struct finding *finding =
            step->kind == STEP_UNSET
                ? finding_for_gpu(seen, LOADER_ENV_OVERRIDE, gpu,
                                  "is hidden from %s by %s in /etc/environment.", icd->file, step->subject)
                : finding_for_gpu(seen, DEVICE_NEEDS_OPT_IN, gpu, "is served by %s only when it is asked to.",
                                  icd->file);
        offer_repair(seen, finding, repair);
        return true;
    }
    return false;
}

static void report_turned_off(struct observations *seen, struct finding *finding, const struct icd *icd)
{
    finding->severity = SEVERITY_WARNING;
    advise(&finding->advice, ADVICE_OTHER, "Turn it on if you want it",
           escape_command(TEXTS("sudo", "oclctl", "use", icd->file)));
    list_add(&seen->explained_icds, icd);
}

static bool works_if_on(struct observations *seen, const struct icd *icd, struct goal goal)
{
    return !icd->enabled && repair_find(seen->doctor, seen->machine, icd->file,
                                        LIST_OF(step_list, step_new(STEP_ENABLE, icd->file, NULL)), goal);
}

static bool try_turned_off(struct observations *seen, const struct gpu *gpu)
{
    FOR_EACH (icd, seen->machine->icds) {
        if ((!icd->stack || icd_is_meant_for(icd, gpu)) &&
            works_if_on(seen, icd, (struct goal){GOAL_GPU, gpu})) {
            report_turned_off(seen,
                              finding_for_gpu(seen, GPU_NOT_SERVED, gpu,
                                              "would be served by %s, which is turned off.", icd->file),
                              icd);
            return true;
        }
    }
    return false;
}

static void offer_registration(struct observations *seen, struct finding *finding,
                               const struct found_driver *driver, const struct repair *repair)
{
    if (!offer_repair(seen, finding, repair))
        finding->remedy = text_format("See the evidence, then register it: %s",
                                      escape_command(TEXTS("sudo", "oclctl", "add", driver->library)));
}

static bool try_unregistered(struct observations *seen, const struct gpu *gpu)
{
    FOR_EACH (driver, candidates_for(seen, gpu)) {
        const struct repair *repair = repair_with_driver(seen, driver, (struct goal){GOAL_GPU, gpu});
        if (repair) {
            offer_registration(seen,
                               finding_for_gpu(seen, ICD_NOT_REGISTERED, gpu,
                                               "has a driver, %s, but no .icd file names it.", driver->path),
                               driver, repair);
            return true;
        }
    }
    return false;
}

void rule_gpu_curable(struct observations *seen)
{
    FOR_EACH (gpu, unexplained_gpus(seen))
        if (!list_has(seen->explained, gpu) && !try_enabled(seen, gpu) && !try_turned_off(seen, gpu))
            try_unregistered(seen, gpu);
}

/* A CPU runtime is the last resort: not while a driver for a GPU, or any other fault, waits to be mended. */
static bool something_else_may_work(const struct observations *seen)
{
    FOR_EACH (finding, seen->findings) {
        bool has_driver = finding->gpu && icds_for_gpu(seen, finding->gpu).count;
        if (finding->severity != SEVERITY_NOTE && finding->id != WSL_NO_NATIVE_RUNTIME &&
            finding->id != LAYER_UNSAFE &&
            (finding->fixable || !finding->gpu || has_driver || finding->id == GPU_BUSY))
            return true;
    }
    return false;
}

static bool offer_fallback(struct observations *seen, const char *caveat)
{
    FOR_EACH (driver, candidates_for(seen, NULL)) {
        const struct repair *repair = repair_with_driver(seen, driver, (struct goal){GOAL_DEVICE, NULL});
        if (repair) {
            offer_registration(seen,
                               exam_report(seen, ICD_NOT_REGISTERED, SEVERITY_ERROR, driver->path,
                                           "Nothing runs OpenCL here. %s could, but no .icd file names it.%s",
                                           driver->path, caveat),
                               driver, repair);
            return true;
        }
    }
    FOR_EACH (icd, icds_enabled(seen->machine->icds)) {
        const struct repair *repair = repair_find(seen->doctor, seen->machine, icd->file,
                                                  (struct step_list){0}, (struct goal){GOAL_ANY, NULL});
        if (repair) {
            offer_repair(seen,
                         exam_report(seen, DEVICE_NEEDS_OPT_IN, SEVERITY_ERROR, icd->file,
                                     "Nothing runs OpenCL here. %s could, on the CPU, if it were asked to.%s",
                                     icd->file, caveat),
                         repair);
            return true;
        }
    }
    return false;
}

void rule_nothing_works(struct observations *seen)
{
    if (!seen->test || seen->working.count || something_else_may_work(seen))
        return;
    bool has_gpu = false;
    FOR_EACH (gpu, seen->machine->gpus)
        has_gpu |= gpu_wants_opencl(gpu);
    FOR_EACH (icd, seen->machine->icds) {
        if (list_has(seen->explained_icds, icd) && !icd->enabled)
            return;
        if (works_if_on(seen, icd, (struct goal){GOAL_DEVICE, NULL})) {
            report_turned_off(seen,
                              exam_report(seen, NO_RUNTIME_INSTALLED, SEVERITY_WARNING, icd->file,
                                          "No ICD that is on has a device. %s has one, and is turned off.",
                                          icd->file),
                              icd);
            return;
        }
    }
    if (!offer_fallback(seen, has_gpu ? " It is a fallback: the GPU stays unserved." : "") && !has_gpu)
        advise_runtime(seen,
                       exam_report(seen, NO_RUNTIME_INSTALLED, SEVERITY_ERROR, "CPU",
                                   "There is no GPU here, and no runtime for the CPU %s.",
                                   seen->doctor->search.cut_short
                                       ? "was found before the search was cut short"
                                       : "is installed"),
                       NULL, NULL);
}

static bool is_mentioned(const struct observations *seen, const struct found_driver *driver)
{
    FOR_EACH (finding, seen->findings)
        FOR_EACH (step, finding->steps)
            if (text_equal(step->value, driver->library))
                return true;
    return false;
}

void rule_spare_drivers(struct observations *seen)
{
    FOR_EACH (driver, search_usual_drivers(seen->machine)) {
        bool relevant = stack_serves_no_gpu(driver->stack);
        FOR_EACH (gpu, seen->machine->gpus)
            relevant |= stack_covers_vendor(driver->stack, &gpu->model);
        if (!relevant || driver_is_registered(seen->machine, driver) || is_mentioned(seen, driver))
            continue;
        struct finding *finding = exam_report(seen, ICD_NOT_REGISTERED, SEVERITY_NOTE, driver->path,
                                              "%s is installed (%s), and no .icd file names it.",
                                              stack_name(driver->stack), driver->path);
        finding->remedy = text_format("If you want it: %s",
                                      escape_command(TEXTS("sudo", "oclctl", "add", driver->library)));
    }
}

bool another_driver_could_work(struct observations *seen, const struct icd *icd)
{
    FOR_EACH (other, list_without(icds_enabled(seen->machine->icds), icd))
        if (repair_find(seen->doctor, seen->machine, other->file, (struct step_list){0},
                        (struct goal){GOAL_ANY, NULL}))
            return true;
    FOR_EACH (driver, candidates_for(seen, NULL))
        if (repair_with_driver(seen, driver, (struct goal){GOAL_DEVICE, NULL}))
            return true;
    return false;
}

void rule_search_cut_short(struct observations *seen)
{
    const char *where = seen->doctor->search.cut_short;
    bool is_open = false;
    FOR_EACH (finding, seen->findings)
        is_open |= finding->severity != SEVERITY_NOTE && (!finding->fixable || finding->id == ICD_DANGLING);
    if (where && is_open)
        exam_report(
            seen, SEARCH_CUT_SHORT, SEVERITY_WARNING, "search",
            "The search for drivers and their libraries was cut short %s. One may be on disk all the same.",
            where)
            ->remedy = "If you know where it is, register a driver with 'oclctl add', or a directory with "
                       "'oclctl path add'.";
}
