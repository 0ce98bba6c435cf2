#include "watch/compare_reports.h"

#include "document/answer.h"
#include "machine/environment.h"
#include "watch/differences.h"

static const struct text_list any;

static const char *driver_of(const struct icd_doc *icd)
{
    return driver_identity(icd->stack, icd->library);
}

static void add_icd(struct state_doc *state, const struct icd_doc *icd)
{
    struct text_list about = TEXTS(driver_of(icd));
    list_add(&state->settings, fact_of_icd(icd->file, driver_of(icd), icd->enabled, icd->library));
    if (!icd->enabled)
        return;
    list_add_maybe(&state->software, fact_new(FACT_DRIVER, text_format("Library of %s", icd->file),
                                              text_or(icd->problem, icd->resolved), about));
    if (*icd->stack_name && !fact_find(state->software, FACT_VERSION, icd->stack_name))
        list_add_maybe(&state->software, fact_new(FACT_VERSION, icd->stack_name, icd->version, about));
}

static void add_settings(struct state_doc *state, const struct catalog *catalog,
                         const struct status_doc *status, bool with_layers)
{
    struct text_list addresses = {0}, variables = {0};
    FOR_EACH (gpu, status->gpus) {
        list_add(&addresses, gpu->address);
        list_add(&state->gpus,
                 MAKE(known_gpu_doc, .address = gpu->address, .id = text_or(gpu->pci_id, gpu->compatible),
                      .name = gpu->name, .kernel_driver = gpu->kernel_driver));
    }
    list_add_maybe(&state->settings, fact_new(FACT_KERNEL, "Linux", status->os->kernel, addresses));
    list_add_maybe(&state->settings, fact_new(FACT_DISTRO, "Distro", status->os->name, any));
    if (!status->loader->absent)
        list_add_maybe(&state->settings,
                       fact_new(FACT_LOADER, "Loader", text_or(status->loader->path, NOT_INSTALLED), any));
    FOR_EACH (layer, LIST_IF(with_layers, status->layers))
        list_add_maybe(&state->settings, fact_new(FACT_LAYER, layer->library, "on", any));
    FOR_EACH (path, status->paths->library_paths)
        if (path->enabled && !fact_find(state->settings, FACT_PATH, path->directory))
            list_add_maybe(&state->settings, fact_new(FACT_PATH, path->directory, "listed", any));
    FOR_EACH (variable, status->env->variables)
        assignment_set(&variables, variable->name, variable->value);
    FOR_EACH (variable, variables)
        list_add_maybe(&state->settings,
                       fact_of_variable(catalog, text_before(variable, "="), text_after(variable, "=")));
    FOR_EACH (icd, status->icds)
        add_icd(state, icd);
}

static const struct icd_doc *icd_of(const struct report_doc *report, const struct device_doc *device)
{
    FOR_EACH (alone, report->doctor->test->icds)
        FOR_EACH (listed, alone->result->devices)
            if (text_equal(listed->facts->library, device->facts->library))
                return DOC_FIND(report->status->icds, file, alone->file);
    return NULL;
}

static void add_devices(struct state_doc *state, const struct catalog *catalog,
                        const struct report_doc *report)
{
    const struct result_doc *together = report->doctor->test->together->result;
    bool ended_well = outcome_lists_devices(together->state->outcome);
    FOR_EACH (device, LIST_IF(ended_well, together->devices)) {
        const struct icd_doc *icd = icd_of(report, device);
        const char *library = device->facts->library;
        if (device->state->outcome == OUTCOME_PASSED)
            list_add(&state->devices, MAKE(good_device_doc, .name = device->facts->name,
                                           .type = device_type_word(device->facts->type),
                                           .driver = icd ? driver_of(icd) : library_driver(catalog, library),
                                           .icd = icd ? icd->file : NULL, .gpu = device->gpu));
    }
}

static bool is_too_large(const struct report_doc *report)
{
    const struct status_doc *status = report->status;
    const struct test_doc *test = report->doctor->test;
    size_t devices = test->together->result->devices.count;
    FOR_EACH (alone, test->icds)
        devices += alone->result->devices.count;
    return status->gpus.count > PROBE_DEVICES_MAX || devices > 2 * (size_t)PROBE_DEVICES_MAX ||
           test->icds.count > ICDS_MAX || status->icds.count > ICDS_MAX || status->layers.count > ICDS_MAX ||
           status->paths->library_paths.count > LIBRARY_PATHS_MAX ||
           status->env->variables.count > 2 * (size_t)VARIABLES_MAX;
}

/* Pairs the report's unmatched GPUs with unmatched ones of the same vendor here, whatever the model. */
static void take_as_same(struct state_doc *theirs, const struct state_doc *ours)
{
    for (size_t i = 0; i < theirs->gpus.count; i++) {
        struct known_gpu_doc gpu = *theirs->gpus.items[i];
        FOR_EACH (other, ours->gpus) {
            if (same_gpu(theirs->gpus, gpu.address, ours->gpus) ||
                same_gpu(ours->gpus, other->address, theirs->gpus) ||
                !text_starts(other->id, text_format("%s:", text_before(gpu.id, ":"))))
                continue;
            gpu.id = other->id;
            theirs->gpus.items[i] = COPY(gpu);
        }
    }
}

static bool tells_of_layers(json_t *report)
{
    return json_object_get(json_object_get(report, DOC_KEY(report_doc, status)), DOC_KEY(status_doc, layers));
}

static const char *summary_of(struct good_device_doc_list lost, bool both_tested, size_t changes)
{
    if (lost.count)
        return text_format("%s work%s on the report's machine, and not here.",
                           text_join_some(device_labels(lost), LOST_NAMED_MAX), lost.count == 1 ? "s" : "");
    if (!both_tested)
        return "No driver was loaded for the report, so only the set-ups are compared.";
    return changes ? "All that works on the report's machine works here too."
                   : "The report's machine does not differ.";
}

struct diff_doc *reports_compare(const struct catalog *catalog, json_t *theirs, json_t *ours,
                                 struct error *error)
{
    const struct report_doc *reports[] = {report_doc_read(theirs), report_doc_read(ours)};
    bool both_tested = !reports[0]->doctor->test->absent && !reports[1]->doctor->test->absent;
    struct state_doc *states[COUNT_OF(reports)];
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        struct state_doc state = {0};
        if (is_too_large(reports[i])) {
            fail(error, ERROR_USAGE, "the report lists more GPUs, devices or settings than oclctl compares");
            return NULL;
        }
        add_settings(&state, catalog, reports[i]->status, tells_of_layers(theirs) && tells_of_layers(ours));
        if (both_tested)
            add_devices(&state, catalog, reports[i]);
        /* A report made under --root lists no GPUs, which does not mean that they have gone. */
        state.gpus = LIST_IF(
            both_tested || (reports[0]->status->gpus.count && reports[1]->status->gpus.count), state.gpus);
        states[i] = state_copy(&state);
    }
    take_as_same(states[0], states[1]);
    struct good_device_doc_list lost = state_devices_missing(states[0], states[1]);
    struct diff_doc diff = {.since = reports[0]->time, .with_report = true, .lost = device_labels(lost)};
    FOR_EACH (change, differences_between(states[0], states[1], lost))
        list_add(&diff.changes, difference_describe(change));
    diff.summary = summary_of(lost, both_tested, diff.changes.count);
    return COPY(diff);
}
