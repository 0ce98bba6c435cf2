/* Profile files as people write them. */
#include "unit.h"

#include "profile/load.h"
#include "profile/model.h"
#include "profile/validate.h"

/* Nine lines. */
#define VALID                                                                                     \
    "[profile mine]\ntitle = Mine\nverdict = good\nstack = rusticl\ngpus = amd-gcn1, 1002:67df\n" \
    "evidence = user\nshown = ran\nsource = here\ndate = 2026-12\n"

static struct profile_file *file_of(const char *name, const char *text)
{
    struct profile_file *file = NEW(struct profile_file);
    *file = (struct profile_file){.name = name, .data = text, .size = strlen(text)};
    return file;
}

static const char *first_problem(const struct catalog *catalog)
{
    const struct profile_problem *problem = list_first(catalog->problems);
    return problem ? text_format("%s:%d: %s", problem->file, problem->line, problem->cause) : "none";
}

/* What the profile means, whatever its spelling. */
static const char *meaning(const char *text)
{
    const struct catalog *catalog = catalog_load(LIST_OF(profile_file_list, file_of("a.ini", text)));
    assert_string_equal(first_problem(catalog), "none");
    struct text_list entries = {0};
    FOR_EACH (entry, catalog_find(catalog, RECORD_PROFILE, "mine")->entries)
        list_add(&entries,
                 text_format("%s=%s?%s", key_word(entry->key), text_join(text_split(entry->value, ", "), ","),
                             text_join(text_split(entry->condition, " "), " ")));
    return text_join(entries, "\n");
}

TEST(line_ends_a_bom_case_and_blanks_make_no_difference)
{
    const char *plain = VALID "variable = RUSTICL_ENABLE=radeonsi if gpu tahiti and distro ubuntu 24.04\n";
    const char *typed =
        TEXT_BOM "; mine\r\n\r\n  [ Profile \t MINE ]  \r\n\tTITLE=Mine\r\n  Verdict : Good \r\n"
                 "stack\t=\tRustiCL ; Mesa\r\n# GPUs\r\nGPUs = AMD-GCN1 ,1002:67DF,\r\n"
                 "evidence = USER\r\n    shown = Ran\r\nsource = here\r\ndate = 2026-12\r\n"
                 "variable = RUSTICL_ENABLE=radeonsi\tIF  GPU Tahiti AND distro Ubuntu  24.04";
    assert_string_equal(meaning(typed), meaning(plain));
}

TEST(a_lone_cr_ends_a_line)
{
    char *typed = text_copy("format = 1\n\n" VALID);
    for (char *end = typed; (end = strchr(end, '\n'));)
        *end = '\r';
    assert_string_equal(meaning(typed), meaning(VALID));
    FOR_EACH (text, TEXTS("[profile a]\r\rcolour = red\r", "[profile a]\r\n\r\ncolour = red\r\n"))
        assert_contains(first_problem(catalog_load(LIST_OF(profile_file_list, file_of("a.ini", text)))),
                        "a.ini:3: unknown key");
}

TEST(a_hash_starts_a_comment_except_in_prose)
{
    assert_string_equal(meaning("format = 1  # note\n" VALID "kernel = 6.1..\t#or later\n"
                                "requires = resizable-bar # in the firmware\n"),
                        meaning(VALID "kernel = 6.1..\nrequires = resizable-bar\n"));
    FOR_EACH (format, TEXTS("format = 1# note\n", "format = 1;note\n"))
        assert_string_equal(meaning(text_format("%s" VALID "kernel = 6.1..# or later\n", format)),
                            meaning(VALID "kernel = 6.1..\n"));
    assert_contains(meaning(VALID "limit = bug #12\n"), "bug,#12");
}

TEST(quotes_and_no_break_spaces_make_no_difference)
{
    assert_string_equal(meaning("format = \"1\"\n" VALID "kernel = '6.1..' # or later\n"
                                "distro\u00a0=\u00a0debian\u00a013\n"),
                        meaning(VALID "kernel = 6.1..\ndistro = debian 13\n"));
}

TEST(a_broken_file_is_reported_with_its_line_and_the_rest_load)
{
    static const struct {
        const char *text, *problem;
    } rows[] = {
        {VALID "colour = red\n", "10: unknown key 'colour'"},
        {VALID "title = Again\n", "10: 'title' is given twice"},
        {VALID "limit =\n", "10: 'limit' has no value"},
        {VALID "no equals sign\n", "10: expected 'key = value'"},
        {VALID "no equals sign\ncolour = red\n", "10: expected 'key = value'"},
        {VALID "[profile open\n", "10: expected 'key = value'"},
        {VALID "[profile empty]\n", "10: this section has no keys"},
        {VALID "[profil x]\ntitle = x\n", "10: unknown section"},
        {VALID "[profile ../x]\ntitle = x\n", "10: an id has only"},
        {VALID "[profile an-id-that-inih-would-cut-short-without-a-word]\n",
         "10: the section name is longer"},
        {VALID "gpus = amd-gcn9\n", "10: unknown GPU family"},
        {VALID "gpus = ,\n", "10: ',' names nothing"},
        {VALID "kernel = 6.9..6.1\n", "10: '6.9..6.1' is not a version"},
        {VALID "status = dead\n", "10: 'status' must be one of"},
        {VALID "variable = LD_PRELOAD=/x.so\n", "10: LD_PRELOAD is not a variable"},
        {VALID "variable = RUSTICL_ENABLE=$(x)\n", "10: /etc/environment cannot hold"},
        {VALID "package = a;b\n", "10: 'a;b' is not a plain name"},
        {VALID "package = a if moon full\n", "10: a condition is"},
        {VALID "icd = ../a.icd liba.so\n", "10: '../a.icd' is not a name"},
        {VALID "directory = lib\n", "10: 'lib' is not an absolute path"},
        {VALID "limit = \033[2J\n", "10: the line holds a control character"},
        {VALID "limit = \177\n", "10: the line holds a control character"},
        {"format = 2\n" VALID, "1: format 2 is unknown"},
        {"title = x\n" VALID, "1: 'title' comes before any [section]"},
        {"\n[profile mine]\nstack = cuda\n", "3: unknown stack 'cuda'"},
        {"\n[profile mine]\ntitle = x\n", "2: 'verdict' is missing"},
    };
    FOR_EACH_ROW (row, rows) {
        const struct catalog *catalog =
            catalog_load(LIST_OF(profile_file_list, file_of("bad.ini", row->text),
                                 file_of("good.ini", "[vendor 1234]\nname = Other\n")));
        assert_contains(first_problem(catalog), text_format("bad.ini:%s", row->problem));
        assert_null(catalog_find(catalog, RECORD_PROFILE, "mine"));
        assert_non_null(catalog_find(catalog, RECORD_VENDOR, "1234"));
    }
}

TEST(an_overlong_line_is_an_error_even_in_a_comment)
{
    int room = PROFILE_LINE_MAX - (int)strlen("limit = ");
    assert_contains(meaning(text_format(VALID "limit = %0*d\r\n", room, 7)), text_format("=%0*d?", room, 7));
    FOR_EACH (line, TEXTS(text_format("limit = %0*d", room + 1, 7), text_format("; %0198d limit=x", 7)))
        assert_contains(first_problem(catalog_load(
                            LIST_OF(profile_file_list, file_of("a.ini", text_format(VALID "%s\n", line))))),
                        "a.ini:10: the line is longer than 197 bytes");
}

TEST(utf16_is_named_as_the_cause)
{
    struct profile_file file = {.name = "a.ini", .data = "\xff\xfe[\0p\0", .size = 6};
    assert_contains(first_problem(catalog_load(LIST_OF(profile_file_list, &file))), "not UTF-16");
}

TEST(a_later_file_replaces_by_id)
{
    const struct catalog *catalog =
        catalog_load(LIST_OF(profile_file_list, file_of("a.ini", VALID), file_of("b.ini", VALID),
                             file_of("c.ini", "[chip next]\nfamily = amd-rdna4\nids = 6660\n")));
    assert_string_equal(catalog_find(catalog, RECORD_PROFILE, "mine")->file, "b.ini");
    assert_string_equal(model_identify(catalog, 0x1002, 0x6660).family->id, "amd-rdna4");
}

TEST(a_broken_replacement_leaves_the_shipped_record)
{
    const struct catalog *catalog =
        catalog_load(LIST_OF(profile_file_list, file_of("a.ini", "[stack rusticl]\nname = Mine\n")));
    assert_true(catalog_find(catalog, RECORD_STACK, "rusticl")->builtin);
}

TEST(a_file_falls_with_the_one_that_it_depends_on)
{
    const struct catalog *catalog =
        catalog_load(LIST_OF(profile_file_list, file_of("a.ini", "[chip next]\nfamily = new\n"),
                             file_of("b.ini", "[family new]\nname = x\n")));
    assert_int_equal(catalog->problems.count, 2);
    assert_null(catalog_find(catalog, RECORD_CHIP, "next"));
}

TEST(no_file_can_claim_the_variables_of_ld_so)
{
    const struct catalog *catalog = catalog_load(
        LIST_OF(profile_file_list,
                file_of("a.ini", "[stack x]\nname = x\nlibraries = x\nsource = x\nvariables = LD_*, X_*\n")));
    assert_null(assignment_problem(catalog, "X_ON=1"));
    assert_non_null(assignment_problem(catalog, "LD_PRELOAD=/x.so"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_a_bom_case_and_blanks_make_no_difference),
        cmocka_unit_test(a_lone_cr_ends_a_line),
        cmocka_unit_test(a_hash_starts_a_comment_except_in_prose),
        cmocka_unit_test(quotes_and_no_break_spaces_make_no_difference),
        cmocka_unit_test(a_broken_file_is_reported_with_its_line_and_the_rest_load),
        cmocka_unit_test(an_overlong_line_is_an_error_even_in_a_comment),
        cmocka_unit_test(utf16_is_named_as_the_cause),
        cmocka_unit_test(a_later_file_replaces_by_id),
        cmocka_unit_test(a_broken_replacement_leaves_the_shipped_record),
        cmocka_unit_test(a_file_falls_with_the_one_that_it_depends_on),
        cmocka_unit_test(no_file_can_claim_the_variables_of_ld_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
