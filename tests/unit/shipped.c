/* Every file in profiles/. The binary does not validate them at start, so this is their only check. */
#include "unit.h"

#include "profile/load.h"
#include "profile/match.h"
#include "profile/stack.h"
#include "profile/validate.h"

#include <stdlib.h>

static void assert_no_problem(const struct profile_problem *problem)
{
    if (problem)
        assert_that(false, "%s:%d: %s", problem->file, problem->line, problem->cause);
}

TEST(every_file_parses_and_validates)
{
    const struct catalog *catalog = catalog_load((struct profile_file_list){0});
    assert_no_problem(list_first(catalog->problems));
    for (size_t kind = 0; kind < RECORD_KINDS; kind++) {
        assert_true(catalog->records[kind].count > 0);
        FOR_EACH (record, catalog->records[kind])
            assert_no_problem(record_validate(catalog, record));
    }
    FOR_EACH (chip, catalog->records[RECORD_CHIP]) {
        const char *ids = text_or(record_get(chip, KEY_IDS), record_get(chip, KEY_IDS_BY_NAME));
        const char *vendor =
            record_get(catalog_find(catalog, RECORD_FAMILY, record_get(chip, KEY_FAMILY)), KEY_VENDOR);
        if (ids)
            assert_ptr_equal(
                model_identify(catalog, (unsigned)strtoul(vendor, NULL, 16), (unsigned)strtoul(ids, NULL, 16))
                    .chip,
                chip);
    }
}

TEST(no_record_replaces_another)
{
    struct text_list seen = {0};
    for (const struct profile_file *file = builtin_profile_files; file->name; file++) {
        struct record_list records = {0};
        assert_no_problem(profile_parse(file, &records));
        FOR_EACH (record, records) {
            const char *name = text_format("%d %s", record->kind, record->id);
            assert_that(!list_has_text(seen, name), "%s: %s is defined twice", file->name, record->id);
            list_add(&seen, name);
        }
    }
}

TEST(a_profile_is_filed_under_its_verdict_and_id)
{
    FOR_EACH (profile, catalog_load((struct profile_file_list){0})->records[RECORD_PROFILE]) {
        assert_string_equal(profile->file,
                            text_format("profiles/%s/%s.ini", record_get(profile, KEY_VERDICT), profile->id));
        assert_string_not_equal(record_get(profile, KEY_EVIDENCE), "local");
    }
}

static void claim_ids(json_t *owners, const char *vendor, const struct record *chip, enum key key)
{
    FOR_EACH (range, record_items(chip, key)) {
        unsigned long low = strtoul(range, NULL, 16),
                      high = strtoul(text_or(text_after(range, "-"), range), NULL, 16);
        assert_that(low <= high, "%s: %s is backwards", chip->id, range);
        for (unsigned long id = low; id <= high; id++) {
            const char *name = text_format("%s:%04lx", vendor, id);
            const char *owner = json_string_value(json_object_get(owners, name));
            assert_that(!owner, "%s is in %s and %s", name, owner, chip->id);
            json_object_set(owners, name, json_string(chip->id));
        }
    }
}

TEST(no_pci_id_belongs_to_two_chips)
{
    const struct catalog *catalog = catalog_load((struct profile_file_list){0});
    json_t *owners = json_object();
    FOR_EACH (chip, catalog->records[RECORD_CHIP]) {
        const struct record *family = catalog_find(catalog, RECORD_FAMILY, record_get(chip, KEY_FAMILY));
        claim_ids(owners, record_get(family, KEY_VENDOR), chip, KEY_IDS);
        claim_ids(owners, record_get(family, KEY_VENDOR), chip, KEY_IDS_BY_NAME);
    }
    assert_true(json_object_size(owners) > 1900);
}

TEST(a_way_out_names_only_profiles_that_exist)
{
    const struct catalog *catalog = catalog_load((struct profile_file_list){0});
    FOR_EACH (profile, catalog->records[RECORD_PROFILE]) {
        FOR_EACH (word, text_split(record_get(profile, KEY_WAY_OUT), " ,()")) {
            const char *id = text_ends(word, ".") ? mem_copy(word, strlen(word) - 1) : word;
            if (text_matches_any(id, TEXTS("rusticl-*", "rocm-*", "neo-*", "nvidia-*")))
                assert_that(catalog_find(catalog, RECORD_PROFILE, id) != NULL, "%s names %s", profile->id,
                            id);
        }
    }
}

TEST(stacks_are_told_apart_by_library_and_directory)
{
    static const struct {
        const char *icd, *library, *stack;
    } rows[] = {
        {"amdocl64_60401_83.icd", "libamdocl64.so", "rocm"},
        {"amdocl64.icd", "/opt/rocm-6.4.1/lib/libamdocl64.so", "rocm"},
        {"amdocl64.icd", "/opt/amdgpu-pro/lib/x86_64-linux-gnu/libamdocl64.so", "amdgpu-pro-pal"},
        {"amdocl64.icd", "/opt/AMDAPPSDK-3.0/lib/x86_64/sdk/libamdocl64.so", "amd-app-sdk"},
        {"mesa.icd", "libRusticlOpenCL.so.1", "rusticl"},
        {"intel.icd", "libigdrcl_legacy1.so", "intel-neo-legacy"},
        {"nvidia.icd", NULL, "nvidia"},
        {"other.icd", "libother.so", "none"},
    };
    const struct catalog *catalog = catalog_load((struct profile_file_list){0});
    FOR_EACH_ROW (row, rows) {
        const struct record *stack = stack_identify(catalog, row->icd, row->library, NULL);
        assert_string_equal(stack ? stack->id : "none", row->stack);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_parses_and_validates),
        cmocka_unit_test(no_record_replaces_another),
        cmocka_unit_test(a_profile_is_filed_under_its_verdict_and_id),
        cmocka_unit_test(no_pci_id_belongs_to_two_chips),
        cmocka_unit_test(a_way_out_names_only_profiles_that_exist),
        cmocka_unit_test(stacks_are_told_apart_by_library_and_directory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
