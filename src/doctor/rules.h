/* The rules. doctor.c has the order in which they run. */
#pragma once

#include "doctor/exam.h"

#define WITHHELD_REMEDY \
    "Test as an ordinary user, or move the library to a place that only root can write to."

void rule_dev_link(struct exam *exam);
/* True when there is no loader to test anything with. */
bool rule_loader_missing(struct exam *exam);
/* True when root may not load the loader, or what that would load. */
bool rule_loader_withheld(struct exam *exam);
void rule_unsafe_layers(struct exam *exam);
void rule_failing_layers(struct exam *exam);
void rule_login_variables(struct exam *exam);
void rule_loader_choice(struct exam *exam);
void rule_vendors_unreadable(struct exam *exam);

void rule_shell_hides(struct exam *exam);
void rule_shell_only(struct exam *exam);
void rule_login_needed(struct exam *exam);
void rule_overridden_variables(struct exam *exam);

void rule_gpu_out_of_reach(struct exam *exam);
void rule_node_permission(struct exam *exam);
void rule_wsl(struct exam *exam);

void rule_broken_icds(struct exam *exam);
void rule_cache_needed(struct exam *exam);
void rule_fragile_files(struct exam *exam);
void rule_came_back(struct exam *exam);
void rule_duplicates(struct exam *exam);
void rule_conflict(struct exam *exam);
void rule_passing_failure(struct exam *exam);
void rule_empty_platforms(struct exam *exam);

void rule_gpu_curable(struct exam *exam);
void rule_gpu_unserved(struct exam *exam);
void rule_nothing_works(struct exam *exam);
void rule_spare_drivers(struct exam *exam);
void rule_untied_gpus(struct exam *exam);
void rule_search_cut_short(struct exam *exam);

/* Whether a driver other than `icd`, on or unregistered, can be made to pass. */
bool another_driver_could_work(struct exam *exam, const struct icd *icd);

/* Registers the driver, or turns on the ICD that already names it, and repairs it. */
const struct cure *cure_by_driver(struct exam *exam, const struct found_driver *driver, struct goal goal);
/* The known-bad profile that describes this GPU as it is, or NULL. */
const struct match *known_bad_for(const struct exam *exam, const struct gpu *gpu);
