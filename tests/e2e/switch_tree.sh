# What the changing commands write, on a tree, where no kernel can confirm them.
# shellcheck shell=bash

test_disable_and_enable_rename_the_file() {
    new_tree
    mesa_and_pro
    remember
    expect 0 oclctl disable rusticl --json
    assert_json '.changed and .result == "untested" and (.steps | length == 1)'
    assert_absent "$VENDORS/rusticl.icd"
    assert_file "$VENDORS/rusticl.icd.disabled" libRusticlOpenCL.so.1
    expect 0 oclctl enable rusticl.icd
    assert_unchanged
}

test_asking_for_what_holds_changes_nothing() {
    new_tree
    mesa_and_pro
    remember
    local arguments
    for arguments in 'enable nvidia' 'disable pro' 'add libnvidia-opencl.so.1' 'env unset RUSTICL_ENABLE' "path add $LIB"; do
        # shellcheck disable=SC2086 # several words
        expect 0 oclctl $arguments --json
        assert_json '.changed == false and .result == "unchanged"'
    done
    assert_unchanged
}

test_a_dry_run_writes_nothing() {
    new_tree
    mesa_and_pro
    remember
    local arguments
    for arguments in 'disable nvidia' 'enable pro' "path add $PRO" 'env set RUSTICL_ENABLE=iris'; do
        # shellcheck disable=SC2086 # several words
        expect 0 oclctl --dry-run $arguments --json
        assert_json '.changed == false and .result == "dry-run" and (.steps | length > 0)'
    done
    assert_unchanged
    assert_absent "$ROOT/var/lib/oclctl"
}

test_a_name_is_a_file_then_a_stack_or_alias_then_a_stem() {
    new_tree
    rusticl
    clover
    expect 0 oclctl disable mesa.icd
    assert_exists "$VENDORS/rusticl.icd"
    expect 0 oclctl enable clover
    expect 0 oclctl disable mesa
    assert_says mesa.icd rusticl.icd
    assert_absent "$VENDORS"/{mesa,rusticl}.icd
}

test_an_unknown_name_lists_the_known_ones_and_changes_nothing() {
    new_tree
    mesa_and_pro
    remember
    expect 2 oclctl disable nvidia cuda
    assert_says cuda rusticl.icd nvidia.icd
    assert_unchanged
}

test_other_tools_ways_of_turning_off_are_understood() {
    new_tree
    mkdir "$VENDORS/disabled"
    icd disabled/a.icd liba.so
    icd b.icd.off libb.so
    expect 0 oclctl enable a b
    assert_file "$VENDORS/a.icd" liba.so
    assert_file "$VENDORS/b.icd" libb.so
    assert_absent "$VENDORS/b.icd.off" "$VENDORS/disabled/a.icd"
}

test_disabling_a_file_that_came_back_keeps_both_contents() {
    new_tree
    icd x.icd libnew.so
    icd x.icd.disabled libold.so
    owned /etc/OpenCL/vendors/x.icd
    remember
    expect 0 oclctl disable x
    assert_file "$VENDORS/x.icd.disabled" libnew.so
    assert_says dpkg-divert
    expect 0 oclctl undo
    assert_unchanged
}

test_add_names_the_file_after_the_stack_or_as_asked() {
    new_tree
    driver "$LIB/libnvidia-opencl.so.1"
    driver /opt/x/libx.so
    rm -r "$ROOT/etc/OpenCL"
    umask 077
    expect 0 oclctl add libnvidia-opencl.so.1
    assert_file "$VENDORS/nvidia.icd" libnvidia-opencl.so.1
    assert_equal "$(stat -c %a "$VENDORS/nvidia.icd" "$VENDORS" "$ROOT/etc/OpenCL" | xargs)" '644 755 755'
    expect 0 oclctl add /opt/x/libx.so --name mine
    assert_file "$VENDORS/mine.icd" /opt/x/libx.so
    expect 2 oclctl add /opt/x/libmissing.so
}

test_add_never_overwrites_another_driver() {
    new_tree
    driver /opt/x/libx.so
    icd mine.icd libother.so
    expect 2 oclctl add /opt/x/libx.so --name mine
    assert_file "$VENDORS/mine.icd" libother.so
}

test_our_directories_go_last_and_reach_the_cache() {
    new_tree
    mesa_and_pro
    remember
    expect 0 oclctl path add "$PRO/"
    expect 0 grep -x "$PRO" "$ROOT/etc/ld.so.conf.d/zz-oclctl.conf"
    expect 0 oclctl status --json
    assert_json --arg pro "$PRO" '.icds[0].resolved == $pro + "/libamdocl-orca64.so"'
    expect 0 oclctl path disable "$PRO"
    expect 0 oclctl path list --json
    assert_json --arg pro "$PRO" '.library_paths[] | select(.directory == $pro) | .enabled == false'
    expect 0 oclctl path remove "$PRO"
    assert_unchanged
}

test_someone_elses_directory_is_commented_out_and_back() {
    new_tree
    library /opt/a/liba.so.1 a
    library_path vendor.conf '# theirs' /opt/a /opt/b
    chmod 640 "$ROOT/etc/ld.so.conf.d/vendor.conf"
    remember
    expect 0 oclctl path disable /opt/a
    assert_says liba.so.1
    expect 0 grep -v '^#' "$ROOT/etc/ld.so.conf.d/vendor.conf"
    assert_equal "$stdout" /opt/b
    expect 0 oclctl path enable /opt/a
    assert_unchanged
}

test_the_systems_own_directory_cannot_be_turned_off() {
    new_tree
    remember
    expect 2 oclctl path disable "$LIB"
    assert_unchanged
}

test_variables_leave_other_lines_alone() {
    new_tree
    put /etc/environment '# mine' 'PATH="/usr/bin:/bin"' 'export RUSTICL_ENABLE="iris"'
    expect 0 oclctl env set RUSTICL_ENABLE=radeonsi
    assert_says login
    assert_file "$ROOT/etc/environment" '# mine' 'PATH="/usr/bin:/bin"' RUSTICL_ENABLE=radeonsi
    expect 0 oclctl env list
    assert_says RUSTICL_ENABLE radeonsi
    expect 0 oclctl env unset RUSTICL_ENABLE
    assert_file "$ROOT/etc/environment" '# mine' 'PATH="/usr/bin:/bin"'
}

test_undo_goes_back_one_entry_at_a_time() {
    new_tree
    mesa_and_pro
    remember first
    expect 0 oclctl disable nvidia
    remember second
    expect 0 oclctl path add "$PRO"
    expect 0 oclctl history
    assert_says nvidia "$PRO"
    expect 0 oclctl undo --dry-run --json
    assert_json '.result == "dry-run"'
    expect 0 oclctl undo
    assert_unchanged second
    expect 0 oclctl undo
    assert_unchanged first
    expect 0 oclctl undo --json
    assert_json '.result == "unchanged"'
}

test_undo_refuses_to_overwrite_a_newer_file_unless_forced() {
    new_tree
    icd x.icd libold.so
    expect 0 oclctl disable x
    icd x.icd libnew.so
    expect 3 oclctl undo
    assert_says x.icd --force
    assert_file "$VENDORS/x.icd" libnew.so
    expect 0 oclctl undo --force
    assert_file "$VENDORS/x.icd" libold.so
}

test_undo_spares_lines_that_others_have_added() {
    new_tree
    put /etc/environment LANG=C
    expect 0 oclctl env set RUSTICL_ENABLE=iris
    echo EDITOR=ed >>"$ROOT/etc/environment"
    expect 0 oclctl undo
    assert_file "$ROOT/etc/environment" LANG=C EDITOR=ed
}

test_the_predicted_libraries_are_those_that_ldconfig_caches() {
    new_tree
    library /opt/kit/lib/libkit.so.1 kit
    library /opt/kit/real/libfar.so.2 far
    ln -s libkit.so.1 "$ROOT/opt/kit/lib/libkit.so"
    ln -s libkit.so.1 "$ROOT/opt/kit/lib/libalias.so"
    ln -s ../real/libfar.so.2 "$ROOT/opt/kit/lib/libfar.so.2"
    library /opt/other/libother.so.1 other
    expect 0 oclctl path add /opt/kit/lib --json
    assert_equal "$(json '.libraries[].name')" \
        "$(ldconfig -p -C "$ROOT/etc/ld.so.cache" | awk '/\/opt\/kit/ { print $1 }' | LC_ALL=C sort)"
    assert_json '[.libraries[].name] == ["libfar.so.2", "libkit.so", "libkit.so.1"]'
    expect 0 oclctl path add /opt/other --json
    assert_json '[.libraries[].name] == ["libother.so.1"]'
}
