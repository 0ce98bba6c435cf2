# The kernel's verdict on a change.
# shellcheck shell=bash

# changes RESULT ARGUMENT...
changes() {
    expect 0 as-sudo oclctl "${@:2}" --json
    assert_json --arg result "$1" '.changed and .result == $result'
}

# rejects RESULT ARGUMENT...
rejects() {
    remember
    expect 1 as-sudo oclctl "${@:2}" --json
    assert_json --arg result "$1" '.changed == false and .result == $result'
    assert_unchanged
}

turn_off() { mv "$VENDORS/$1"{,.disabled}; }

test_a_working_driver_is_confirmed_and_can_be_undone() {
    new_machine
    driver "$LIB/libnvidia-opencl.so.1" device=H200
    remember
    changes confirmed add libnvidia-opencl.so.1
    assert_works H200
    expect 0 as-sudo oclctl undo
    assert_unchanged
}

test_a_driver_without_a_passing_device_is_refused() {
    new_machine
    local fault
    for fault in crash-on-load no-devices wrong-result; do
        rocm fault=$fault
        turn_off amdocl64.icd
        rejects refused enable rocm
    done
    rejects refused enable rocm --dry-run
    changes forced enable rocm --force
    assert_exists "$VENDORS/amdocl64.icd"
}

test_a_driver_that_breaks_another_is_refused() {
    new_machine
    clover
    rocm clashes_with=libMesaOpenCL.so.1
    turn_off amdocl64.icd
    rejects refused enable rocm
}

test_a_change_that_fails_only_for_real_is_rolled_back() {
    new_machine
    fake_pocl
    rocm_failing_once_on crash-on-build
    rejects rolled-back enable rocm
    assert_works Portable
}

test_turning_off_is_always_kept() {
    new_machine
    fake_pocl
    expect 0 as-sudo oclctl disable pocl --json
    assert_json '.changed and (.warnings | length > 0)'
    assert_absent "$VENDORS/pocl.icd"
}

test_a_path_or_variable_that_loses_a_device_is_refused() {
    new_machine
    driver /opt/x/libx.so needs_env=RUSTICL_ENABLE
    icd x.icd libx.so
    library_path x.conf /opt/x
    put /etc/environment RUSTICL_ENABLE=iris
    rejects refused path disable /opt/x
    rejects refused env unset RUSTICL_ENABLE
    rejects refused env set OCL_ICD_VENDORS=/opt/x
    changes confirmed env set RUSTICL_FEATURES=fp64
}

test_the_callers_variables_do_not_confirm_a_change() {
    new_machine
    rusticl needs_env=RUSTICL_ENABLE
    turn_off rusticl.icd
    expect 1 env RUSTICL_ENABLE=radeonsi oclctl enable rusticl
    assert_absent "$VENDORS/rusticl.icd"
}

test_a_directory_that_takes_over_a_library_needs_force() {
    new_machine
    library /opt/sdk/libshared.so.1 shared
    library "$LIB/libshared.so.1" shared
    library_path 00-sdk.conf /opt/sdk
    expect 0 as-sudo oclctl path disable /opt/sdk
    remember
    expect 1 as-sudo oclctl path enable /opt/sdk
    assert_says libshared.so.1 --force
    assert_unchanged
    expect 0 as-sudo oclctl path enable /opt/sdk --force
}

test_a_node_that_only_a_group_may_open_still_confirms() {
    new_machine
    gpu 03 1002:744c amdgpu
    chgrp render /dev/kfd
    chmod 660 /dev/kfd
    rocm needs_node=/dev/kfd
    turn_off amdocl64.icd
    changes confirmed enable rocm
    assert_says 'usermod -aG render tester'
}

test_without_root_it_rehearses_and_prints_the_sudo_command() {
    new_machine
    fake_pocl
    turn_off pocl.icd
    remember
    expect 0 login-as tester oclctl enable pocl --dry-run
    expect 3 login-as tester oclctl enable pocl
    assert_says sudo 'enable pocl'
    assert_unchanged
}

test_use_swaps_the_radeons_driver_and_leaves_nvidia() {
    new_machine
    mesa_and_pro
    changes confirmed path add "$PRO"
    changes confirmed use pro
    assert_works Ellesmere 'RTX 3070'
    changes confirmed use mesa
    assert_works 'RX 580' 'RTX 3070'
    expect 0 grep "^$PRO" /etc/ld.so.conf.d/zz-oclctl.conf
}

test_use_brings_its_path_along_and_takes_it_away_again() {
    new_machine
    mesa_and_pro
    changes confirmed use pro
    assert_works Ellesmere 'RTX 3070'
    changes confirmed use mesa
    assert_works 'RX 580' 'RTX 3070'
    expect 0 ldconfig -p
    refute_says "$PRO"
}

test_use_brings_its_variable_along() {
    new_machine
    gpu 03 1002:67df amdgpu
    clover
    rusticl needs_env=RUSTICL_ENABLE=radeonsi
    put /etc/environment RUSTICL_ENABLE=iris
    changes confirmed use rusticl
    assert_file /etc/environment RUSTICL_ENABLE=iris,radeonsi
    assert_works 'rusticl|'
}

test_use_keeps_a_rival_that_alone_serves_another_gpu() {
    new_machine
    gpu 03 1002:744c amdgpu
    gpu 04 1002:6660 amdgpu
    rusticl device=Hainan bus=4
    rocm device=gfx1100
    fake_pocl
    turn_off amdocl64.icd
    changes confirmed use rocm
    assert_works gfx1100 Hainan Portable
    changes confirmed use rocm rusticl --only
    assert_works gfx1100 Hainan
}

test_an_alias_means_those_of_its_stacks_that_work() {
    new_machine
    gpu 03 1002:67df amdgpu
    rocm
    rusticl
    clover fault=no-compiler
    turn_off rusticl.icd
    turn_off mesa.icd
    changes confirmed use mesa
    assert_works 'rusticl|'
}

test_use_of_a_broken_driver_keeps_the_working_one() {
    new_machine
    gpu 03 1002:67df amdgpu
    rusticl
    rocm fault=no-memory
    turn_off amdocl64.icd
    rejects refused use pro
}

test_a_change_is_not_called_confirmed_when_no_device_passes() {
    new_machine
    rocm fault=no-devices
    expect 0 as-sudo oclctl env set LP_CL=1 --force
    assert_says 'not confirmed'
    refute_says Confirmed
    changes unconfirmed env unset LP_CL
}

test_use_fails_if_the_driver_does_not_serve_the_gpu() {
    new_machine
    gpu 03 1002:67df amdgpu
    rusticl fault=no-devices
    rejects unchanged use rusticl
    rusticl type=cpu device=llvmpipe
    rejects unchanged use rusticl
    assert_says 'rusticl.icd does not work on'
    expect 0 as-sudo oclctl use rusticl --force
}

test_an_undo_in_between_does_not_strand_what_use_brought() {
    new_machine
    mesa_and_pro
    changes confirmed use pro
    changes confirmed use mesa
    changes confirmed undo
    changes confirmed use mesa
    expect 0 ldconfig -p
    refute_says "$PRO"
}

test_a_driver_that_is_off_is_tested_with_what_it_needs() {
    new_machine
    mesa_and_pro
    remember
    expect 0 login-as tester oclctl test pro
    assert_says 'passed on Ellesmere' "$PRO"
    assert_unchanged
}
