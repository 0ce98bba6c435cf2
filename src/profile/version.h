/* Dotted versions, and lists of ranges such as "4.7..6.7, 6.9..". */
#pragma once

#include <stdbool.h>

/* The leading numbers of "6.8.0-51-generic" or "580.95.05/lib", with dots only. NULL if there are none. */
const char *version_prefix(const char *text);
/* A package's version without its epoch and revision: "15.0.6" of "1:15.0.6-4". */
const char *version_of_package(const char *text);
/* Compares only as many numbers as `bound` has, so 6.7.12 equals the bound 6.7. */
int version_compare(const char *version, const char *bound);
/* An unknown (NULL) version is in no range. */
bool version_in(const char *version, const char *ranges);
/* Whether `version` is older than all that the ranges allow. */
bool version_is_below(const char *version, const char *ranges);
/* Whether the text is a list of ranges as docs/profiles.md describes them. */
bool version_ranges_valid(const char *ranges);
/* "4.7 to 6.7, or 6.9 or later" */
const char *version_ranges_text(const char *ranges);
