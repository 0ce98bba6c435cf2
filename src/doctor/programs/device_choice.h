/* Some programs take one device by a rule of their own, and do not go on to another. `chooses_like` in a
 * [program] section names the rule. */
#pragma once

#include "machine/programs/program.h"
#include "probe/result.h"

/* The devices that a program's own rule takes. */
struct device_choice {
    struct device_list taken;
    const char *reason; /* why it takes those devices, as a phrase */
    const char *remedy; /* how to make it take the wanted device, as a sentence */
    bool is_default;    /* the user's own script or options may choose otherwise */
};

/* `machine` is as the program finds it, and `result` is what it gets there. NULL if it has no such rule. */
const struct device_choice *device_choice_of(const struct machine *machine, const struct probe_result *result,
                                             const struct device *wanted);
