#include "probe/result.h"

#include "profile/stack.h"
#include "util/mem.h"

#include <signal.h>
#include <string.h>

static const char *const outcome_names[OUTCOMES] = {"passed",       "no-devices", "load-failed", "failed",
                                                    "wrong-result", "crashed",    "timed-out"};

static const char *outcome_name(enum outcome outcome)
{
    return outcome_names[outcome];
}

static struct failure failure_in(const json_t *message, const char *step)
{
    struct failure failure = {OUTCOME_FAILED, text_or(step, "load"),
                              text_or(doc_text(message, "error"), NULL),
                              text_or(doc_text(message, "detail"), NULL)};
    for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++)
        if (doc_is(message, "outcome", outcome_names[outcome]))
            failure.outcome = outcome;
    return failure.outcome == OUTCOME_PASSED ? (struct failure){0} : failure;
}

static void take_step(struct probe_result *result, json_t *message)
{
    struct device *device = list_last(result->devices);
    result->state.step = doc_text(message, "name");
    if (device && device->state.step && device->state.outcome == OUTCOME_CRASHED)
        device->state.step = result->state.step;
}

static void take_platform(struct probe_result *result, json_t *message)
{
    list_add(&result->platforms, doc_text(message, "name"));
}

/* Until the child says otherwise, a device is one that took it down. */
static void take_device(struct probe_result *result, json_t *message)
{
    struct device device = {doc_text(message, "name"), doc_text(message, "library"), .facts = message,
                            .state = {.outcome = OUTCOME_CRASHED, .step = "devices"}};
    if (result->devices.count < PROBE_DEVICES_MAX)
        list_add(&result->devices, COPY(device));
}

static void take_tested(struct probe_result *result, json_t *message)
{
    struct device *device = list_last(result->devices);
    if (device)
        device->state = failure_in(message, result->state.step);
}

static void take_failure(struct probe_result *result, json_t *message)
{
    result->state = failure_in(message, result->state.step);
    result->loader_failed = doc_flag(message, "loader");
}

static void take_done(struct probe_result *result, json_t *message)
{
    (void)message;
    result->finished = true;
}

void result_take_message(struct probe_result *result, const char *line, size_t length)
{
    static const struct {
        const char *kind;
        void (*take)(struct probe_result *, json_t *);
    } kinds[] = {{"step", take_step},     {"platform", take_platform}, {"device", take_device},
                 {"tested", take_tested}, {"failure", take_failure},   {"done", take_done}};
    json_t *message = json_loadb(line, length, 0, NULL);
    FOR_EACH_ROW (row, kinds)
        if (doc_is(message, "probe", row->kind) && !result->finished)
            row->take(result, message);
}

static const char *ending(int exit_code)
{
    if (exit_code > 128 && exit_code < 128 + NSIG)
        return text_format("killed by signal %d (%s)", exit_code - 128, strsignal(exit_code - 128));
    return text_format("the driver ended the process with status %d", exit_code);
}

static void conclude_cut_short(struct probe_result *result, int exit_code, bool timed_out)
{
    result->state =
        (struct failure){timed_out ? OUTCOME_TIMED_OUT : OUTCOME_CRASHED,
                         result->finished ? "exit" : text_or(result->state.step, "load"),
                         timed_out ? text_format("no answer in %.0f s%s", result->seconds,
                                                 result->starved ? ", in which it hardly got to run" : "")
                                   : ending(exit_code),
                         NULL};
    result->signal = !timed_out && exit_code > 128 ? exit_code - 128 : 0;
    FOR_EACH (device, result->devices)
        if (device->state.outcome == OUTCOME_CRASHED)
            device->state = result->state;
}

void result_conclude(struct probe_result *result, int exit_code, bool timed_out)
{
    /* A half-loaded driver may well crash on its way out. The load failure is the cause. */
    if (result->state.outcome == OUTCOME_LOAD_FAILED)
        return;
    if (timed_out || !result->finished || exit_code) {
        conclude_cut_short(result, exit_code, timed_out);
        return;
    }
    if (!result->devices.count && result->state.outcome == OUTCOME_PASSED)
        result->state = (struct failure){OUTCOME_NO_DEVICES, result->platforms.count ? "devices" : "platform",
                                         NULL, NULL};
    else if (result->state.outcome == OUTCOME_PASSED ||
             (result->devices.count && result->state.outcome == OUTCOME_NO_DEVICES))
        result->state = (struct failure){0};
    FOR_EACH (device, result->devices)
        if (device->state.outcome > result->state.outcome)
            result->state = device->state;
}

static const struct gpu *gpu_of(const json_t *facts, struct gpu_list gpus)
{
    const char *vendor = text_format("%04llx", doc_number(facts, "vendor_id")), *bus = doc_text(facts, "bus");
    struct gpu_list same_vendor = {0}, same_bus = {0};
    FOR_EACH (gpu, gpus) {
        if (doc_is(facts, "address", gpu->address))
            return gpu;
        if (!text_equal(gpu->model.vendor_id, vendor) || !gpu_wants_opencl(gpu))
            continue;
        list_add(&same_vendor, gpu);
        if (*bus && strstr(gpu->address, text_format(":%s:", bus)))
            list_add(&same_bus, gpu);
    }
    return same_bus.count == 1      ? list_first(same_bus)
           : same_vendor.count == 1 ? list_first(same_vendor)
                                    : NULL;
}

void result_tie_devices(struct probe_result *result, struct gpu_list gpus, const struct catalog *catalog)
{
    FOR_EACH (device, result->devices)
        if (!doc_is(device->facts, "type", "cpu") &&
            !stack_serves_no_gpu(stack_identify(catalog, NULL, device->library, NULL)))
            device->gpu = gpu_of(device->facts, gpus);
}

bool failure_uses_device(const struct failure *failure)
{
    return list_has_text(TEXTS("context", "queue", "run"), failure->step);
}

bool result_is_failure(const struct probe_result *result)
{
    return result && result->state.outcome > OUTCOME_NO_DEVICES;
}

struct device_list result_working(const struct probe_result *result)
{
    struct device_list working = {0};
    if (result && result->state.outcome < OUTCOME_CRASHED && result->state.outcome != OUTCOME_LOAD_FAILED)
        FOR_EACH (device, result->devices)
            if (device->state.outcome == OUTCOME_PASSED)
                list_add(&working, device);
    return working;
}

bool devices_include(struct device_list devices, const struct device *device)
{
    FOR_EACH (other, devices)
        if (text_equal(other->library, device->library) && other->gpu == device->gpu &&
            (device->gpu || text_equal(other->name, device->name)))
            return true;
    return false;
}

struct device_list devices_except(struct device_list devices, struct device_list others)
{
    struct device_list rest = {0};
    FOR_EACH (device, devices)
        if (!devices_include(others, device) && !devices_include(rest, device))
            list_add(&rest, device);
    return rest;
}

bool devices_have_gpu(struct device_list devices)
{
    FOR_EACH (device, devices)
        if (device->gpu)
            return true;
    return false;
}

bool device_may_be(const struct device *device, const struct gpu *gpu)
{
    bool same_vendor =
        text_equal(text_format("%04llx", doc_number(device->facts, "vendor_id")), gpu->model.vendor_id);
    return device->gpu
               ? device->gpu == gpu
               : same_vendor && doc_is(device->facts, "type", "gpu") && !doc_has(device->facts, "address");
}

bool devices_serve(struct device_list devices, const struct gpu *gpu)
{
    FOR_EACH (device, devices)
        if (device->gpu == gpu)
            return true;
    return false;
}

const char *device_names(struct device_list devices)
{
    struct text_list names = {0};
    FOR_EACH (device, devices)
        list_add_new_text(&names, device->name);
    return text_join_some(names, 4);
}

const char *result_summary(const struct probe_result *result)
{
    static const char *const phrases[OUTCOMES] = {"passed",   "has no devices",          "cannot be loaded",
                                                  "failed",   "computed a wrong result", "crashed",
                                                  "timed out"};
    const struct failure *state = &result->state;
    const char *cause = text_or(state->error, list_first(text_split(state->detail, "\n")));
    if (state->outcome == OUTCOME_PASSED)
        return text_format("passed on %s", device_names(result->devices));
    bool has_step = state->outcome == OUTCOME_FAILED || state->outcome >= OUTCOME_CRASHED;
    return text_format("%s%s%s%s", phrases[state->outcome],
                       has_step ? text_format(" at step %s", state->step) : "", cause ? ": " : "",
                       text_or(cause, ""));
}

static void describe_state(json_t *object, const struct failure *state)
{
    doc_set_text(object, "outcome", outcome_name(state->outcome));
    doc_set_text(object, "step", state->step);
    doc_set_text(object, "error", state->error);
    doc_set_text(object, "detail", state->detail);
}

json_t *result_describe(const struct probe_result *result)
{
    static const char *const facts[] = {"name",           "platform", "type",   "version",
                                        "driver_version", "memory",   "library"};
    json_t *object = json_object();
    describe_state(object, &result->state);
    doc_set_text(object, "summary", result_summary(result));
    doc_set_number(object, "milliseconds", (long long)(result->seconds * 1000));
    doc_set_text(object, "output",
                 result->state.outcome == OUTCOME_PASSED ? NULL : text_or(result->output, NULL));
    doc_set(object, "platforms", doc_strings(result->platforms));
    json_t *devices = doc_new_array(object, "devices");
    FOR_EACH (device, result->devices) {
        json_t *item = doc_new_item(devices);
        FOR_EACH_ROW (key, facts)
            doc_set(item, *key, doc_get(device->facts, *key));
        doc_set_text(item, "gpu", device->gpu ? device->gpu->address : NULL);
        describe_state(item, &device->state);
    }
    return object;
}
