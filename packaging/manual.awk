# awk -f manual.awk commands.c arguments.c oclctl.1.in: prints the man page.
# In the page, "@commands GROUP" stands for that group of the command table, and "@options" for the option table.
# It reads the tables' source, since a cross-compiled oclctl cannot be run. tests/e2e/manual.sh holds it to --help.

# Puts the row's string literals in text[1..n], and returns n.
function read_strings(row, text,    n) {
    for (n = 0; match(row, /"[^"]*"/); row = substr(row, RSTART + RLENGTH))
        text[++n] = substr(row, RSTART + 1, RLENGTH - 2)
    return n
}

function roff(text) {
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return text
}

function italic_placeholders(text) {
    gsub(/[A-Z]+/, "\\fI&\\fR", text)
    return text
}

function entry(name, arguments, description) {
    return ".TP\n\\fB" roff(name) "\\fR" (arguments == "" ? "" : " " italic_placeholders(roff(arguments))) "\n" \
        roff(description) ".\n"
}

# Its strings are the name, the synopsis, the command's own options, ..., the summary and an example.
function add_command(row,    text, n, own, i) {
    n = read_strings(row, text)
    for (i = split(text[3], own, " "); i > 0; i--)
        takers[own[i]] = takers[own[i]] (takers[own[i]] == "" ? "" : ", ") text[1]
    match(row, /GROUP_[A-Z]+/)
    row = "@commands " substr(row, RSTART, RLENGTH)
    lists[row] = lists[row] entry(text[1], text[2], text[n - 1])
}

# Its strings are the name, the value's name unless it is a switch, and the summary.
function add_option(row,    text, n, letter) {
    n = read_strings(row, text)
    letter = match(row, /, '.',/) ? "-" substr(row, RSTART + 3, 1) ", " : ""
    lists["@options"] = lists["@options"] entry(letter "--" text[1], n > 2 ? text[2] : "",
        text[n] (text[1] in takers ? " (for " takers[text[1]] ")" : ""))
}

FILENAME ~ /\.c$/ {
    if (/^const struct (command|option_row) .*\[\] = [{]$/)
        table = $3
    else if (/^ *[{]0[}],$/)
        table = ""
    else if (table != "")
        row = row $0
    if (row ~ /[}],$/) {
        if (table == "command")
            add_command(row)
        else
            add_option(row)
        row = ""
    }
    next
}

/^@/ && !($0 in lists) {
    print FILENAME ":" FNR ": the tables have no rows for " $0 >"/dev/stderr"
    exit 1
}

{ printf "%s", (/^@/ ? lists[$0] : $0 "\n") }
