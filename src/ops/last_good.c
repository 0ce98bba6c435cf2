#include "ops/last_good.h"

#include "change/journal.h"
#include "machine/read.h"
#include "watch/remember.h"

const struct machine *last_good_without_shell(const struct machine *machine)
{
    struct text_list plain = {0};
    FOR_EACH (assignment, machine->shell) {
        const char *name = text_before(assignment, "=");
        if (!catalog_variable_matters(machine->catalog, name) ||
            text_equal(assignment_get(machine->login, name), text_after(assignment, "=")))
            list_add(&plain, assignment);
    }
    return plain.count == machine->shell.count ? machine : machine_with_shell(machine, plain);
}

struct comparison *last_good_compare(struct session *session, const struct test *test)
{
    /* On a machine that is only monitored, no change would ever close an open journal. */
    if (!session->options.dry_run && !session->scrubber)
        journal_protect(&(struct tree){0});
    struct comparison *comparison = compare_with_record(test, &session->view);
    const char *problem = text_or(comparison->own.problem, comparison->best.problem);
    if (problem)
        list_add_new_text(&session->warnings, problem);
    return comparison;
}

/* What only the shell's variables bring is not recorded, so news costs a test without them. */
static void record_without_shell(struct session *session, const struct comparison *comparison,
                                 const struct machine *plain)
{
    bool misses_a_device = !state_covers(comparison->now, comparison->best.state);
    if (misses_a_device && !record_lacks_a_gpu(comparison))
        return;
    if (!misses_a_device && record_is_current(comparison, plain)) {
        stored_touch(&comparison->own);
        return;
    }
    const struct test *test = test_machine(&session->prober, plain);
    if (!session->prober.error.kind)
        remember_test(compare_with_record(test, &session->view));
}

void last_good_record(struct session *session, struct comparison *comparison)
{
    /* A report only looks. */
    if (session->options.dry_run || session->scrubber || !test_passes(comparison->test))
        return;
    const struct machine *plain = last_good_without_shell(comparison->test->machine);
    if (plain == comparison->test->machine)
        remember_test(comparison);
    else
        record_without_shell(session, comparison, plain);
}
