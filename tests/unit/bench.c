/* Ranking and tables, on made-up figures. */
#include "unit.h"

#include "ops/bench/rank.h"
#include "present/present.h"

static struct bench_result_doc *measured(const char *icd, bool enabled, double floats, double memory,
                                         double spread)
{
    return MAKE(
        bench_result_doc, .icd = icd, .enabled = enabled, .gpu = "0000:03:00.0", .group = "the Radeon",
        .facts = MAKE(device_facts_doc, .type = DEVICE_GPU),
        .speed = MAKE(speed_doc, .fp32_gflops = floats, .bandwidth_gbps = memory, .launch_us = 1e5 / floats),
        .spread_percent =
            MAKE(speed_doc, .fp32_gflops = spread, .bandwidth_gbps = spread, .launch_us = spread));
}

static struct bench_doc ranked_within(struct bench_scope scope, struct bench_result_doc_list results)
{
    struct bench_doc bench = {.results = results};
    bench_rank(&bench, scope);
    return bench;
}

#define RANKED(...) \
    ranked_within((struct bench_scope){.has_all_drivers = true}, LIST_OF(bench_result_doc_list, __VA_ARGS__))

static struct text_list shown(struct bench_doc bench)
{
    struct line_list lines = {0};
    struct text_list texts = {0};
    present_bench(&lines, bench_doc_write(&bench));
    FOR_EACH (line, lay_out_lines(lines, 80))
        list_add(&texts, text_format("%*s%s", line->indent, "", list_first(line->cells)));
    return texts;
}

TEST(a_clear_lead_wins_and_is_the_one_to_switch_to)
{
    struct bench_doc bench =
        RANKED(measured("mesa.icd", true, 1000, 200, 1), measured("pro.icd", false, 4000, 200, 1));
    assert_string_equal(bench.summary, "pro.icd is 2.00 times as fast as mesa.icd on the Radeon.");
    assert_string_equal(bench.advice, "To switch: sudo oclctl use pro.icd");
    assert_true(bench.results.items[0]->winner && !bench.results.items[1]->winner);
    assert_joined(bench.results.items[0]->best, "fp32_gflops|launch_us");
    assert_joined(bench.results.items[1]->best, "");
    const char *text = text_join(shown(bench), "\n");
    assert_contains(text, "  Floats, GFLOPS     4,000  best     1,000  0.25x\n");
    assert_contains(text, "  Doubles, GFLOPS        -               -\n");
    assert_contains(text, "  Launch, us          25.0  best       100  0.25x\n");
}

TEST(a_winner_that_is_on_needs_a_switch_only_while_a_slower_one_is_on_too)
{
    assert_joined(RANKED(measured("a.icd", true, 2, 2, 1), measured("b.icd", false, 1, 1, 1)).use, "");
    assert_joined(RANKED(measured("a.icd", true, 2, 2, 1), measured("b.icd", true, 1, 1, 1)).use, "a.icd");
}

TEST(nobody_wins_within_the_noise)
{
    struct bench_doc close =
        RANKED(measured("a.icd", true, 100, 100, 1), measured("b.icd", false, 104, 104, 1));
    struct bench_doc noisy =
        RANKED(measured("a.icd", true, 100, 100, 20), measured("b.icd", false, 130, 130, 20));
    assert_string_equal(close.summary, "a.icd and b.icd are about equally fast on the Radeon.");
    assert_string_equal(noisy.summary, "The samples varied too much to rank a.icd and b.icd on the Radeon.");
    assert_contains(noisy.advice, "Measure again");
    FOR_EACH (bench, LIST_OF(bench_doc_list, &close, &noisy))
        assert_false(bench->use.count || bench->results.items[0]->winner ||
                     bench->results.items[0]->best.count);
}

TEST(nobody_wins_on_a_busy_gpu)
{
    struct bench_result_doc *slow = measured("a.icd", true, 1, 1, 1),
                            *fast = measured("b.icd", false, 9, 9, 1);
    slow->busy = fast->busy = true;
    struct bench_doc bench = RANKED(slow, fast);
    assert_false(bench.use.count || bench.results.items[0]->winner);
    assert_contains(bench.advice, "Measure again");
}

TEST(a_driver_that_failed_is_no_rival)
{
    struct bench_result_doc *failed = measured("a.icd", true, 9, 9, 1);
    failed->problem = "crashed";
    struct bench_doc bench = RANKED(failed, measured("b.icd", false, 1, 1, 1));
    assert_string_equal(bench.summary, "Only b.icd passed on the Radeon.");
    assert_joined(bench.use, "b.icd");
    assert_false(bench.results.items[0]->winner || bench.results.items[1]->winner);
}

TEST(a_driver_that_was_measured_by_itself_is_not_recommended)
{
    struct bench_doc bench = ranked_within((struct bench_scope){0},
                                           LIST_OF(bench_result_doc_list, measured("a.icd", false, 1, 1, 1)));
    assert_joined(bench.use, "");
    assert_contains(bench.advice, "without names");
}

TEST(a_winner_is_told_to_lack_the_doubles_that_its_rival_has)
{
    struct bench_result_doc *slow = measured("a.icd", true, 1, 1, 1);
    slow->speed = MAKE(speed_doc, .fp32_gflops = 1, .fp64_gflops = 1, .bandwidth_gbps = 1);
    assert_contains(text_join(shown(RANKED(slow, measured("b.icd", false, 9, 9, 1))), "\n"),
                    "b.icd: It has no doubles");
}

TEST(gpus_share_a_verdict_and_the_cpu_stays_out_of_it)
{
    struct bench_result_doc *second = measured("a.icd", true, 1, 1, 1),
                            *cpu = measured("pocl.icd", false, 1, 1, 1);
    second->group = "another";
    cpu->group = "the CPU";
    cpu->facts = MAKE(device_facts_doc, .type = DEVICE_CPU);
    struct bench_doc bench = RANKED(measured("a.icd", true, 1, 1, 1), second, cpu);
    assert_string_equal(bench.summary, "Only a.icd was measured on the Radeon, another.");
    assert_joined(bench.use, "");
}

TEST(many_drivers_with_long_names_fit_80_columns)
{
    struct bench_result_doc_list results = {0};
    for (int i = 1; i <= 7; i++)
        list_add(&results, measured(text_format("amdocl64_%0*d\033.icd", 3 * i, i), false, 1e5 * i, 1e3, 1));
    struct text_list texts = shown(ranked_within((struct bench_scope){0}, results));
    FOR_EACH (text, texts)
        assert_that(text_width(text) <= 80 && !text_has_control(text), "'%s'", text);
    for (int i = 1; i <= 7; i++)
        assert_contains(text_join(texts, "\n"), text_format("%d00,000", i));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clear_lead_wins_and_is_the_one_to_switch_to),
        cmocka_unit_test(a_winner_that_is_on_needs_a_switch_only_while_a_slower_one_is_on_too),
        cmocka_unit_test(nobody_wins_within_the_noise),
        cmocka_unit_test(nobody_wins_on_a_busy_gpu),
        cmocka_unit_test(a_driver_that_failed_is_no_rival),
        cmocka_unit_test(a_driver_that_was_measured_by_itself_is_not_recommended),
        cmocka_unit_test(a_winner_is_told_to_lack_the_doubles_that_its_rival_has),
        cmocka_unit_test(gpus_share_a_verdict_and_the_cpu_stays_out_of_it),
        cmocka_unit_test(many_drivers_with_long_names_fit_80_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
