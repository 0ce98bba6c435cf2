# Files, names and arguments that no one should have made.
# shellcheck shell=bash
ODD_NAMES=($'esc\033[31m\033]0;title\a' $'new\nline' $'not-utf8-\xff\xc3' $'csi-\xc2\x9b2J' "it's \$(touch pwned) \`x\`; *" '%s%n')

assert_harmless_text() {
    [[ $stdout$stderr != *[$'\033\a\r']* && $stdout$stderr != *$'\xc2\x9b'* ]] || fail "a control character got through"
    iconv -f UTF-8 -t UTF-8 <<<"$stdout$stderr" >/dev/null || fail "the output is not UTF-8"
}

# survives STATUS ARGUMENT...: in text and in JSON.
survives() {
    expect "$1" oclctl "${@:2}"
    assert_harmless_text
    expect "$1" oclctl "${@:2}" --json
    assert_harmless_text
    assert_json true
}

odd_files() {
    mkfifo "$VENDORS/fifo.icd"
    mkdir "$VENDORS/directory.icd"
    ln -s loop.icd "$VENDORS/loop.icd"
    ln -s nowhere "$VENDORS/dangling.icd"
    ln -s /dev/zero "$VENDORS/device.icd"
    truncate -s 100M "$VENDORS/huge.icd"
    head -c 3000 "$LIB/libOpenCL.so.1" >"$VENDORS/binary.icd"
    : >"$VENDORS/empty.icd"
}

listing() { find "$VENDORS" -mindepth 1 -printf '%P %y %s %l\n' | LC_ALL=C sort; }

test_odd_files_are_listed_turned_off_and_brought_back() {
    new_tree
    odd_files
    local before
    before=$(listing)
    survives 0 status
    assert_json '.icds | length == 8 and all(.library == null)'
    survives 1 doctor
    expect 0 oclctl disable fifo directory loop dangling device huge binary empty
    expect 0 oclctl status --json
    assert_json '.icds | length == 8 and all(.enabled == false)'
    expect 0 oclctl undo
    assert_equal "$(listing)" "$before"
}

# With the real loader's own reading of a FIFO, each probe would wait out this timeout.
test_odd_files_cost_no_timeout_and_fix_gets_past_them() {
    new_machine
    fake_pocl
    odd_files
    expect 1 as-sudo oclctl test --json --timeout 3600
    assert_json '.icds[] | (.outcome == "passed") == (.file == "pocl.icd")'
    expect 0 as-sudo oclctl fix --yes --timeout 3600
    assert_works Portable
}

test_broken_libraries_are_reported_and_never_registered() {
    new_machine
    fake_pocl
    driver /opt/x/libwhole.so
    head -c 2000 /opt/x/libwhole.so >/opt/x/libtruncated.so
    head -c 30 /opt/x/libwhole.so >/opt/x/libstub.so
    cp /opt/x/lib{whole,foreign}.so
    printf '\x2b\0' | dd of=/opt/x/libforeign.so bs=1 seek=18 conv=notrunc status=none
    echo text >/opt/x/libtext.so
    mkfifo /opt/x/libfifo.so
    local name
    for name in truncated stub foreign text fifo; do
        expect 2 as-sudo oclctl add /opt/x/lib$name.so
        icd $name.icd /opt/x/lib$name.so
    done
    survives 0 status
    survives 1 test --timeout 3600
    assert_json '.icds[] | (.outcome == "passed") == (.file == "pocl.icd")'
}

test_odd_names_reach_neither_the_terminal_nor_the_json() {
    new_tree
    local name
    for name in "${ODD_NAMES[@]}"; do
        icd "$name.icd" "/opt/$name/libx.so"
        put "/etc/ld.so.conf.d/$name.conf" "/opt/$name"
    done
    put /etc/environment "RUSTICL_ENABLE=${ODD_NAMES[0]}"
    distro "${ODD_NAMES[0]}" "${ODD_NAMES[2]}" "${ODD_NAMES[3]}"
    gpu 03 1002:67df "${ODD_NAMES[0]}"
    put "/etc/oclctl/profiles/${ODD_NAMES[0]}.ini" "${ODD_NAMES[2]} = 1"
    remember
    for name in status 'path list' 'env list' 'profile match' doctor; do
        # shellcheck disable=SC2086 # several words
        survives '0|1' $name
    done
    for name in "${ODD_NAMES[@]}"; do
        survives 0 disable "$name"
        survives 2 enable "no-$name"
    done
    survives 0 history
    for name in "${ODD_NAMES[@]}"; do expect 0 oclctl undo && assert_harmless_text; done
    assert_unchanged
}

test_what_a_driver_calls_itself_is_escaped_too() {
    new_machine
    rocm device='\033[2J\377' platform='\033]0;x\a' fault=no-compiler build_log='\033[31m\r\302\233'
    survives 1 test
    survives 1 doctor
}

test_a_printed_command_gives_a_shell_the_same_words() {
    new_machine
    local name
    for name in "${ODD_NAMES[@]}"; do
        icd "$name.icd" libx.so
        expect 3 login-as tester oclctl disable "$name"
        expect 0 bash -c "sudo() { as-sudo \"\$@\"; }; $(grep -o 'sudo .*' <<<"$stdout$stderr" | tail -n 1)"
        assert_exists "$VENDORS/$name.icd.disabled"
    done
    assert_absent pwned
}

# refused ARGUMENT...
refused() {
    survives 2 "$@"
    assert_unchanged
}

test_what_the_files_cannot_hold_is_refused() {
    new_tree
    driver /opt/x/libx.so
    local word awkward=($'/opt/two\nlines' '/opt/a#b' /opt/a=b '/opt/blank ')
    mkdir "${awkward[@]/#/$ROOT}"
    remember
    for word in opt/x ./x '' /opt/missing /opt/x/libx.so "${awkward[@]}"; do
        refused path add "$word"
    done
    for word in ../x a/b '' .hidden $'a\nb' "$(printf 'n%.0s' {1..300})"; do refused add /opt/x/libx.so --name "$word"; done
    for word in $'a\nPATH=/tmp' 'a#b' 'a b' '"a"' '$HOME' "a\\" "$(printf 'v%.0s' {1..2000})"; do
        refused env set "RUSTICL_ENABLE=$word"
    done
    refused disable ../vendors/x.icd
}

test_past_a_limit_it_refuses() {
    new_tree
    touch "$VENDORS"/{0..1000}.icd
    expect 3 oclctl status
    assert_says 'more than 1000 .icd files'
    rm "$VENDORS/0.icd"
    expect 0 oclctl status
    rm "$VENDORS"/*
    seq -f /opt/%g 50000 >"$ROOT/etc/ld.so.conf.d/many.conf"
    expect 3 oclctl path add /opt
    assert_says 'more than 1000 library directories'
    rm "$ROOT/etc/ld.so.conf.d/many.conf"
    seq -f V%g=1 50000 >"$ROOT/etc/environment"
    expect 3 oclctl doctor
    assert_says 'more than 1000 variables'
    truncate -s 2M "$ROOT/etc/environment"
    expect 3 oclctl env set LP_CL=1
    assert_says 'too large'
}

test_a_line_that_its_real_reader_misreads_is_named() {
    new_tree
    printf '\xef\xbb\xbfLP_CL=1\nRUSTICL_ENABLE=iris\r\nPOCL_DEVICES=cpu # mine\nLANG=C\r\n' >"$ROOT/etc/environment"
    printf '\xef\xbb\xbf/opt/a\r\n/opt/b \r\n' >"$ROOT/etc/ld.so.conf.d/bom.conf"
    printf '/opt/c\r/opt/d\r' >"$ROOT/etc/ld.so.conf.d/mac.conf"
    expect 0 oclctl status --json
    assert_json '(.warnings | length == 5) and any(.library_paths[]; .directory == "/opt/b")'
    assert_says 'LP_CL in /etc/environment follows a byte order mark' 'RUSTICL_ENABLE in /etc/environment has a Windows' \
        'POCL_DEVICES in /etc/environment ends in a blank' 'bom.conf starts with a byte' 'mac.conf has lines that end in CR'
    expect 0 oclctl env set RUSTICL_ENABLE=iris
    expect 0 oclctl env list
    refute_says Windows
}

test_a_change_that_would_pass_a_limit_is_refused() {
    new_tree
    seq -f V%g=1 1000 >"$ROOT/etc/environment"
    seq -f /opt/%g 999 >"$ROOT/etc/ld.so.conf.d/many.conf"
    touch "$VENDORS"/{1..1000}.icd.disabled
    driver /opt/x/libx.so
    remember
    local arguments
    for arguments in 'env set LP_CL=1' 'path add /opt/x' 'add /opt/x/libx.so'; do
        # shellcheck disable=SC2086 # several words
        expect 3 oclctl $arguments
        assert_says 'would hold more than 1000'
    done
    assert_unchanged
}

test_a_megabyte_of_short_lines_needs_little_memory() {
    new_tree
    local line limit=(prlimit --as=100000000)
    # The sanitizers reserve far more address space than any limit allows.
    [[ $(ldd "$BUILD/oclctl") != *libasan* ]] || limit=()
    for line in '' '#' '-'; do
        head -c 1000000 <(yes -- "$line") | tee "$ROOT/etc/environment" >"$ROOT/etc/ld.so.conf.d/long.conf"
        expect 0 "${limit[@]}" oclctl env set LP_CL=1
        expect 0 "${limit[@]}" oclctl undo
    done
}
