/* Whether one program gets a device that it can use. It looks for no cause. */
#pragma once

#include "doctor/programs/device_choice.h"
#include "machine/programs/launch.h"
#include "machine/programs/switches.h"
#include "probe/test.h"

/* A program on one machine, real or predicted. */
struct question {
    struct prober *prober; /* NULL under --root */
    const struct machine *machine;
    const struct program *program;
    const struct service *service; /* as that machine has it, or NULL */
};

/* What the program got in one probe. */
struct judgement {
    struct question question;
    const struct machine *machine;      /* as the program finds it */
    const char *untested;               /* why there is no result, or NULL */
    const char *incapable;              /* why it would use no device, whatever there is; or NULL */
    const struct probe_result *result;  /* of all drivers together */
    struct device_list listed;          /* the GPUs that it finds; on a machine that has none, any device */
    struct device_list reached;         /* those of them that pass */
    struct device_list suited;          /* those of them that meet its needs */
    struct device_list usable;          /* those of them that it has loaded, and that its settings leave on */
    struct device_list left_out;        /* those that it refuses, and that ended an earlier probe */
    struct off_switch_list switches;    /* the settings that leave it none */
    const struct device_choice *choice; /* its own rule, if that takes none of those that it could use */
    const char *other_api; /* such as CUDA: installed, and one that it can use in place of OpenCL; or NULL */
    struct icd_list own_drivers; /* those that a command loaded, if no ICD leads to one of them */
};

/* Reads the program's service from the machine. */
struct question question_for(struct prober *prober, const struct machine *machine,
                             const struct program *program);
/* Runs the probe, with these differences from how the program is started today. */
const struct judgement *judge(struct question question, struct adjustment_list adjustments);
/* Each driver alone as the program would get it, beside `result`, which must be there. */
const struct test *judgement_test(const struct judgement *judgement);

/* What `devices` says of it. */
struct listing_doc *device_listing(const struct machine *machine, const struct device *device);
/* Phrases for the needs that it does not meet, and for what the program only wants. */
struct text_list device_objections(const struct judgement *judgement, const struct device *device);
struct text_list device_shortcomings(const struct judgement *judgement, const struct device *device);
/* Whether one of them meets its needs. */
bool takes_any(const struct judgement *judgement, struct device_list devices);
/* The device on which the probe crashed or hung, if the program does not take it; or NULL. */
struct device *refused_fatal_device(const struct judgement *judgement);
/* "Radeon RX 580 (Clover)" */
const char *device_label(const struct device *device);
/* "the GPU", or "a device" on a machine that has none. */
const char *what_is_wanted(const struct machine *machine);
/* Whether the machine has a GPU that should work. */
bool machine_has_gpu(const struct machine *machine);
