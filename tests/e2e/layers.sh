# The rules of docs/architecture.md.
# shellcheck shell=bash

folders() { sed -n 's/^| `\(src\/[a-z]*\|ui\)` |.*/\1/p' "$TESTS/../docs/architecture.md"; }

test_a_folder_includes_only_from_those_above_it() {
    cd "$TESTS/.." || exit
    local folder allowed=''
    assert_equal "$(folders | sort)" "$(find src ui -maxdepth 1 -type d ! -name src ! -path "ui/*" | sort)"
    for folder in $(folders); do
        allowed+=${allowed:+|}${folder#src/}
        expect 1 grep -rP "^#include \"(?!($allowed)/)" "$folder"
    done
}

test_opencl_and_curses_each_stay_in_one_folder() {
    cd "$TESTS/.." || exit
    assert_equal "$(grep -rl '<CL/' src ui | xargs dirname | sort -u)" src/probe
    assert_equal "$(grep -rl 'curses\.h' src ui | xargs dirname | sort -u)" ui
}

# A module is X.c with X.h.
test_no_module_includes_itself_in_a_circle() {
    cd "$TESTS/.." || exit
    grep -rHoP '^#include "\K[^"]+(?=\.h")' src ui | sed -E 's|^src/||; s|\.[ch]:| |' >"$SCRATCH/includes"
    expect 0 tsort "$SCRATCH/includes"
}
