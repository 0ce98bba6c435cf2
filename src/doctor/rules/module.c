/* A stack's own kernel module is not built, is refused, or has not survived a suspend. */
#include "doctor/outside_causes.h"
#include "doctor/rules/rules.h"
#include "doctor/runtimes.h"
#include "machine/gpus/modules.h"
#include "machine/installed.h"
#include "profile/recommend/supports.h"
#include "profile/stack.h"
#include "util/escape.h"
#include "util/mem.h"

/* The module that comes with the ICD's stack instead of with the kernel, if it ought to be loaded and is not.
 */
static const char *absent_module(const struct machine *machine, const struct icd *icd, const struct gpu *gpu)
{
    const char *module = list_first(record_items(icd->stack, KEY_KERNEL_DRIVERS));
    if (!record_flag(icd->stack, KEY_MATCHES_MODULE) || !module || gpu->powered_off ||
        text_equal(gpu->driver, module) || module_is_loaded(&machine->tree, module) ||
        module_is_blacklisted(&machine->os, module))
        return NULL;
    struct condition_facts facts =
        machine_facts(machine, gpu, installed_version(machine, icd->stack, icd->real));
    return stack_version_problem(machine->catalog, &facts, icd->stack) ? NULL : module;
}

static struct finding *report_absent(const struct observations *seen, const struct gpu *gpu,
                                     const char *module, const char *why)
{
    if (!gpu->driver)
        return finding_for_gpu(seen, KERNEL_MODULE_NOT_LOADED, gpu, "has no kernel driver. %s", why);
    struct finding *finding =
        finding_for_gpu(seen, WRONG_KERNEL_DRIVER, gpu, "uses the kernel driver %s instead of %s. %s",
                        gpu->driver, module, why);
    /* Another stack may serve it as it is. */
    finding->failing_gpus = finding->explains_gpus;
    finding->explains_gpus = (struct gpu_list){0};
    return finding;
}

static struct finding *not_built(const struct observations *seen, const struct gpu *gpu,
                                 const struct icd *icd, const char *module)
{
    const struct machine *machine = seen->machine;
    if (module_is_installed(&machine->tree, &machine->os, module) != NO)
        return NULL;
    struct finding *finding =
        report_absent(seen, gpu, module,
                      text_format("No %s module is installed for Linux %s.", module, machine->os.kernel));
    advise(&finding->advice, ADVICE_PACKAGE,
           text_format(
               "Install the %s module for this kernel. DKMS and akmods need the kernel's headers to build it",
               module),
           NULL);
    advise_usual_module(seen, finding, gpu, icd->stack);
    return finding;
}

/* Only root can try the module, and that would change the machine, so the user gets the command that tells.
 */
static struct finding *refused(const struct observations *seen, const struct gpu *gpu, const char *module)
{
    if (!secure_boot_checks_modules(&seen->machine->tree))
        return NULL;
    const char *certificate = module_signing_certificate(&seen->machine->tree);
    struct finding *finding = report_absent(
        seen, gpu, module,
        text_format(
            "Secure Boot is on, so the kernel refuses the %s module unless an enrolled key has signed it.",
            module));
    finding->remedy =
        "Enroll the key that signs the module, or turn Secure Boot off in the firmware settings.";
    advise(&finding->advice, ADVICE_OTHER,
           "Try to load the module. \"Key was rejected by service\" means that Secure Boot refuses it",
           escape_command(TEXTS("sudo", "modprobe", module)));
    if (certificate)
        advise(&finding->advice, ADVICE_OTHER,
               "If so, enroll the key, and choose \"Enroll MOK\" at the next boot",
               escape_command(TEXTS("sudo", "mokutil", "--import", certificate)));
    else
        advise(
            &finding->advice, ADVICE_OTHER,
            "If so, install a module that the distro has signed, or sign it and enroll the key with mokutil",
            NULL);
    return finding;
}

struct finding *rule_module_absent(const struct observations *seen, const struct gpu *gpu)
{
    FOR_EACH (icd, icds_for_gpu(seen, gpu)) {
        const char *module = absent_module(seen->machine, icd, gpu);
        struct finding *finding = module ? not_built(seen, gpu, icd, module) : NULL;
        finding = finding || !module ? finding : refused(seen, gpu, module);
        if (!finding)
            continue;
        if (gpu->driver)
            advise(&finding->advice, ADVICE_OTHER, text_format("Keep %s from loading", gpu->driver), NULL);
        advise(&finding->advice, ADVICE_REBOOT, "Reboot", "sudo reboot");
        finding_explain_idle_icd(seen, finding, icd);
        return finding;
    }
    return NULL;
}

/* What a suspend is known to leave: no device, or one that refuses a context. */
static bool fails_to_start(const struct probe_result *result)
{
    return result->state.outcome == OUTCOME_NO_DEVICES ||
           (result->state.outcome == OUTCOME_FAILED &&
            (result->state.step < STAGE_BUILD || result->state.step == STAGE_EXIT));
}

/* Nearly every laptop has been suspended, so whatever an experiment or the stack's data can show comes first.
 */
static bool has_another_cause(const struct observations *seen, const struct icd *icd, const struct gpu *gpu)
{
    struct fault fault = {LIST_OF(icd_list, icd), result_alone(seen, icd)};
    struct finding unused = {0};
    return icd_is_ruled_out(seen, icd, gpu) || explain_by_busy_gpu(seen, fault, false, &unused) ||
           repair_find(seen->doctor, seen->machine, icd->file, (struct step_list){0},
                       (struct goal){GOAL_GPU, gpu}) ||
           (result_is_failure(fault.result) && explain_by_user(seen, fault, &unused)) ||
           explain_by_chance(seen, fault, &unused);
}

struct finding *rule_after_suspend(const struct observations *seen, const struct gpu *gpu)
{
    FOR_EACH (icd, icds_for_gpu(seen, gpu)) {
        const char *module = record_get(icd->stack, KEY_HURT_BY_SUSPEND);
        long suspends = module ? os_suspend_count(&seen->machine->tree) : 0;
        if (!suspends || !module_is_loaded(&seen->machine->tree, module) ||
            !fails_to_start(result_alone(seen, icd)) || has_another_cause(seen, icd, gpu))
            continue;
        struct finding *finding = finding_for_gpu(seen, LOST_AFTER_SUSPEND, gpu,
                                                  "does not work with %s, and the machine has been "
                                                  "suspended. That is known to break the module %s.",
                                                  icd->file, module);
        finding_add_evidence(finding, "Tested alone, %s %s", icd->file,
                             result_summary(result_alone(seen, icd)));
        finding_add_evidence(finding, "Suspends since the machine started: %ld", suspends);
        advise(&finding->advice, ADVICE_OTHER,
               "Close the programs that compute on the GPU, and load the module again (or reboot)",
               text_format("%s && %s", escape_command(TEXTS("sudo", "rmmod", module)),
                           escape_command(TEXTS("sudo", "modprobe", module))));
        list_add(&finding->explains_icds, icd);
        return finding;
    }
    return NULL;
}
