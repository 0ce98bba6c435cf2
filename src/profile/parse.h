/* Reads one profile file into records, with inih. */
#pragma once

#include "profile/record.h"

enum { PROFILE_FORMAT = 1, PROFILE_LINE_MAX = 197 };

struct profile_file {
    const char *name, *data;
    size_t size;
    bool builtin;
};
LIST_TYPE(profile_file_list, const struct profile_file);

struct profile_problem {
    const char *file, *cause;
    int line;
};
LIST_TYPE(profile_problem_list, const struct profile_problem);

/* Fills `records`, or returns the first problem. */
struct profile_problem *profile_parse(const struct profile_file *file, struct record_list *records);
struct profile_problem *profile_problem_new(const char *file, int line, const char *cause);
bool profile_id_valid(const char *id);
