/* What a report leaves out: hosts, addresses, people, serial numbers and private values. */
#include "scripted.h"

#include "ops/report/scrub.h"
#include "profile/privacy.h"

/* Ann's workstation, which knows one neighbour. */
static struct scrubber *new_scrubber(void)
{
    new_world();
    put("/etc/hostname", "wopr.norad.example\n");
    put("/etc/hosts", "10.9.9.9 gibson\n0.0.0.0 tracker\n");
    put("/etc/passwd", "annlee:x:1000:1000::/home/annlee:/bin/sh\ntest:x:1001:1001::/home/test:/bin/sh\n");
    return scrubber_new(world.catalog, &world.view, world.tree.root);
}

/* A driver's message, as it stands in a report. A finding quotes it too, and must lose the same words. */
static const char *scrubbed(const char *message)
{
    json_t *report = json_pack("{s:s, s:[s]}", "detail", message, "evidence", message);
    scrub(new_scrubber(), report);
    const char *detail = json_string_value(json_object_get(report, "detail"));
    assert_string_equal(json_string_value(json_array_get(json_object_get(report, "evidence"), 0)), detail);
    return detail;
}

static void assert_kept(struct text_list messages)
{
    FOR_EACH (message, messages)
        assert_string_equal(scrubbed(message), message);
}

TEST(a_name_with_a_domain_is_a_host)
{
    assert_examples(scrubbed,
                    {"no license from lic01.initech.example (10.20.30.40), lic01 is down.",
                     "no license from HOST (ADDRESS), HOST is down."},
                    {"no answer from poseidon.acme.org(eth0)", "no answer from HOST(eth0)"},
                    {"ares.cluster1 timed out, as did ip-172-31-5-9 and 192.168.001.020",
                     "HOST timed out, as did HOST and ADDRESS"});
}

TEST(a_port_a_url_an_at_sign_or_a_mount_marks_a_host)
{
    assert_examples(scrubbed,
                    {"27000@zork, node17:5000, gibson, tcp://u:pw@vault/proj, ann@mail.initech.cl",
                     "27000@HOST, HOST:5000, HOST, tcp://HOST, USER@HOST"},
                    {"cannot read nfs01:/usr or filer:/usr", "cannot read HOST:/usr or HOST:/usr"});
}

TEST(a_line_about_the_network_marks_a_host)
{
    assert_examples(
        scrubbed,
        {"cannot connect to tardis; server 'hal-9' has 0a:1b:2c:3d:4e:5f",
         "cannot connect to HOST; server 'HOST' has ADDRESS"},
        {"getaddrinfo(zeus): Name or service not known", "getaddrinfo(HOST): Name or service not known"},
        {"lookup buildbox failed on server01", "lookup HOST failed on HOST"},
        {"Kronos refused the connection of libfoo.so.2 3.1.4",
         "HOST refused the connection of libfoo.so.2 3.1.4"});
}

TEST(addresses_go_but_for_those_that_every_machine_has)
{
    assert_string_equal(
        scrubbed("tried [2001:db8::7]:1234, fe80::1c2d:3eff%eth0, ::ffff:192.0.2.9 and 192.0.2.8:80."),
        "tried [ADDRESS]:1234, ADDRESS%eth0, ADDRESS and ADDRESS:80.");
    assert_kept(TEXTS("bound to 127.0.0.1", "bound to 0.0.0.0"));
}

TEST(what_a_compiler_says_has_no_host_in_it)
{
    assert_kept(TEXTS("symbol lookup error: libigc2: undefined symbol: frobnicate",
                      "clang-17 (llvm-17.0.6, 9f3ab12) has no float4 for gfx1036 or sm_89",
                      "input.cl:12:5: clc.h, libz.so.1.2.3.4, version 1.2.0.37, f@GLIBC_2.14, std::bad_alloc "
                      "at 0000:03:00.0"));
}

TEST(the_machines_own_names_go_as_whole_words)
{
    assert_examples(scrubbed, {"WOPR is slow", "HOST is slow"}, {"annlee may not", "USER may not"},
                    {"annlees may not", "annlees may not"}, {"the tracker may not", "the tracker may not"});
}

TEST(an_account_with_a_common_name_goes_only_from_an_address)
{
    assert_examples(scrubbed, {"the test failed", "the test failed"},
                    {"test@wopr failed", "USER@HOST failed"});
}

TEST(serial_numbers_and_uuids_go)
{
    assert_examples(scrubbed, {"on GPU-3f2a9c1e-77aa", "on GPU-UUID"},
                    {"id 123e4567-e89b-12d3-a456-426614174000", "id UUID"},
                    {"id 0123456789abcdef0123456789abcdef", "id UUID"},
                    {"Serial Number: 1320221", "Serial Number: SERIAL"}, {"a serial loop", "a serial loop"});
}

TEST(paths_lose_the_names_of_people_and_projects)
{
    assert_examples(scrubbed, {"/home/bob/moonshot/libx.so.1", "/home/USER/DIR/libx.so.1"},
                    {"/Users/Bob Roe/moonshot/x.icd", "/Users/USER/DIR/x.icd"},
                    {"/opt/moonshot/notes.txt", "/opt/DIR/DIR"}, {"see ~bob/x", "see ~USER/x"});
}

TEST(the_systems_and_the_vendors_paths_stay)
{
    assert_kept(TEXTS("/usr/lib/x86_64-linux-gnu/libMesaOpenCL.so.1", "/opt/rocm-6.4.1/lib/libamdocl64.so",
                      "/dev/dri/renderD128", "read and/or write"));
}

TEST(a_value_is_public_if_its_variable_is_named_in_full_or_it_is_a_small_number)
{
    static const struct {
        const char *name, *value;
        bool is_public;
    } rows[] = {{"RUSTICL_ENABLE", "radeonsi", true},
                {"POCL_TOKEN", "hunter2", false},
                {"POCL_TOKEN", "100", true},
                {"POCL_TOKEN", "1234", false},
                {"POCL_TOKEN", "", true}};
    new_world();
    FOR_EACH_ROW (row, rows)
        assert_that(variable_is_public(world.catalog, row->name, row->value) == row->is_public, "%s=%s",
                    row->name, row->value);
    assert_string_equal(scrubbed("POCL_TOKEN=hunter2 fails, so hunter2 is wrong"),
                        "POCL_TOKEN=HIDDEN fails, so HIDDEN is wrong");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_with_a_domain_is_a_host),
        cmocka_unit_test(a_port_a_url_an_at_sign_or_a_mount_marks_a_host),
        cmocka_unit_test(a_line_about_the_network_marks_a_host),
        cmocka_unit_test(addresses_go_but_for_those_that_every_machine_has),
        cmocka_unit_test(what_a_compiler_says_has_no_host_in_it),
        cmocka_unit_test(the_machines_own_names_go_as_whole_words),
        cmocka_unit_test(an_account_with_a_common_name_goes_only_from_an_address),
        cmocka_unit_test(serial_numbers_and_uuids_go),
        cmocka_unit_test(paths_lose_the_names_of_people_and_projects),
        cmocka_unit_test(the_systems_and_the_vendors_paths_stay),
        cmocka_unit_test(a_value_is_public_if_its_variable_is_named_in_full_or_it_is_a_small_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
