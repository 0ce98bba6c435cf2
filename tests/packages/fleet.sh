# The Ansible role as the package has it, against real sshd processes. Each host is a throwaway machine, and all
# share a private loopback.
# shellcheck shell=bash
source "$TESTS/lib/dpkg.sh"
declare -A PORTS=()

# Starts the test again with a network of its own. The hosts end with its PID namespace.
new_fleet() {
    local unshare=(unshare --net --pid --fork --kill-child --mount-proc)
    if (($$ != 1)); then
        needs ansible-playbook sshd ssh ip sudo
        "${unshare[@]}" true 2>/dev/null || skip "private namespaces need root"
        exec "${unshare[@]}" bash "$TESTS/lib/one.sh" "$TEST_FILE" "$TEST_NAME"
    fi
    ip link set lo up
    dpkg-deb --extract "$BUILD"/oclctl_*.deb unpacked
    ssh-keygen -q -t ed25519 -N '' -f key
    printf '%s\n' 'Host *' 'HostName 127.0.0.1' 'User tester' "IdentityFile $SCRATCH/key" 'BatchMode yes' \
        'StrictHostKeyChecking no' 'UserKnownHostsFile /dev/null' 'LogLevel error' >ssh_config
    printf '%s\n' '[defaults]' 'inventory = inventory' 'interpreter_python = /usr/bin/python3' \
        "local_tmp = $SCRATCH/ansible" '[ssh_connection]' 'pipelining = true' \
        "ssh_args = -F $SCRATCH/ssh_config -o ControlMaster=auto -o ControlPersist=60s" \
        "control_path = $SCRATCH/%%p" >ansible.cfg
}

# What runs inside a host. Its PRO driver computes wrongly while /etc/faulty exists.
be_host() {
    new_machine
    whole_databases
    rm /usr/local/bin/oclctl
    mesa_and_pro
    driver "$PRO/libamdocl-orca64.so" device=Ellesmere fault=wrong-result fault_if=/etc/faulty
    owned "$VENDORS/rusticl.icd"
    build_package 1 libx.so.1 plain
    cp x.deb /opt/
    echo 'tester ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/tester
    put /home/tester/.ssh/authorized_keys "$KEY"
    mkdir /run/sshd
    ssh-keygen -q -t ed25519 -N '' -f /run/host_key
    "$(command -v sshd)" -D -e -o LogLevel=error -f /dev/null -h /run/host_key -o "ListenAddress 127.0.0.1:$LISTEN" \
        -o UsePAM=yes -o 'Subsystem sftp internal-sftp'
}

# start_host NAME
start_host() {
    PORTS[$1]=$((2200 + ${#PORTS[@]}))
    echo "$1 ansible_port=${PORTS[$1]}" >>inventory
    KEY=$(<key.pub) LISTEN=${PORTS[$1]} bash "$TESTS/lib/one.sh" "$TEST_FILE" be_host &
    until on "$1" true 2>/dev/null; do
        kill -0 $! || fail "$1 did not start"
        sleep 0.2
    done
}

# on HOST COMMAND...
on() { ssh -F ssh_config -p "${PORTS[$1]}" "$@"; }

state_of() { on "$1" 'grep -r "" /etc/OpenCL /etc/ld.so.conf.d /etc/environment 2>&1 | sort; /sbin/ldconfig -p'; }

# play STATUS ARGUMENT...
play() {
    expect "$1" ansible-playbook unpacked/usr/share/oclctl/ansible/site.yml \
        -e "oclctl_package_file=$(echo "$BUILD"/oclctl_*.deb)" "${@:2}"
}

# assert_recap HOST CHANGED FAILED
assert_recap() {
    grep -qE "^$1 +: ok=[0-9]+ +changed=$2 +unreachable=0 +failed=$3 " <<<"$stdout" ||
        fail "$1 is not at changed=$2 failed=$3: $(tail -n 30 <<<"$stdout")"
}

test_setup_leaves_a_working_host_alone_and_fails_one_that_it_cannot_finish() {
    new_fleet
    start_host sound
    play 0 -e oclctl_setup=true -e oclctl_only=true
    play 0 -e oclctl_setup=true
    assert_recap sound 0 0
    on sound sudo oclctl disable rusticl >/dev/null
    play 2 -e oclctl_setup=true
    assert_recap sound 0 1
}

test_a_fleet_is_held_to_its_icds_and_a_broken_host_fails_alone() {
    new_fleet
    start_host sound
    start_host broken
    on broken sudo touch /etc/faulty
    local before wanted=(-e '{"oclctl_icds": ["pro"]}')
    before=$(state_of broken)

    play 0 "${wanted[@]}" --check --limit sound
    assert_recap sound 1 0
    expect 127 on sound oclctl

    play 2 "${wanted[@]}"
    assert_recap sound 2 0
    assert_recap broken 1 1
    assert_says 'the test kernel does not confirm'
    assert_equal "$(state_of broken)" "$before"
    expect 0 on sound witness
    assert_says 'Ellesmere|ok' 'GeForce RTX 3070|ok'

    play 2 "${wanted[@]}"
    assert_recap sound 0 0
    assert_recap broken 0 1
    assert_equal "$(on sound oclctl history --json | jq '.entries | length')" 1

    # The files are as wanted on one and its driver has broken since. The other's has been mended.
    on sound sudo touch /etc/faulty
    on broken sudo rm /etc/faulty
    play 2 "${wanted[@]}" --check
    assert_recap sound 0 1
    assert_recap broken 1 0
    assert_equal "$(state_of broken)" "$before"
}

test_rivals_and_named_icds_are_held_off() {
    new_fleet
    start_host sound
    on sound sudo dpkg --install /opt/x.deb
    local wanted=(-e '{"oclctl_icds": ["pro"], "oclctl_hold": true, "oclctl_held_icds": ["x"]}')
    play 2 -e oclctl_hold=true
    assert_says 'needs oclctl_icds'
    play 0 -e '{"oclctl_icds": ["pro"]}'
    play 0 "${wanted[@]}" --check
    assert_recap sound 2 0
    expect 0 on sound oclctl status --json
    assert_json '.holds == []'

    play 0 "${wanted[@]}"
    assert_recap sound 2 0
    on sound sudo dpkg --install /opt/x.deb
    play 0 "${wanted[@]}"
    assert_recap sound 0 0
    expect 0 on sound oclctl status --json
    assert_json '[.icds[] | select(.held) | .file] == ["rusticl.icd", "x.icd"]'
}

test_a_saved_profile_sets_up_a_twin() {
    new_fleet
    start_host model
    start_host twin
    play 0 --limit model -e '{"oclctl_icds": ["pro", "nvidia"], "oclctl_only": true}'
    on model oclctl profile save farm --json | jq -r .text >farm.ini
    local wanted=(-e "oclctl_profile=$SCRATCH/farm.ini oclctl_only=true oclctl_user=tester")

    play 0 "${wanted[@]}"
    assert_recap model 0 0
    assert_recap twin 2 0
    assert_equal "$(on twin witness)" "$(on model witness)"
    expect 0 on twin witness
    assert_says 'Ellesmere|ok'

    play 0 "${wanted[@]}" --check --limit twin
    assert_recap twin 0 0
    assert_equal "$(on twin 'find /tmp -name "oclctl*"')" ''
}
