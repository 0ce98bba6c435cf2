/* The last good state as it is stored: what was seen to work, on what, and when. */
#pragma once

#include "document/schema.h"

/* Of two changes that concern a lost device equally, the earlier kind is the likelier cause.
 * A version is a stack's, in a report. A driver is the library that an ICD names, and a library is one that a
 * driver needs. */
WORD_ENUM(fact_kind, FACT_KINDS, FACT_GPU, FACT_KERNEL_DRIVER, FACT_ICD, FACT_NODE, FACT_GROUPS,
          FACT_VARIABLE, FACT_MODULE, FACT_VERSION, FACT_DRIVER, FACT_KERNEL, FACT_PARAMETER, FACT_PACKAGE,
          FACT_LIBRARY, FACT_LOADER, FACT_LAYER, FACT_PATH, FACT_DISTRO, FACT_DEVICE);

#define OPEN_TO_ALL "*"

// clang-format off

/* One thing that can change under a driver. */
#define FACT_FIELDS(F) \
    F(WORD(fact_kind), kind) F(TEXT, subject) F(TEXT, value, .help = "for people") \
    F(TEXT_LIST, exact, .help = "for commands: an ICD's library, a node's mode and owner, groups, a variable's value or a package's version; none if it is off, hidden or not installed") \
    F(TEXT_LIST, about, .help = "the drivers and GPUs that it concerns; none if it may concern any") \
    F(TEXT, open_to, .optional = true, .help = "who besides root may open a node: `*`, a group or a uid") \
    F(TEXT, path, .optional = true) \
    F(TEXT, stamp, .optional = true, .help = "the size, time and mode of that file") \
    F(TEXT, package, .optional = true, .help = "that owns it") \
    F(FLAG, at_boot, .help = "a new version of it takes effect at the next boot")
DOCUMENT(fact_doc, "fact", FACT_FIELDS);

#define KNOWN_GPU_FIELDS(F) \
    F(TEXT, address) F(TEXT, id) F(TEXT, name) F(TEXT, kernel_driver) \
    F(FLAG, wanted, .help = "it is neither a console chip nor reserved for a virtual machine") \
    F(TEXT_LIST, drivers, .help = "those that are on, and made for it") \
    F(FLAG, later, .help = "it has come since `settings` were recorded")
DOCUMENT(known_gpu_doc, "recorded GPU", KNOWN_GPU_FIELDS);

#define GOOD_DEVICE_FIELDS(F) \
    F(TEXT, name) F(TEXT, type) \
    F(TEXT, driver, .help = "a stack's id, or a library's name") \
    F(TEXT, icd) F(TEXT, gpu) \
    F(FLAG, guessed, .help = "its driver does not tell which of several GPUs it is") \
    F(FLAG, alone, .help = "it has passed only with its driver alone, since another one crashed or hung") \
    F(TEXT_LIST, uids, .help = "those that it has worked for") \
    F(NUMBER, seen, .zero_is_null = true, .help = "when it last passed, in milliseconds since 1970; `null` for the file's modification time") \
    F(NUMBER, entry, .help = "the journal entry whose change made it work, or 0")
DOCUMENT(good_device_doc, "recorded device", GOOD_DEVICE_FIELDS);

#define DEVICE_KEY_FIELDS(F) \
    F(TEXT, driver) F(TEXT, gpu, .help = "an address; empty for a device on no GPU")
DOCUMENT(device_key_doc, "device that was given up", DEVICE_KEY_FIELDS);

/* What one change, or one `diff --accept`, gave up on purpose. It is never edited afterwards. */
#define GIVEN_UP_FIELDS(F) \
    F(NUMBER, time, .help = "milliseconds since 1970") \
    F(OBJECTS(device_key_doc), devices) \
    F(TEXT_LIST, gpus, .help = "the addresses of the GPUs that were given up") \
    F(OBJECTS(known_gpu_doc), all_gpus, .help = "the machine's at that time") \
    F(TEXT_LIST, drivers_on, .help = "at that time") \
    F(OBJECTS(fact_doc), replaced, .help = "the variables and paths that a forced change altered, as they were; with no `value` if absent") \
    F(NUMBER, entry, .zero_is_null = true, .optional = true, .help = "in a record from format 1: the journal entry whose undo takes it back")
DOCUMENT(given_up_doc, "what was given up", GIVEN_UP_FIELDS);

#define STATE_FIELDS(F) \
    F(TEXT, kind, .help = "`oclctl-state`") \
    F(NUMBER, format, .help = "2; format 1 is read too, and a newer one is left alone") \
    F(OBJECTS(known_gpu_doc), gpus, .required = true) \
    F(OBJECTS(good_device_doc), devices, .required = true) \
    F(TEXT_LIST, drivers_on) \
    F(OBJECTS(fact_doc), settings, .required = true) \
    F(OBJECTS(fact_doc), software, .required = true, .help = "libraries and packages") \
    F(TEXT, stamp, .help = "of the library cache and the package database") \
    F(TEXT, boot, .help = "the kernel's id of the boot in which `software` was read") \
    F(NUMBER, accepted, .help = "the last `diff --accept`, in milliseconds since 1970") \
    F(OBJECTS(given_up_doc), given_up, .help = "what that `diff --accept` gave up; from format 1, also what changes had")
DOCUMENT(state_doc, "last good state", STATE_FIELDS);

// clang-format on
