#include "probe/deadline.h"

#include "util/files.h"
#include "util/mem.h"
#include "util/process.h"

#include <stdlib.h>
#include <time.h>

/* A process that gets no CPU time is given up on after this many times its allowed seconds. */
enum { PATIENCE = 10 };

struct deadline deadline_new(double allowed)
{
    return (struct deadline){allowed, .updated_at = seconds_now()};
}

void deadline_renew(struct deadline *deadline)
{
    deadline->used = deadline->watched = 0;
}

/* Whether a thread of the process wants the CPU, or is stopped. Otherwise it waits by its own choice. */
static bool is_at_schedulers_mercy(pid_t pid)
{
    return LIST_ANY(
        thread, directory_names(text_format("/proc/%d/task", pid)),
        text_matches_any(process_status((pid_t)strtol(thread, NULL, 10), "State"), TEXTS("[RTt]*")));
}

/* How many of the `elapsed` seconds the process ran or slept, rather than waited for the CPU. */
static double seconds_had(struct deadline *deadline, pid_t pid, double elapsed)
{
    clockid_t clock;
    struct timespec cpu;
    if (!pid || clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &cpu) < 0)
        return elapsed;
    double total = (double)cpu.tv_sec + (double)cpu.tv_nsec / 1e9, ran = total - deadline->cpu_seconds;
    deadline->cpu_seconds = total;
    return ran < elapsed && is_at_schedulers_mercy(pid) ? ran : elapsed;
}

void deadline_update(struct deadline *deadline, pid_t supervisor)
{
    double now = seconds_now(), elapsed = now - deadline->updated_at;
    if (elapsed < DEADLINE_TICK && elapsed < deadline->allowed)
        return;
    if (elapsed > 3 * DEADLINE_TICK) {
        deadline->lost += elapsed - DEADLINE_TICK;
        elapsed = DEADLINE_TICK;
    }
    struct pool *scratch = pool_new(), *outer = pool_use(scratch);
    const char *child = list_first(process_strings(supervisor, text_format("task/%d/children", supervisor)));
    deadline->used += seconds_had(deadline, (pid_t)strtol(text_or(child, "0"), NULL, 10), elapsed);
    pool_use(outer);
    pool_free(scratch);
    deadline->watched += elapsed;
    deadline->updated_at = now;
}

bool deadline_has_passed(const struct deadline *deadline)
{
    return deadline->used >= deadline->allowed || deadline_was_starved(deadline);
}

bool deadline_was_starved(const struct deadline *deadline)
{
    return deadline->used < deadline->allowed && deadline->watched >= PATIENCE * deadline->allowed;
}
