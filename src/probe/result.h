/* What one probe child found, put together from its messages. */
#pragma once

#include "document/message.h"
#include "machine/gpus/name.h"

/* How a process or a device ended, also if it passed. */
struct failure {
    enum outcome outcome;
    enum stage step;    /* STAGE_NONE when it passed */
    const char *error;  /* a CL error's name, or how the process ended */
    const char *detail; /* the dlerror text or the build log */
    const char *check;  /* that failed; NULL for the test kernel, unless it is its math */
};

/* An OpenCL device that a driver listed, and how the test went on it. */
struct device {
    const char *name, *library;
    const struct gpu *gpu;                  /* NULL for a CPU or a simulator */
    const struct device_report_doc *report; /* as the probe process sent it */
    struct failure state;
    const char *warning; /* what it does poorly, though it may pass; follows its name in a sentence */
    double seconds;      /* that its job took */
    json_t *measured;    /* what a benchmark has sent of it, as an array; or NULL */
};
LIST_TYPE(device_list, struct device);

struct probe;

/* One run of one request. */
struct probe_result {
    struct probe *probe; /* NULL where the result was known without a run */
    struct failure state;
    struct device_list devices;
    struct text_list platforms;          /* their names */
    struct text_list platform_libraries; /* the driver of each; "" where that is unknown */
    struct text_list changed_variables;  /* the names of those that drivers set or unset there */
    struct text_list libraries;          /* all that were in a process of several drivers */
    const char *output;                  /* the end of what the driver printed */
    double seconds;
    size_t checks_begun;
    bool finished;
    int signal;         /* that killed the process, or 0 */
    bool starved;       /* it timed out without having had its time */
    bool never_started; /* a program's libraries or a unit's settings kept the probe process from running */
    bool through_systemd;
    bool loader_failed;
    bool listing_failed; /* asking for platforms or devices gave an error */
    bool is_share;       /* of a run of several drivers; this one was not run alone */
    bool withheld;       /* not run, because root would have loaded what another user can change */
};
LIST_TYPE(probe_result_list, const struct probe_result);

/* Takes one line from the child. Anything that is not a message is ignored: a driver may write to any
 * descriptor. */
void result_take_message(struct probe_result *result, const char *line, size_t length);
/* `exit_code` is as a shell reports it. */
void result_conclude(struct probe_result *result, int exit_code, bool timed_out);
/* Finds out which of the GPUs each device is. */
void result_tie_devices(struct probe_result *result, struct gpu_list gpus, const struct catalog *catalog);

/* Whether it came at a step that needs room on the device. */
bool failure_uses_device(const struct failure *failure);
/* Whether it came while making a context or a command queue. */
bool failure_lacks_queue(const struct failure *failure);
/* Whether the check that failed is one of the driver's math library. */
bool failure_is_in_math(const struct failure *failure);
/* Anything but a pass, or having no device that can be tested. */
bool result_is_failure(const struct probe_result *result);
/* Those that passed in a process that then ended well. A NULL result has none. */
struct device_list result_working(const struct probe_result *result);
/* Those that ended in this way, whatever became of the process. */
struct device_list result_devices_with(const struct probe_result *result, enum outcome outcome);
/* Those on which the test failed. */
struct device_list result_failing(const struct probe_result *result);
/* The device on which the process crashed or hung, once it had been listed; or NULL. */
struct device *result_fatal_device(const struct probe_result *result);
/* What the cause of this result does to `lost`: "hides the GPU" or "makes the test crash". `result` may be
 * NULL. */
const char *result_harm(const struct probe_result *result, const char *lost);
/* Whether the same device, from any run, is among them. */
bool devices_include(struct device_list devices, const struct device *device);
/* Those of `devices` that are not among `others`, each once. */
struct device_list devices_except(struct device_list devices, struct device_list others);
/* `library` is the real path of the driver. */
struct device_list devices_of_driver(struct device_list devices, const char *library);
/* Whether any is tied to a GPU. */
bool devices_have_gpu(struct device_list devices);
/* A device that could not be tied to one of several GPUs of its vendor may be any of them. */
bool device_may_be(const struct device *device, const struct gpu *gpu);
/* Whether any may be this GPU. */
bool devices_may_serve(struct device_list devices, const struct gpu *gpu);
/* Whether any is tied to this GPU. */
bool devices_serve(struct device_list devices, const struct gpu *gpu);
/* "failed while making a command queue: CL_OUT_OF_HOST_MEMORY" */
const char *result_summary(const struct probe_result *result);
/* All that the driver said: the dlerror text or the build log, and what it printed. */
const char *result_log(const struct probe_result *result);
/* Their names for a sentence, each with its address if it has one: "RTX 4090 at 03:00.0". */
const char *device_names(struct device_list devices);
/* By the type that its driver reports. */
bool device_is_cpu(const struct device *device);
/* Its document. */
const struct result_doc *result_describe(const struct probe_result *result);
