#include "profile/condition.h"

#include "profile/version.h"
#include "util/mem.h"
#include "util/text.h"

#include <string.h>

static bool gpu_holds(const struct condition_facts *facts, const char *argument)
{
    return facts->gpu && model_is_any(facts->gpu, text_split(argument, ","));
}

static bool except_holds(const struct condition_facts *facts, const char *argument)
{
    return facts->gpu && !gpu_holds(facts, argument);
}

static bool distro_holds(const struct condition_facts *facts, const char *argument)
{
    return distro_fit(facts->distro, text_split(argument, ",")) <= DISTRO_DERIVED;
}

static bool kernel_holds(const struct condition_facts *facts, const char *argument)
{
    return version_in(facts->kernel, argument);
}

static bool version_holds(const struct condition_facts *facts, const char *argument)
{
    return version_in(facts->version, argument);
}

static bool driver_holds(const struct condition_facts *facts, const char *argument)
{
    return list_has_text(text_split(argument, ","), facts->driver);
}

static const struct condition_test tests[] = {
    {"gpu", VALUE_GPUS, gpu_holds},         {"distro", VALUE_DISTROS, distro_holds},
    {"kernel", VALUE_RANGES, kernel_holds}, {"version", VALUE_RANGES, version_holds},
    {"driver", VALUE_NAMES, driver_holds},  {"except", VALUE_GPUS, except_holds},
};

static struct clause *clause_of(const char *text)
{
    struct clause *clause = NEW(struct clause);
    const char *word = text_before(text, " ");
    FOR_EACH_ROW (test, tests)
        if (text_equal(test->word, word))
            clause->test = test;
    clause->argument = text_trim(text + strlen(word));
    return clause;
}

struct clause_list condition_clauses(const char *condition)
{
    struct clause_list clauses = {0};
    while (condition) {
        const char *end = strstr(condition, " and ");
        list_add(&clauses,
                 clause_of(text_trim(end ? mem_copy(condition, (size_t)(end - condition)) : condition)));
        condition = text_after(condition, " and ");
    }
    return clauses;
}

static bool condition_holds(const struct condition_facts *facts, const char *condition)
{
    return !LIST_ANY(clause, condition_clauses(condition),
                     !clause->test || !clause->test->holds(facts, clause->argument));
}

struct text_list record_values_if(const struct condition_facts *facts, const struct record *record,
                                  enum key key)
{
    struct text_list values = {0};
    FOR_EACH (entry, record_entries(record, key))
        if (condition_holds(facts, entry->condition))
            list_add(&values, entry->value);
    return values;
}

struct text_list record_words_if(const struct condition_facts *facts, const struct record *record,
                                 enum key key)
{
    return text_split(text_join(record_values_if(facts, record, key), " "), " ");
}
