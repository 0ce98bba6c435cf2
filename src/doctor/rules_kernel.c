/* No user-space driver could reach the GPU. */
#include "doctor/rules.h"
#include "profile/stack.h"
#include "profile/version.h"
#include "util/escape.h"
#include "util/mem.h"

#include <string.h>

/* A driver that crashes or hangs harms every program, and still gets a finding of its own. */
static void explain_its_icds(struct exam *exam, const struct gpu *gpu)
{
    FOR_EACH (const struct icd, icd, exam_icds_for(exam, gpu)) {
        enum outcome outcome = exam_result(exam, icd)->state.outcome;
        if (outcome == OUTCOME_NO_DEVICES || outcome == OUTCOME_FAILED)
            list_add(&exam->explained, icd);
    }
}

static struct finding *powered_off(struct exam *exam, const struct gpu *gpu)
{
    if (!gpu->powered_off)
        return NULL;
    struct finding *finding =
        exam_report_gpu(exam, GPU_POWERED_OFF, gpu, "is cut off from power, or has dropped off the bus.");
    finding_add_evidence(finding,
                         "Its PCI configuration space reads as all ones, which lspci shows as (rev ff)");
    advise(
        &finding->advice, ADVICE_OTHER,
        "Undo what switches it off (bbswitch, acpi_call, a hybrid-graphics tool, or the firmware's settings)",
        NULL);
    advise(&finding->advice, ADVICE_REBOOT, "Reboot", "sudo reboot");
    return finding;
}

static const char *wanted_module(const struct exam *exam, const struct gpu *gpu)
{
    struct list possible = record_items(gpu->model.chip, "kernel_drivers");
    FOR_EACH (const struct icd, icd, exam_icds_for(exam, gpu))
        if (record_items(icd->stack, "kernel_drivers").count == 1)
            return record_get(icd->stack, "kernel_drivers");
    return list_first(possible);
}

static struct finding *no_module(struct exam *exam, const struct gpu *gpu)
{
    if (gpu->driver)
        return NULL;
    const char *module = wanted_module(exam, gpu);
    struct finding *finding = exam_report_gpu(exam, KERNEL_MODULE_NOT_LOADED, gpu,
                                              "has no kernel driver, so no OpenCL driver can reach it.");
    FOR_EACH (const char, parameter, exam->machine->os.parameters)
        if (text_equal(parameter, "nomodeset") || (module && strstr(parameter, module)))
            finding_add_evidence(finding, "The kernel command line has %s", parameter);
    if (module)
        advise(&finding->advice, ADVICE_OTHER, "Load the module",
               escape_command(LIST_OF("sudo", "modprobe", module)));
    advise(&finding->advice, ADVICE_OTHER, "If it does not load, the kernel's log says why",
           "sudo dmesg | tail -n 30");
    if (!exam_icds_for(exam, gpu).count)
        exam_advise_runtime(exam, finding, gpu, NULL);
    return finding;
}

static struct finding *other_version(struct exam *exam, const struct gpu *gpu)
{
    const char *file =
        record_get(catalog_find(exam->machine->catalog, RECORD_DRIVER, gpu->driver), "version_file");
    const char *loaded = file ? version_prefix(tree_text(&exam->machine->tree, file)) : NULL;
    FOR_EACH (const struct icd, icd, exam_icds_for(exam, gpu)) {
        const char *version = installed_version(exam->machine, icd->stack, icd->real);
        if (!record_flag(icd->stack, "matches_module") || !loaded || !version ||
            version_compare(loaded, version) == 0)
            continue;
        struct finding *finding =
            exam_report_gpu(exam, KERNEL_USERSPACE_MISMATCH, gpu,
                            "runs the kernel module %s %s, but the library is %s. They must be the same.",
                            gpu->driver, loaded, version);
        finding_add_evidence(finding, "%s leads to %s", icd->file, icd->real);
        advise(&finding->advice, ADVICE_REBOOT, "Reboot, to load the module that came with the upgrade",
               "sudo reboot");
        return finding;
    }
    return NULL;
}

static struct list missing_nodes(const struct exam *exam, const struct gpu *gpu)
{
    struct list missing = {0}, icds = exam_icds_for(exam, gpu);
    FOR_EACH (const struct icd, icd, icds)
        if (stack_accepts_driver(icd->stack, gpu->driver))
            FOR_EACH (const char, node, record_items(icd->stack, "nodes"))
                if (!tree_exists(&exam->machine->tree, node))
                    list_add_new_text(&missing, node);
    const char *known = text_format("/sys/bus/pci/devices/%s/drm", gpu->address);
    FOR_EACH (const char, name, tree_names(&exam->machine->tree, known))
        if (text_starts(name, "renderD") && !gpu->nodes.count)
            list_add(&missing, text_format("/dev/dri/%s", name));
    return missing;
}

static struct finding *no_node(struct exam *exam, const struct gpu *gpu)
{
    struct list missing = missing_nodes(exam, gpu);
    if (!missing.count)
        return NULL;
    const char *create =
        record_get(catalog_find(exam->machine->catalog, RECORD_DRIVER, gpu->driver), "create_nodes");
    struct finding *finding = exam_report_gpu(
        exam, NODE_MISSING, gpu, "is reached through %s, which does not exist.", text_join(missing, " and "));
    if (create)
        advise(&finding->advice, ADVICE_OTHER, "Create the nodes",
               text_format("sudo %s", escape_command(text_split(create, " "))));
    advise(&finding->advice, ADVICE_OTHER,
           text_format("In a container, pass %s in from the host", text_join(missing, " and ")), NULL);
    return finding;
}

void rule_gpu_out_of_reach(struct exam *exam)
{
    static struct finding *(*const causes[])(struct exam *, const struct gpu *) = {powered_off, no_module,
                                                                                   other_version, no_node};
    FOR_EACH (const struct gpu, gpu, exam_open_gpus(exam))
        FOR_EACH_ROW (cause, causes)
            if (!list_has(exam->explained, gpu) && (*cause)(exam, gpu))
                explain_its_icds(exam, gpu);
}

static void report_blocked(struct exam *exam, const struct gpu *gpu, struct list blocked)
{
    const struct tree *tree = &exam->machine->tree;
    struct list groups = {0};
    struct finding *finding =
        exam_report_gpu(exam, NODE_PERMISSION, gpu, "is closed to %s, who may not open %s.", exam->view->user,
                        text_join(blocked, " or "));
    FOR_EACH (const char, node, blocked) {
        const char *group = node_group(tree, node);
        finding_add_evidence(finding, "%s has mode %03o%s%s", node, tree_stat(tree, node).mode & ACCESSPERMS,
                             group ? " and the group " : "", text_or(group, ""));
        if (group)
            list_add_new_text(&groups, group);
        else
            advise(&finding->advice, ADVICE_OTHER,
                   text_format("Give %s a group and mode 660, with a udev rule", node), NULL);
    }
    if (groups.count)
        advise_group(&finding->advice, exam->view->user, groups);
    if (devices_serve(exam->working, gpu))
        finding_add_evidence(finding, "Tried with the group: the test kernel passed");
}

void rule_node_permission(struct exam *exam)
{
    const struct tree *tree = &exam->machine->tree;
    FOR_EACH (const struct gpu, gpu, exam->survey ? exam->machine->gpus : (struct list){0}) {
        struct list blocked = view_blocked_nodes(exam->view, tree, gpu);
        if (!blocked.count || !gpu_wants_opencl(gpu) || devices_serve(survey_working(exam->own_survey), gpu))
            continue;
        report_blocked(exam, gpu, blocked);
        /* With the nodes open, or with no driver to open them, there may be a second cause to find. */
        if (!view_blocked_nodes(&exam->machine->view, tree, gpu).count || !exam_icds_for(exam, gpu).count)
            exam->explained = list_without(exam->explained, gpu);
        else
            FOR_EACH (const struct icd, icd, exam_icds_for(exam, gpu))
                if (exam_result(exam, icd)->state.outcome != OUTCOME_LOAD_FAILED)
                    list_add(&exam->explained, icd);
    }
}

/* Sources: github.com/microsoft/WSL/issues/6951 and github.com/openwall/john/issues/4924. */
void rule_wsl(struct exam *exam)
{
    if (!exam->machine->os.wsl || !exam->survey)
        return;
    FOR_EACH (const struct device, device, exam->working)
        if (doc_is(device->facts, "type", "gpu"))
            return;
    struct finding *finding = exam_report(exam, WSL_NO_NATIVE_RUNTIME,
                                          exam->working.count ? SEVERITY_WARNING : SEVERITY_ERROR, "WSL",
                                          "Under WSL, Windows drives the GPU. Only a runtime that supports "
                                          "WSL can use it, and none here does.");
    finding_add_evidence(finding, "The kernel is %s", exam->machine->os.kernel);
    finding->remedy = "Intel's runtime is reported to work under WSL 2. For other GPUs, see the vendor's WSL "
                      "guide, or use a CPU runtime.";
}
