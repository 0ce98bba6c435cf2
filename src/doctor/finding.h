/* One cause, with its evidence and its remedy. docs/findings.md explains each id. */
#pragma once

#include "document/checks.h"
#include "plan/step.h"
#include "probe/result.h"
#include "profile/recommend/advice.h"

/* finding.c has the names that users see. */
enum finding_id {
    LOADER_MISSING,
    LOADER_DEV_LINK_MISSING,
    WRONG_LOADER,
    VENDOR_DIR_MISMATCH,
    LOADER_ENV_OVERRIDE,
    SHELL_ONLY,
    ICD_NOT_REGISTERED,
    ICD_MALFORMED,
    ICD_UNREADABLE,
    ICD_DANGLING,
    ICD_LIB_NOT_ON_PATH,
    ICD_32_BIT,
    ICD_DUPLICATE,
    ICD_CAME_BACK,
    ICD_DEPENDENCY_MISSING,
    LIBRARY_VERSION_CLASH,
    ICD_LOAD_FAILS,
    ICD_CRASHES,
    ICD_HANGS,
    ICD_SLOW,
    ICD_CONFLICT,
    NO_RUNTIME_INSTALLED,
    DEVICE_NEEDS_OPT_IN,
    RUNTIME_DROPPED_GPU,
    RUNTIME_TOO_OLD,
    OBSOLETE_RUNTIME,
    EMPTY_PLATFORM,
    GPU_NOT_SERVED,
    CACHE_UNWRITABLE,
    WSL_NO_NATIVE_RUNTIME,
    KERNEL_MODULE_NOT_LOADED,
    WRONG_KERNEL_DRIVER,
    KERNEL_USERSPACE_MISMATCH,
    GPU_POWERED_OFF,
    PCIE_FEATURE_MISSING,
    NODE_PERMISSION,
    NODE_MISSING,
    QUEUE_CREATION_FAILS,
    BUILD_FAILS,
    KERNEL_FAILS,
    WRONG_RESULT,
    KNOWN_BAD_COMBINATION,
    GPU_BUSY,
    ICD_INTERMITTENT,
    LIMIT_TOO_LOW,
    DISK_FULL,
    USER_SETUP_FAULTY,
    LAYER_FAILS,
    LAYER_UNSAFE,
    NOT_LOADED_AS_ROOT,
    LOGIN_NEEDED,
    VARIABLE_OVERRIDDEN,
    SEARCH_CUT_SHORT,
    TEST_FAILS,
    PROGRAM_NEEDS_UNMET,
    PROGRAM_LIMITED,
    PROGRAM_SWITCHED_OFF,
    PROGRAM_OWN_LOADER,
    PROGRAM_OWN_LIBRARY,
    PROGRAM_VARIABLE,
    PROGRAM_SANDBOXED,
    PROGRAM_DEVICE_CHOICE,
    PROGRAM_FAILED,
    PROGRAM_GETS_NO_GPU,
    SERVICE_NOT_IN_GROUP,
    SERVICE_SETTING,
    NOT_TESTED,
    LOST_AFTER_SUSPEND,
    KNOWN_BAD_POSSIBLE,
    FINDING_IDS
};

/* An error makes the exit status 1, and is what a plain `fix` repairs. */
enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITIES };

/* What a rule reports. */
struct finding {
    enum finding_id id;
    enum severity severity;
    const char *subject, *message;
    const char *gist;      /* about a program: the message as a phrase, for after its verdict; may be NULL */
    const char *headline;  /* the verdict where it is the only error, if it knows more than the test */
    const char *remedy;    /* NULL: it is told from the steps, or else from the advice */
    const struct gpu *gpu; /* the one that it leaves unserved */
    struct text_list evidence; /* sentences */
    struct step_list steps;
    struct text_list costs; /* what the remedy gives up, in sentences */
    struct advice_list advice;
    /* The stack that it advises to install, if any, and the part of the advice that is only for that. */
    const struct record *recommended;
    struct advice_list for_recommended;
    /* Later rules pass over what it explains, and only look for another driver for a failing GPU. */
    struct gpu_list explains_gpus, failing_gpus;
    struct icd_list explains_icds;
    bool fixable; /* the steps passed their rehearsal */
                  /* What the steps turn a driver off for. It must repeat before they are taken. */
    const struct probe_result *failure;
};
LIST_TYPE(finding_list, struct finding);

/* A finding with this message, and no evidence or remedy yet. */
PRINTF_LIKE(4)
__attribute__((returns_nonnull)) struct finding *finding_new(enum finding_id id, enum severity severity,
                                                             const char *subject, const char *format, ...);
/* Adds one sentence. */
PRINTF_LIKE(2) void finding_add_evidence(struct finding *finding, const char *format, ...);
/* The id as users see it, and back. FINDING_IDS for an unknown name. */
const char *finding_name(enum finding_id id);
enum finding_id finding_named(const char *name);
/* Whether one of them has this id, and how many have this severity. */
bool findings_include(struct finding_list findings, enum finding_id id);
size_t findings_count(struct finding_list findings, enum severity severity);
/* Its document, with the remedy in words. */
const struct finding_doc *finding_describe(const struct finding *finding);
