# The journal: damaged, from another release, and holding what is private.
# shellcheck shell=bash

test_a_damaged_pending_entry_stops_only_changes_and_is_kept() {
    new_machine
    fake_pocl
    put /var/lib/oclctl/pending.json '{"format": 1, "id'
    local command
    for command in status test doctor history; do expect 0 as-sudo oclctl $command; done
    expect 3 as-sudo oclctl disable pocl
    assert_says pending.json damaged --force
    assert_exists "$VENDORS/pocl.icd" /var/lib/oclctl/pending.json
    expect 0 as-sudo oclctl disable pocl --force
    assert_file /var/lib/oclctl/damaged-1.json '{"format": 1, "id'
}

test_every_sort_of_damage_gets_a_message() {
    new_tree
    icd x.icd libx.so
    mkdir "$ROOT/var/lib/oclctl"
    local pending=$ROOT/var/lib/oclctl/pending.json damage
    for damage in touch mkdir mkfifo 'truncate -s 4k' 'truncate -s 1G' 'ln -s pending.json' 'ln -s nowhere'; do
        $damage "$pending"
        expect 0 oclctl status
        expect 3 oclctl disable x --json
        assert_json '.error.code == "journal"'
        rm -r "$pending"
    done
}

test_force_gets_past_a_change_that_cannot_be_rolled_back() {
    new_tree
    mkfifo "$VENDORS/x.icd"
    expect 0 oclctl disable x
    mv "$ROOT"/var/lib/oclctl/{000001,pending}.json
    rm "$VENDORS/x.icd.disabled"
    expect 4 oclctl env set LP_CL=1
    assert_says 'by hand' x.icd --force
    expect 0 oclctl env set LP_CL=1 --force
    assert_exists "$ROOT/var/lib/oclctl/damaged-1.json"
}

test_undo_does_not_guess_past_a_damaged_entry() {
    new_tree
    icd a.icd liba.so
    icd b.icd libb.so
    expect 0 oclctl disable a
    expect 0 oclctl disable b
    truncate -s 100 "$ROOT/var/lib/oclctl/000002.json"
    remember
    expect 0 oclctl history
    assert_says 'disable a' damaged
    expect 3 oclctl undo
    assert_says 000002.json
    assert_unchanged
    expect 0 oclctl enable b
    assert_equal "$(stat -c %s "$ROOT/var/lib/oclctl/000002.json")" 100
}

test_an_entry_from_a_newer_release_is_named_as_such() {
    new_tree
    put /var/lib/oclctl/pending.json '{"format": 3}'
    expect 3 oclctl env set LP_CL=1
    assert_says 'newer oclctl'
}

test_a_private_file_stays_private_in_the_journal() {
    new_machine
    put /etc/environment TOKEN=hunter2
    chmod 600 /etc/environment
    expect 0 as-sudo oclctl env set POCL_TOKEN=hunter2
    expect 0 as-sudo oclctl undo
    assert_secret_kept
    assert_json '[.entries[] | [.undone, .problem]] == [[false, null], [true, null]]'
}

# Leaves the history as the account `tester` sees it.
assert_secret_kept() {
    expect 2 login-as tester grep -rh hunter2 /var/lib/oclctl
    refute_says hunter2
    expect 0 login-as tester oclctl history --json
    refute_says hunter2
}

test_lines_of_others_are_for_root_alone() {
    new_machine
    fake_pocl
    library /opt/a/liba.so.1 a
    library_path theirs.conf '# hunter2' '/opt/a # hunter2'
    put /etc/environment https_proxy=http://ann:hunter2@proxy POCL_KEY=hunter2 POCL_TOKEN=hunter2 'LP_CL=0 # hunter2'
    icd x.icd libx.so '# hunter2'
    remember
    local change changes=('env set POCL_DEBUG=0' 'env set POCL_KEY=1' 'env unset POCL_TOKEN' 'env set LP_CL=0'
        'path disable /opt/a' 'disable x')
    # shellcheck disable=SC2086 # several words
    for change in "${changes[@]}"; do expect 0 as-sudo oclctl $change; done
    for change in "${changes[@]}"; do expect 0 as-sudo oclctl undo; done
    assert_unchanged
    assert_secret_kept
    diff <(json .entries) <(oclctl history --json | jq .entries)
}

test_a_value_that_use_has_replaced_is_for_root_alone() {
    new_machine
    expect 0 oclctl env set LP_CL=1
    local entry=/var/lib/oclctl/000001.json
    jq '.steps[0] += {for: "x.icd", previous: "hunter2"}' $entry >changed
    install -m 644 changed $entry
    expect 0 oclctl history --json
    assert_says hunter2
    assert_secret_kept
}

test_undo_is_rehearsed_without_root_unless_it_needs_a_line_of_others() {
    new_machine
    fake_pocl
    put /etc/environment TOKEN=hunter2 POCL_KEY=hunter2
    driver /opt/new/libgpu.so device=New
    driver /opt/old/libgpu.so device=Old
    library_path zz-oclctl.conf /opt/new /opt/old
    icd gpu.icd libgpu.so
    expect 0 as-sudo oclctl apply env-set=LP_CL=1 path-remove=/opt/new disable=pocl --force
    remember
    expect 0 login-as tester oclctl undo --dry-run
    assert_says "passed on New" "passed on 2 devices"
    expect 3 login-as tester oclctl undo
    assert_unchanged
    expect 0 as-sudo oclctl env unset POCL_KEY
    expect 0 login-as tester oclctl undo --dry-run
    assert_says 'Unset POCL_KEY' 'Only root can rehearse'
    refute_says passed
}

# open_journal_is_closed_by COMMAND...: 0.1 and 0.2 wrote the same bytes, for everyone to read.
open_journal_is_closed_by() {
    new_machine
    fake_pocl
    put /etc/environment TOKEN=hunter2
    remember
    expect 0 oclctl env set LP_CL=1
    local journal=/var/lib/oclctl
    cp $journal/000001.json entry
    rm -r $journal/public
    head -c -9 entry >$journal/damaged-1.json
    chmod 644 $journal/*.json
    expect 0 oclctl "$@"
    assert_secret_kept
    assert_json '.entries[-1].command == "oclctl env set LP_CL=1"'
    cmp entry $journal/000001.json
    expect 0 oclctl undo
    assert_unchanged
}

test_history_closes_an_open_journal() { open_journal_is_closed_by history; }
test_a_test_closes_an_open_journal() { open_journal_is_closed_by test; }
test_a_change_closes_an_open_journal() { open_journal_is_closed_by enable pocl; }

test_a_change_that_is_killed_leaves_no_copy_that_others_can_read() {
    new_machine
    needs strace
    local number
    for number in 1 2 3; do
        put /etc/environment TOKEN=hunter2
        expect 137 strace -o /dev/null "--inject=?rename,?renameat,?renameat2:signal=KILL:when=$number" \
            "$BUILD/oclctl" --root / env set LP_CL=1
        sed -i /hunter2/d /etc/environment
        expect 0 grep -rq hunter2 /etc/.oclctl-* /var/lib/oclctl
        expect 2 login-as tester grep -rh hunter2 /etc/.oclctl-* /var/lib/oclctl
        refute_says hunter2
    done
}
