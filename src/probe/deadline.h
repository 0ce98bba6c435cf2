/* The time that a probe process has for one device. It runs only while that process and oclctl can both run.
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* How often a deadline must be updated, in seconds. A longer gap counts as time that oclctl was stopped. */
#define DEADLINE_TICK 0.1

/* The time that one probe process has left. */
struct deadline {
    double allowed;
    double used, watched; /* since it was renewed: the seconds that count, and those that have passed */
    double lost;          /* all the time that oclctl was stopped */
    double updated_at, cpu_seconds;
};

/* Starts now. `allowed` is in seconds. */
struct deadline deadline_new(double allowed);
/* Starts again, for the next device. */
void deadline_renew(struct deadline *deadline);
/* Charges the time since the last update to the child of `supervisor`, as far as that could run. */
void deadline_update(struct deadline *deadline, pid_t supervisor);
/* Whether the process has had its time. */
bool deadline_has_passed(const struct deadline *deadline);
/* It was given up on before it had its time: it was stopped, or got too little of the CPU. */
bool deadline_was_starved(const struct deadline *deadline);
