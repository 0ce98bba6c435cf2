/* cmocka, with what it needs first, and a few shorthands. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#undef fail /* util/error.h has a function of that name */

#include "util/mem.h"
#include "util/text.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define assert_joined(list, expected) assert_string_equal(text_join(list, "|"), expected)
#define assert_that(condition, ...) _assert_true(condition, text_format(__VA_ARGS__), __FILE__, __LINE__)
#define assert_contains(text, part) assert_that(text_after(text, part) != NULL, "'%s' lacks '%s'", text, part)
#define assert_lacks(text, part) assert_that(text_after(text, part) == NULL, "'%s' has '%s'", text, part)

/* A row of a table: what a function of one text is given, and what it must return, which may be NULL. */
struct example {
    const char *given, *expected;
};

#define assert_examples(function, ...)                                                               \
    do {                                                                                             \
        const struct example examples[] = {__VA_ARGS__};                                             \
        FOR_EACH_ROW (example, examples) {                                                           \
            const char *got = text_or(function(example->given), "NULL"),                             \
                       *expected = text_or(example->expected, "NULL");                               \
            assert_that(text_equal(got, expected), "'%s' gives '%s', not '%s'", example->given, got, \
                        expected);                                                                   \
        }                                                                                            \
    } while (0)
