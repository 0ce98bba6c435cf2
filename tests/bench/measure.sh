# Takes samples, and prints rows of the table.
# shellcheck shell=bash

# sample NAME STATUS COMMAND...: a command that does not exit as expected has not done the work.
sample() { expect "$2" "$BUILD/tests/bench/timer" "$1.samples" "${@:3}"; }

# on_screen frame|keys|rest NAME TEXT [OPTION...]: see screen_timer.c.
on_screen() { TERM=xterm expect 0 "$BUILD/tests/bench/screen_timer" "$1" "$2.samples" "$3" oclctl "${@:4}"; }

# rounds COUNT FUNCTION: one more comes first, to warm the caches, and is not counted.
rounds() {
    local round
    "$2"
    rm -f ./*.samples
    for ((round = 0; round < $1; round++)); do "$2"; done
}

# median NAME [COLUMN]
median() { cut -d ' ' -f "${2:-1}" "$1.samples" | sort -g | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'; }

ms() { echo "$(median "$1") ms"; }
megabytes() { awk '{ print $1 * 1024 / 1e6, "MB" }' <<<"$(median "$1" 2)"; }

# row WHAT 'NUMBER UNIT' AGAINST 'NUMBER UNIT' [MOST]: MOST bounds the ratio, or the number if there is nothing against it.
row() {
    awk -v what="$1" -v ours="$2" -v against="$3" -v theirs="$4" -v most="${5:-}" '
        function shown(figure, parts) {
            split(figure, parts, " ")
            return figure == "" ? "" : sprintf(parts[1] >= 100 || parts[1] == int(parts[1]) ? "%.0f %s" : "%.3g %s", parts[1], parts[2])
        }
        BEGIN {
            judged = theirs == "" ? ours + 0 : ours / theirs
            printf "| %s | %s | %s | %s | %s | %s%s |\n", what, shown(ours), against, shown(theirs),
                theirs == "" ? "" : sprintf("%.2f", judged), most, (most != "" && judged > most + 0 ? " **missed**" : "")
        }'
}
