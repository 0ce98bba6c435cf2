/* Lines and tables, laid out for a width. */
#include "unit.h"

#include "present/lines.h"

static const char *drawn(struct line_list lines, int width)
{
    struct text_list rows = {0};
    FOR_EACH (line, lay_out_lines(lines, width))
        list_add(&rows, text_format("%*s%s\n", line->indent, "", list_first(line->cells)));
    return text_join(rows, "");
}

static const char *paragraph_in_24_columns(const char *text)
{
    struct line_list lines = {0};
    add_line(&lines, 2, TONE_PLAIN, "%s", text);
    return drawn(lines, 24);
}

/* Its rows end in a newline, and its cells in '|'. */
static const char *table_in_40_columns(const char *text)
{
    struct line_list lines = {0};
    FOR_EACH (row, text_split(text, "\n"))
        add_cells(&lines, 0, TONE_PLAIN, text_split(row, "|"));
    return drawn(lines, 40);
}

TEST(a_paragraph_wraps_under_its_indent)
{
    assert_string_equal(paragraph_in_24_columns("The driver lists no device at all."),
                        "  The driver lists no\n  device at all.\n");
}

TEST(a_command_stays_in_one_piece)
{
    struct line_list lines = {0};
    add_command(&lines, 4, "sudo apt install mesa-opencl-icd");
    assert_string_equal(drawn(lines, 24), "    sudo apt install mesa-opencl-icd\n");
    assert_examples(
        paragraph_in_24_columns, {"Run: sudo oclctl fix", "  Run: sudo oclctl fix\n"},
        {"Run: sudo apt install mesa-opencl-icd", "  Run:\n    sudo apt install mesa-opencl-icd\n"});
}

TEST(a_gap_is_never_first_and_never_doubled)
{
    struct line_list lines = {0};
    add_heading(&lines, "GPUs");
    add_gap(&lines);
    add_heading(&lines, "ICDs");
    assert_string_equal(drawn(lines, 80), "GPUs\n\nICDs\n");
}

TEST(cells_line_up_and_the_last_one_wraps)
{
    assert_string_equal(
        table_in_40_columns("a.icd|on|passed\nmesa.icd|off|crashed while it was building the kernel\n"),
        "a.icd     on   passed\n"
        "mesa.icd  off  crashed while it was\n"
        "               building the kernel\n");
}

TEST(a_cramped_last_column_goes_on_lines_of_its_own)
{
    assert_string_equal(table_in_40_columns("a.icd|liba.so\namdocl64.icd|/opt/rocm/lib/libamdocl64.so.2\n"),
                        "a.icd\n"
                        "    liba.so\n"
                        "amdocl64.icd\n"
                        "    /opt/rocm/lib/libamdocl64.so.2\n");
}

TEST(an_escape_code_is_shown_and_counts_as_wide_as_it_is_shown)
{
    assert_string_equal(table_in_40_columns("a\033[2J|on\nb|off\n"), "a\\x1b[2J  on\n"
                                                                     "b         off\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_paragraph_wraps_under_its_indent),
        cmocka_unit_test(a_command_stays_in_one_piece),
        cmocka_unit_test(a_gap_is_never_first_and_never_doubled),
        cmocka_unit_test(cells_line_up_and_the_last_one_wraps),
        cmocka_unit_test(a_cramped_last_column_goes_on_lines_of_its_own),
        cmocka_unit_test(an_escape_code_is_shown_and_counts_as_wide_as_it_is_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
