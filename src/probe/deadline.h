/* A probe process's time limit for one device. Time counts only while that process and oclctl can run. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* How often a deadline must be updated, in seconds. A longer gap counts as time that oclctl was stopped. */
#define DEADLINE_TICK 0.1

struct deadline {
    double allowed;
    double used, watched; /* seconds since the last renewal: that count, and that have passed */
    double lost;          /* all the time that oclctl was stopped */
    double updated_at, cpu_seconds;
};

/* Starts now. `allowed` is in seconds. */
struct deadline deadline_new(double allowed);
/* Starts again, for the next device. */
void deadline_renew(struct deadline *deadline);
/* Adds the time since the last update, as far as the child of `supervisor` was able to run in it. */
void deadline_update(struct deadline *deadline, pid_t supervisor);
bool deadline_has_passed(const struct deadline *deadline);
/* Whether the process was given up on before it had its time: it was stopped, or got too little CPU. */
bool deadline_was_starved(const struct deadline *deadline);
