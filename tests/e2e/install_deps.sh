# packaging/install-deps, against stand-ins for the package managers that only write down their arguments.
# shellcheck shell=bash

# only_manager NAME QUERY_PROGRAM QUERY_SCRIPT
only_manager() {
    local tool
    mkdir bin
    for tool in awk sed tr paste dirname readlink env; do ln -s "$(command -v $tool)" bin/; done
    printf '#!/bin/sh\nexec "$@"\n' >bin/sudo
    printf '#!/bin/sh\necho "$*" >>%q\n' "$SCRATCH/calls" >"bin/$1"
    printf '#!/bin/sh\n%s\n' "$3" >"bin/$2"
    chmod +x bin/sudo "bin/$1" "bin/$2"
}

install_deps() { PATH=$SCRATCH/bin "$TESTS/../packaging/install-deps" "$@"; }

test_apt_installs_only_what_is_missing_and_without_recommends() {
    only_manager apt-get dpkg-query 'echo "installed jq  "; echo "installed libpocl2t64 libpocl2 (= 5.0) "; echo "config-files tmux "'
    expect 0 install_deps test
    assert_says 'Installing with apt-get:' libcmocka-dev tmux
    refute_says jq pocl gcc
    expect 0 cat calls
    assert_says --no-install-recommends libcmocka-dev
}

test_nothing_missing_means_no_output_and_no_call() {
    only_manager dnf rpm true
    expect 0 install_deps build test
    assert_equal "$stdout" ''
    assert_absent calls
}

test_a_package_that_registers_an_icd_is_announced_and_left_out() {
    only_manager zypper rpm false
    expect 0 install_deps test
    assert_says 'pocl package registers an OpenCL driver'
    expect 0 cat calls
    assert_says 'pkgconfig(cmocka)'
    refute_says pocl
}

test_an_unknown_group_is_refused() {
    only_manager dnf rpm false
    expect 2 install_deps tset
    assert_absent calls
}
