/* The rules, their precedence and the verdict, on scripted drivers. */
#include "scripted.h"

#include "doctor/rules/rules.h"
#include "profile/stack.h"

static struct observations *observe(void)
{
    return doctor_observe(&world.doctor, &world.view, read_machine());
}

static const struct diagnosis *examine(void)
{
    return doctor_examine(&world.doctor, &world.view, read_machine());
}

/* Each error and warning, with the steps that `fix` would take for it. */
static const char *problems(void)
{
    struct text_list texts = {0};
    FOR_EACH (finding, examine()->findings)
        if (finding->severity != SEVERITY_NOTE)
            list_add(&texts, text_format("%s%s%s", finding_id_word(finding->id), finding->fixable ? ": " : "",
                                         finding->fixable ? steps_text(finding->steps) : ""));
    return text_join(texts, "|");
}

static void fill_gpu(long long used_gib)
{
    put_gpu_file("mem_info_vram_total", text_format("%lld\n", 24LL << 30));
    put_gpu_file("mem_info_vram_used", text_format("%lld\n", used_gib << 30));
}

/* One of 512 machines, by the bits of `number`. */
static void make_machine(unsigned number)
{
    static const enum outcome faults[] = {OUTCOME_PASSED,       OUTCOME_NO_DEVICES, OUTCOME_FAILED,
                                          OUTCOME_WRONG_RESULT, OUTCOME_CRASHED,    OUTCOME_TIMED_OUT,
                                          OUTCOME_PASSED};
    static struct script *(*const drivers[])(void) = {add_pocl, add_rusticl, add_rocm};
    new_world();
    add_gpu();
    FOR_EACH_ROW (add, drivers) {
        if (number % 8 < COUNT_OF(faults)) {
            struct script *script = (*add)();
            script->fault = faults[number % 8];
            script->needs = number % 8 == 6 ? "RUSTICL_ENABLE" : NULL;
        }
        number /= 8;
    }
}

TEST(a_healthy_machine_has_no_problem)
{
    new_world();
    add_gpu();
    add_pocl();
    add_rocm();
    assert_string_equal(problems(), "");
    assert_string_equal(examine()->verdict.headline, "OpenCL works on the GPU.");
}

/* What rusticl, which lists the Radeon unasked, is told first for a second GPU. */
static const char *first_opt_in_beside_a_radeon(const char *vendor, const char *device, const char *driver)
{
    const char *folder = "/sys/bus/pci/devices/0000:04:00.0";
    put(path_join(folder, "vendor"), vendor);
    put(path_join(folder, "device"), device);
    put(path_join(folder, "class"), "0x030000\n");
    put(path_join(folder, "config"), "\x01\x01\x01\x01");
    assert_int_equal(
        symlink(path_join("../../drivers", driver), path_join(world.tree.root, path_join(folder, "driver"))),
        0);
    add_gpu();
    add_rusticl();
    const struct observations *seen = observe();
    const struct icd *icd = list_first(seen->machine->icds);
    struct starting_point point = {seen->doctor,
                                   seen->machine,
                                   icd,
                                   result_alone(seen, icd),
                                   {GOAL_GPU, list_last(seen->machine->gpus)}};
    const struct remedy *remedy = list_first(remedies_opting_in(&point));
    assert_non_null(remedy);
    return steps_text(remedy->steps);
}

TEST(opting_in_keeps_the_gpu_that_a_build_has_on_by_default)
{
    new_world();
    assert_string_equal(first_opt_in_beside_a_radeon("0x8086", "0x9a49", "i915"),
                        "Set RUSTICL_ENABLE=radeonsi,iris");
    new_world();
    assert_string_equal(first_opt_in_beside_a_radeon("0x10de", "0x2484", "nouveau"),
                        "Set RUSTICL_ENABLE=radeonsi,zink");
}

TEST(opting_in_does_not_widen_a_list_that_is_set)
{
    new_world();
    put("/etc/environment", "RUSTICL_ENABLE=radeonsi:0\n");
    assert_string_equal(first_opt_in_beside_a_radeon("0x8086", "0x9a49", "i915"),
                        "Set RUSTICL_ENABLE=radeonsi:0,iris");
}

TEST(rocm_has_its_version_in_the_path_of_either_layout)
{
    new_world();
    const struct record *rocm = catalog_find(world.catalog, RECORD_STACK, "rocm");
    assert_string_equal(stack_version_in_path(rocm, "/opt/rocm-6.4.1/lib/libamdocl64.so"), "6.4.1");
    assert_string_equal(stack_version_in_path(rocm, "/opt/rocm/core-10.0/lib/opencl/libamdocl64.so"), "10.0");
    assert_null(stack_version_in_path(rocm, "/usr/lib64/libamdocl64.so.6"));
}

TEST(a_note_costs_no_probe_beyond_the_test)
{
    new_world();
    add_gpu();
    const struct script *working = add_rocm();
    add_rusticl()->fault = OUTCOME_NO_DEVICES;
    const struct finding *note = list_first(examine()->findings);
    assert_int_equal(note->id, EMPTY_PLATFORM);
    assert_true(note->fixable);
    assert_int_equal(working->runs, 2); /* alone, and with the other */
}

TEST(a_rule_can_be_asked_alone)
{
    new_world();
    add_pocl();
    put(VENDORS_DIRECTORY "/twin.icd", "/usr/lib/libpocl.so.2\n");
    const struct observations *seen = observe();
    struct finding_list found = rule_duplicates(seen);
    assert_int_equal(found.count, 1);
    assert_string_equal(steps_text(found.items[0]->steps), "Turn off twin.icd");
    assert_null(rule_conflict(seen));
    assert_int_equal(seen->earlier.count, 0);
}

TEST(a_rule_passes_over_what_an_earlier_finding_explains)
{
    new_world();
    add_pocl()->fault = OUTCOME_CRASHED;
    struct observations *seen = observe();
    assert_int_equal(rule_broken_icds(seen).count, 1);
    list_add(&seen->earlier, MAKE(finding, .explains_icds = seen->machine->icds));
    assert_int_equal(rule_broken_icds(seen).count, 0);
}

TEST(a_missing_loader_is_the_only_finding)
{
    new_world();
    add_gpu();
    add_rocm()->fault = OUTCOME_CRASHED;
    unlink(path_join(world.tree.root, "/usr/lib/libOpenCL.so.1"));
    assert_string_equal(problems(), "loader-missing");
}

TEST(a_missing_kernel_driver_comes_before_the_icds_failure)
{
    new_world();
    add_gpu();
    add_rocm()->fault = OUTCOME_FAILED;
    unlink(path_join(world.tree.root, "/sys/bus/pci/devices/" RADEON "/driver"));
    assert_string_equal(problems(), "kernel-module-not-loaded");
}

TEST(a_missing_node_is_named)
{
    new_world();
    add_gpu();
    add_rocm()->fault = OUTCOME_NO_DEVICES;
    unlink(path_join(world.tree.root, "/dev/kfd"));
    assert_string_equal(problems(), "node-missing");
}

TEST(a_gpu_with_no_driver_needs_a_runtime)
{
    new_world();
    add_gpu();
    add_pocl();
    assert_string_equal(problems(), "no-runtime-installed");
    assert_string_equal(examine()->verdict.headline, "OpenCL works, but not on the GPU.");
}

TEST(a_variable_is_found_by_experiment)
{
    new_world();
    add_gpu();
    add_rusticl()->needs = "RUSTICL_ENABLE";
    assert_string_equal(problems(), "device-needs-opt-in: Set RUSTICL_ENABLE=radeonsi");
}

TEST(a_file_that_names_nothing_is_turned_off)
{
    new_world();
    add_pocl();
    put(VENDORS_DIRECTORY "/old.icd", "/opt/gone/libold.so\n");
    assert_string_equal(problems(), "icd-dangling: Turn off old.icd");
}

TEST(a_crashing_driver_goes_off_if_another_works)
{
    new_world();
    add_gpu();
    add_rusticl();
    add_rocm()->fault = OUTCOME_CRASHED;
    assert_string_equal(problems(), "icd-crashes: Turn off amdocl64.icd");
}

TEST(a_hanging_driver_goes_off_if_another_works)
{
    new_world();
    add_gpu();
    add_rusticl();
    add_rocm()->fault = OUTCOME_TIMED_OUT;
    assert_string_equal(problems(), "icd-hangs: Turn off amdocl64.icd");
}

TEST(the_only_driver_stays_on_even_if_it_crashes)
{
    new_world();
    add_gpu();
    add_rocm()->fault = OUTCOME_CRASHED;
    assert_string_equal(problems(), "icd-crashes");
}

TEST(a_refusing_driver_stays_on_without_a_rival_on_its_gpu)
{
    new_world();
    add_gpu();
    add_pocl();
    add_rocm()->fault = OUTCOME_FAILED;
    assert_string_equal(problems(), "queue-creation-fails");
}

TEST(a_refusing_driver_goes_off_beside_a_rival)
{
    new_world();
    add_gpu();
    add_rusticl();
    add_rocm()->fault = OUTCOME_FAILED;
    assert_string_equal(problems(), "queue-creation-fails: Turn off amdocl64.icd");
}

TEST(a_fault_that_comes_and_goes_costs_no_driver)
{
    new_world();
    add_gpu();
    add_rusticl();
    struct script *rocm = add_rocm();
    rocm->fault = OUTCOME_FAILED;
    rocm->pattern = "FFFFFFP";
    assert_string_equal(problems(), "icd-intermittent");
}

TEST(a_fault_of_one_user_costs_no_driver)
{
    new_world();
    add_gpu();
    add_rusticl();
    struct script *rocm = add_rocm();
    rocm->fault = OUTCOME_CRASHED;
    rocm->fails_at_home = true;
    assert_lacks(problems(), "Turn off");
    assert_lacks(problems(), "icd-crashes");
    assert_true(examine()->verdict.failed);
}

TEST(a_crash_on_a_full_gpu_is_put_down_to_that)
{
    new_world();
    add_gpu();
    fill_gpu(23);
    add_rusticl();
    add_rocm()->fault = OUTCOME_CRASHED;
    assert_string_equal(problems(), "gpu-busy");
}

TEST(a_full_gpu_that_is_not_listed_is_busy)
{
    new_world();
    add_gpu();
    fill_gpu(23);
    add_rocm()->fault = OUTCOME_NO_DEVICES;
    assert_string_equal(problems(), "gpu-busy");
}

TEST(a_crash_on_a_half_full_gpu_costs_no_driver)
{
    new_world();
    add_gpu();
    fill_gpu(13);
    add_rusticl();
    add_rocm()->fault = OUTCOME_CRASHED;
    assert_string_equal(problems(), "icd-crashes");
}

TEST(a_full_gpu_does_not_excuse_a_wrong_result)
{
    new_world();
    add_gpu();
    fill_gpu(23);
    add_rusticl();
    add_rocm()->fault = OUTCOME_WRONG_RESULT;
    assert_string_equal(problems(), "wrong-result: Turn off amdocl64.icd");
}

TEST(of_two_that_clash_the_one_without_a_gpu_goes)
{
    new_world();
    add_gpu();
    add_rocm()->clashes_with = add_pocl()->library;
    assert_string_equal(problems(), "icd-conflict: Turn off pocl.icd");
}

TEST(the_only_driver_stays_on_though_it_came_back)
{
    new_world();
    add_gpu();
    add_pocl();
    add_rocm();
    put(VENDORS_DIRECTORY "/amdocl64.icd.disabled", "/opt/rocm/lib/libamdocl64.so\n");
    assert_string_equal(problems(), "icd-came-back");
    add_rusticl();
    assert_string_equal(problems(), "icd-came-back: Turn off amdocl64.icd");
}

TEST(an_empty_platform_may_be_a_gpu_off_the_pci_bus)
{
    new_world();
    add_pocl();
    add_driver("mali.icd", "/usr/lib/libmali.so.1", NULL)->fault = OUTCOME_NO_DEVICES;
    const struct observations *seen = observe();
    assert_false(rule_empty_platform(seen, icd_by_file(seen->machine->icds, "mali.icd"))->fixable);
}

TEST(a_login_script_that_costs_the_gpu_is_an_error)
{
    new_world();
    add_gpu();
    add_rusticl()->needs = "RUSTICL_ENABLE";
    put("/etc/environment", "RUSTICL_ENABLE=radeonsi\n");
    put("/etc/profile.d/gpu.sh", "unset RUSTICL_ENABLE\n");
    assert_contains(problems(), "variable-overridden");
    assert_true(examine()->verdict.failed);
}

TEST(the_verdict_agrees_with_the_test_on_any_machine)
{
    new_world();
    for (unsigned number = 0; number < 512; number += 5) {
        make_machine(number);
        const struct diagnosis *diagnosis = examine();
        const struct test *test = diagnosis->seen->test;
        bool works = result_working(test->together).count;
        assert_that(works || diagnosis->verdict.failed, "machine %u works nowhere, and has no error", number);
        assert_that(works || !text_starts(diagnosis->verdict.headline, "OpenCL works"),
                    "machine %u is said to work", number);
        assert_that(test_passes(test) ||
                        diagnosis->findings.count > findings_count(diagnosis->findings, SEVERITY_NOTE),
                    "machine %u fails unexplained", number);
        FOR_EACH (finding, diagnosis->findings)
            FOR_EACH (step, LIST_IF(finding->severity != SEVERITY_NOTE, finding->steps))
                assert_that(step->kind != STEP_DISABLE ||
                                result_is_failure(test_result_of(test, step->subject)),
                            "machine %u loses a sound driver", number);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_healthy_machine_has_no_problem),
        cmocka_unit_test(a_note_costs_no_probe_beyond_the_test),
        cmocka_unit_test(a_rule_can_be_asked_alone),
        cmocka_unit_test(a_rule_passes_over_what_an_earlier_finding_explains),
        cmocka_unit_test(a_missing_loader_is_the_only_finding),
        cmocka_unit_test(a_missing_kernel_driver_comes_before_the_icds_failure),
        cmocka_unit_test(a_missing_node_is_named),
        cmocka_unit_test(a_gpu_with_no_driver_needs_a_runtime),
        cmocka_unit_test(a_variable_is_found_by_experiment),
        cmocka_unit_test(opting_in_keeps_the_gpu_that_a_build_has_on_by_default),
        cmocka_unit_test(opting_in_does_not_widen_a_list_that_is_set),
        cmocka_unit_test(rocm_has_its_version_in_the_path_of_either_layout),
        cmocka_unit_test(a_file_that_names_nothing_is_turned_off),
        cmocka_unit_test(a_crashing_driver_goes_off_if_another_works),
        cmocka_unit_test(a_hanging_driver_goes_off_if_another_works),
        cmocka_unit_test(the_only_driver_stays_on_even_if_it_crashes),
        cmocka_unit_test(a_refusing_driver_stays_on_without_a_rival_on_its_gpu),
        cmocka_unit_test(a_refusing_driver_goes_off_beside_a_rival),
        cmocka_unit_test(a_fault_that_comes_and_goes_costs_no_driver),
        cmocka_unit_test(a_fault_of_one_user_costs_no_driver),
        cmocka_unit_test(a_crash_on_a_full_gpu_is_put_down_to_that),
        cmocka_unit_test(a_full_gpu_that_is_not_listed_is_busy),
        cmocka_unit_test(a_crash_on_a_half_full_gpu_costs_no_driver),
        cmocka_unit_test(a_full_gpu_does_not_excuse_a_wrong_result),
        cmocka_unit_test(of_two_that_clash_the_one_without_a_gpu_goes),
        cmocka_unit_test(the_only_driver_stays_on_though_it_came_back),
        cmocka_unit_test(an_empty_platform_may_be_a_gpu_off_the_pci_bus),
        cmocka_unit_test(a_login_script_that_costs_the_gpu_is_an_error),
        cmocka_unit_test(the_verdict_agrees_with_the_test_on_any_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
