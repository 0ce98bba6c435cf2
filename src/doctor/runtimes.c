#include "doctor/runtimes.h"

#include "profile/availability.h"
#include "profile/stack.h"

static bool is_within_reach(const struct observations *seen, const struct match *match,
                            const struct record *except)
{
    const struct installed_stack *installed = host_installed(seen->host, match->stack);
    return profile_is_good(match->profile) && match->tier == TIER_THIS_DISTRO && match->stack != except &&
           (!installed || match->needs.count);
}

static const struct record *packaged_stack(const struct observations *seen, const struct gpu *gpu,
                                           const struct record *except)
{
    struct condition_facts facts = machine_facts(seen->machine, gpu, NULL);
    FOR_EACH (stack, seen->machine->catalog->records[RECORD_STACK]) {
        struct availability availability = availability_find(&facts, stack, NULL);
        bool suits = gpu ? stack_covers_vendor(stack, &gpu->model) && stack_accepts_driver(stack, gpu->driver)
                         : text_equal(record_get(stack, "kind"), "cpu");
        /* One that needs opting in for this GPU is one that is known to cover it. */
        bool known = !gpu || record_values_if(&facts, stack, "opt_in").count || gpu->model.chip;
        if (suits && known && stack != except && availability.packages.count && !availability.from_vendor &&
            !record_get(stack, "status") && !host_installed(seen->host, stack))
            return stack;
    }
    return NULL;
}

void advise_runtime(const struct observations *seen, struct finding *finding, const struct gpu *gpu,
                    const struct record *except)
{
    FOR_EACH (match, installed_matches(seen->host, gpu)) {
        if (is_within_reach(seen, match, except)) {
            finding_add_evidence(finding, "The best profile for this distro is %s (%s evidence)",
                                 match->profile->id, record_get(match->profile, "evidence"));
            list_extend(&finding->advice, match->steps);
            return;
        }
    }
    struct condition_facts facts = machine_facts(seen->machine, gpu, NULL);
    const struct record *stack = packaged_stack(seen, gpu, except);
    if (stack) {
        finding_add_evidence(
            finding, "No profile is known for it on this distro; %s is packaged here, and may serve it",
            stack_name(stack));
        advise_stack(&finding->advice, &facts, stack, NULL);
    } else {
        advise(&finding->advice, ADVICE_OTHER, "See what is known to work on it", "oclctl profile match");
    }
}

const struct match *known_bad_for(const struct observations *seen, const struct gpu *gpu)
{
    const struct match *first = list_first(installed_matches(seen->host, gpu));
    return first && first->tier == TIER_BAD_HERE ? first : NULL;
}
