# Files that dpkg, an administrator or the file system has had a hand in.
# shellcheck shell=bash
source "$TESTS/lib/dpkg.sh"

disabled_package() {
    new_tree
    install_package 1 libx.so.1 "$1"
    expect 0 oclctl disable x
}

test_a_conffile_stays_off_through_a_reinstall_and_an_upgrade() {
    disabled_package conffile
    install_package 1 libx.so.1 conffile
    shows false libx.so.1
    install_package 2 libx.so.2 conffile --force-confold
    shows false libx.so.1
    expect 0 oclctl enable x
    assert_says x.icd.dpkg-dist
}

test_an_upgrade_that_brings_the_file_back_is_never_overwritten() {
    disabled_package conffile
    install_package 2 libx.so.2 conffile --force-confnew
    shows true libx.so.2
    remember
    expect 3 oclctl undo
    assert_unchanged
}

test_a_plain_file_comes_back_with_a_reinstall() {
    disabled_package plain
    install_package 1 libx.so.1 plain
    shows true libx.so.1
    expect 1 oclctl doctor --json
    assert_json 'any(.findings[]; .id == "icd-came-back")'
}

test_a_purge_leaves_the_file_off_and_its_library_missing() {
    disabled_package conffile
    in_dpkg --purge x-icd
    shows false libx.so.1
    assert_json '.icds[0].resolved == null'
}

test_undo_does_not_bring_back_what_a_purge_removed() {
    disabled_package conffile
    expect 0 oclctl enable x
    in_dpkg --purge x-icd
    expect 3 oclctl undo
    assert_absent "$VENDORS"/x.icd{,.disabled}
}

test_undo_turns_on_no_file_whose_library_has_gone_since() {
    new_tree
    driver /opt/libx.so
    icd x.icd /opt/libx.so
    icd dead.icd /srv/libdead.so
    mkdir -p "$ROOT/srv"
    touch -d yesterday "$ROOT/srv"
    expect 0 oclctl disable x dead
    rm "$ROOT/opt/libx.so"
    expect 0 oclctl undo --dry-run --force
    refute_says 'stays off'
    expect 0 oclctl undo
    assert_says 'x.icd stays off: /opt/libx.so is gone' 'sudo oclctl enable x.icd'
    assert_equal "$(cd "$VENDORS" && echo *)" 'dead.icd x.icd.disabled'
}

test_undo_after_a_hand_edit_lets_the_same_library_win() {
    new_machine
    driver /opt/new/libgpu.so device=New
    driver /opt/old/libgpu.so device=Old
    library_path zz-oclctl.conf /opt/new /opt/old
    icd gpu.icd libgpu.so
    expect 0 oclctl path remove /opt/new --force
    echo '# a note' >>/etc/ld.so.conf.d/zz-oclctl.conf
    expect 0 oclctl undo
    assert_file /etc/ld.so.conf.d/zz-oclctl.conf /opt/new /opt/old '# a note'
    assert_works New
}

test_a_read_only_etc_is_a_clear_refusal() {
    new_machine
    fake_pocl
    library /opt/x/libx.so.1 x
    remember
    mount -o remount,bind,ro /etc
    local arguments
    for arguments in 'disable pocl' 'path add /opt/x' 'env set LP_CL=1'; do
        # shellcheck disable=SC2086 # several words
        expect 3 as-sudo oclctl $arguments
        assert_says 'Read-only file system'
    done
    assert_unchanged
    assert_tidy
    expect 0 as-sudo oclctl test
}

# As a container runtime provides it.
test_a_file_that_is_a_mount_point_is_a_clear_refusal() {
    new_machine
    touch /etc/environment
    pretend /etc/environment LANG=C
    expect 3 as-sudo oclctl env set LP_CL=1
    assert_says /etc/environment
    assert_file /etc/environment LANG=C
    assert_tidy
}

test_a_linked_icd_file_stays_a_link() {
    new_tree
    put /opt/x/x.icd libx.so
    ln -s ../../../opt/x/x.icd "$VENDORS/"
    remember
    expect 0 oclctl disable x
    assert_equal "$(readlink "$VENDORS/x.icd.disabled")" ../../../opt/x/x.icd
    assert_file "$ROOT/opt/x/x.icd" libx.so
    expect 0 oclctl enable x
    assert_unchanged
}

test_linked_directories_and_files_are_written_through() {
    new_tree
    mv "$VENDORS" "$ROOT/opt/vendors"
    ln -s /opt/vendors "$VENDORS"
    put /opt/vendors/x.icd libx.so
    put /opt/environment LANG=C
    ln -s /opt/environment "$ROOT/etc/environment"
    remember
    expect 0 oclctl disable x
    expect 0 oclctl env set LP_CL=1
    assert_exists "$ROOT/opt/vendors/x.icd.disabled"
    assert_file "$ROOT/opt/environment" LANG=C LP_CL=1
    assert_unchanged
}

test_an_edited_file_keeps_its_owner_and_mode() {
    new_machine
    put /etc/environment LANG=C
    chown 0:render /etc/environment
    chmod 640 /etc/environment
    expect 0 as-sudo oclctl env set LP_CL=1
    assert_equal "$(stat -c '%U:%G %a' /etc/environment)" 'root:render 640'
}

test_an_include_loop_is_read_once_and_stops_path_changes() {
    new_tree
    icd x.icd libx.so
    mkdir "$ROOT"/opt/{a,b}
    put /etc/ld.so.conf.d/loop.conf /opt/a 'include *.conf ../ld.so.conf'
    expect 0 oclctl path list --json
    assert_json '[.library_paths[].directory | select(. == "/opt/a")] | length == 1'
    remember
    expect 3 oclctl path add /opt/b
    assert_says loop
    assert_unchanged
    expect 0 oclctl disable x
}

test_a_fifo_among_the_conf_files_stops_path_changes() {
    new_tree
    mkdir "$ROOT/opt/a"
    ln -s /dev/null "$ROOT/etc/ld.so.conf.d/masked.conf"
    mkfifo "$ROOT/etc/ld.so.conf.d/fifo.conf"
    expect 3 oclctl path add /opt/a
    assert_says fifo.conf
    rm "$ROOT/etc/ld.so.conf.d/fifo.conf"
    expect 0 oclctl path add /opt/a
}

test_a_hold_is_advised_only_where_it_works() {
    new_tree
    icd x.icd libx.so
    package unrelated 1
    expect 0 oclctl disable x
    refute_says dpkg-divert
    distro arch '' 6.12.0
    put /etc/pacman.conf '[options]' 'NoExtract = usr/share/help/* etc/OpenCL/vendors/x.icd'
    expect 0 oclctl enable x
    assert_says 'out of NoExtract' 'deletes the file'
    expect 0 oclctl disable x
    refute_says NoExtract
}
