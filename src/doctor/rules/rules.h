/* The rules. doctor.c has the order in which they run. */
#pragma once

#include "doctor/observations.h"

#define WITHHELD_REMEDY \
    "Test as an ordinary user, or move the library to a place that only root can write to."

void rule_dev_link(struct observations *seen);
/* True when there is no loader to test anything with. */
bool rule_loader_missing(struct observations *seen);
/* True when root may not load the loader, or what that would load. */
bool rule_loader_withheld(struct observations *seen);
void rule_unsafe_layers(struct observations *seen);
void rule_failing_layers(struct observations *seen);
void rule_login_variables(struct observations *seen);
void rule_loader_choice(struct observations *seen);
void rule_vendors_unreadable(struct observations *seen);

void rule_shell_hides(struct observations *seen);
void rule_shell_only(struct observations *seen);
void rule_login_needed(struct observations *seen);
void rule_overridden_variables(struct observations *seen);

void rule_gpu_out_of_reach(struct observations *seen);
void rule_node_permission(struct observations *seen);
void rule_wsl(struct observations *seen);

void rule_broken_icds(struct observations *seen);
void rule_cache_needed(struct observations *seen);
void rule_fragile_files(struct observations *seen);
void rule_came_back(struct observations *seen);
void rule_duplicates(struct observations *seen);
void rule_conflict(struct observations *seen);
void rule_passing_failure(struct observations *seen);
void rule_empty_platforms(struct observations *seen);

void rule_gpu_curable(struct observations *seen);
void rule_gpu_unserved(struct observations *seen);
void rule_nothing_works(struct observations *seen);
void rule_spare_drivers(struct observations *seen);
void rule_untied_gpus(struct observations *seen);
void rule_search_cut_short(struct observations *seen);

/* Whether a driver other than `icd`, on or unregistered, can be made to pass. */
bool another_driver_could_work(struct observations *seen, const struct icd *icd);

/* Registers the driver, or turns on the ICD that already names it, and repairs it. */
const struct repair *repair_with_driver(struct observations *seen, const struct found_driver *driver,
                                        struct goal goal);
/* The known-bad profile that describes this GPU as it is, or NULL. */
const struct match *known_bad_for(const struct observations *seen, const struct gpu *gpu);
