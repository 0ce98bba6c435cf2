#include "doctor/bad_card.h"

#include "util/escape.h"

static bool are_same_model(const struct device *one, const struct device *other)
{
    if (device_is_cpu(one) || !text_equal(one->library, other->library))
        return false;
    return one->gpu && other->gpu
               ? one->gpu != other->gpu && text_equal(one->gpu->model.pci_id, other->gpu->model.pci_id)
               : text_equal(one->name, other->name);
}

static bool has_same_model_among(struct device_list devices, const struct device *device)
{
    return LIST_ANY(other, devices, are_same_model(device, other));
}

static bool has_untried_card_like(const struct observations *seen, struct device_list tried,
                                  const struct device *device)
{
    size_t alike = 0, reached = 0;
    FOR_EACH (gpu, seen->machine->gpus)
        alike +=
            gpu_wants_opencl(gpu) && (device->gpu ? text_equal(gpu->model.pci_id, device->gpu->model.pci_id)
                                                  : device_may_be(device, gpu));
    FOR_EACH (other, tried)
        reached += other == device || are_same_model(device, other);
    return reached < alike;
}

/* The driver's devices, also those after a card that crashed or hung: the test goes on without that card. It
 * stops at a second hang, since each costs a timeout and two are more likely the driver's fault. */
static struct device_list all_devices(const struct observations *seen, const struct probe_result *result)
{
    struct device_list devices = list_copy(result->devices);
    size_t hangs = 0;
    for (const struct device *fatal; (fatal = result_fatal_device(result)) && result->probe &&
                                     has_untried_card_like(seen, devices, fatal);) {
        hangs += fatal->state.outcome == OUTCOME_TIMED_OUT;
        if (hangs > 1)
            break;
        result = probe_without(seen->doctor->prober, result, result->devices);
        list_extend(&devices, result->devices);
    }
    return devices;
}

struct device_list cards_passing_alike(const struct observations *seen, const struct probe_result *result)
{
    struct probe_result all = {.devices = all_devices(seen, result)};
    struct device_list passing = result_devices_with(&all, OUTCOME_PASSED), failing = result_failing(&all),
                       alike = {0};
    /* A crash on the way out belongs to no card. */
    if (result->state.outcome >= OUTCOME_CRASHED && !result_fatal_device(result))
        return alike;
    FOR_EACH (device, failing)
        if (!has_same_model_among(passing, device))
            return alike;
    FOR_EACH (device, passing)
        list_add_if(&alike, has_same_model_among(failing, device), device);
    return alike;
}

/* `gpu` is NULL for a card whose address is unknown. NVIDIA's module logs an address without the function. */
static void advise_on_card(struct finding *finding, const struct gpu *gpu)
{
    const char *filter =
        gpu ? escape_command(TEXTS("grep", "-F", text_before(gpu->address, "."))) : "tail -n 30";
    advise(&finding->advice, ADVICE_PREPARE, "Look for its errors in the kernel's log",
           text_format("sudo dmesg | %s", filter));
}

static void clear_driver(struct finding *finding, struct device_list alike)
{
    finding->message =
        text_format("%s The driver passes on %zu other card%s of the same model, so it is not to blame.",
                    finding->message, alike.count, text_plural(alike.count));
    finding_add_evidence(finding, "It passes on %s", device_names(alike));
    finding_advise(finding,
                   "If the card still fails after the machine has been switched off and on, check its "
                   "power and its seat, or swap it with one that passes",
                   NULL);
}

void report_bad_cards(const struct observations *seen, const struct icd *icd,
                      const struct probe_result *result, struct device_list alike, struct finding *finding)
{
    struct device_list cards = result_failing(&(struct probe_result){.devices = all_devices(seen, result)});
    finding_add_evidence(finding, "It fails on %s", device_names(cards));
    FOR_EACH (card, cards) {
        if (!card->gpu)
            finding_add_evidence(
                finding,
                "The driver does not tell its address. It is number %lld, from 0, in the driver's list",
                card->report->can->device_index);
        advise_on_card(finding, card->gpu);
        finding->gpu = finding->gpu ? finding->gpu : card->gpu;
    }
    clear_driver(finding, alike);
    finding->headline = text_format("OpenCL fails on %s, and passes on %zu other card%s.",
                                    device_names(cards), alike.count, text_plural(alike.count));
    finding->subject = finding->gpu ? finding->gpu->address : finding->subject;
    finding_add_evidence(finding, "%s stays on", icd->file);
}

bool report_unlisted_card(const struct probe_result *result, const struct gpu *gpu, struct finding *finding)
{
    struct device_list alike =
        LIST_WHERE(device, LIST_IF(!gpu->asleep, result_working(result)),
                   device->gpu && text_equal(device->gpu->model.pci_id, gpu->model.pci_id));
    if (!alike.count)
        return false;
    advise_on_card(finding, gpu);
    clear_driver(finding, alike);
    return true;
}
