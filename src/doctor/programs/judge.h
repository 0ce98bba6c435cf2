/* Whether one program gets a device that it can use. It looks for no cause. */
#pragma once

#include "doctor/programs/device_choice.h"
#include "machine/programs/launch.h"
#include "machine/programs/switches.h"
#include "plan/step.h"
#include "probe/test.h"

/* What the program got in one probe. */
struct judgement {
    struct prober *prober;        /* NULL under --root */
    const struct machine *system; /* real or predicted, as any other program finds it */
    const struct program *program;
    const struct service *service;      /* the program's unit on `system`, or NULL */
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

/* Runs the probe as the program is started today. */
const struct judgement *judge(struct prober *prober, const struct machine *machine,
                              const struct program *program);
/* Judges the same program on the same machine, with these changes to how it is started. */
const struct judgement *judge_adjusted(const struct judgement *usual, struct adjustment_list adjustments);
/* Judges the same program on the machine that these steps would give. NULL if they cannot be taken. */
const struct judgement *judge_after(const struct judgement *usual, struct step_list steps);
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
