/* Linked into the sanitizer build, because probe children and fresh logins do not inherit ASAN_OPTIONS.
 * Drivers leak, and a driver's crash must stay a plain signal. A login's LD_PRELOAD comes before ASan.
 * No command of oclctl exits 99. */

const char *__asan_default_options(void)
{
    return "detect_leaks=0:handle_segv=0:handle_sigbus=0:verify_asan_link_order=0:exitcode=99";
}

const char *__ubsan_default_options(void)
{
    return "print_stacktrace=1:exitcode=99";
}
