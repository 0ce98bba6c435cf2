# `devices`, `test --thorough`, and drivers that are installed and not registered.
# shellcheck shell=bash

test_devices_gives_capabilities_and_the_numbers_that_programs_see() {
    new_machine
    gpu 03 1002:67df amdgpu
    clover device=Polaris lacks=images memory_mib=8192 version='OpenCL 1.1 Mesa'
    rusticl fault=no-devices
    pocl
    expect 0 login-as tester witness
    local order
    order=$(grep "|ok$" <<<"$stdout")
    expect 0 as-sudo oclctl devices --json
    assert_equal "$(json '.devices[] | "\(.platform)|\(.name)|ok"')" "$order"
    assert_json '.platforms as $all | .devices | all($all[.platform_index] == .platform and .device_index == 0)'
    assert_json '(.platforms | length) == 3'
    assert_json '.devices[] | select(.icd == "mesa.icd") | .gpu == "0000:03:00.0" and .memory == 8589934592 and
        .version == "OpenCL 1.1 Mesa" and .images == false and .fp64 and .fp16 == false and .compute_units > 0 and
        .max_allocation > 0 and (.c_version | startswith("OpenCL C")) and (.extensions | index("cl_khr_fp64") != null)'
    expect 0 as-sudo oclctl devices
    assert_says 'Device 0: Polaris' '8 GiB' 'images no, doubles yes' 'rusticl No devices'
}

test_devices_lists_a_driver_that_cannot_build_and_fails_when_there_is_none() {
    new_machine
    expect 1 as-sudo oclctl devices
    assert_says 'Programs get no device'
    rocm device=gfx1100 fault=crash-on-build
    expect 0 as-sudo oclctl devices
    assert_says gfx1100
}

test_a_report_carries_the_devices_and_an_older_one_says_that_it_does_not() {
    new_machine
    rocm device=gfx1100
    as-sudo oclctl report >report.json
    expect 0 oclctl --from report.json devices --json
    assert_json '.devices[0].name == "gfx1100" and .devices[0].images'
    expect 2 oclctl --from report.json doctor --for darktable
    expect 2 oclctl --from "$TESTS/fixtures/nvidia-server.json" devices
    assert_says 'holds no list of devices'
}

test_each_check_of_the_thorough_test_catches_what_the_test_kernel_misses() {
    new_machine
    local pair
    pocl
    expect 0 as-sudo oclctl test --thorough --timeout 120
    rm "$VENDORS/pocl.icd"
    for pair in local-memory:barrier atomics:atomic_add images:read_imageui doubles:double; do
        rocm fault=wrong-result only_with="${pair#*:}"
        expect 1 as-sudo oclctl test --thorough --json
        assert_json --arg check "${pair%:*}" '.icds[0] | .outcome == "wrong-result" and .check == $check'
    done
    rocm fault=crash-on-build only_with=atomic_add
    expect 0 as-sudo oclctl test
    expect 1 as-sudo oclctl test --thorough
    assert_says 'crashed while building the kernel in the atomics check'
}

test_a_broken_math_library_fails_every_plain_question() {
    new_machine
    gpu 03 1002:744c amdgpu
    rocm fault=no-compiler only_with='sin('
    expect 1 as-sudo oclctl test --json
    assert_json '.icds[0] | .step == "build" and .check == "math"'
    expect 1 as-sudo oclctl test --all-gpus
    diagnoses build-fails 'calls its math library'
    assert_json 'all(.programs[]; .verdict != "yes")'
    rocm fault=no-compiler
    expect 1 as-sudo oclctl test --json
    assert_json '.icds[0] | .step == "build" and .check == null'
}

test_a_wrong_math_function_is_named_and_a_rough_one_passes() {
    new_machine
    gpu 03 1002:744c amdgpu
    rocm miscompiles='exp(a)' as='exp(a) * 1.01f'
    diagnoses wrong-result 'its math library' 'wrong values of exp'
    rocm miscompiles='exp(a)' as='exp(a) * (1 + 0x1p-11f)'
    expect 0 as-sudo oclctl test
    rocm miscompiles='| low' as='| (low ^ 1)'
    expect 1 as-sudo oclctl test --json
    assert_json '.icds[0] | .outcome == "wrong-result" and .check == null'
}

test_a_rough_root_of_doubles_is_a_warning_and_rough_products_fail() {
    new_machine
    gpu 03 1002:744c amdgpu
    rocm device=gfx1100
    expect 0 as-sudo oclctl test --thorough --timeout 120
    refute_says Warning
    rocm device=gfx1100 miscompiles='sqrt(x * x)' as='(double)sqrt((float)(x * x))'
    expect 0 as-sudo oclctl test --thorough --timeout 120
    assert_says 'gfx1100 at 03:00.0 computes sqrt of doubles'
    program /usr/local/bin/solver
    expect 0 as-sudo oclctl doctor --for /usr/local/bin/solver --timeout 120
    rocm miscompiles='double x' as='float x'
    expect 1 as-sudo oclctl test --thorough --json --timeout 120
    assert_json '.icds[0] | .outcome == "wrong-result" and .check == "doubles"'
}

test_the_thorough_test_leaves_out_what_a_device_does_not_claim() {
    new_machine
    rocm lacks=images,doubles fault=no-compiler only_with=image2d_t
    rusticl lacks=doubles fault=no-compiler only_with=double
    expect 0 as-sudo oclctl test --thorough --timeout 120
}

test_run_test_and_use_take_a_driver_that_is_not_registered() {
    new_machine
    remember
    expect 0 login-as tester oclctl run pocl -- witness
    assert_says 'Portable Computing Language'
    expect 0 login-as tester oclctl test pocl --json
    assert_json '.passed and .icds[0].file == "pocl.icd"'
    expect 2 login-as tester oclctl test rocm
    assert_unchanged
    gpu 03 1002:67df amdgpu
    rusticl device=Polaris needs_env=RUSTICL_ENABLE=radeonsi
    clover fault=no-devices
    rm "$VENDORS"/*
    remember
    expect 0 as-sudo oclctl use mesa
    assert_equal "$(ls "$VENDORS")" rusticl.icd
    assert_works Polaris
    expect 0 oclctl undo
    assert_unchanged
}
