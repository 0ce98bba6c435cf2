# Assertions about `doctor` and `fix`, in the view that sudo gives.
# shellcheck shell=bash

doctor() { expect "$1" as-sudo oclctl doctor --json "${@:2}"; }

# assert_errors ID...: these are the errors, and there are no others.
assert_errors() {
    assert_equal "$(json '[.findings[] | select(.severity == "error") | .id] | sort | join(" ")')" \
        "$(printf '%s\n' "$@" | LC_ALL=C sort | xargs)"
}

# assert_finding SEVERITY ID TEXT...: it is there, it says what to do, and it or its advice has each TEXT.
assert_finding() {
    local text finding
    finding=$(json -s --arg severity "$1" --arg id "$2" 'select(length == 1 and .[0].schema == 1) | .[0].findings |
        map(select(.id == $id)) | select(any(.severity == $severity and .message != "" and (.remedy | length > 0))) |
        .. | strings') || true
    [[ -n $finding ]] || fail "there is no $1 $2 with a message and a remedy"
    for text in "${@:3}"; do [[ $finding == *"$text"* ]] || fail "$2 does not mention: $text"; done
}

# diagnoses ID TEXT...: that is the one error, and doctor changes nothing.
diagnoses() {
    remember
    doctor 1
    assert_errors "$1"
    assert_finding error "$@"
    assert_unchanged
}

# notices SEVERITY ID TEXT...: that is found, and there is no error.
notices() {
    doctor 0
    assert_errors
    assert_finding "$@"
}

# After `diagnoses`: the error is not called fixable.
unfixable() { assert_json '.findings[] | select(.severity == "error") | .fixable == false'; }

# fixes DEVICE...: after `fix` exactly these devices work. One `undo` takes it all back.
fixes() {
    remember
    expect 0 as-sudo oclctl fix --yes --json
    assert_json '.changed and .result == "confirmed"'
    assert_works "$@"
    cat /etc/environment >"$SCRATCH/fixed-environment" 2>/dev/null || true
    expect 0 as-sudo oclctl undo
    assert_unchanged
}

# `fix` exits with STATUS, and changes nothing.
fix_leaves_it_alone() {
    remember
    expect "$1" as-sudo oclctl fix --yes --json "${@:2}"
    assert_json '.changed == false'
    assert_unchanged
}
