/* Why a change is not kept, or is kept and not called confirmed, on scripted drivers. */
#include "scripted.h"

#include "plan/futility.h"
#include "plan/objections.h"

#define ROCM "amdocl64.icd"
#define RUSTICL "rusticl.icd"
#define STEPS(...) LIST_OF(step_list, __VA_ARGS__)

static struct {
    const struct test *before, *after;
} tested;

static void rehearse(struct step_list steps)
{
    const struct machine *machine = read_machine(), *predicted = predict_quietly(machine, steps);
    assert_non_null(predicted);
    tested.before = test_machine(&world.prober, machine);
    tested.after = test_machine(&world.prober, predicted);
}

static const char *objections_to(struct plan plan)
{
    rehearse(plan.steps);
    return text_join(plan_objections(&plan, tested.before, tested.after), "|");
}

static struct script *turned_off(struct script *driver)
{
    const char *path = path_join(world.tree.root, path_join(VENDORS_DIRECTORY, driver->file));
    assert_int_equal(rename(path, text_format("%s" ICD_OFF_SUFFIX, path)), 0);
    return driver;
}

/* Rusticl serves the Radeon. Returns ROCm, which is off. */
static struct script *with_rocm_off(void)
{
    new_world();
    add_gpu();
    add_rusticl();
    return turned_off(add_rocm());
}

static const struct step *step_on(enum step_kind kind, const char *file)
{
    return step_new(kind, file, NULL);
}

TEST(a_driver_that_is_turned_on_must_pass)
{
    static const struct {
        enum outcome fault;
        const char *objection;
    } rows[] = {{OUTCOME_NO_DEVICES, ROCM " has no devices"},
                {OUTCOME_FAILED, ROCM " failed"},
                {OUTCOME_WRONG_RESULT, ROCM " computed a wrong result"},
                {OUTCOME_CRASHED, ROCM " crashed"},
                {OUTCOME_TIMED_OUT, ROCM " timed out"}};
    struct plan plan = {.steps = STEPS(step_on(STEP_ENABLE, ROCM))};
    struct script *rocm = with_rocm_off();
    assert_string_equal(objections_to(plan), "");
    FOR_EACH_ROW (row, rows) {
        rocm->fault = row->fault;
        const char *objections = objections_to(plan);
        assert_contains(objections, row->objection);
    }
}

TEST(a_driver_that_works_alone_may_not_cost_programs_another)
{
    with_rocm_off();
    world.scripts.items[0]->clashes_with = world.scripts.items[world.scripts.count - 1]->library;
    const char *objections = objections_to((struct plan){.steps = STEPS(step_on(STEP_ENABLE, ROCM))});
    assert_contains(objections,
                    "programs lose device of " RUSTICL ": with all ICDs together the test crashed");
    assert_lacks(objections, "no longer passes");
}

TEST(a_variable_that_a_device_needs_may_not_go)
{
    new_world();
    add_gpu();
    add_rusticl()->needs = "RUSTICL_ENABLE";
    put("/etc/environment", "RUSTICL_ENABLE=radeonsi\n");
    assert_string_equal(objections_to((struct plan){.steps = STEPS(step_on(STEP_UNSET, "RUSTICL_ENABLE"))}),
                        "device of " RUSTICL " at 03:00.0 no longer passes: " RUSTICL " has no devices");
}

TEST(a_fault_that_was_there_before_is_no_objection)
{
    with_rocm_off();
    add_pocl()->fault = OUTCOME_WRONG_RESULT;
    assert_string_equal(objections_to((struct plan){.steps = STEPS(step_on(STEP_ENABLE, ROCM))}), "");
}

TEST(turning_off_is_always_kept)
{
    with_rocm_off();
    assert_string_equal(objections_to((struct plan){.steps = STEPS(step_on(STEP_DISABLE, RUSTICL))}), "");
    assert_int_equal(test_working(tested.after).count, 0);
}

TEST(a_switch_may_give_up_a_driver_but_not_its_gpu)
{
    with_rocm_off();
    turned_off(add_pocl());
    const struct step *off = step_on(STEP_DISABLE, RUSTICL);
    assert_string_equal(
        objections_to((struct plan){.steps = STEPS(step_on(STEP_ENABLE, ROCM), off), .chosen = TEXTS(ROCM)}),
        "");
    const char *objections = objections_to(
        (struct plan){.steps = STEPS(step_on(STEP_ENABLE, "pocl.icd"), off), .chosen = TEXTS("pocl.icd")});
    assert_contains(objections, "would have no working driver");
}

static const char *in_vain(const char *assignment)
{
    struct step_list steps =
        STEPS(step_new(STEP_SET, text_before(assignment, "="), text_after(assignment, "=")));
    rehearse(steps);
    return list_first(steps_in_vain(steps, tested.before, tested.after).sentences);
}

TEST(a_variable_that_no_driver_reads_or_takes_is_set_in_vain)
{
    with_rocm_off();
    assert_examples(in_vain, {"RUSTICL_FEATURES=fp64", NULL},
                    {"RUSTICL_FEATURES=turbo", "RUSTICL_FEATURES has no known value 'turbo'."},
                    {"RUSTICL_TURBO=1", "No driver that is on is known to read RUSTICL_TURBO."},
                    {"HSA_ENABLE_SDMA=0", "No driver that is on is known to read HSA_ENABLE_SDMA."},
                    {"RUSTICL_ENABLE=iris", "The same devices are listed with RUSTICL_ENABLE=iris as before. "
                                            "This machine's devices go by: radeonsi."});
}

TEST(a_variable_that_brings_a_device_is_not_set_in_vain)
{
    with_rocm_off();
    world.scripts.items[0]->needs = "RUSTICL_TURBO";
    assert_null(in_vain("RUSTICL_TURBO=1"));
    assert_int_equal(test_working(tested.after).count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_driver_that_is_turned_on_must_pass),
        cmocka_unit_test(a_driver_that_works_alone_may_not_cost_programs_another),
        cmocka_unit_test(a_variable_that_a_device_needs_may_not_go),
        cmocka_unit_test(a_fault_that_was_there_before_is_no_objection),
        cmocka_unit_test(turning_off_is_always_kept),
        cmocka_unit_test(a_switch_may_give_up_a_driver_but_not_its_gpu),
        cmocka_unit_test(a_variable_that_no_driver_reads_or_takes_is_set_in_vain),
        cmocka_unit_test(a_variable_that_brings_a_device_is_not_set_in_vain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
