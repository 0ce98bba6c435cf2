/* What a machine is taken to be, and which lines of a profile hold for it. */
#include "scripted.h"

#include "machine/os.h"
#include "profile/condition.h"

static const char *release_of(const char *text)
{
    put("/etc/os-release", text);
    struct distro distro = os_read(&world.tree, world.catalog).distro;
    return distro_text(distro.id, distro.version);
}

TEST(os_release_is_read_past_quotes_comments_and_line_ends)
{
    new_world();
    assert_examples(release_of, {"ID=debian\nVERSION_ID=\"12\"\n", "debian 12"},
                    {TEXT_BOM "ID='arch'\r\nNAME=Arch\r\n", "arch"},
                    {"\nnonsense\nID = fedora\nVERSION_ID=42\n# ID=old", "fedora 42"});
}

TEST(os_release_in_usr_lib_counts_only_where_etc_has_none)
{
    new_world();
    put("/usr/lib/os-release", "ID=fedora\nNAME=Fedora\n");
    assert_string_equal(os_read(&world.tree, world.catalog).distro.id, "debian");
    unlink(path_join(world.tree.root, "/etc/os-release"));
    assert_string_equal(os_read(&world.tree, world.catalog).distro.id, "fedora");
    assert_string_equal(os_read(&world.tree, world.catalog).name, "Fedora");
}

static const char *kernel_of(const char *release)
{
    put("/proc/sys/kernel/osrelease", release);
    struct os os = os_read(&world.tree, world.catalog);
    return text_format("%s%s", os.kernel_version, os.wsl ? " in WSL" : "");
}

TEST(the_kernels_release_gives_its_version_and_tells_wsl)
{
    new_world();
    assert_examples(kernel_of, {"6.8.0-51-generic\n", "6.8.0"}, {"6.12.48+deb13-amd64\n", "6.12.48"},
                    {"5.15.153.1-microsoft-standard-WSL2\n", "5.15.153.1 in WSL"});
}

TEST(a_distro_fits_by_its_own_release_or_by_that_of_its_base)
{
    static const struct {
        const char *release, *wanted;
        enum distro_fit fit;
    } rows[] = {
        {"ID=ubuntu VERSION_ID=24.04", "ubuntu 22.04..24.04", DISTRO_SAME},
        {"ID=ubuntu VERSION_ID=24.04", "debian 12, ubuntu", DISTRO_SAME},
        {"ID=ubuntu VERSION_ID=25.10", "ubuntu 22.04..24.04", DISTRO_OTHER_RELEASE},
        {"ID=linuxmint VERSION_ID=22 ID_LIKE=ubuntu UBUNTU_CODENAME=noble", "ubuntu 24.04", DISTRO_DERIVED},
        {"ID=homemade VERSION_ID=1 ID_LIKE=ubuntu", "ubuntu 24.04", DISTRO_RELEASE_UNKNOWN},
        {"ID=fedora VERSION_ID=42", "ubuntu", DISTRO_OTHER},
    };
    new_world();
    FOR_EACH_ROW (row, rows) {
        struct distro distro = distro_identify(world.catalog, text_split(row->release, " "));
        enum distro_fit fit = distro_fit(&distro, text_split(row->wanted, ","));
        assert_that(fit == row->fit, "'%s' fits '%s' as %d", row->release, row->wanted, fit);
    }
}

static bool holds(const struct condition_facts *facts, const char *condition)
{
    const char *text =
        text_format("[stack mine]\nname = Mine\nlibraries = libmine.so\nvariables = MINE\nsource = me\n"
                    "opt_in = MINE=1 if %s\n",
                    condition);
    const struct catalog *catalog =
        catalog_load(LIST_OF(profile_file_list, MAKE(profile_file, "mine.ini", text, strlen(text), false)));
    const struct record *stack = catalog_find(catalog, RECORD_STACK, "mine");
    assert_that(stack != NULL, "'%s' is refused", condition);
    return record_values_if(facts, stack, KEY_OPT_IN).count;
}

/* A Radeon RX 580 on Debian 12, with version 22.3.6 of the stack. */
static const struct condition_facts *known_facts(void)
{
    new_world();
    struct distro distro = distro_identify(world.catalog, TEXTS("ID=debian", "VERSION_ID=12"));
    struct gpu_model model = model_identify(world.catalog, 0x1002, 0x67df);
    return MAKE(condition_facts, COPY(distro), "6.1.0", COPY(model), "amdgpu", "22.3.6");
}

TEST(each_word_of_a_condition_tests_its_own_fact)
{
    static const struct {
        const char *holds, *fails;
    } rows[] = {{"gpu 1002:744c, 1002:67df", "gpu 1002:744c"}, {"except 1002:744c", "except 1002:67df"},
                {"distro debian 12", "distro debian 13"},      {"kernel 6.1..", "kernel 6.2.."},
                {"version ..22.3", "version ..22.2"},          {"driver radeon, amdgpu", "driver radeon"}};
    const struct condition_facts *facts = known_facts();
    FOR_EACH_ROW (row, rows) {
        assert_that(holds(facts, row->holds), "'%s' fails", row->holds);
        assert_that(!holds(facts, row->fails), "'%s' holds", row->fails);
    }
}

TEST(every_clause_of_a_condition_must_hold)
{
    assert_true(holds(known_facts(), "driver amdgpu and kernel 6.1.. and distro debian"));
    assert_false(holds(known_facts(), "driver amdgpu and kernel 6.2.. and distro debian"));
}

TEST(a_test_of_an_unknown_fact_fails_either_way)
{
    const struct condition_facts unknown = {.distro = known_facts()->distro};
    FOR_EACH (condition,
              TEXTS("gpu 1002:67df", "except 1002:67df", "kernel 1..", "version ..99", "driver amdgpu"))
        assert_that(!holds(&unknown, condition), "'%s' holds", condition);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(os_release_is_read_past_quotes_comments_and_line_ends),
        cmocka_unit_test(os_release_in_usr_lib_counts_only_where_etc_has_none),
        cmocka_unit_test(the_kernels_release_gives_its_version_and_tells_wsl),
        cmocka_unit_test(a_distro_fits_by_its_own_release_or_by_that_of_its_base),
        cmocka_unit_test(each_word_of_a_condition_tests_its_own_fact),
        cmocka_unit_test(every_clause_of_a_condition_must_hold),
        cmocka_unit_test(a_test_of_an_unknown_fact_fails_either_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
