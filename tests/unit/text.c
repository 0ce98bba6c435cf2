/* Strings, lists, escaping and JSON documents. */
#include "unit.h"

#include "document/checks.h"
#include "util/error.h"
#include "util/escape.h"

#include <errno.h>

TEST(split_trims_and_drops_empty_pieces)
{
    assert_joined(text_split(" a, ,b c,,\r\n", ","), "a|b c");
    assert_joined(text_split(" a, b ", ""), "a, b");
    assert_int_equal(text_split(NULL, ",").count, 0);
}

TEST(lines_join_back_to_the_same_bytes)
{
    assert_joined(text_lines("a\r\n\nb"), "a\r\n|\n|b");
    assert_int_equal(text_lines("").count, 0);
}

TEST(wrap_breaks_at_blanks_and_never_inside_a_word)
{
    assert_joined(text_wrap("one two three", 7), "one two|three");
    assert_joined(text_wrap("a /very/long/path b", 5), "a|/very/long/path|b");
    assert_joined(text_wrap("ab cd", 0), "ab|cd");
}

TEST(join_some_counts_the_rest)
{
    assert_string_equal(text_join_some(TEXTS("a", "b", "c"), 2), "a, b and 1 more");
    assert_string_equal(text_join_some(TEXTS("a", "b"), 2), "a, b");
}

TEST(null_matches_nothing)
{
    assert_false(text_equal(NULL, NULL));
    assert_false(text_starts(NULL, ""));
    assert_false(text_ends(NULL, ""));
    assert_false(text_matches_any(NULL, TEXTS("*")));
    assert_false(text_made_of("", "abc"));
}

TEST(the_last_assignment_counts_and_lent_lists_are_spared)
{
    struct text_list original = TEXTS("A=1", "AB=2", "A=3"), changed = original;
    assert_string_equal(assignment_get(original, "A"), "3");
    assignment_set(&changed, "A", NULL);
    assignment_merge(&changed, TEXTS("C=x=y", "AB"));
    assert_joined(changed, "C=x=y");
    assert_joined(original, "A=1|AB=2|A=3");
}

TEST(a_list_ends_in_null_at_every_size)
{
    struct text_list list = {0};
    for (size_t count = 1; count < 70; count++) {
        list_add(&list, "x");
        list_add_maybe(&list, NULL);
        assert_int_equal(list.count, count);
        assert_null(list.items[count]);
    }
}

TEST(lists_sort_in_byte_order)
{
    struct text_list list = TEXTS("a", "B", "9", "10");
    list_sort_texts(list);
    assert_joined(list, "10|9|B|a");
    assert_joined(list_reversed(list_tail(list, 2)), "a|B");
}

TEST(escaping_keeps_utf8_and_shows_the_rest)
{
    assert_string_equal(escape_invalid("é\n\xff\xc0\xaf\xed\xa0\x80"), "é\n\\xff\\xc0\\xaf\\xed\\xa0\\x80");
    assert_string_equal(escape_invalid("\xe6\x97"), "\\xe6\\x97");
    assert_string_equal(escape_unprintable("日\033[2J\n\xc2\x9b"), "日\\x1b[2J\\x0a\\xc2\\x9b");
}

TEST(shell_words_are_quoted_only_where_needed)
{
    assert_string_equal(escape_command(TEXTS("/a/b.so", "", "a b", "$(x)", "it's", "a\n\\")),
                        "/a/b.so '' 'a b' '$(x)' $'it\\'s' $'a\\x0a\\\\'");
}

TEST(percent_encoding_gives_every_byte_back)
{
    char bytes[256];
    size_t size;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)i;
    assert_memory_equal(percent_decode(percent_encode(bytes, sizeof bytes), &size), bytes, sizeof bytes);
    assert_int_equal(size, sizeof bytes);
    assert_null(percent_decode("%4", &size));
    assert_null(percent_decode("%zz", &size));
}

TEST(documents_forgive_missing_and_mistyped_keys)
{
    json_t *json = json_loads(
        "{\"id\": 1, \"evidence\": [\"a\", 2], \"steps\": [3, {\"for\": \"b\"}], \"advice\": null}", 0, NULL);
    struct finding_doc *finding = finding_doc_read(json);
    assert_string_equal(finding->id, "");
    assert_int_equal(finding->advice.count, 0);
    assert_joined(finding->evidence, "a");
    assert_true(finding->steps.items[0]->absent);
    assert_ptr_equal(DOC_FIND(finding->steps, brought->for_, "b"), list_last(finding->steps));
    assert_true(doctor_doc_read(NULL)->test->together->absent);
    assert_string_equal(doc_missing(doctor_doc_type(), json), "findings");
    finding->id = "\xff";
    assert_string_equal(finding_doc_read(finding_doc_write(finding))->id, "\\xff");
}

TEST(a_denied_call_is_a_permission_error)
{
    struct error error;
    errno = EACCES;
    assert_false(fail_system(&error, "write", "/x"));
    assert_string_equal(error_code(&error), "permission");
    assert_int_equal(error_status(&error), 3);
    assert_contains(error.message, "cannot write /x: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(split_trims_and_drops_empty_pieces),
        cmocka_unit_test(lines_join_back_to_the_same_bytes),
        cmocka_unit_test(wrap_breaks_at_blanks_and_never_inside_a_word),
        cmocka_unit_test(join_some_counts_the_rest),
        cmocka_unit_test(null_matches_nothing),
        cmocka_unit_test(the_last_assignment_counts_and_lent_lists_are_spared),
        cmocka_unit_test(a_list_ends_in_null_at_every_size),
        cmocka_unit_test(lists_sort_in_byte_order),
        cmocka_unit_test(escaping_keeps_utf8_and_shows_the_rest),
        cmocka_unit_test(shell_words_are_quoted_only_where_needed),
        cmocka_unit_test(percent_encoding_gives_every_byte_back),
        cmocka_unit_test(documents_forgive_missing_and_mistyped_keys),
        cmocka_unit_test(a_denied_call_is_a_permission_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
