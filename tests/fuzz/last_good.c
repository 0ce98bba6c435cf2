/* A record is anyone's text. Whatever it holds, it can be compared, and every change has two sides. */
#include "fuzz.h"

#include "watch/excuses.h"
#include "watch/shifts.h"

void fuzz_one(const char *data, size_t size)
{
    const struct state_doc *state = state_doc_read(json_loadb(data, size, 0, NULL)),
                           *empty = state_doc_read(NULL);
    struct good_device_doc_list lost = state_devices_missing(state, empty);
    HOLDS(lost.count == state->devices.count);
    FOR_EACH (shift, shifts_between(state, empty, lost))
        HOLDS(shift_describe(shift)->before && shift_describe(shift)->after);
    FOR_EACH (shift, shifts_between(state, state, state_devices_missing(state, state)))
        HOLDS(shift_describe(shift)->before && shift_describe(shift)->after);
    struct state_doc *waived = state_copy(state);
    FOR_EACH (waiver, state->waivers)
        state_waive(waived, waiver, empty);
    state_inherit(waived, state);
    HOLDS(waived->devices.count <= state->devices.count);
}
