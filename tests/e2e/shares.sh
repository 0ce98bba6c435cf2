# When a run of all drivers together speaks for one of them, and when that one is also run alone.
# shellcheck shell=bash

# loads COUNT: how often the driver with log=/tmp/loads has been loaded since the last call.
loads() {
    assert_equal "$(wc -l </tmp/loads)" "$1"
    : >/tmp/loads
}

counting_machine() {
    new_machine
    install -m 666 /dev/null /tmp/loads
    gpu 03 1002:744c amdgpu
    fake_pocl
    rocm log=/tmp/loads
}

# The Radeon's driver sets MEDDLED in its process. The GeForce has no driver yet.
meddling_machine() {
    counting_machine
    gpu 04 10de:2484 nvidia
    compile_library /opt/x/libmeddler.so.1 '#include <stdlib.h>
        __attribute__((constructor)) static void meddle(void) { setenv("MEDDLED", "1", 1); }'
    rocm links=/opt/x/libmeddler.so.1 -Wl,-rpath,/opt/x
}

# A probe that is slow, as one with an empty kernel cache is, has the others started beside it.
warm_up() {
    as-sudo oclctl test >/dev/null || true
    : >/tmp/loads
}

test_a_healthy_machine_runs_each_device_once() {
    counting_machine
    neo fault=no-devices
    warm_up
    expect 0 as-sudo oclctl test --json
    assert_json '[.icds[] | [.file, .outcome, (.devices | length), .from_together]] ==
        [["amdocl64.icd", "passed", 1, true], ["intel.icd", "no-devices", 0, true], ["pocl.icd", "passed", 1, true]]'
    loads 1
    expect 0 as-sudo oclctl doctor
    loads 1
}

test_a_switch_is_rehearsed_once_and_confirmed_once() {
    counting_machine
    rusticl
    warm_up
    mv "$VENDORS"/amdocl64.icd{,.disabled}
    expect 0 as-sudo oclctl use rocm --json
    assert_json '.result == "confirmed" and ([.steps[].action] == ["enable", "disable"])'
    loads 2
}

test_a_failing_driver_is_run_alone_and_the_others_are_not() {
    counting_machine
    gpu 04 10de:2484 nvidia
    nvidia bus=4 fault=no-context
    warm_up
    expect 1 as-sudo oclctl test --json
    assert_json '[.icds[] | [.outcome, .from_together]] == [["passed", true], ["failed", false], ["passed", true]]'
}

test_a_driver_that_lives_on_anothers_library_fails() {
    counting_machine
    library /opt/private/libhelper.so.1 help
    local first second
    driver /opt/a/libone.so type=cpu links=/opt/private/libhelper.so.1 -Wl,-rpath,/opt/private
    driver /opt/b/libtwo.so type=cpu links=/opt/private/libhelper.so.1
    rm "$VENDORS"/amdocl64.icd /sys/bus/pci/devices/*
    touch "$VENDORS"/{a,b}.icd
    read -r first second < <(find "$VENDORS" -name '?.icd' -printf '%f ' && echo)
    echo /opt/a/libone.so >"$VENDORS/$first"
    echo /opt/b/libtwo.so >"$VENDORS/$second"
    expect 1 as-sudo oclctl test --json
    assert_json '.together.devices | length == 3'
    assert_json --arg file "$second" '.icds[] | select(.file == $file) | .outcome == "load-failed"'
}

test_a_driver_that_loses_its_gpu_only_in_company_fails() {
    meddling_machine
    nvidia bus=4 device=GeForce hidden_by=MEDDLED
    expect 1 as-sudo oclctl test --json
    assert_json '.together.outcome == "passed" and .together.missing == ["GeForce"]'
}

test_a_library_that_is_no_driver_does_not_pass_for_an_idle_one() {
    counting_machine
    library "$LIB/intel-opencl/libigdrcl.so" something_else
    icd intel.icd "$LIB/intel-opencl/libigdrcl.so"
    expect 1 as-sudo oclctl test --json
    assert_json '.icds[] | select(.file == "intel.icd") | .outcome == "load-failed"'
}

test_a_driver_that_lives_on_anothers_variable_does_not_pass_alone() {
    meddling_machine
    nvidia bus=4 needs_env=MEDDLED
    warm_up
    expect 0 as-sudo oclctl test --json
    assert_json '.icds[] | select(.file == "nvidia.icd") | .outcome == "no-devices" and (.from_together | not)'
}

test_an_empty_platform_is_run_alone_where_a_node_tells_of_an_unseen_gpu() {
    new_machine
    fake_pocl
    node /dev/dri/renderD128
    neo fault=no-devices
    expect 0 as-sudo oclctl test
    expect 0 as-sudo oclctl test --json
    assert_json '[.icds[].from_together] == [false, true]'
}
