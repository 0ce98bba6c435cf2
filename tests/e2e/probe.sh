# `test`: every way that a driver can behave is reported as just that.
# shellcheck shell=bash

# reported_as FAULT OUTCOME STEP [OPTION...]: beside a healthy PoCL, which must still pass.
reported_as() {
    pocl
    rocm fault="$1" build_log='no gfx803 bitcode'
    expect 1 as-sudo oclctl test --json "${@:4}"
    assert_json --arg outcome "$2" --arg step "^($3)$" \
        '.icds[0] | .file == "amdocl64.icd" and .outcome == $outcome and (.step | test($step))'
    assert_json '.icds[1].outcome == "passed"'
}

test_each_device_is_tied_to_its_gpu() {
    new_machine
    mesa_and_pro
    pocl
    expect 0 as-sudo oclctl test --json
    assert_json '[.icds[] | [.file, .outcome, .devices[0].gpu]] == [["nvidia.icd", "passed", "0000:04:00.0"],
        ["pocl.icd", "passed", null], ["rusticl.icd", "passed", "0000:03:00.0"]]'
    assert_json '.together.outcome == "passed" and .view.user == "tester"'
}

test_without_an_address_only_a_unique_vendor_ties_a_device() {
    new_machine
    gpu 03 1002:744c amdgpu
    rocm bus=none
    expect 0 oclctl test --json
    assert_json '.icds[0].devices[0].gpu == "0000:03:00.0"'
    gpu 04 1002:67df amdgpu
    expect 0 oclctl test --json
    assert_json '.icds[0].devices[0].gpu == null'
}

test_a_crash_while_loading() {
    new_machine
    reported_as crash-on-load crashed load
    assert_json '.together.outcome == "crashed"'
}

test_exit_0_while_loading_is_not_success() {
    new_machine
    reported_as exit-on-load crashed load
}

test_a_crash_while_building() {
    new_machine
    reported_as crash-on-build crashed build
}

test_a_hang_that_ignores_signals_is_ended() {
    new_machine
    rocm fault=hang
    expect 1 as-sudo oclctl test --json --timeout 3
    assert_json '.icds[0].outcome == "timed-out"'
    expect 1 pgrep -u tester --runstates R,S,D
}

test_a_failure_names_its_step_and_its_error() {
    new_machine
    reported_as no-context failed context
    assert_says CL_DEVICE_NOT_AVAILABLE
    reported_as no-memory failed queue
    assert_says CL_OUT_OF_HOST_MEMORY
    reported_as no-compiler failed build
    assert_says CL_BUILD_PROGRAM_FAILURE 'no gfx803 bitcode'
    reported_as kernel-fails failed run
    assert_says CL_OUT_OF_RESOURCES
}

test_one_wrong_bit_is_a_wrong_result() {
    new_machine
    reported_as wrong-result wrong-result verify
}

test_a_library_that_cannot_load_gives_the_reason() {
    new_machine
    library /opt/x/libdep.so.1 dep
    driver /opt/x/libx.so links=/opt/x/libdep.so.1
    icd x.icd /opt/x/libx.so
    expect 1 oclctl test --json
    assert_json '.icds[0] | .outcome == "load-failed" and .step == "load"'
    assert_says 'libdep.so.1: cannot open shared object file'
}

test_a_flood_of_output_does_no_harm() {
    new_machine
    rocm fault=noisy
    expect 0 oclctl test --json
    assert_json '.icds[0].outcome == "passed"'
    expect 0 oclctl test
    refute_says $'\033' 'warning 100 '
}

test_no_devices_is_no_failure_but_something_must_pass() {
    new_machine
    rocm fault=no-devices
    clover fault=no-platform
    expect 1 oclctl test --json
    assert_json '.icds[].outcome == "no-devices"'
    pocl
    expect 0 oclctl test
}

test_drivers_that_clash_pass_alone_and_fail_together() {
    new_machine
    clover
    rocm clashes_with=libMesaOpenCL.so.1
    expect 1 oclctl test --json
    assert_json '.icds[].outcome == "passed", .together.outcome == "crashed"'
    assert_says 'registered more than once'
}

test_a_named_icd_is_tested_alone() {
    new_machine
    pocl
    rocm fault=crash-on-load log=/tmp/loads
    expect 0 oclctl test pocl --json
    assert_json '[.icds[].file] == ["pocl.icd"]'
    assert_absent /tmp/loads
    expect 2 oclctl test cuda
    assert_says pocl.icd amdocl64.icd
}

test_under_sudo_drivers_run_as_the_user() {
    new_machine
    gpu 03 1002:744c amdgpu
    chmod 600 /dev/kfd
    rocm needs_node=/dev/kfd log=/tmp/loads
    expect 1 as-sudo oclctl test
    expect 1 oclctl test --user tester
    assert_equal "$(sort -u /tmp/loads)" 4321
    expect 0 oclctl test --json
    assert_json '.view.user == "root"'
}

test_the_callers_variables_lie_on_top_of_etc_environment() {
    new_machine
    rusticl needs_env=RUSTICL_ENABLE=radeonsi
    put /etc/environment RUSTICL_ENABLE=radeonsi
    expect 0 oclctl test
    expect 1 env RUSTICL_ENABLE=iris oclctl test
    expect 0 as-sudo RUSTICL_ENABLE=iris oclctl test
}
