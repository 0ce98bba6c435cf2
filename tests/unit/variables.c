/* Variables: their lists, slips of the fingers in them, and the files that set them. */
#include "scripted.h"

#include "machine/environment.h"
#include "machine/programs/desktop.h"
#include "profile/variables.h"
#include "util/suggest.h"

static const char *items(const char *value)
{
    return text_format("%s; %s", text_join(list_items(value), "|"), text_join(list_item_names(value), "|"));
}

TEST(a_device_number_belongs_to_the_item_before_it)
{
    assert_examples(items, {"iris,radeonsi", "iris|radeonsi; iris|radeonsi"},
                    {"iris:1,radeonsi:0,2", "iris:1|radeonsi:0,2; iris|radeonsi"}, {"1,iris", "iris; iris"});
}

static const char *nearest_command(const char *typed)
{
    return nearest_word(typed, TEXTS("status", "doctor", "disable", "diff", "use"));
}

TEST(a_word_is_suggested_within_two_slips_and_a_short_one_within_one)
{
    assert_examples(nearest_command, {"DOCTOR", "doctor"}, {"docotr", "doctor"}, {"dcoter", "doctor"},
                    {"dis", "disable"}, {"dxxxor", NULL}, {"uze", "use"}, {"axe", NULL}, {"", NULL});
}

static const char *name_meant(const char *name)
{
    return variable_meant(world.catalog, name);
}

TEST(a_misspelt_name_is_told_from_a_known_one_and_from_a_strange_one)
{
    new_world();
    assert_examples(name_meant, {"RUSTICL_ENABLED", "RUSTICL_ENABLE"}, {"rusticl_enable", "RUSTICL_ENABLE"},
                    {"RUSTICL_ENABLE", NULL}, {"HSA_OVERRIDE_GFX_VERSION_1", NULL}, {"EDITOR", NULL});
}

static const char *value_slip(const char *assignment)
{
    return assignment_value_slip(world.catalog, assignment);
}

TEST(only_a_value_that_is_near_a_known_one_is_called_a_slip)
{
    new_world();
    assert_examples(value_slip,
                    {"RUSTICL_ENABLE=iris,radeonis:0",
                     "RUSTICL_ENABLE has no known value 'radeonis'. Did you mean 'radeonsi'?"},
                    {"RUSTICL_ENABLE=iris,radeonsi:0", NULL}, {"RUSTICL_ENABLE=tomorrows_driver", NULL},
                    {"POCL_DEBUG=al", NULL});
}

static const char *flaws_of(const char *text)
{
    put(ENVIRONMENT_FILE, text);
    return text_after(text_join(environment_flaws(&world.tree, world.catalog), "|"), ENVIRONMENT_FILE " ");
}

TEST(a_line_that_logins_misread_is_a_flaw_if_a_driver_reads_it)
{
    new_world();
    assert_examples(flaws_of, {"LP_CL=1\n", NULL}, {"EDITOR=vi\r\n", NULL},
                    {TEXT_BOM "LP_CL=1\n", "follows a byte order mark (BOM), so logins do not get it."},
                    {"LP_CL=1\r\n", "has a Windows line end (CRLF), which logins get as part of its value."},
                    {"LP_CL=\"1#2\"\n", "has a '#', where logins cut its value short, even between quotes."},
                    {"LP_CL=1 # mine\n", "ends in a blank, which logins get as part of its value."});
}

static const char *override_by(const char *script)
{
    put("/etc/profile", script);
    return environment_override(&world.tree, "LP_CL", "1").setting;
}

TEST(a_login_script_overrides_a_variable_only_with_another_value)
{
    new_world();
    assert_examples(override_by, {"export LP_CL='0'\n", "LP_CL=0"}, {"true; unset A LP_CL\n", "LP_CL"},
                    {"export LP_CL=1\n", NULL}, {"# LP_CL=0\n", NULL}, {"LP_CL=${LP_CL:-0}\n", NULL},
                    {"MY_LP_CL=0\n", NULL});
}

TEST(the_last_login_script_counts)
{
    new_world();
    put("/etc/profile.d/b.sh", "LP_CL=3\n");
    put("/etc/profile.d/a.sh", "LP_CL=2\n");
    put("/etc/profile.d/c.csh", "LP_CL=4\n");
    assert_string_equal(override_by("LP_CL=0\n"), "LP_CL=3");
    assert_string_equal(
        override_text(environment_override(&world.tree, "LP_CL", NULL)),
        "/etc/profile.d/b.sh sets LP_CL=3 in login shells, which overrides /etc/environment.");
}

static const char *expanded(const char *value)
{
    put("/etc/environment.d/a.conf", text_format("A=1\nEMPTY=\nRESULT=%s\n", value));
    return assignment_get(desktop_variables(read_machine()), "RESULT");
}

TEST(references_are_filled_in_as_environment_d_does)
{
    new_world();
    assert_examples(expanded, {"$A/x", "1/x"}, {"${A}x", "1x"}, {"$Ax", ""}, {"${EMPTY:-2}", "2"},
                    {"${A:-2}", "1"}, {"${A:+$A:}x", "1:x"}, {"${B:+$B:}x", "x"}, {"${B:-${A}}", "1"},
                    {"5$", "5$"});
}

TEST(the_desktop_reads_environment_d_by_name_and_etc_hides_usr)
{
    new_world();
    put(ENVIRONMENT_FILE, "ORDER=login\n");
    put("/usr/lib/environment.d/10.conf", "ORDER=$ORDER,10\n");
    put("/usr/lib/environment.d/20.conf", "ORDER=$ORDER,hidden\n");
    put("/etc/environment.d/20.conf", "ORDER = \"$ORDER,20\"\n");
    put("/etc/environment.d/30.conf.off", "ORDER=$ORDER,off\n");
    assert_string_equal(assignment_get(desktop_variables(read_machine()), "ORDER"), "login,10,20");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_device_number_belongs_to_the_item_before_it),
        cmocka_unit_test(a_word_is_suggested_within_two_slips_and_a_short_one_within_one),
        cmocka_unit_test(a_misspelt_name_is_told_from_a_known_one_and_from_a_strange_one),
        cmocka_unit_test(only_a_value_that_is_near_a_known_one_is_called_a_slip),
        cmocka_unit_test(a_line_that_logins_misread_is_a_flaw_if_a_driver_reads_it),
        cmocka_unit_test(a_login_script_overrides_a_variable_only_with_another_value),
        cmocka_unit_test(the_last_login_script_counts),
        cmocka_unit_test(references_are_filled_in_as_environment_d_does),
        cmocka_unit_test(the_desktop_reads_environment_d_by_name_and_etc_hides_usr),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
