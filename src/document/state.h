/* The last good state as it is stored: what worked, and on what. */
#pragma once

#include "document/schema.h"

// clang-format off

/* One thing that can change under a driver. */
#define FACT_FIELDS(F) \
    F(TEXT, kind, .help = "as for a difference") F(TEXT, subject) F(TEXT, value) \
    F(TEXT_LIST, about, .help = "the drivers and GPUs that it concerns; none if it may concern any") \
    F(TEXT, path, .optional = true) \
    F(TEXT, stamp, .optional = true, .help = "the size, time and mode of that file") \
    F(TEXT, package, .optional = true, .help = "that owns it") \
    F(FLAG, at_boot, .help = "a new version of it takes effect at the next boot")
DOCUMENT(fact_doc, "fact", FACT_FIELDS);

#define KNOWN_GPU_FIELDS(F) \
    F(TEXT, address) F(TEXT, id) F(TEXT, name) F(TEXT, kernel_driver) \
    F(FLAG, excused, .help = "its driver was turned off on purpose, or its state was accepted") \
    F(TEXT_LIST, turned_off, .optional = true, .help = "its drivers that are off; it is not excused while one is on again") \
    F(FLAG, later, .help = "it has passed only since a device was lost")
DOCUMENT(known_gpu_doc, "recorded GPU", KNOWN_GPU_FIELDS);

#define GOOD_DEVICE_FIELDS(F) \
    F(TEXT, name) F(TEXT, type) \
    F(TEXT, driver, .help = "a stack's id, or a library's name") \
    F(TEXT, icd) F(TEXT, gpu) \
    F(FLAG, guessed, .help = "its driver does not tell which of several GPUs it is") \
    F(TEXT_LIST, uids, .help = "those that it has worked for") \
    F(NUMBER, entry, .optional = true, .help = "the journal entry whose change made it work")
DOCUMENT(good_device_doc, "recorded device", GOOD_DEVICE_FIELDS);

/* Root writes in no home, so this is how a user's record learns what was given up on purpose. */
#define WAIVER_FIELDS(F) \
    F(TEXT, icd, .help = "its devices were given up") \
    F(TEXT, driver, .help = "so were this driver's") \
    F(NUMBER, entry, .optional = true, .help = "theirs, which they get back if this is undone") \
    F(NUMBER, time, .help = "milliseconds since 1970")
DOCUMENT(waiver_doc, "waiver", WAIVER_FIELDS);

#define STATE_FIELDS(F) \
    F(TEXT, kind, .help = "`oclctl-state`") \
    F(NUMBER, format, .help = "1; new keys do not raise it, and a newer one is left alone") \
    F(OBJECTS(known_gpu_doc), gpus, .required = true) \
    F(OBJECTS(good_device_doc), devices, .required = true) \
    F(OBJECTS(fact_doc), settings, .required = true) \
    F(OBJECTS(fact_doc), software, .required = true, .help = "libraries and packages") \
    F(TEXT, stamp, .help = "of the library cache and the package database") \
    F(TEXT, boot, .help = "the kernel's id of the boot in which `software` was read") \
    F(NUMBER, accepted, .help = "the last `diff --accept`, in milliseconds since 1970") \
    F(OBJECTS(waiver_doc), waivers)
DOCUMENT(state_doc, "last good state", STATE_FIELDS);

// clang-format on
