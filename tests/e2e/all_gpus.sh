# `test --all-gpus`, and the first line of `test`.
# shellcheck shell=bash
source "$TESTS/lib/watch.sh"

fall_asleep() { echo suspended >"/sys/devices/pci0000:00/0000:$1:00.0/power/runtime_status"; }

test_falling_back_on_the_cpu_fails_even_with_no_record() {
    two_gpus fault=no-devices
    rm /dev/nvidia0
    pocl
    expect 1 env COLUMNS=40 oclctl test --all-gpus
    assert_first_line '0 of 2 GPUs' 03:00.0 04:00.0
    as_root 0 test
    as_root 1 test --all-gpus --json
    assert_json '.passed == false'
    assert_states failed failed
    as_root 2 test --all-gpus pocl
    as_root 2 test --all-gpus --for darktable
}

test_a_gpu_that_has_vanished_is_named() {
    two_gpus
    as_root 0 test --all-gpus
    assert_first_line '2 of 2 GPUs'
    unplug 04
    rm /dev/nvidia0
    as_root 0 test
    as_user 1 test --all-gpus
    assert_first_line '1 of 2 GPUs' 'at 04:00.0 has vanished'
    with_sudo 1 diff --json
    assert_json '.changes[0] | .kind == "gpu" and .after == "not on the bus"'
    with_sudo 0 diff --accept
    as_root 0 test --all-gpus
}

test_renumbered_gpus_are_the_same_gpus() {
    two_gpus
    as_root 0 test
    unplug 03
    unplug 04
    gpu 04 1002:744c amdgpu
    gpu 05 10de:2484 nvidia
    rocm bus=4
    nvidia bus=5
    as_root 0 diff --json
    assert_json '.lost == [] and ([.changes[] | select(.kind == "gpu") | .after] | sort) == ["at 0000:04:00.0", "at 0000:05:00.0"]'
    as_root 0 test --all-gpus
}

# twins BUS BUS: two copies of one driver stand in for one that lists two GPUs.
twins() {
    gpu 03 10de:2484 nvidia
    gpu 04 10de:2484 nvidia
    node /dev/nvidia1
    nvidia bus="$1" needs_node=/dev/nvidia0
    driver /opt/twin/libnvidia-opencl.so.2 vendor=0x10de bus="$2" needs_node=/dev/nvidia1
    icd twin.icd /opt/twin/libnvidia-opencl.so.2
}

test_one_of_two_identical_gpus_is_named() {
    new_machine
    twins 3 4
    as_root 0 test --all-gpus
    rm /dev/nvidia0
    as_root 1 test --all-gpus --json
    assert_states failed passed
    unplug 03
    as_root 1 test --all-gpus
    assert_first_line '03:00.0 has vanished'
}

test_identical_gpus_are_counted_where_the_driver_tells_no_address() {
    new_machine
    twins none none
    as_root 0 test --all-gpus
    rm /dev/nvidia0
    as_root 1 test --all-gpus
    assert_first_line '1 of 2 GPUs' 'does not tell which'
    as_root 1 diff
}

test_a_vanished_gpu_stays_missed_though_its_device_was_guessed_wrongly() {
    new_machine
    gpu 03 1002:744c amdgpu
    gpu 04 1002:67df amdgpu
    rocm bus=4
    rusticl bus=none
    as_user 0 test --all-gpus
    unplug 03
    as_user 1 test --all-gpus
    assert_says 'oclctl diff'
    with_sudo 0 env set GPU_MAX_ALLOC_PERCENT=100
    as_user 1 test --all-gpus --json
    assert_states vanished passed
    as_user 0 diff
    assert_says '03:00.0 has vanished' 'diff --accept'
    as_user 0 diff --accept
    as_user 0 test --all-gpus
}

test_a_console_chip_and_a_guests_gpu_are_not_expected() {
    two_gpus
    gpu 05 1a03:2000 ast
    gpu 06 10de:2484 vfio-pci
    as_root 0 test --all-gpus --json
    assert_states passed passed not-expected not-expected
    # One that worked is another matter, until that is accepted.
    ln -sfn ../../../bus/pci/drivers/vfio-pci /sys/devices/pci0000:00/0000:04:00.0/driver
    rm /dev/nvidia0
    as_root 1 test --all-gpus
    assert_first_line '04:00.0 has stopped working: it is bound to vfio-pci'
    as_root 1 diff --json
    assert_json '.changes[0] | .kind == "kernel-driver" and .after == "vfio-pci"'
}

# returns_broken [COMMAND...]: the Radeon's driver is turned off and, after the command, on again without oclctl.
returns_broken() {
    with_sudo 0 disable rocm
    assert_says "$NO_LONGER" 03:00.0
    "$@"
    as_root 0 test --all-gpus
    rocm fault=no-devices
    as_root 1 test --all-gpus --json
    assert_states failed passed
    as_user 1 test --all-gpus
    rm "$VENDORS/amdocl64.icd"
    as_root 0 test --all-gpus
    rocm fault=no-devices
    as_root 0 diff --accept
    as_root 0 test --all-gpus
}

test_a_gpu_is_expected_again_when_its_driver_comes_back() {
    two_gpus
    as_root 0 test
    as_user 0 test
    returns_broken
}

test_accepting_does_not_forget_the_driver_that_is_off() {
    two_gpus
    as_root 0 test
    returns_broken with_sudo 0 diff --accept
}

test_with_no_gpu_the_test_itself_decides() {
    new_machine
    as_root 1 test --all-gpus
    assert_first_line 'OpenCL fails: there is no device'
    pocl
    as_root 0 test --all-gpus
    assert_first_line 'No GPU is expected' 'passes on'
    rusticl fault=crash-on-load
    as_root 1 test
    assert_first_line 'OpenCL fails: rusticl.icd crashed'
}

test_root_fails_a_gpu_that_was_closed_to_its_users() {
    two_gpus
    as_root 0 test
    chmod 700 /dev/dri
    as_root 1 test --all-gpus
    chmod 755 /dev/dri
    chmod 600 /dev/kfd
    as_root 1 test --all-gpus
    assert_first_line '1 of 2 GPUs' '03:00.0 is closed to users' /dev/kfd
    as_root 1 diff --json
    assert_json '.changes[0].command == "sudo chmod 0666 /dev/kfd"'
    # A user's pass shows that the new permissions do.
    chgrp render /dev/kfd
    chmod 660 /dev/kfd
    as_root 1 test --all-gpus
    usermod -aG render tester
    with_sudo 0 test
    as_root 0 test --all-gpus
    chmod 600 /dev/kfd
    as_root 1 test --all-gpus
    as_root 0 diff --accept
    as_root 0 test --all-gpus
}

test_a_dead_icd_fails_the_monitor_though_every_gpu_passes() {
    two_gpus
    icd old.icd libgone.so
    as_root 1 test --all-gpus
    assert_first_line 'OpenCL fails: old.icd' 'Even so, it passes on 2 of 2 GPUs.'
}

test_a_busy_gpu_is_busy_and_not_lost() {
    two_gpus exclusive=/dev/kfd
    as_root 0 test
    cp "$(command -v sleep)" /usr/local/bin/trainer
    (flock 3 && exec trainer 600) 3<>/dev/kfd &
    eventually pgrep -x trainer
    as_root 1 test --all-gpus
    assert_first_line '03:00.0 seems busy' trainer
    as_root 1 test --all-gpus --json
    assert_states busy passed
    as_root 0 diff --json
    assert_json '.lost == [] and (.notes[0] | test("busy"))'
    as_root 1 diff --accept
    assert_equal "$(jq '.devices | length' $RECORD)" 2
}

test_a_sleeping_gpu_that_has_passed_is_no_fault_unless_its_driver_broke() {
    two_gpus
    rocm needs_node=/tmp/awake
    fall_asleep 03
    as_root 1 test --all-gpus
    assert_first_line '03:00.0 is asleep, and is not known to have passed'
    touch /tmp/awake
    as_root 0 test --all-gpus --json
    assert_states passed passed
    rm /tmp/awake
    as_root 0 test --all-gpus --json
    assert_states asleep passed
    as_root 0 diff
    rocm fault=no-devices
    as_root 1 test --all-gpus --json
    assert_states failed passed
}

test_the_walk_throughs_script_writes_prometheus_metrics() {
    two_gpus
    sed -n '/^#!\/bin\/sh$/,/^```$/p' "$TESTS/../docs/walkthroughs.md" | sed '$d' >metrics
    mkdir -p /var/lib/prometheus/node-exporter
    expect 0 sh metrics
    rm /dev/kfd
    expect 1 sh metrics
    expect 0 sed 's/,name="[^"]*"//' /var/lib/prometheus/node-exporter/opencl.prom
    assert_equal "$stdout" 'opencl_ok 0
opencl_gpu_ok{address="0000:03:00.0",state="failed"} 0
opencl_gpu_ok{address="0000:04:00.0",state="passed"} 1'
}

test_a_sleeping_gpu_with_no_driver_fails() {
    new_machine
    gpu 03 1002:744c amdgpu
    pocl
    fall_asleep 03
    as_root 1 test --all-gpus --json
    assert_states failed
}

test_a_sleeping_gpu_stays_watched_through_an_accept_and_other_changes() {
    two_gpus
    rocm needs_node=/tmp/awake
    touch /tmp/awake
    as_root 0 test
    rm /tmp/awake
    fall_asleep 03
    mkdir /opt/empty
    library_path /opt/empty
    as_root 0 test --all-gpus
    as_root 0 diff --accept
    unplug 03
    as_root 1 test --all-gpus
    assert_first_line '03:00.0 has vanished'
}

test_a_full_gpu_does_not_excuse_a_broken_compiler() {
    two_gpus
    as_root 0 test
    put /sys/devices/pci0000:00/0000:03:00.0/mem_info_vram_total $((24 << 30))
    put /sys/devices/pci0000:00/0000:03:00.0/mem_info_vram_used $((21 << 30))
    rocm fault=no-compiler
    as_root 1 test --all-gpus --json
    assert_states failed passed
    as_root 1 diff
    rocm fault=no-memory
    as_root 1 test --all-gpus --json
    assert_states busy passed
}

# comes_after_a_loss [NAME=VALUE]: in the shell that sees it pass.
comes_after_a_loss() {
    new_machine
    gpu 03 1002:744c amdgpu
    rocm
    pocl
    as_root 0 test
    rm "$VENDORS/pocl.icd"
    gpu 04 10de:2484 nvidia
    nvidia bus=4 needs_node=/dev/nvidia0
    expect 0 env "$@" oclctl test --all-gpus
    assert_first_line '2 of 2 GPUs' Lost: pocl.icd
    assert_equal "$(jq -c '[.devices[].icd] | sort' $RECORD)" '["amdocl64.icd","nvidia.icd","pocl.icd"]'
    as_root 1 diff --json
    assert_json 'any(.changes[]; .kind == "gpu" and .before == "not on the bus")'
    unplug 04
    rm /dev/nvidia0
    as_root 1 test --all-gpus
    assert_first_line '04:00.0 has vanished'
}

test_a_gpu_that_comes_after_a_loss_is_watched_too() { comes_after_a_loss; }
test_a_shells_variable_does_not_keep_a_later_gpu_unwatched() { comes_after_a_loss LD_LIBRARY_PATH=/opt; }

test_a_change_names_a_gpu_as_its_driver_did() {
    new_machine
    gpu 04 10de:2fff nvidia
    nvidia device='NVIDIA Newer 9000' bus=4
    pocl
    as_root 0 test
    with_sudo 0 disable nvidia
    assert_says "$NO_LONGER" 'NVIDIA Newer 9000 at 04:00.0'
}

test_root_fails_a_gpu_that_no_user_could_ever_open() {
    two_gpus
    chmod 600 /dev/kfd
    as_root 1 test --all-gpus --json
    assert_states failed passed
    assert_json '.gpus[0].summary | contains("only for root") and contains("/dev/kfd")'
    # An image that has no users has none to fail.
    cp /etc/passwd passwd
    grep '^root:' passwd >/etc/passwd
    as_root 0 test --all-gpus
    cp passwd /etc/passwd
    as_root 0 diff --accept
    as_root 0 test --all-gpus
}

test_a_gpu_that_vanishes_while_it_is_given_up_is_missed_after_the_undo() {
    two_gpus
    as_root 0 test --all-gpus
    as_root 0 disable rocm
    unplug 03
    rm /dev/kfd
    as_root 0 test --all-gpus
    expect '0|1' oclctl undo
    as_root 1 test --all-gpus --json
    assert_states vanished passed
}

test_a_forced_change_that_is_reversed_by_hand_gives_up_nothing() {
    two_gpus hidden_by=HSA_OVERRIDE_GFX_VERSION
    as_root 0 test --all-gpus
    expect '0|1' oclctl env set HSA_OVERRIDE_GFX_VERSION=9.0.0 --force
    as_root 0 test --all-gpus
    rocm fault=no-devices
    : >/etc/environment
    as_root 1 test --all-gpus --json
    assert_states failed passed
}

test_a_user_misses_a_gpu_that_only_root_has_seen() {
    two_gpus
    mv "$VENDORS"/nvidia.icd{,.disabled}
    as_user 0 diff --accept
    mv "$VENDORS"/nvidia.icd{.disabled,}
    as_root 0 test --all-gpus
    unplug 04
    rm /dev/nvidia0
    as_user 1 test --all-gpus --json
    assert_states vanished passed
}

test_a_sleeping_gpu_does_not_keep_the_others_settings_from_being_recorded() {
    two_gpus needs_node=/dev/awake
    fake_pocl
    touch /dev/awake
    as_root 0 test --all-gpus
    rm /dev/awake
    echo suspended >/sys/bus/pci/devices/0000:03:00.0/power/runtime_status
    nvidia device='GeForce RTX 3070 Ti' bus=4
    as_root 0 test --all-gpus
    expect '0|1' oclctl disable nvidia
    as_root 0 test --all-gpus --json
    assert_states asleep not-expected
}

test_an_acceptance_holds_after_the_clock_was_set_back() {
    two_gpus
    as_root 0 test --all-gpus
    touch -d '+2 hours' "$RECORD"
    rocm fault=no-devices
    as_root 0 diff --accept
    as_root 0 test --all-gpus
}

test_monitoring_does_not_pass_unrecorded_while_a_change_is_pending() {
    two_gpus
    put /var/lib/oclctl/pending.json '{}'
    as_root 3 test --all-gpus
    assert_says 'cannot record' 'a change is under way'
}
