#include "profile/load.h"

#include "profile/validate.h"
#include "util/mem.h"
#include "util/text.h"

#include <string.h>

struct parsed_file {
    struct record_list records;
    bool skipped;
};
LIST_TYPE(parsed_file_list, struct parsed_file);

static int compare_records(const struct record *a, const struct record *b)
{
    int order = strcmp(a->id, b->id);
    return order ? order : a->sequence < b->sequence ? -1 : 1;
}

static struct record_list latest_of_each_id(struct record_list records)
{
    struct record_list latest = {0};
    record_list_sort(records, compare_records);
    FOR_EACH (record, records)
        if (!record_at[1] || !text_equal(record->id, record_at[1]->id))
            list_add(&latest, record);
    return latest;
}

static void build_index(struct catalog *catalog, struct parsed_file_list files)
{
    struct record_list all[RECORD_KINDS] = {0};
    size_t sequence = 0;
    FOR_EACH (file, files) {
        FOR_EACH (record, file->records) {
            ((struct record *)record)->sequence = sequence++; /* the catalog owns its records */
            if (!file->skipped)
                list_add(&all[record->kind], record);
        }
    }
    for (size_t kind = 0; kind < RECORD_KINDS; kind++)
        catalog->records[kind] = latest_of_each_id(all[kind]);
    catalog->variables = record_items(catalog_system(catalog), KEY_VARIABLES);
    FOR_EACH (stack, catalog->records[RECORD_STACK])
        list_extend(&catalog->variables, record_items(stack, KEY_VARIABLES));
}

static bool skip_invalid_files(struct catalog *catalog, struct parsed_file_list files)
{
    size_t known_problems = catalog->problems.count;
    FOR_EACH (file, files) {
        FOR_EACH (record, file->records) {
            if (file->skipped || record->builtin)
                break;
            const struct profile_problem *problem = record_validate(catalog, record);
            list_add_maybe(&catalog->problems, problem);
            file->skipped = problem != NULL;
        }
    }
    return catalog->problems.count > known_problems;
}

static struct parsed_file *parse(struct catalog *catalog, const struct profile_file *file)
{
    struct parsed_file *parsed = NEW(struct parsed_file);
    const struct profile_problem *problem = profile_parse(file, &parsed->records);
    list_add_maybe(&catalog->problems, problem);
    return problem ? NULL : parsed;
}

struct catalog *catalog_load(struct profile_file_list more)
{
    struct catalog *catalog = NEW(struct catalog);
    struct parsed_file_list files = {0};
    for (const struct profile_file *file = builtin_profile_files; file->name; file++)
        list_add_maybe(&files, parse(catalog, file));
    FOR_EACH (file, more)
        list_add_maybe(&files, parse(catalog, file));
    /* Skipping a file can take away a stack or a family that another file names. */
    do
        build_index(catalog, files);
    while (skip_invalid_files(catalog, files));
    return catalog;
}
