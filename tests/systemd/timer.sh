# The shipped service and timer under the real systemd.
# shellcheck shell=bash
source "$TESTS/systemd/services.sh"

has_run() { [[ $(systemctl show --value -p Result -p SubState oclctl-test.service | xargs) == "$*" ]] && [[ -e /var/lib/oclctl/last-good.json ]]; }

test_the_timer_is_off_until_enabled_and_its_service_fails_for_a_lost_gpu() {
    new_booted_machine
    radeon
    cp "$BUILD"/units/* /usr/lib/systemd/system/
    # An emulated machine is slow, and the timer's own times are too long to wait for.
    install -d /run/tests/kernels-0
    put /run/systemd/system/oclctl-test.service.d/slow.conf '[Service]' ExecStart= \
        "$(grep ^ExecStart= "$BUILD/units/oclctl-test.service") --timeout 300"
    put /run/systemd/system/oclctl-test.timer.d/now.conf '[Timer]' OnBootSec=1 RandomizedDelaySec=0
    systemctl daemon-reload
    expect 0 systemd-analyze verify --man=no oclctl-test.{service,timer}
    assert_equal "$stderr" ''
    expect 1 systemctl is-enabled oclctl-test.timer
    expect 0 oclctl test --dry-run --timeout 300
    expect 0 systemctl enable --now oclctl-test.timer
    eventually has_run success dead
    rm -r /dev/kfd /sys/bus/pci/devices/*
    expect 1 systemctl start oclctl-test.service
    expect 0 systemctl is-failed oclctl-test.service
    journalctl --sync
    expect 0 journalctl --output cat --identifier oclctl
    assert_says 'passes on 1 of 1 GPU' '03:00.0 has vanished'
    expect 0 systemctl disable --now oclctl-test.timer
    systemctl reset-failed oclctl-test.service
}
