#include "unit.h"

#include "profile/version.h"

TEST(a_prefix_is_the_leading_numbers)
{
    assert_string_equal(version_prefix("6.8.0-51-generic"), "6.8.0");
    assert_string_equal(version_prefix("580.95.05./lib"), "580.95.05");
    assert_null(version_prefix("v1"));
}

TEST(a_bound_covers_its_point_releases)
{
    assert_true(version_in("6.7.12", "..6.7"));
    assert_true(version_in("470.256.02", "470"));
    assert_false(version_in("6.10", "..6.9"));
    assert_false(version_in("5.14.0-362.el9", "5.14.0-427.."));
    assert_false(version_in(NULL, "1.."));
}

TEST(ranges_can_have_holes)
{
    const char *ranges = "4.7..6.7, 6.9..";
    assert_true(version_in("6.9", ranges));
    assert_false(version_in("6.8.0-51-generic", ranges));
    assert_false(version_is_below("6.8", ranges));
    assert_true(version_is_below("4.4", ranges));
    assert_string_equal(version_ranges_text(ranges), "4.7 to 6.7, or 6.9 or later");
}

TEST(malformed_ranges_are_invalid)
{
    FOR_EACH (ranges, TEXTS("", "..", "7..6", "1...2", "1..2..3", "6.x", ">=6", "6."))
        assert_that(!version_ranges_valid(ranges), "'%s' passed", ranges);
    assert_true(version_ranges_valid("..4.2 , 4.3.1 .. 5"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prefix_is_the_leading_numbers),
        cmocka_unit_test(a_bound_covers_its_point_releases),
        cmocka_unit_test(ranges_can_have_holes),
        cmocka_unit_test(malformed_ranges_are_invalid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
