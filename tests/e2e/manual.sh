# --help is made from the tables in src/cli. These keep all else in step with it.
# shellcheck shell=bash

# help_section HEADING [COMMAND...]: the first column under that heading.
help_section() {
    "$BUILD/oclctl" "${@:2}" --help | sed -n "/^$1.*:\$/,/^\$/s/^  *//p" | sed 's/  .*//'
}

command_names() { help_section Commands | sed 's/ [^a-z].*//'; }

all_options() {
    local name
    help_section Options
    # shellcheck disable=SC2086 # some names are two words
    command_names | while read -r name; do help_section 'Its own options' $name; done
}

# page_column HEADING: the first column of the table in that section of commands.md.
page_column() {
    sed -n "/^## $1\$/,/^## /s/^| \`//p" "$TESTS/../docs/commands.md" | sed 's/ | .*//; s/[`\\]//g'
}

# man_entries HEADING: the tagged paragraphs of that section of the man page, as plain "TAG  TEXT" lines.
man_entries() {
    sed -n "/^.SH $1\$/,/^.SH /{/^.TP/{n;N;s/\n/  /p}}" "$BUILD/oclctl.1" | sed "s/\\\\f.//g; s/\\\\(aq/'/g; s/\\\\//g"
}

man_tags() { man_entries "$1" | sed 's/  .*//'; }

same_lines() { diff -u <(sort -u "$1") <(sort -u "$2") >&2 || fail "the two lists differ"; }

test_the_page_and_the_man_page_list_exactly_the_commands_and_options() {
    help_section Commands >commands
    all_options >options
    grep -qx 'use ICD...' commands
    grep -qx -- --only options
    same_lines commands <(page_column Commands)
    same_lines commands <(man_tags COMMANDS)
    same_lines options <(page_column Options)
    same_lines options <(man_tags OPTIONS)
}

test_the_man_page_describes_them_as_the_help_does() {
    local entry
    { man_entries COMMANDS && man_entries OPTIONS; } >entries
    while read -r entry; do
        expect 0 grep -qxF -- "$entry." entries
    done < <("$BUILD/oclctl" --help | sed -n 's/^  *//; s/   */  /p')
    expect 0 grep -x -- '--only  Turn every other ICD off (for use, profile apply).' entries
}

# anchors PAGE: those of its headings.
anchors() { sed -n 's/^##* //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }

test_every_link_leads_to_a_page_and_a_heading() {
    local page link target
    for page in "$TESTS"/../{*.md,docs/*.md,{profiles,tests,tests/bench}/README.md}; do
        while read -r link; do
            target=${page%/*}/${link%#*}
            [[ $link != '#'* ]] || target=$page
            assert_exists "$target"
            [[ $link != *'#'* ]] || grep -qxF -- "${link#*#}" <(anchors "$target") || fail "$page: no heading for $link"
        done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page" || true)
    done
}

test_the_man_page_is_well_formed() {
    needs mandoc
    expect 0 mandoc -T lint -W warning "$BUILD/oclctl.1"
}

test_every_command_completes_and_has_an_example_that_parses() {
    local name words example
    while read -r name; do
        read -ra words <<<"$name"
        expect 0 "$BUILD/oclctl" __complete oclctl "${words[@]}"
        assert_says "${words[-1]}"$'\t'
        expect 0 "$BUILD/oclctl" "${words[@]}" --help
        assert_says "Example: oclctl $name"
        read -ra example < <(sed -n 's/ >.*//; s/.*Example: oclctl //p' <<<"$stdout")
        # --from answers only once the command line has been accepted, and before anything is done.
        expect 2 "$BUILD/oclctl" --root / --from none "${example[@]}"
        assert_says '--from does not go with --root'
    done < <(command_names)
}

# lists_unless_refused OPTION VALUE REFUSAL: with each command's example, less --for, which needs a driver.
lists_unless_refused() {
    local name words example is_listed is_refused
    while read -r name; do
        read -ra words <<<"$name"
        expect 0 oclctl "${words[@]}" --help
        is_listed=$(grep -c -- "^ *$1 " <<<"$stdout" || true)
        read -ra example < <(sed -n 's/ >.*//; s/ --for .*//; s/.*Example: oclctl //p' <<<"$stdout")
        is_refused=$(oclctl --dry-run "$1" "$2" "${example[@]}" 2>&1 </dev/null | grep -c "$3" || true)
        assert_equal "$name $is_listed" "$name $((!is_refused))"
    done < <(command_names)
}

test_a_commands_help_leaves_out_the_options_that_it_refuses() {
    new_machine
    mesa_and_pro
    mkdir tree
    lists_unless_refused --root tree 'no driver is loaded under --root, so'
    lists_unless_refused --from "$TESTS/fixtures/demo.json" 'a report can only be read'
}

test_a_commands_help_leaves_out_the_options_that_it_ignores() {
    expect 0 "$BUILD/oclctl" bench --help
    refute_says --dry-run --yes --force
    expect 0 "$BUILD/oclctl" history --help
    refute_says --timeout --allow-unsafe-path
    expect 0 "$BUILD/oclctl" fix --help
    assert_says --dry-run --yes --force --timeout
}

test_the_help_of_several_commands_calls_common_only_what_all_heed() {
    assert_equal "$(help_section 'Common options' profile | xargs)" '--json --user USER -h, --help -V, --version'
    assert_equal "$(help_section 'Its own options' path | grep -c -- --from)" 1
}

test_the_json_manual_follows_the_declarations() {
    assert_equal "$(cat "$TESTS/../docs/json.md")" "$("$BUILD/tests/support/json_manual")"
}

test_every_package_has_the_programs_version() {
    local version
    version=$("$BUILD/oclctl" --version | cut -d' ' -f2)
    assert_equal "$(sed -n '1s/.*(\(.*\)).*/\1/p' "$TESTS/../packaging/debian/changelog")" "$version"
    assert_equal "$(sed -n 's/^pkgver=//p' "$TESTS/../packaging/PKGBUILD")" "$version"
    assert_equal "$(sed -n 's/^Version: *//p' "$TESTS/../packaging/oclctl.spec")" "$version"
}
