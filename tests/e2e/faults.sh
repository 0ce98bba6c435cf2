# Each kind of plan, stopped by strace at every system call that changes a file, with each of four faults.
# Unless $FAULTS is "all", it is a seed, which picks one fault in SAMPLE_STEP.
# shellcheck shell=bash
source "$TESTS/lib/dpkg.sh"
CALLS=$(printf '?%s,' open openat creat write pwrite64 writev ftruncate fsync fdatasync rename renameat renameat2 \
    link linkat symlink symlinkat unlink unlinkat mkdir mkdirat rmdir chmod fchmod fchmodat chown fchown lchown \
    fchownat)'?fsetxattr'
# More options for strace, which choose the process that is stopped.
TRACED=()
# It shares no factor with the four faults, so a sample has all of them. So many seeds in a row leave none out.
SAMPLE_STEP=7
faults_met=0

small_machine() {
    new_tree
    needs strace
    rm "$ROOT$LIB"/libOpenCL*
    driver /opt/x/libx.so
    library /opt/theirs/libtheirs.so.1 theirs
    library_path theirs.conf '# theirs' /opt/theirs
    put /etc/environment LANG=C RUSTICL_ENABLE=iris
    icd on.icd libon.so
    icd off.icd.disabled libx.so
}

state() {
    {
        find "$ROOT/etc" -printf '%p %y %m %l\n' -type f -exec cksum {} +
        [[ ! -s $ROOT/var/lib/dpkg/diversions ]] || paste - - - <"$ROOT/var/lib/dpkg/diversions"
    } | LC_ALL=C sort
}

entries() {
    local files=("$ROOT"/var/lib/oclctl/[0-9]*.json)
    [[ -e ${files[0]} ]] && ENTRIES=${#files[@]} || ENTRIES=0
}

start_again() {
    rm -rf "${ROOT:?}"/{etc,var}
    cp -a saved/{etc,var} "$ROOT/"
}

# traced STRACE_OPTION...: runs the plan, and sets $status.
traced() {
    status=0
    { strace -qq -o trace "${TRACED[@]}" -e "trace=$CALLS" "$@" "$BUILD/oclctl" --root "$ROOT" "${PLAN[@]}" ||
        status=$?; } >output 2>&1
}

# For each call that changes a file: its name, its number among the calls of that name, and the options that
# make it and every later change fail. Opening and writing go on, since they also serve reading and messages.
fault_points() {
    sed 's/^[0-9]* *//' trace | awk -F '(' -v calls="$CALLS" '/^[a-z0-9]+\(/ {
        seen[$1]++
        if ($1 ~ /^open/ && !/O_CREAT|O_WRONLY|O_RDWR/) next
        printf "%s %d", $1, seen[$1]
        for (i = split(calls, names, /,?\?/); i > 1; i--)
            if (names[i] == $1 || names[i] !~ /open|write/)
                printf " --inject=?%s:error=EROFS:when=%d%s", names[i], seen[names[i]] + (names[i] != $1),
                    names[i] ~ /open|write/ ? "" : "+"
        print ""
    }'
}

broken() { fail "$FAULT_NAME in '${PLAN[*]}' (exit $status): $*"$'\n'"$(cat output; grep -v O_RDONLY trace; diff before - <<<"${now:-}" || true)"; }

# read_seen STATE: sets $SEEN to the part that a program could notice: no temporaries, and no bare directories.
read_seen() {
    local line
    SEEN=$'\n'
    while IFS= read -r line; do
        [[ $line == */.oclctl-* || $line == *ld.so.cache~* || $line == *' d 755 ' ]] || SEEN+=$line$'\n'
    done <<<"$1"
}

check_the_moment() {
    local line
    now=$(state)
    read_seen "$now"
    while IFS= read -r line; do
        [[ $SEEN_BEFORE$SEEN_AFTER == *$'\n'"$line"$'\n'* ]] || broken "neither old nor new: $line"
    done <<<"$SEEN"
    case $status in
    0) [[ $SEEN == "$SEEN_AFTER" ]] || broken "success, but not done" ;;
    1 | 2 | 3) [[ $SEEN == "$SEEN_BEFORE" ]] || broken "failure, but something has changed" ;;
    4) [[ $(<output) == *'by hand'* ]] || broken "no word of what to restore" ;;
    137) ;;
    *) broken "not an exit status of oclctl" ;;
    esac
}

check_the_next_command() {
    "$BUILD/oclctl" --root "$ROOT" env unset LP_CL >>output 2>&1 || broken "the next command failed"
    now=$(state)
    entries
    case $((ENTRIES - ENTRIES_BEFORE)):$status in
    0:[1-4] | 0:137) [[ $now == "$BEFORE" ]] || broken "not in the journal, and not as before" ;;
    1:0 | 1:137) [[ $now == "$AFTER" ]] || broken "in the journal, and not as after" ;;
    *) broken "the journal and the exit status disagree" ;;
    esac
    [[ ! -e $ROOT/var/lib/oclctl/pending.json ]] || broken "a change is still pending"
    ((ENTRIES == ENTRIES_BEFORE)) || [[ $("$BUILD/oclctl" --root "$ROOT" history --json) != *'"problem"'* ]] ||
        broken "the journal cannot be read"
}

# try_fault NAME STRACE_OPTION...
try_fault() {
    faults_met=$((faults_met + 1))
    [[ $FAULTS == all ]] || (((10#$FAULTS + faults_met) % SAMPLE_STEP == 0)) || return 0
    FAULT_NAME=$1
    start_again
    traced "${@:2}"
    [[ $(<trace) == *INJECTED* || $(<trace) == *SIGKILL* || $status == 137 ]] || broken "the fault was not injected"
    "${CHECKS[0]}"
    "${CHECKS[1]}"
}

try_every_fault() {
    local call number lasting fault
    fault_points >points
    (($(wc -l <points) >= 3)) || fail "strace saw no change"
    while read -r call number lasting; do
        for fault in signal=KILL error=ENOSPC error=EIO; do
            try_fault "$fault at $call $number" "--inject=$call:$fault:when=$number"
        done
        read -ra lasting <<<"$lasting"
        try_fault "EROFS from $call $number on" "${lasting[@]}"
    done <points
    echo "$(wc -l <points) fault points"
}

save() {
    mkdir saved
    cp -a "$ROOT"/{etc,var} saved/
}

# sweep ARGUMENT...
sweep() {
    PLAN=("$@") CHECKS=(check_the_moment check_the_next_command) BEFORE=$(state | tee before)
    entries
    ENTRIES_BEFORE=$ENTRIES
    save
    traced
    AFTER=$(state)
    [[ $status == 0 && $AFTER != "$BEFORE" ]] || fail "without a fault it gives $status: $(<output)"
    read_seen "$BEFORE" && SEEN_BEFORE=$SEEN
    read_seen "$AFTER" && SEEN_AFTER=$SEEN
    try_every_fault
}

test_disable() {
    small_machine
    sweep disable on
}

test_disable_over_an_older_copy() {
    small_machine
    icd on.icd.disabled libolder.so
    sweep disable on
}

test_enable_a_link_from_another_directory() {
    small_machine
    mkdir "$VENDORS/disabled"
    ln -s ../../../../opt/x/linked.icd "$VENDORS/disabled/"
    put /opt/x/linked.icd /opt/x/libx.so
    sweep enable linked off
}

test_add_with_no_vendors_directory() {
    small_machine
    rm -r "$ROOT/etc/OpenCL"
    sweep add /opt/x/libx.so
}

test_path_add() {
    small_machine
    sweep path add /opt/x
}

test_path_disable() {
    small_machine
    sweep path disable /opt/theirs
}

test_env_set() {
    small_machine
    sweep env set RUSTICL_ENABLE=radeonsi
}

test_a_profile_with_an_icd_a_path_and_a_variable() {
    small_machine
    gpu 03 1002:67df amdgpu
    driver /opt/x/libRusticlOpenCL.so.1
    put /etc/oclctl/profiles/mine.ini '[profile mine]' 'title = Mine' 'verdict = good' 'stack = rusticl' 'gpus = 1002:67df' \
        'icd = rusticl.icd libRusticlOpenCL.so.1' 'directory = /opt/x' 'variable = RUSTICL_ENABLE=radeonsi' \
        'evidence = local' 'shown = ran' 'source = here' 'date = 2026'
    sweep profile apply mine --yes
}

test_undo() {
    small_machine
    expect 0 oclctl path add /opt/x
    sweep undo
}

test_inside_ldconfig() {
    small_machine
    TRACED=(-f -P /etc/ld.so.cache~ -P "$ROOT/etc/ld.so.cache~")
    sweep path add /opt/x
}

packaged_machine() {
    small_machine
    install_package 1 libx.so.1 conffile
}

test_hold() {
    packaged_machine
    sweep disable --hold x
}

test_release_with_a_newer_copy_put_aside() {
    packaged_machine
    expect 0 oclctl disable --hold x
    in_dpkg --purge x-icd
    install_package 2 libx.so.2 conffile --force-confold
    only_library libx.so.2
    sweep enable x
}

test_undo_of_a_hold_after_an_upgrade() {
    packaged_machine
    expect 0 oclctl disable --hold x
    install_package 2 libx.so.2 conffile
    sweep undo
}

test_inside_dpkg_divert() {
    packaged_machine
    divert --add /usr/bin/theirs
    TRACED=(-f -P "$ROOT/var/lib/dpkg/diversions-new" -P "$ROOT/var/lib/dpkg/diversions-old")
    sweep disable --hold x
}

check_recovery() {
    "$BUILD/oclctl" --root "$ROOT" env unset LP_CL >>output 2>&1 || broken "the next command failed"
    now=$(state)
    [[ $now == "$BEFORE" ]] || broken "not as before"
}

test_the_rollback_of_an_interrupted_change() {
    small_machine
    BEFORE=$(state | tee before) PLAN=(path disable /opt/theirs) CHECKS=(check_recovery assert_tidy)
    TRACED=(-P "$ROOT/var/lib/oclctl/000001.json" -P "$ROOT/var/lib/oclctl/pending.json")
    traced '--inject=?rename,?renameat,?renameat2:signal=KILL'
    [[ $status == 137 && $(state) != "$BEFORE" ]] || fail "the change was not stopped at its commit"
    save
    TRACED=() PLAN=(env unset LP_CL)
    traced
    try_every_fault
}

# A power cut cannot be injected, so this checks the order that makes one harmless.
test_the_journal_and_each_file_reach_the_disk_in_order() {
    small_machine
    expect 0 oclctl disable on
    PLAN=(path disable /opt/theirs)
    traced -y
    sed -En 's/^(fsync|rename)[a-z0-9]*\(.*\/([^/>"]*)[>"].*= 0$/\1 \2/p' trace | sed -E 's/(\.oclctl-.*|new)$/temporary/' >order
    assert_file order 'fsync temporary' 'rename pending.json' 'fsync oclctl' 'fsync temporary' 'rename theirs.conf' \
        'fsync ld.so.conf.d' 'fsync etc' 'rename 000002.json' 'fsync oclctl' \
        'fsync temporary' 'rename 000002.json' 'fsync public'
}
