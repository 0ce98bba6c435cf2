/* A list variable such as RUSTICL_ENABLE replaces the list that was built into its driver. So its value
 * must also name what the driver lists without one. */
#pragma once

#include "probe/test.h"

/* The driver that reads the variable. */
struct list_reader {
    struct prober *prober; /* NULL under --root */
    const struct machine *machine;
    const struct icd *icd;
    struct device_list listed; /* the driver's devices while the variable is unset */
};

/* The assignment, with the driver's default items put before its own. An item that the present value leaves
 * out stays out, and an item that it limits to some devices stays limited. */
const char *default_list_keep(const struct list_reader *reader, const char *assignment);
