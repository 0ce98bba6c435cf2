# Findings about drivers that do not load, or that list a device and then fail.
# shellcheck shell=bash

test_icd_dependency_missing() {
    new_machine
    gpu 03 1002:744c amdgpu
    library "$ROCM/libhsa-runtime64.so.1" hsa_init
    rocm device=gfx1100 links="$ROCM/libhsa-runtime64.so.1" calls=hsa_init
    diagnoses icd-dependency-missing libhsa-runtime64.so.1 "$ROCM"
    fixes gfx1100
}

test_icd_dependency_missing_through_a_chain_of_directories() {
    new_machine
    library /usr/local/deep/lib/libsecond.so.2 second
    library /opt/intel/tbb/lib/libfirst.so.1 first /usr/local/deep/lib/libsecond.so.2
    driver /opt/intel/cpu/libintelocl.so device=Xeon type=cpu links=/opt/intel/tbb/lib/libfirst.so.1
    icd intel64.icd /opt/intel/cpu/libintelocl.so
    diagnoses icd-dependency-missing libfirst.so.1
    fixes Xeon
}

test_icd_dependency_missing_from_the_disk() {
    new_machine
    fake_pocl
    library /opt/x/libgone.so.3 gone
    rocm links=/opt/x/libgone.so.3
    rm /opt/x/libgone.so.3
    diagnoses icd-dependency-missing libgone.so.3
    unfixable
    gpu 03 1002:67df amdgpu
    rusticl
    fixes 'rusticl|' Portable
}

test_library_version_clash() {
    new_machine
    fake_pocl
    echo 'DEP_2 { global: dep; };' >new.map
    echo 'DEP_1 { global: dep; };' >old.map
    library /opt/new/libdep.so.1 dep -Xlinker --version-script -Xlinker new.map
    rocm links=/opt/new/libdep.so.1 calls=dep
    rm -r /opt/new
    library "$LIB/libdep.so.1" dep -Xlinker --version-script -Xlinker old.map
    diagnoses library-version-clash DEP_2 libdep.so.1
    unfixable
}

test_icd_load_fails() {
    new_machine
    fake_pocl
    put /opt/x/libx.so "$(printf 'not a library %.0s' {1..20})"
    icd x.icd /opt/x/libx.so
    diagnoses icd-load-fails x.icd ELF
    library /opt/x/libx.so not_an_icd
    diagnoses icd-load-fails x.icd
    # e_machine: RISC-V.
    driver /opt/x/libx.so
    printf '\363' | dd of=/opt/x/libx.so bs=1 seek=18 conv=notrunc status=none
    diagnoses icd-load-fails x.icd
    fixes Portable
}

test_icd_crashes() {
    new_machine
    fake_pocl
    local fault
    for fault in crash-on-load exit-on-load crash-on-build; do
        rocm fault=$fault
        diagnoses icd-crashes amdocl64.icd
    done
    fixes Portable
}

test_icd_hangs() {
    new_machine
    fake_pocl
    expect 0 as-sudo oclctl test
    rocm fault=hang log=/tmp/loads
    doctor 1 --timeout 5
    assert_errors icd-hangs
    assert_finding error icd-hangs amdocl64.icd
    # Alone and together; never again for an experiment.
    assert_equal "$(wc -l </tmp/loads)" 2
    expect 0 as-sudo oclctl fix --yes --timeout 5
    # The same, and the last try.
    assert_equal "$(wc -l </tmp/loads)" 5
    assert_works Portable
}

test_icd_conflict() {
    new_machine
    distro ubuntu 24.04 6.8.0-51-generic
    gpu 03 1002:73bf amdgpu
    gpu 04 10de:2484 nvidia
    fake_pocl
    nvidia device=GeForce bus=4
    clover
    rocm device=gfx1030 clashes_with=libMesaOpenCL.so.1
    diagnoses icd-conflict mesa.icd amdocl64.icd
    assert_json '.findings[] | select(.id == "icd-conflict") | .message + .subject | test("pocl|nvidia") | not'
    fixes gfx1030 GeForce Portable
}

test_queue_creation_fails() {
    new_machine
    gpu 03 1002:6819 amdgpu
    clover
    driver "$LIB/libamdocl-orca64.so" device=Pitcairn fault=no-memory
    icd amdocl-orca64.icd libamdocl-orca64.so
    diagnoses queue-creation-fails CL_OUT_OF_HOST_MEMORY
    fixes Clover
}

test_queue_creation_fails_until_the_stacks_remedy_is_set() {
    new_machine
    gpu 03 1002:15bf amdgpu
    rocm device=gfx1103 fault=no-memory cured_by=HSA_SCRATCH_SINGLE_LIMIT
    diagnoses queue-creation-fails HSA_SCRATCH_SINGLE_LIMIT=0
    fixes gfx1103
}

test_build_fails() {
    new_machine
    gpu 03 1002:67df amdgpu
    clover fault=no-compiler build_log='cannot open gfx803-amdgcn-mesa-mesa3d.bc'
    diagnoses build-fails gfx803-amdgcn-mesa-mesa3d.bc
}

test_build_fails_with_nvidias_empty_log() {
    new_machine
    gpu 03 10de:2484 nvidia
    nvidia fault=no-compiler
    diagnoses build-fails libnvidia-nvvm.so.4
}

test_kernel_fails() {
    new_machine
    gpu 03 1002:67df amdgpu
    rusticl
    rocm fault=kernel-fails
    diagnoses kernel-fails CL_OUT_OF_RESOURCES
    fixes 'rusticl|'
}

test_wrong_result() {
    new_machine
    gpu 03 1002:67df amdgpu
    rusticl
    rocm fault=wrong-result
    diagnoses wrong-result amdocl64.icd
    fixes 'rusticl|'
}

test_known_bad_combination() {
    new_machine
    distro ubuntu 20.04 5.4.0
    gpu 03 1002:694c amdgpu
    driver "$PRO/libamdocl-orca64.so" fault=no-devices
    icd amdocl-orca64.icd "$PRO/libamdocl-orca64.so"
    package opencl-orca-amdgpu-pro-icd 20.20-1098277
    diagnoses known-bad-combination orca-20.20-vega-m
}

test_an_experiment_outranks_a_bad_profile() {
    new_machine
    gpu 03 1002:67df amdgpu
    rocm
    doctor 0
    assert_json '[.findings[] | select(.severity != "note")] == []'
}
