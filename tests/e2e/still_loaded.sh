# The processes that keep a driver after it has been turned off.
# shellcheck shell=bash

two_drivers() {
    new_machine
    fake_pocl
    driver /opt/x/libx.so.1.0
    ln -s libx.so.1.0 /opt/x/libx.so.1
    icd x.icd /opt/x/libx.so.1
}

# start NAME LIBRARY [CGROUP_LINE...]: a process that has loaded it. Sets $PID.
start() {
    cp /usr/bin/sleep "/opt/$1"
    LD_PRELOAD=$2 "/opt/$1" 600 &
    PID=$!
    eventually grep -qF "$(readlink -f "$2")" /proc/$PID/maps
    pretend /proc/$PID/cgroup "$(printf '%s\n' "${@:3}")"
}

test_processes_and_services_are_named_after_a_switch() {
    two_drivers
    library /opt/x/libxy.so.1 other
    start bystander /opt/x/libxy.so.1 0::/
    start editor /opt/x/libx.so.1 0::/user.slice/user-1000.slice/user@1000.service/app.slice/app-editor.scope
    start render /opt/x/libx.so.1 0::/user.slice/user-1000.slice/user@1000.service/app.slice/render.service
    start folder /opt/x/libx.so.1 2:cpu:/ 1:name=systemd:/system.slice/fah.service 0::/
    start boinc /opt/x/libx.so.1 0::/system.slice/boinc.service/inner.service
    expect 0 oclctl disable x --dry-run --json
    assert_json '.still_loaded == []'
    expect 0 oclctl disable x --json
    assert_json '[.still_loaded[] | [.name, .unit, .user_unit, .icds]] == [["editor", null, false, ["x.icd"]],
        ["render", "render.service", true, ["x.icd"]], ["folder", "fah.service", false, ["x.icd"]],
        ["boinc", "boinc.service", false, ["x.icd"]]]'
    assert_json '[.advice[].command] == ["sudo systemctl restart fah.service", "sudo systemctl restart boinc.service"]'
    expect 0 oclctl enable x --json
    assert_json '.still_loaded == []'
    expect 0 oclctl undo
    assert_says 'until you restart them' "boinc (process $PID, service boinc.service) has loaded x.icd"
}

test_a_version_that_an_upgrade_has_deleted_counts() {
    two_drivers
    start old /opt/x/libx.so.1 0::/
    mv /opt/x/libx.so.1.0 /opt/x/libx.so.1.0.tmp
    cp /opt/x/libx.so.1.0.tmp /opt/x/libx.so.1.1
    rm /opt/x/libx.so.1.0.tmp
    ln -sf libx.so.1.1 /opt/x/libx.so.1
    expect 0 oclctl disable x --json
    assert_json "[.still_loaded[].pid] == [$PID]"
    expect 0 oclctl undo
    rm /opt/x/libx.so.1*
    expect 0 oclctl disable x --json
    assert_json "[.still_loaded[].pid] == [$PID]"
}

test_a_version_whose_directory_is_gone_counts() {
    two_drivers
    cp -a /opt/x /opt/x-6.4
    start old /opt/x-6.4/libx.so.1 0::/
    rm -r /opt/x-6.4
    expect 0 oclctl disable x --json
    assert_json "[.still_loaded[].pid] == [$PID]"
}

test_a_driver_that_another_icd_keeps_on_is_not_old() {
    two_drivers
    icd twin.icd /opt/x/libx.so.1.0
    start editor /opt/x/libx.so.1 0::/
    expect 0 oclctl disable twin --json
    assert_json '.changed and .still_loaded == []'
}

test_a_probe_is_not_named() {
    two_drivers
    driver /opt/y/liby.so fault=hang
    icd y.icd /opt/y/liby.so
    oclctl test y --timeout 600 >/dev/null &
    eventually sh -c 'grep -qs liby.so /proc/[0-9]*/maps'
    expect 0 oclctl disable y --json
    assert_json '.changed and .still_loaded == []'
}

test_names_stay_text() {
    two_drivers
    start $'\e[2J$(x)\nz' /opt/x/libx.so.1 '0::/system.slice/a;b.service'
    expect 0 oclctl disable x
    assert_says '[2J$(x)' "restart 'a;b.service'"
    refute_says $'\e'
}
