#include "doctor/repair.h"

#include "doctor/experiment.h"
#include "doctor/moves.h"
#include "machine/binary.h"
#include "machine/library.h"
#include "profile/stack.h"
#include "util/mem.h"

enum { DEPTH_MAX = 10, EXPERIMENTS_MAX = 30 };

struct attempt {
    struct repairer *repairer;
    const struct machine *start;
    const char *file;
    struct goal goal;
    int experiments;
    struct list listed; /* the devices that it had at the start */
};

static const char *problem_in_files(const struct machine *machine, const struct icd *icd)
{
    if (icd->rejected)
        return text_format("%s %s", icd->file, icd->flaw);
    if (!icd->resolved)
        return text_format("%s is not found", icd->library);
    struct binary binary = binary_read(&machine->tree, icd->resolved, true);
    if (binary.problem || !binary.is_driver)
        return text_format("%s %s", icd->resolved, text_or(binary.problem, "is not an OpenCL driver"));
    const char *missing = list_first(library_dependencies(machine, icd->resolved).missing);
    return missing ? text_format("%s is not found", missing) : NULL;
}

const struct probe_result *repair_observe(const struct repairer *repairer, const struct machine *machine,
                                          const struct icd *icd)
{
    if (repairer->prober)
        return probe_alone(repairer->prober, machine, icd);
    struct probe_result *result = NEW(struct probe_result);
    const char *problem = problem_in_files(machine, icd);
    result->state =
        (struct failure){problem ? OUTCOME_LOAD_FAILED : OUTCOME_NO_DEVICES, "load", NULL, problem};
    return result;
}

static bool reaches_goal(const struct attempt *attempt, const struct probe_result *result)
{
    if (!attempt->repairer->prober)
        return !result_is_failure(result);
    /* A mended file is worth having also while the GPU is busy. */
    if (attempt->goal.kind == GOAL_LOADS)
        return result->state.outcome != OUTCOME_LOAD_FAILED && result->state.outcome <= OUTCOME_FAILED;
    if (attempt->goal.kind == GOAL_GPU)
        return devices_serve(result_working(result), attempt->goal.gpu);
    /* Hiding a device that fails cures nothing. */
    return result->state.outcome == OUTCOME_PASSED && !devices_except(attempt->listed, result->devices).count;
}

static struct list steps_of(struct list moves)
{
    struct list steps = {0};
    FOR_EACH (const struct list, move, moves)
        list_extend(&steps, *move);
    return steps;
}

/* NULL where the steps do nothing, cannot be taken, or would take a library away from other programs. */
static const struct machine *after_move(const struct machine *machine, struct list steps)
{
    struct list effective = {0};
    struct error ignored;
    const struct machine *next = predict(machine, steps, &effective, &ignored);
    return next && effective.count && !prediction_takeovers(next, steps).count &&
                   !prediction_side_effects(next).count
               ? next
               : NULL;
}

static struct cure *observe(struct attempt *attempt, const struct machine *machine)
{
    const struct icd *icd = machine ? icd_by_file(machine->icds, attempt->file) : NULL;
    if (!icd)
        return NULL;
    struct cure *cure = NEW(struct cure);
    *cure = (struct cure){.machine = machine, .result = repair_observe(attempt->repairer, machine, icd)};
    if (!attempt->experiments++)
        attempt->listed = cure->result->devices;
    return cure;
}

/* Depth first, since one fault hides the next. `taken` gets the moves that lead to the goal. */
static struct cure *descend(struct attempt *attempt, const struct machine *machine, struct list *taken)
{
    struct cure *here = observe(attempt, machine);
    if (!here || reaches_goal(attempt, here->result))
        return here;
    if (taken->count >= DEPTH_MAX || here->result->withheld || here->result->loader_failed)
        return NULL;
    struct position position = {attempt->repairer, machine, icd_by_file(machine->icds, attempt->file),
                                here->result, attempt->goal};
    FOR_EACH (const struct list, move, moves_from(&position)) {
        struct list longer = list_copy(*taken);
        list_add(&longer, move);
        struct cure *cure = attempt->experiments < EXPERIMENTS_MAX
                                ? descend(attempt, after_move(machine, *move), &longer)
                                : NULL;
        if (cure) {
            *taken = longer;
            return cure;
        }
    }
    return NULL;
}

static const struct probe_result *run_that_reached_goal(const struct attempt *attempt,
                                                        const struct probe_result *result)
{
    FOR_EACH (const struct probe_result, run, result_history(result))
        if (reaches_goal(attempt, run))
            return run;
    return NULL;
}

/* Each move has its control: the cure without it. One that the goal is reached without, even once, is
 * dropped. */
static struct cure *keep_proven_moves(struct attempt *attempt, struct cure *cure, struct list *taken)
{
    FOR_EACH (const struct list, move, list_copy(*taken)) {
        struct list fewer = list_without(*taken, move);
        struct cure *control =
            observe(attempt, fewer.count ? after_move(attempt->start, steps_of(fewer)) : attempt->start);
        if (!control || (!run_that_reached_goal(attempt, control->result) &&
                         experiment_holds(attempt->repairer->prober, control->result, cure->result)))
            continue;
        control->result = run_that_reached_goal(attempt, control->result);
        if (!control->result)
            return NULL;
        cure = control;
        *taken = fewer;
    }
    return cure;
}

const struct cure *repair(struct repairer *repairer, const struct machine *machine, const char *file,
                          struct list first, struct goal goal)
{
    struct list effective = {0}, taken = {0};
    struct error ignored;
    const struct machine *start = first.count ? predict(machine, first, &effective, &ignored) : machine;
    struct attempt attempt = {repairer, effective.count || !start ? start : machine, file, .goal = goal};
    struct cure *cure = descend(&attempt, attempt.start, &taken);
    cure = cure ? keep_proven_moves(&attempt, cure, &taken) : NULL;
    if (!cure)
        return NULL;
    cure->steps = effective;
    list_extend(&cure->steps, steps_of(taken));
    return cure;
}

const struct cure *repair_fully(struct repairer *repairer, const struct machine *machine, const char *file)
{
    struct list enable = LIST_OF(step_new(STEP_ENABLE, file, NULL));
    struct cure whole = {.machine = machine};
    bool meant_for_a_gpu = false;
    FOR_EACH (const struct gpu, gpu, machine->gpus) {
        if (!icd_is_meant_for(icd_by_file(machine->icds, file), gpu))
            continue;
        meant_for_a_gpu = true;
        const struct cure *cure = repair(repairer, whole.machine, file, enable, (struct goal){GOAL_GPU, gpu});
        if (cure) {
            list_extend(&whole.steps, cure->steps);
            whole = (struct cure){whole.steps, cure->machine, cure->result};
        }
    }
    if (whole.result)
        return mem_copy(&whole, sizeof(whole));
    /* Beside a GPU that it fails to serve, a software device would only mislead. */
    return repair(repairer, machine, file, enable,
                  (struct goal){meant_for_a_gpu ? GOAL_DEVICE : GOAL_ANY, NULL});
}
