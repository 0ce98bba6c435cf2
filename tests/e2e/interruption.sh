# Changes that lose their terminal, their connection, their output, their ldconfig or their turn.
# shellcheck shell=bash
PENDING=/var/lib/oclctl/pending.json

# replace_ldconfig COMMAND: runs in place of the real one whenever that would write the cache.
replace_ldconfig() {
    local real
    real=$(readlink -f "$(command -v ldconfig)")
    mv "$real" /usr/local/bin/real-ldconfig
    printf '#!/bin/sh\n[ $# -gt 0 ] || { %s; }\nexec /usr/local/bin/real-ldconfig "$@"\n' "$1" >"$real"
    chmod 755 "$real"
}

# On the loopback of a private network namespace, with keys that only this test has. Sets $SSH.
start_sshd() {
    needs sshd ssh ip nsenter
    ssh-keygen -q -t ed25519 -N '' -f host
    ssh-keygen -q -t ed25519 -N '' -f client
    echo "127.0.0.1 $(<host.pub)" >known
    printf '%s\n' 'ListenAddress 127.0.0.1' "HostKey $SCRATCH/host" "AuthorizedKeysFile $SCRATCH/client.pub" \
        'StrictModes no' 'PasswordAuthentication no' 'PermitRootLogin prohibit-password' >sshd_config
    sed -i 's/^root:[^:]*:/root:*:/' /etc/shadow
    mkdir /run/sshd
    : >sshd.log
    unshare --net sh -c 'ip link set lo up && exec "$0" -D -E sshd.log -f "$1"' "$(command -v sshd)" "$SCRATCH/sshd_config" &
    SSH=(nsenter "--net=/proc/$!/ns/net" ssh -F none -i client -o BatchMode=yes -o UserKnownHostsFile=known root@127.0.0.1)
    eventually grep -q listening sshd.log
}

test_a_dropped_ssh_session_rolls_the_change_back() {
    new_machine
    rocm_failing_once_on hang-on-build
    remember
    start_sshd
    "${SSH[@]}" -tt /usr/local/bin/oclctl enable rocm --timeout 600 &
    eventually test -e "$VENDORS/amdocl64.icd"
    kill -KILL $!
    eventually none_running
    assert_unchanged
    assert_tidy
    assert_equal "$(ls -A /tmp)" ''
}

# Without a terminal there is no SIGHUP: only the pipes break.
test_a_dropped_ssh_command_finishes_its_change() {
    new_machine
    fake_pocl
    library /opt/x/libx.so.1 x
    mkfifo gate
    replace_ldconfig "cat $SCRATCH/gate"
    start_sshd
    "${SSH[@]}" /usr/local/bin/oclctl path add /opt/x &
    eventually test -e /etc/ld.so.conf.d/zz-oclctl.conf
    kill -KILL $!
    wait $! || true
    echo >gate
    eventually none_running
    assert_tidy
    expect 0 ldconfig -p
    assert_says /opt/x/libx.so.1
}

test_each_stop_signal_rolls_the_change_back() {
    new_machine
    rocm_failing_once_on hang-on-build
    remember
    local signal
    for signal in HUP INT TERM; do
        as-sudo env --default-signal oclctl enable rocm --timeout 600 --json >result &
        eventually test -e "$VENDORS/amdocl64.icd"
        kill -$signal $!
        expect 1 wait $!
        expect 0 cat result
        assert_json '.result == "rolled-back" and .error.code == "interrupted"'
        assert_unchanged
        assert_tidy
    done
}

test_after_a_kill_readers_report_and_the_next_change_rolls_back() {
    new_machine
    rocm_failing_once_on hang-on-build
    remember
    as-sudo oclctl enable rocm --timeout 600 &
    eventually test -e "$VENDORS/amdocl64.icd"
    kill -KILL $!
    eventually none_running
    assert_equal "$(ls -A /tmp)" ''
    expect 0 login-as tester oclctl status
    assert_says interrupted
    assert_exists "$VENDORS/amdocl64.icd" $PENDING
    expect 0 as-sudo oclctl env unset LP_CL
    assert_says 'rolled back'
    assert_unchanged
    assert_tidy
}

test_a_rollback_keeps_what_was_installed_in_the_meantime() {
    new_machine
    library /opt/x/libx.so.1 x
    rocm fault=hang-on-build fault_if=/etc/ld.so.conf.d/zz-oclctl.conf
    as-sudo oclctl path add /opt/x --timeout 600 &
    eventually sh -c 'ldconfig -p | grep -q libx.so.1'
    eventually pgrep -f ^oclctl-probe
    library "$LIB/libinstalled.so.1" installed
    kill -TERM $!
    expect 1 wait $!
    expect 0 ldconfig -p
    assert_says libinstalled.so.1
    refute_says libx.so.1
}

test_a_failing_ldconfig_rolls_the_change_back() {
    new_machine
    library /opt/x/libx.so.1 x
    remember
    replace_ldconfig '/usr/local/bin/real-ldconfig; echo "out of luck" >&2; exit 1'
    expect 3 as-sudo oclctl path add /opt/x --json
    assert_json '.result == "rolled-back"'
    assert_says ldconfig 'out of luck'
    assert_unchanged
    assert_tidy
}

test_without_ldconfig_only_paths_are_refused() {
    new_machine
    fake_pocl
    library /opt/x/libx.so.1 x
    rm "$(readlink -f "$(command -v ldconfig)")"
    expect 3 as-sudo oclctl path add /opt/x
    assert_says ldconfig
    assert_absent /etc/ld.so.conf.d/zz-oclctl.conf $PENDING
    expect 0 as-sudo oclctl disable pocl
}

test_a_disk_that_is_really_full() {
    new_machine
    fake_pocl
    remember
    mkdir /var/lib/oclctl
    mount -t tmpfs -o size=4k,mode=755 tests /var/lib/oclctl
    head -c 4096 /dev/zero >/var/lib/oclctl/filler
    expect 3 as-sudo oclctl disable pocl
    assert_says 'No space left'
    assert_unchanged
    assert_tidy
}

test_a_full_tmp_does_not_stop_the_test() {
    new_machine
    fake_pocl
    mount -t tmpfs -o size=4k,mode=1777 tests /tmp
    head -c 4096 /dev/zero >/tmp/filler
    expect 0 as-sudo oclctl test
}

# A file that is opened takes the lowest free descriptor, and would then get the output.
test_closed_descriptors_harm_no_file() {
    new_machine
    fake_pocl
    expect 0 sh -c 'as-sudo oclctl env set LP_CL=1 <&- >&- 2>&-'
    assert_file /etc/environment LP_CL=1
    assert_equal "$(</var/lib/oclctl/lock)" ''
    expect 0 oclctl history --json
    assert_says confirmed
}

# Any other status would promise that the machine is as it was.
test_a_change_whose_output_is_lost_still_exits_0() {
    new_tree
    icd x.icd libx.so
    expect 0 sh -c 'oclctl disable x >/dev/full'
    assert_exists "$VENDORS/x.icd.disabled"
    mkfifo pipe
    expect 0 bash -c 'exec 3<>pipe 4>pipe 3<&-; oclctl enable x >&4 2>&4'
    assert_exists "$VENDORS/x.icd"
    expect 3 sh -c 'oclctl status --json >/dev/full'
}

test_twenty_changes_at_once_take_turns() {
    new_tree
    local n pids=()
    for n in {1..10}; do mkdir "$ROOT/opt/$n"; done
    remember
    for n in {1..10}; do
        oclctl env set "RUSTICL_X$n=1" >/dev/null &
        pids+=($!)
        oclctl path add "/opt/$n" >/dev/null &
        pids+=($!)
    done
    for n in "${pids[@]}"; do expect 0 wait "$n"; done
    assert_equal "$(cat "$ROOT"/etc/{environment,ld.so.conf.d/zz-oclctl.conf} | sort -u | wc -l)" 20
    for n in {1..20}; do expect 0 oclctl undo; done
    assert_unchanged
    assert_tidy
}

test_whoever_waits_for_the_lock_is_told_who_has_it() {
    new_machine
    rocm_failing_once_on hang-on-build
    as-sudo oclctl enable rocm --timeout 600 &
    local holder=$!
    eventually test -e "$VENDORS/amdocl64.icd"
    as-sudo oclctl env unset LP_CL 2>waiting &
    eventually grep -q "Waiting for process $holder (oclctl enable rocm --timeout 600)" waiting
    kill "$holder"
    expect 0 wait $!
}
