/* The GPUs and devices of a last good state that were given up on purpose. */
#pragma once

#include "watch/state.h"

/* Allows the GPU, which may be NULL, not to work until a driver that is off in `now` comes back. One that
 * works never is. */
void state_excuse(struct state_doc *state, const struct known_gpu_doc *gpu, const struct state_doc *now);
/* Takes that back. */
void state_expect(struct state_doc *state, const struct known_gpu_doc *gpu);
/* Whether that holds on this machine. False for NULL. */
bool known_gpu_is_excused(const struct known_gpu_doc *gpu, const struct machine *machine);
/* Whether the waiver gives up this device. */
bool waiver_names(const struct waiver_doc *waiver, const struct good_device_doc *device);
/* Drops the devices that the waiver names and `remaining` lacks, and excuses the GPUs that are left bare. */
void state_waive(struct state_doc *state, const struct waiver_doc *waiver, const struct state_doc *remaining);
/* For the GPUs that still do not work. */
void state_inherit_excuses(struct state_doc *state, const struct state_doc *earlier);
