/* Reads one profile file into records, with inih. */
#pragma once

#include "profile/record.h"

enum { PROFILE_FORMAT = 1, PROFILE_LINE_MAX = 197 };

/* The name and the text of one .ini file. */
struct profile_file {
    const char *name, *data;
    size_t size;
    bool builtin;
};
LIST_TYPE(profile_file_list, const struct profile_file);

/* Why a file cannot be used, and on which line. */
struct profile_problem {
    const char *file, *cause;
    int line;
};
LIST_TYPE(profile_problem_list, const struct profile_problem);

/* Fills `records`, or returns the first problem. */
struct profile_problem *profile_parse(const struct profile_file *file, struct record_list *records);
/* A new problem in the current pool. */
struct profile_problem *profile_problem_new(const char *file, int line, const char *cause);
/* Whether `id` may name a section, and so a file. */
bool profile_id_valid(const char *id);
