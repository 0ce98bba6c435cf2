/* A record is anyone's text. Whatever it holds, in either format, it can be compared, and every change has
 * two sides. */
#include "fuzz.h"

#include "watch/differences.h"
#include "watch/expected.h"
#include "watch/format_1.h"

static void compare(const struct state_doc *state)
{
    const struct state_doc *empty = state_doc_read(NULL);
    struct good_device_doc_list lost = state_devices_missing(state, empty);
    HOLDS(lost.count == state->devices.count);
    FOR_EACH (change, differences_between(state, empty, lost))
        HOLDS(difference_describe(change)->before && difference_describe(change)->after);
    FOR_EACH (change, differences_between(state, state, state_devices_missing(state, state)))
        HOLDS(difference_describe(change)->before && difference_describe(change)->after);
    struct expected expected = expected_derive(state, (struct entry_doc_list){0}, state->given_up, state);
    HOLDS(expected.state->devices.count <= state->devices.count);
    HOLDS(state_merged(state, expected.state)->devices.count >= state->devices.count);
}

void fuzz_one(const char *data, size_t size)
{
    json_t *json = json_loadb(data, size, 0, NULL);
    compare(state_doc_read(json));
    compare(state_from_format_1(json, (struct entry_doc_list){0}));
}
