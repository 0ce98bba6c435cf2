# The pretend machines behave as the other tests assume.
# shellcheck shell=bash

test_a_new_machine_has_no_driver_but_pocl() {
    new_machine
    expect 1 login-as tester witness
    assert_equal "$stdout" ''
    expect 0 ldconfig -p
    refute_says libMesaOpenCL libRusticlOpenCL libnvidia-opencl
    pocl
    assert_works 'Portable Computing Language'
}

test_fake_drivers_run_kernels() {
    new_machine
    mesa_and_pro
    assert_works 'rusticl|Radeon RX 580' 'NVIDIA CUDA|GeForce RTX 3070'
    mv "$VENDORS"/amdocl-orca64.icd{.disabled,}
    library_path pro.conf "$PRO"
    assert_works 'RX 580' 'RTX 3070' Ellesmere
}

test_fake_drivers_go_wrong_on_request() {
    new_machine
    local fault
    for fault in no-context no-memory no-compiler kernel-fails wrong-result; do
        rocm fault=$fault cured_by=CURE
        expect 1 witness
        assert_says '|FAILED'
        expect 0 env CURE=1 witness
    done
    for fault in crash-on-load crash-on-build crash-on-exit; do
        rocm fault=$fault
        expect 139 witness
    done
}

test_a_tree_has_its_own_library_cache() {
    new_tree
    mesa_and_pro
    remember
    expect 0 ldconfig -p -C "$ROOT/etc/ld.so.cache"
    assert_says libRusticlOpenCL.so.1 libnvidia-opencl.so.1
    refute_says libamdocl-orca64.so
    assert_unchanged
}
