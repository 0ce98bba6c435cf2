# The command line itself: slips of the fingers, no terminal, and a narrow one.
# shellcheck shell=bash

# on_terminal COLUMNS COMMAND: what it writes to a terminal. Our stdin is what is typed.
on_terminal() { script -qec "stty cols $1 rows 24; $2" /dev/null; }

longest_line() { tr -d '\r' <<<"$stdout" | wc -L; }

test_a_mistyped_command_or_option_gets_a_suggestion() {
    new_tree
    local case
    for case in stauts:status tset:test DOCTOR:doctor hist:history diasble:disable 'profile lst:list' \
        'match:profile match' 'help reprot:report' --jsno:--json --dryrun:--dry-run --timout=3:--timeout; do
        # shellcheck disable=SC2086 # some are two words
        expect 2 oclctl ${case%:*}
        assert_says "Did you mean '${case#*:}'?"
        assert_equal "$stdout" ''
    done
    for case in frobnicate ls host ''; do
        expect 2 oclctl "$case"
        refute_says 'Did you mean'
    done
    expect 2 oclctl --yes=no fix
    assert_says '--yes takes no value'
    expect 2 oclctl stauts --json
    assert_json '.error.code == "usage"'
}

test_the_help_opens_with_the_five_commands_that_most_users_need() {
    expect 0 env COLUMNS=80 "$BUILD/oclctl" --help
    assert_equal "$(sed -n '/^Commands/,/^$/p' <<<"$stdout" | sed '/^$/q' | awk '/^  / { print $1 }' | xargs)" \
        'setup doctor fix use undo'
    assert_equal "$(sed -n '/^Commands/,/^$/p' <<<"$stdout" | grep -c '^   ' || true)" 0
}

test_without_a_terminal_nothing_waits_and_nothing_is_drawn() {
    new_machine
    rusticl_profile radeon 'amd-gcn*' radeonsi
    gpu 03 1002:67df amdgpu
    rusticl needs_env=RUSTICL_ENABLE=radeonsi
    # Like the stdin of `ssh host oclctl`: open, and silent for ever.
    mkfifo silent
    exec 3<>silent
    local request
    for request in 0: 0:status 1:test 1:doctor 2:fix '2:profile apply radeon' '0:fix --yes' 0:test \
        0:report '0:profile match' '0:profile save mine' '0:run rusticl -- true' '0:disable rusticl' \
        '0:use rusticl' 0:history 0:undo; do
        # shellcheck disable=SC2086 # a request is several words
        expect "${request%:*}" as-sudo TERM=xterm oclctl ${request#*:} <&3
        refute_says $'\e' $'\r' $'\b'
        [[ $request != 2:* ]] || assert_says 'add --yes'
    done
}

test_a_terminal_is_shown_progress_and_is_asked() {
    new_machine
    needs script
    gpu 03 1002:67df amdgpu
    rusticl needs_env=RUSTICL_ENABLE=radeonsi
    remember
    expect 1 on_terminal 80 'oclctl fix' <<<n
    assert_says $'\rLooking for causes' 'Set RUSTICL_ENABLE=radeonsi' 'Go ahead? [y/N]' cancelled
    assert_unchanged
    expect 0 on_terminal 80 'oclctl fix' <<<y
    assert_says $'\rConfirming with the test kernel' Confirmed
    expect 0 on_terminal 80 'oclctl test --json >result.json'
    assert_says $'\rRunning the test kernel'
    expect 0 cat result.json
    assert_json .passed
}

test_text_wraps_to_a_terminal_and_stays_whole_in_a_pipe() {
    needs script
    local width request
    cp "$TESTS/fixtures/sample.json" .
    for width in 60 80; do
        for request in --help status test doctor 'path list' 'profile list'; do
            expect 0 on_terminal $width "$BUILD/oclctl --from sample.json $request"
            (($(longest_line) <= width)) || fail "a line is wider than $width"
        done
    done
    expect 0 env COLUMNS=50 "$BUILD/oclctl" --help
    (($(longest_line) <= 50)) || fail "COLUMNS is not heeded"
    expect 0 "$BUILD/oclctl" --from sample.json status
    grep -q 'nvidia.icd .*/libnvidia-opencl.so.1$' <<<"$stdout" || fail "a row was broken in a pipe"
}

test_a_command_to_copy_is_never_wrapped() {
    new_machine
    pocl
    expect 3 login-as tester COLUMNS=30 oclctl disable pocl --timeout 100
    grep -qx '  sudo oclctl disable pocl --timeout 100' <<<"$stderr" || fail "the command is in pieces"
    expect 0 env COLUMNS=30 oclctl --from "$TESTS/fixtures/sample.json" doctor --notes
    grep -qx ' *sudo oclctl add libpocl.so.2' <<<"$stdout" || fail "the remedy is in pieces"
}

test_a_mistyped_icd_gets_a_suggestion_in_every_form() {
    new_machine
    pocl
    driver /opt/x/libx.so
    icd Acme.icd /opt/x/libx.so
    local request
    for request in 'run pcol' 'run pcol clinfo' 'run pcol --' 'test pcol' 'bench pcol' 'use pcol' 'disable pcol'; do
        # shellcheck disable=SC2086 # a request is several words
        expect 2 oclctl $request
        assert_says "Did you mean 'pocl'?"
    done
    expect 2 oclctl run amce -- true
    assert_says "Did you mean 'Acme'?"
    expect 2 oclctl run pocl clinfo
    assert_says 'then --'
    refute_says 'no ICD'
    rm "$VENDORS/pocl.icd"
    expect 2 oclctl run pcol -- true
    assert_says "Did you mean 'pocl'?"
}
