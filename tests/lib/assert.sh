# Assertions. Those about output look at the last command that `expect` ran.
# shellcheck shell=bash
stdout='' stderr='' status=0 last_command=''

fail() {
    local frame
    {
        [[ -z $last_command ]] ||
            printf '$ %s\n%s\n%s\n' "$last_command" "$(head -n 50 <<<"$stdout")" "$(tail -n 20 <<<"$stderr")"
        for ((frame = 1; frame < ${#FUNCNAME[@]} - 1; frame++)); do
            [[ ${BASH_SOURCE[frame]} == */lib/* ]] || echo "at ${BASH_SOURCE[frame]##*/}:${BASH_LINENO[frame - 1]}"
        done
        echo "$*"
    } >&2
    exit 1
}

skip() {
    echo "$*"
    exit 77
}

# needs PROGRAM...
needs() {
    local program
    for program; do command -v "$program" >/dev/null || skip "$program is not installed"; done
}

# expect STATUS[|STATUS] COMMAND...: runs it, and sets $stdout, $stderr and $status.
expect() {
    last_command=${*:2} status=0
    "${@:2}" >"$SCRATCH/.stdout" 2>"$SCRATCH/.stderr" || status=$?
    read_text stdout "$SCRATCH/.stdout"
    read_text stderr "$SCRATCH/.stderr"
    [[ "|$1|" == *"|$status|"* ]] || fail "expected exit status $1, got $status"
}

# read_text VARIABLE FILE: as VARIABLE=$(tr -d '\0' <FILE), but without starting two processes.
read_text() {
    local parts text IFS=''
    mapfile -d '' parts <"$2"
    text=${parts[*]}
    while [[ ${text: -1} == $'\n' ]]; do text=${text:0:-1}; done
    printf -v "$1" %s "$text"
}

# json FILTER: prints part of the output.
json() { jq -r "$@" <<<"$stdout"; }

# assert_json [JQ_OPTION...] FILTER: the output is one JSON object, and every result of FILTER is true.
assert_json() {
    jq -es "${@:1:$#-1}" "length == 1 and .[0].schema == 1 and ([.[0] | ${*: -1}] | length > 0 and all)" \
        <<<"$stdout" >/dev/null || fail "not true of the output: ${*: -1}"
}

# Output wraps to the width, so a line end counts as a blank.
output_has() {
    local - IFS=$' \n' words
    set -f
    # shellcheck disable=SC2206 # to split it
    words=($stdout $stderr)
    [[ " ${words[*]} " == *"$1"* ]]
}

# assert_says TEXT...: on stdout or stderr.
assert_says() {
    local text
    for text; do output_has "$text" || fail "the output lacks: $text"; done
}

refute_says() {
    local text
    for text; do ! output_has "$text" || fail "the output has: $text"; done
}

# assert_equal ACTUAL EXPECTED
assert_equal() { [[ $1 == "$2" ]] || fail "expected '$2', got '$1'"; }

# assert_file PATH LINE...: it holds exactly these lines.
assert_file() { diff -u <(printf '%s\n' "${@:2}") "$1" >&2 || fail "$1 is not as expected"; }

assert_exists() {
    local path
    for path; do [[ -e $path || -L $path ]] || fail "$path is missing"; done
}

assert_absent() {
    local path
    for path; do [[ ! -e $path && ! -L $path ]] || fail "$path exists"; done
}

# Everything that a change may touch, except the journal.
configuration() {
    local path
    for path in "$ROOT"/etc/{OpenCL,ld.so.conf,ld.so.conf.d,environment,systemd/system}; do
        [[ -e $path || -L $path ]] || continue
        find "$path" ! -type d -printf '%p %y %m %U:%G %l\n' -type f -exec cksum {} + | LC_ALL=C sort
    done
    ldconfig -p -C "$ROOT/etc/ld.so.cache" | LC_ALL=C sort
}

# remember [NAME], and later assert_unchanged [NAME].
remember() { configuration >"$SCRATCH/.configuration${1:-}"; }

assert_unchanged() {
    diff -u "$SCRATCH/.configuration${1:-}" <(configuration) >&2 || fail "the configuration has changed"
}

# assert_works DEVICE...: in a fresh login of `tester`, the witness's kernel passes on exactly these devices.
# Each DEVICE is part of a "platform|device" line.
assert_works() {
    expect 0 login-as tester timeout 60 witness
    assert_says "$@"
    assert_equal "$(grep -c '|ok$' <<<"$stdout")" $#
}

# eventually COMMAND...: waits until it succeeds. The limit is only there to end a test that hangs.
eventually() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || fail "this never came true: $*"
        sleep 0.05
    done
}

# Nothing of a change is left but its result and its journal entry.
assert_tidy() {
    assert_equal "$(find "$ROOT"/{etc,var/lib/oclctl} -name '.oclctl-*' -o -name pending.json -o -name 'ld.so.cache~')" ''
}

none_running() { ! pgrep --runstates R,S,D -f '^(\S*/)?oclctl' >/dev/null; }
