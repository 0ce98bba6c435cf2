# Random changes, and then as many undos, give back the same bytes at every step on the way back.
# shellcheck shell=bash
CHANGES=40

varied_machine() {
    new_tree
    local name
    for name in a b c; do driver "/opt/$name/lib$name.so"; done
    mkdir "$VENDORS/disabled"
    icd a.icd liba.so
    icd a.icd.disabled libolder.so
    icd b.icd.off libb.so
    put /opt/c/c.icd /opt/c/libc.so
    ln -s ../../../../opt/c/c.icd "$VENDORS/disabled/c.icd"
    printf '\xff\0\r\n' >"$VENDORS/d.icd"
    chmod 600 "$VENDORS/d.icd"
    printf '# caf\xe9 100%%\r\n  /opt/a/ # mine\n#/opt/b\n/opt/a' >"$ROOT/etc/ld.so.conf.d/theirs.conf"
    chmod 640 "$ROOT/etc/ld.so.conf.d/theirs.conf"
    printf 'export LP_CL="0"\n\nPATH=/bin\nLP_CL=2\nRUSTICL_ENABLE=iris' >"$ROOT/etc/environment.real"
    ln -s environment.real "$ROOT/etc/environment"
    update_cache
}

# Bash's own RANDOM gives other numbers in other versions.
pick() {
    SEED=$(((SEED * 1103515245 + 12345) % 2147483648))
    local choices=("$@")
    CHANGE+=("${choices[SEED / 65536 % $#]}")
}

pick_a_change() {
    CHANGE=()
    pick enable disable add path path env
    case ${CHANGE[0]} in
    enable | disable) pick {a,b,c,d}.icd && pick {a,b,c,d}.icd ;;
    add) pick /opt/a/liba.so /opt/b/libb.so /opt/c/libc.so ;;
    path) pick add enable disable remove && pick /opt/{a,b,c} ;;
    env)
        pick set unset
        if [[ ${CHANGE[1]} == set ]]; then pick {LP_CL,RUSTICL_ENABLE}={0,1}; else pick LP_CL RUSTICL_ENABLE; fi
        ;;
    esac
}

state() { find "$ROOT"/{etc,opt} -printf '%p %y %m %U:%G %l\n' -type f -exec cksum {} + | LC_ALL=C sort; }

round_trip() {
    local states=() i
    SEED=$1
    varied_machine
    for ((i = 0; i < CHANGES; i++)); do
        pick_a_change
        echo "${CHANGE[*]}"
        local before
        before=$(state)
        expect '0|2' oclctl "${CHANGE[@]}" --json # a random change may name what is not there
        [[ $status == 0 ]] || assert_json '.error.code == "usage" and .changed != true'
        if [[ $stdout =~ \"changed\":\ *true ]]; then states+=("$before"); else assert_equal "$(state)" "$before"; fi
    done
    ((${#states[@]} >= CHANGES / 4)) || fail "only ${#states[@]} of the changes did anything"
    for ((i = ${#states[@]} - 1; i >= 0; i--)); do
        expect 0 oclctl undo
        diff -u - <(state) <<<"${states[i]}" || fail "undo did not give back the state before change $((i + 1))"
    done
    assert_tidy
}

test_seed_1() { round_trip 1; }
test_seed_2() { round_trip 2; }
test_seed_3() { round_trip 3; }
test_seed_4() { round_trip 4; }
