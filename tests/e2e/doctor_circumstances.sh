# Failures that belong to one moment or one user. No driver is turned off for them, and no variable is credited.
# shellcheck shell=bash

# job NAME NODE: a process that holds the node open, and has a lock on it.
job() {
    cp "$(command -v sleep)" "/usr/local/bin/$1"
    (flock 3 && exec "$1" 600) 3<>"$2" &
    JOB=$!
    eventually pgrep -x "$1"
}

count_tries() { install -m 666 /dev/null /tmp/tries; }

test_gpu_busy() {
    new_machine
    gpu 03 10de:2484 nvidia
    nvidia device=GeForce exclusive=/dev/nvidia0
    job trainer /dev/nvidia0
    diagnoses gpu-busy "trainer (process $JOB)"
    assert_json '.summary | test("busy")'
    fix_leaves_it_alone 1
    kill "$JOB"
    wait "$JOB" || true
    doctor 0
}

test_gpu_busy_gives_the_memory_that_nvidias_tool_reports() {
    new_machine
    gpu 03 10de:2335 nvidia 0302
    nvidia fault=no-memory
    put /usr/local/bin/nvidia-smi '#!/bin/sh' 'case $* in *--id=0000:03:00.0*) echo "143671, 143771, 0, Default" ;; esac'
    chmod +x /usr/local/bin/nvidia-smi
    diagnoses gpu-busy '143671 of 143771 MiB'
    fix_leaves_it_alone 1
}

test_a_full_gpu_is_busy_even_if_a_smaller_rival_fits() {
    new_machine
    gpu 03 1002:744c amdgpu
    echo $((24 << 30)) >"$GPU/mem_info_vram_total"
    echo $((23 << 30)) >"$GPU/mem_info_vram_used"
    rusticl
    rocm fault=no-memory
    notices warning gpu-busy '23552 of 24576 MiB'
    fix_leaves_it_alone 0 gpu-busy queue-creation-fails
    # A desktop's compositor always holds the node. With memory to spare, that is no excuse.
    echo $((1 << 30)) >"$GPU/mem_info_vram_used"
    job compositor /dev/dri/renderD128
    diagnoses queue-creation-fails amdocl64.icd
    fixes 'rusticl|'
}

test_a_busy_gpus_file_is_mended_and_not_turned_off() {
    new_machine
    gpu 03 10de:2484 nvidia
    nvidia exclusive=/dev/nvidia0
    printf 'libnvidia-opencl.so.1\r\n' >"$VENDORS/nvidia.icd"
    job trainer /dev/nvidia0
    expect 1 as-sudo oclctl fix --yes --json
    assert_json '.result == "unconfirmed" and [.steps[].action] == ["write"]'
    assert_file "$VENDORS/nvidia.icd" libnvidia-opencl.so.1
}

test_another_test_on_an_exclusive_gpu_costs_no_driver() {
    new_machine
    gpu 03 10de:2484 nvidia
    pocl
    nvidia exclusive=/dev/nvidia0 delay_ms=600000
    as-sudo oclctl test nvidia --timeout 600 &
    # Trying the lock would take it for a moment, and could turn the driver away.
    eventually grep -qE "FLOCK.*:$(stat -c %i /dev/nvidia0) " /proc/locks
    fix_leaves_it_alone 1
    assert_finding error gpu-busy oclctl-probe
}

test_icd_intermittent() {
    new_machine
    gpu 03 1002:744c amdgpu
    rusticl
    local pattern
    for pattern in FFFFP FFFFFFFFFFP 'FFFFP*' 'FFFFFFP*'; do
        rocm fault=no-context fault_pattern="$pattern"
        count_tries
        fix_leaves_it_alone 0
        assert_finding warning icd-intermittent amdocl64.icd 'tries failed'
    done
}

test_a_crash_that_comes_and_goes_is_no_conflict_and_no_reason_to_turn_off() {
    new_machine
    pocl
    local pattern
    for pattern in FFP FP; do
        rocm fault=crash-on-build fault_pattern=$pattern
        count_tries
        fix_leaves_it_alone 1
        assert_errors icd-intermittent
    done
}

test_a_variable_is_not_credited_for_a_device_that_was_only_late() {
    new_machine
    gpu 03 1002:67df amdgpu
    rusticl fault=no-platform fault_pattern=FFP
    count_tries
    fix_leaves_it_alone 1
    assert_errors icd-intermittent
}

test_a_needless_variable_does_not_ride_along_with_a_real_remedy() {
    new_machine
    gpu 03 1002:744c amdgpu
    rocm fault=no-context fault_pattern=FP
    printf '%s\r\n' "$ROCM/libamdocl64.so" >"$VENDORS/amdocl64.icd"
    count_tries
    expect 0 as-sudo oclctl fix --yes --json
    assert_json '[.steps[].action] == ["write"]'
}

test_time_spent_stopped_does_not_count() {
    new_machine
    pocl
    rocm delay_ms=500 log=/tmp/loads
    expect 0 as-sudo oclctl test
    remember
    local stopped
    for stopped in '^oclctl fix' '^oclctl' '^oclctl-probe'; do
        rm /tmp/loads
        as-sudo oclctl fix --yes --json --timeout 4 >result &
        eventually test -s /tmp/loads
        pkill -STOP -f "$stopped"
        sleep 5
        pkill -CONT -f "$stopped"
        expect 0 wait $!
        expect 0 cat result
        assert_json '.test.passed and all(.findings[]; .severity == "note")'
    done
    assert_unchanged
}

test_a_deadline_is_for_one_device() {
    new_machine
    gpu 03 1002:744c amdgpu
    gpu 04 10de:2484 nvidia
    local slow
    rocm
    expect 0 as-sudo oclctl test
    for slow in delay_ms=2500 load_delay_ms=2500; do
        rocm $slow
        nvidia bus=4 $slow
        doctor 0 --timeout 4.5
        assert_json '.test.passed'
    done
}

test_disk_full() {
    new_machine
    pocl
    mount -t tmpfs -o size=64k,uid=4321,gid=4321 tests /home/tester
    login-as tester mkdir -p /home/tester/.cache/pocl/kcache
    expect 1 dd if=/dev/zero of=/home/tester/big
    fix_leaves_it_alone 1
    assert_errors disk-full
    assert_finding error disk-full /home/tester
}

test_limit_too_low() {
    new_machine
    pocl
    umount /home/tester/.cache/pocl
    remember
    expect 1 prlimit --fsize=8192:unlimited as-sudo oclctl fix --yes
    assert_says limit-too-low 'ulimit -f 8' 'passes without it'
    assert_unchanged
    expect 1 prlimit --fsize=8192 login-as tester oclctl doctor
    assert_says limit-too-low 'may be the cause'
}

test_user_setup_faulty() {
    new_machine
    pocl
    rocm fault=crash-on-build cured_by=XDG_CACHE_HOME
    fix_leaves_it_alone 1
    assert_errors user-setup-faulty
    assert_finding error user-setup-faulty tester /home/tester/.cache
}

test_the_only_driver_of_a_gpu_stays_on() {
    new_machine
    pocl
    # A Mali is no PCI device. Without its firmware it gives no context.
    driver "$LIB/libmali.so.1" device=Mali-G610 bus=none vendor=a867 fault=no-context
    icd mali.icd libmali.so.1
    fix_leaves_it_alone 1
    assert_finding error queue-creation-fails 'mali.icd stays on' 'sudo oclctl disable mali.icd'
}

test_the_last_driver_stays_on_even_if_it_crashes() {
    new_machine
    rocm fault=crash-on-load
    rm "$LIB"/libpocl*
    update_cache
    fix_leaves_it_alone 1
    assert_finding error icd-crashes 'no other driver could take its place'
}

test_a_failing_driver_goes_only_once_a_rival_has_been_made_to_pass() {
    new_machine
    gpu 03 1002:67df amdgpu
    rocm fault=no-memory
    rusticl needs_env=RUSTICL_ENABLE
    fixes 'rusticl|'
}

test_a_library_that_this_user_may_not_read_costs_no_driver() {
    new_machine
    gpu 03 1002:744c amdgpu
    rusticl
    rocm
    library_path rocm.conf "$ROCM"
    icd amdocl64.icd libamdocl64.so
    chmod 700 /opt/rocm-6.4.1
    fix_leaves_it_alone 1
    assert_errors icd-unreadable
    expect 1 login-as tester oclctl doctor --json
    assert_errors icd-unreadable
}

test_icd_slow() {
    new_machine
    gpu 03 1002:744c amdgpu
    pocl
    expect 0 as-sudo oclctl test
    rocm load_delay_ms=6200
    remember
    expect 1 as-sudo oclctl fix --yes --timeout 6 --json
    assert_finding error icd-slow amdocl64.icd --timeout
    assert_unchanged
}

test_a_library_that_only_login_shells_find_is_not_given_up() {
    new_machine
    gpu 03 1002:744c amdgpu
    driver /var/apps/lib/libamdocl64.so device=gfx1100
    icd amdocl64.icd libamdocl64.so
    put /etc/profile.d/rocm.sh 'export LD_LIBRARY_PATH=/var/apps/lib'
    diagnoses icd-lib-not-on-path /var/apps/lib
}

test_a_display_server_does_not_make_a_gpu_busy_and_a_job_keeps_its_driver_on() {
    new_machine
    gpu 03 8086:56a0 i915
    pocl
    driver /opt/intel/libigdrcl.so vendor=0x8086 bus=3 fault=no-memory
    icd intel.icd /opt/intel/libigdrcl.so
    job Xorg /dev/dri/renderD128
    diagnoses queue-creation-fails intel.icd
    kill "$JOB"
    driver /opt/intel/libigdrcl.so vendor=0x8086 bus=3 fault=crash-on-build
    job trainer /dev/dri/renderD128
    fix_leaves_it_alone 1
    assert_finding error icd-crashes 'other programs are using'
}
