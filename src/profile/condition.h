/* Evaluates the "if ..." that may end a value. */
#pragma once

#include "profile/distro.h"
#include "profile/model.h"
#include "profile/schema.h"

/* A test of something unknown (NULL) does not hold. */
struct condition_facts {
    const struct distro *distro;
    const char *kernel;
    const struct gpu_model *gpu;
    const char *driver;
    const char *version; /* of the stack in question */
};

/* One word that may follow `if`, and the type of its argument. */
struct condition_test {
    const char *word;
    enum value_type type;
    bool (*holds)(const struct condition_facts *facts, const char *argument);
};

/* One such word with its argument. */
struct clause {
    const struct condition_test *test; /* NULL for an unknown word */
    const char *argument;
};
LIST_TYPE(clause_list, const struct clause);

/* Takes a condition apart. An unknown word gives a clause with no test. */
struct clause_list condition_clauses(const char *condition);
/* The values of `key` whose condition holds. */
struct text_list record_values_if(const struct condition_facts *facts, const struct record *record,
                                  enum key key);
/* The same, split at blanks. */
struct text_list record_words_if(const struct condition_facts *facts, const struct record *record,
                                 enum key key);
