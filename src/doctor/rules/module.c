/* A stack's own kernel module is not built, is refused, or has not survived a suspend. */
#include "doctor/outside_causes.h"
#include "doctor/rules/rules.h"
#include "doctor/runtimes.h"
#include "machine/gpus/modules.h"
#include "util/escape.h"

/* The kernel module that comes with the ICD's stack, if it ought to be loaded and is not. Else NULL. */
static const char *absent_module(const struct pairing *pair)
{
    const struct machine *machine = pair->machine;
    const char *module = list_first(record_items(pair->icd->stack, KEY_KERNEL_DRIVERS));
    if (!record_flag(pair->icd->stack, KEY_MATCHES_MODULE) || !module || pair->gpu->powered_off ||
        text_equal(pair->gpu->driver, module) || module_is_loaded(&machine->tree, module) ||
        module_is_blacklisted(&machine->os, module))
        return NULL;
    return stack_version_problem(machine->catalog, &pair->facts, pair->icd->stack) ? NULL : module;
}

static struct finding *report_absent(const struct pairing *pair, const char *module, const char *why)
{
    const struct gpu *gpu = pair->gpu;
    if (!gpu->driver)
        return finding_for_gpu(pair->seen, KERNEL_MODULE_NOT_LOADED, gpu, "has no kernel driver. %s", why);
    struct finding *finding =
        finding_for_gpu(pair->seen, WRONG_KERNEL_DRIVER, gpu, "uses the kernel driver %s instead of %s. %s",
                        gpu->driver, module, why);
    /* Another stack may serve the GPU with the kernel driver that it has. */
    finding->failing_gpus = finding->explains_gpus;
    finding->explains_gpus = (struct gpu_list){0};
    return finding;
}

static struct finding *not_built(const struct pairing *pair, const char *module)
{
    const struct machine *machine = pair->machine;
    if (module_is_installed(&machine->tree, &machine->os, module) != NO)
        return NULL;
    struct finding *finding = report_absent(
        pair, module, text_format("No %s module is installed for Linux %s.", module, machine->os.kernel));
    advise(&finding->advice, ADVICE_PACKAGE,
           text_format(
               "Install the %s module for this kernel. DKMS and akmods need the kernel's headers to build it",
               module),
           NULL);
    advise_usual_module(pair->seen, finding, pair->gpu, pair->icd->stack);
    return finding;
}

/* Loading the module to find out would need root and change the machine, so the user gets that command. */
static struct finding *refused(const struct pairing *pair, const char *module)
{
    if (!secure_boot_checks_modules(&pair->machine->tree))
        return NULL;
    const char *certificate = module_signing_certificate(&pair->machine->tree);
    struct finding *finding = report_absent(
        pair, module,
        text_format(
            "Secure Boot is on, so the kernel refuses the %s module unless an enrolled key has signed it.",
            module));
    finding->remedy =
        "Enroll the key that signs the module, or turn Secure Boot off in the firmware settings.";
    finding_advise(
        finding, "Try to load the module. \"Key was rejected by service\" means that Secure Boot refuses it",
        escape_command(TEXTS("sudo", "modprobe", module)));
    if (certificate)
        finding_advise(finding, "If so, enroll the key, and choose \"Enroll MOK\" at the next boot",
                       escape_command(TEXTS("sudo", "mokutil", "--import", certificate)));
    else
        finding_advise(
            finding,
            "If so, install a module that the distro has signed, or sign it and enroll the key with mokutil",
            NULL);
    return finding;
}

struct finding *rule_module_absent(const struct pairing *pair)
{
    const char *module = absent_module(pair);
    struct finding *finding = module ? not_built(pair, module) : NULL;
    finding = finding || !module ? finding : refused(pair, module);
    if (!finding)
        return NULL;
    if (pair->gpu->driver)
        finding_advise(finding, text_format("Keep %s from loading", pair->gpu->driver), NULL);
    advise(&finding->advice, ADVICE_REBOOT, "Reboot", "sudo reboot");
    finding_explain_idle_icd(pair->seen, finding, pair->icd);
    return finding;
}

/* How a driver is known to fail after a suspend: it has no device, or its device refuses a context. */
static bool fails_to_start(const struct probe_result *result)
{
    return result->state.outcome == OUTCOME_NO_DEVICES ||
           (result->state.outcome == OUTCOME_FAILED &&
            (result->state.step < STAGE_BUILD || result->state.step == STAGE_EXIT));
}

/* Nearly every laptop has been suspended, so a suspend is blamed only if no other cause can be shown. */
static bool has_another_cause(const struct pairing *pair)
{
    const struct observations *seen = pair->seen;
    struct fault fault = fault_of(seen, pair->icd);
    struct finding unused = {0};
    return pairing_is_ruled_out(pair) || explain_by_busy_gpu(seen, fault, false, &unused) ||
           repair_icd(seen, pair->icd, GOAL_GPU, pair->gpu) ||
           (result_is_failure(fault.result) && explain_by_user(seen, fault, &unused)) ||
           explain_by_chance(seen, fault, &unused);
}

struct finding *rule_after_suspend(const struct pairing *pair)
{
    const char *module = record_get(pair->icd->stack, KEY_HURT_BY_SUSPEND);
    long suspends = module ? os_suspend_count(&pair->machine->tree) : 0;
    if (!suspends || !module_is_loaded(&pair->machine->tree, module) || !fails_to_start(pair->result) ||
        has_another_cause(pair))
        return NULL;
    struct finding *finding = finding_for_gpu(
        pair->seen, LOST_AFTER_SUSPEND, pair->gpu,
        "does not work with %s, and the machine has been suspended. That is known to break the module %s.",
        pair->icd->file, module);
    pairing_explained(pair, finding);
    finding_add_evidence(finding, "Suspends since the machine started: %ld", suspends);
    finding_advise(finding,
                   "Close the programs that compute on the GPU, and load the module again (or reboot)",
                   text_format("%s && %s", escape_command(TEXTS("sudo", "rmmod", module)),
                               escape_command(TEXTS("sudo", "modprobe", module))));
    return finding;
}
