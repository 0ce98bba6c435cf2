# The variables that profiles/stacks names do to the real drivers what it says. No kernel is executed on a GPU.
# shellcheck shell=bash
source "$TESTS/lib/real.sh"

test_rusticl_lists_the_radeon_only_with_rusticl_enable() {
    new_real_machine
    real_radeon 67df polaris10
    register rusticl
    lists
    assert_json '.platforms == ["rusticl"]'
    put /etc/environment RUSTICL_ENABLE=iris
    lists
    put /etc/environment RUSTICL_ENABLE=iris,radeonsi
    lists rusticl.icd=$RADEON
}

test_a_profile_makes_rusticl_list_the_radeon() {
    new_real_machine
    rusticl_profile radeon 'amd-gcn*' radeonsi
    real_radeon 67df polaris10
    register rusticl
    remember
    # Nothing passes here, so only --force keeps the change.
    expect '0|1' as-sudo oclctl profile apply radeon --yes --force --json
    assert_json '.changed and .result != "confirmed"'
    lists rusticl.icd=$RADEON
    expect '0|1' as-sudo oclctl undo
    assert_unchanged
    lists
}

test_doubles_appear_with_each_drivers_variable() {
    new_real_machine
    real_intel
    real_radeon 67df polaris10
    register intel rusticl
    put /etc/environment RUSTICL_ENABLE=radeonsi RUSTICL_FEATURES=fp64
    lists intel.icd=$INTEL rusticl.icd=$RADEON
    assert_json '.devices[] | .fp64 == (.icd == "rusticl.icd")'
    put /etc/environment RUSTICL_ENABLE=radeonsi OverrideDefaultFP64Settings=1 IGC_EnableDPEmulation=1
    lists intel.icd=$INTEL rusticl.icd=$RADEON
    assert_json '.devices[] | .fp64 == (.icd == "intel.icd")'
}

test_ze_affinity_mask_hides_intels_gpu_from_opencl() {
    new_real_machine
    real_intel
    register intel
    put /etc/environment ZE_AFFINITY_MASK=0
    lists intel.icd=$INTEL
    put /etc/environment ZE_AFFINITY_MASK=1
    lists
}
