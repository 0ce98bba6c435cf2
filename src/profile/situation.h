/* Evaluates the "if ..." that may end a value. */
#pragma once

#include "profile/distro.h"
#include "profile/model.h"
#include "profile/schema.h"

/* A test of something unknown (NULL) does not hold. */
struct situation {
    const struct distro *distro;
    const char *kernel;
    const struct gpu_model *gpu;
    const char *driver;
    const char *version; /* of the stack in question */
};

struct condition_test {
    const char *word;
    enum value_type type;
    bool (*holds)(const struct situation *situation, const char *argument);
};

struct clause {
    const struct condition_test *test; /* NULL for an unknown word */
    const char *argument;
};

struct list condition_clauses(const char *condition);
/* The values of `key` whose condition holds. */
struct list situation_values(const struct situation *situation, const struct record *record, const char *key);
/* The same, split at blanks. */
struct list situation_words(const struct situation *situation, const struct record *record, const char *key);
