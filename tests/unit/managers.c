/* Package managers' output that tests/packages/managers.sh does not get from the real ones. dnf 5 is not in
 * Debian, so its texts follow its source: libdnf5-cli/output/transaction_table.cpp and its messages. */
#include "unit.h"

#include "machine/packages/managers/managers.h"

#include <signal.h>

TEST(dnf5_shows_removals_as_sections_and_as_replacements)
{
    struct simulation plan = {0};
    assert_true(dnf5_manager.read_plan("Package              Arch   Version           Repository      Size\n"
                                       "Removing dependent packages:\n"
                                       " pocl                x86_64 0:6.0-6.fc42      fedora      80.1 MiB\n"
                                       "Removing unused dependencies:\n"
                                       " hwloc-libs          x86_64 0:2.12.0-1.fc42   <unknown>    2.9 MiB\n"
                                       "Upgrading:\n"
                                       " llvm-libs           x86_64 0:20.1.8-4.fc42   updates    137.1 MiB\n"
                                       "   replacing llvm-libs x86_64 0:20.1.2-1.fc42 fedora     137.0 MiB\n"
                                       "Installing:\n"
                                       " runtime             x86_64 3:6.3.1-4.fc42    fedora       1.6 MiB\n"
                                       "   replacing old.one noarch 0:1.0-1           fedora       0.0   B\n"
                                       "Installing dependencies:\n"
                                       " compiler            x86_64 0:18-37.fc42      fedora     120.0 MiB\n"
                                       "Skipping packages with conflicts:\n"
                                       " skipped             x86_64 1.0-1             fedora       1.0 KiB\n"
                                       "\n"
                                       "Transaction Summary:\n"
                                       " Installing:         2 packages\n"
                                       " Removing:           2 packages\n",
                                       &plan));
    assert_joined(plan.installs, "llvm-libs 20.1.8-4.fc42|runtime 3:6.3.1-4.fc42|compiler 18-37.fc42");
    assert_joined(plan.removals, "pocl 6.0-6.fc42|hwloc-libs 2.12.0-1.fc42|old.one 1.0-1");
}

TEST(a_table_that_is_cut_short_is_no_plan)
{
    struct simulation plan = {0};
    assert_false(dnf5_manager.read_plan("Installing:\n runtime x86_64 0:1-1 fedora 1.6 MiB\n", &plan));
    assert_false(zypper_manager.read_plan("<install-summary>\n<to-install>\n", &plan));
}

TEST(apt_shows_upgrades_and_purges)
{
    struct simulation plan = {0};
    apt_manager.read_plan("Purg old [1:1.0-1] [user:amd64 ]\n"
                          "Inst libc6:i386 [2.36-9] (2.36-9+deb12u1 Debian:12/stable [i386]) []\n"
                          "Conf libc6:i386 (2.36-9+deb12u1 Debian:12/stable [i386])\n",
                          &plan);
    assert_joined(plan.installs, "libc6:i386 2.36-9+deb12u1");
    assert_joined(plan.removals, "old 1:1.0-1");
}

TEST(the_offer_is_the_version_that_would_be_installed)
{
    assert_joined(dnf5_manager.read_offers("runtime\t6.10.1\nruntime\t6.9\n"), "runtime=6.10.1");
    assert_joined(pacman_manager.read_offers("Name : a\nVersion : 1:1.0-1\n\nName : a\nVersion : 2.0-1\n"),
                  "a=1.0");
    assert_joined(
        apt_manager.read_offers("pinned:\n  Installed: (none)\n  Candidate: (none)\n  Version table:\n"
                                "     1.0-1 -1\n        500 file:/x ./ Packages\n"),
        "");
}

TEST(a_failure_is_named_by_its_cause)
{
    static const struct {
        const struct package_manager *manager;
        const char *output, *cause;
        enum error_kind kind;
    } cases[] = {
        {&dnf5_manager,
         "Transaction failed: Failed to obtain rpm transaction lock. Another transaction is in progress.",
         "has locked", ERROR_LOCKED},
        {&dnf5_manager, "Failed to resolve the transaction:\nNo match for argument: x\n",
         "no configured repository", ERROR_SYSTEM},
        {&dnf5_manager, "Cache-only enabled but no cache for repository \"updates\"", "not been fetched",
         ERROR_SYSTEM},
        {&dnf5_manager,
         "Failed to download metadata (baseurl: \"file:///x\") for repository \"x\": Usable URL not found",
         "cannot be reached", ERROR_SYSTEM},
        {&dnf5_manager, "Transaction failed: Signature verification failed.", "signature cannot",
         ERROR_SYSTEM},
        {&apt_manager,
         "E: dpkg was interrupted, you must manually run 'dpkg --configure -a' to correct the problem. ",
         "half-configured", ERROR_CONFLICT},
        {&pacman_manager, "error: failed to init transaction (unable to lock database)", "has locked",
         ERROR_LOCKED},
    };
    FOR_EACH_ROW (row, cases) {
        struct error error = {0};
        assert_false(
            trouble_check(row->manager, &(struct ending){1, "", row->output, false}, TEXTS("x"), &error));
        assert_contains(error.message, row->cause);
        assert_int_equal(error.kind, row->kind);
    }
}

TEST(an_unknown_failure_quotes_the_last_line_as_text)
{
    struct error error = {0};
    trouble_report_unknown(&apt_manager, "apt-get", &(struct ending){100, "one\n", "E: two\033[2J.\n", false},
                           TEXTS("x"), &error);
    assert_string_equal(error.message,
                        "apt-get failed with status 100 (two\\x1b[2J); see why with: sudo apt install x");
}

TEST(a_question_that_is_never_answered_is_stopped)
{
    struct ending ending;
    struct error error = {0};
    struct detached job = {.argv = TEXTS("/bin/sleep", "600"), .echo = -1, .seconds = 1};
    assert_true(detached_run(job, &ending, &error));
    assert_true(ending.stopped);
    assert_int_equal(ending.code, 128 + SIGINT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dnf5_shows_removals_as_sections_and_as_replacements),
        cmocka_unit_test(a_table_that_is_cut_short_is_no_plan),
        cmocka_unit_test(apt_shows_upgrades_and_purges),
        cmocka_unit_test(the_offer_is_the_version_that_would_be_installed),
        cmocka_unit_test(a_failure_is_named_by_its_cause),
        cmocka_unit_test(an_unknown_failure_quotes_the_last_line_as_text),
        cmocka_unit_test(a_question_that_is_never_answered_is_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
