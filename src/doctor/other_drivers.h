/* The drivers on disk that could serve in place of the enabled ones. */
#pragma once

#include "doctor/observations.h"

/* The unregistered drivers that suit `gpu`, or any device if it is NULL. Recommended stacks come first. */
struct found_driver_list unregistered_drivers_for(const struct observations *seen, const struct gpu *gpu);
/* Registers the driver, or turns on the ICD that already names it, and repairs it. NULL if that fails. */
const struct repair *repair_with_driver(const struct observations *seen, const struct found_driver *driver,
                                        struct goal goal);
/* Whether a driver other than `icd`, on or unregistered, can be made to pass. */
bool another_driver_could_work(const struct observations *seen, const struct icd *icd);
