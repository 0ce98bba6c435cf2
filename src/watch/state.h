/* What works on a machine, and which GPUs and devices of two such states are the same. */
#pragma once

#include "probe/test.h"
#include "watch/facts.h"

#define STATE_KIND "oclctl-state"
enum { STATE_FORMAT = 1 };

/* The devices that programs get in this test, with the GPUs and the settings. `view` is the user's own. */
struct state_doc *state_of_test(const struct test *test, const struct view *view);
/* The same with no devices. */
struct state_doc *state_of_machine(const struct machine *machine, const struct view *view);
/* A copy as it would be read back from a file, so with no NULL text. */
struct state_doc *state_copy(const struct state_doc *state);
/* Whether it is small enough to compare. No real machine's is larger. */
bool state_within_limits(const struct state_doc *state);

/* Which GPU of `other` this one of `state` is, also under another address. NULL if none is. */
const struct known_gpu_doc *state_same_gpu(const struct state_doc *state, const struct known_gpu_doc *gpu,
                                           const struct state_doc *other);
/* The devices of `state` that `other` lacks. */
struct good_device_doc_list state_devices_missing(const struct state_doc *state,
                                                  const struct state_doc *other);
/* Whether a device works on the GPU. */
bool state_serves(const struct state_doc *state, const struct known_gpu_doc *gpu);

/* The GPUs that `state` has a device on, and that `now` lacks. Where the device's GPU was guessed, it need
 * not be missing with it. */
struct known_gpu_doc_list state_gpus_vanished(const struct state_doc *state, const struct state_doc *now);
/* Whether `now` has lost neither a device of `state` nor such a GPU. */
bool state_covers(const struct state_doc *now, const struct state_doc *state);

/* Takes over what one test cannot tell: whom the devices have worked for, which change made them work, and
 * what was given up on purpose. */
void state_inherit(struct state_doc *state, const struct state_doc *earlier);
/* Root opens any node, so its test does not show that other accounts can live with new permissions. Call it
 * before state_inherit. */
void state_keep_users_nodes(struct state_doc *state, const struct state_doc *earlier);
/* For a record that stays as it is after a loss: takes in the GPUs that only `now` has working, so that they
 * are watched too. False if there are none. */
bool state_add_later_gpus(struct state_doc *state, const struct state_doc *now);
/* Adds another state's device, on this GPU of its own. That may be NULL. */
void state_add_device(struct state_doc *state, const struct good_device_doc *device,
                      const struct known_gpu_doc *gpu);
/* Those that have worked for the account. */
struct state_doc *state_for_uid(const struct state_doc *state, uid_t uid);

/* A GPU keeps the name that its driver gave it while it worked. `recorded` may be NULL. */
const struct known_gpu_doc *known_gpu_as_once_named(const struct known_gpu_doc *gpu, const char *name,
                                                    const struct state_doc *before,
                                                    const struct known_gpu_doc *recorded);
/* "Radeon RX 580 at 03:00.0" */
const char *known_gpu_label(const struct known_gpu_doc *gpu);
/* "gfx1100 at 03:00.0 (amdocl64.icd)" */
const char *good_device_label(const struct good_device_doc *device);
