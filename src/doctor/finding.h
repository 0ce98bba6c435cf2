/* One cause, with its evidence and its remedy. docs/findings.md explains each id. */
#pragma once

#include "document/checks.h"
#include "plan/step.h"
#include "probe/result.h"
#include "profile/advice.h"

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
    ICD_DUPLICATE,
    ICD_CAME_BACK,
    ICD_DEPENDENCY_MISSING,
    LIBRARY_VERSION_CLASH,
    ICD_LOAD_FAILS,
    ICD_CRASHES,
    ICD_HANGS,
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
    FINDING_IDS
};

enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITIES };

struct finding {
    enum finding_id id;
    enum severity severity;
    const char *subject, *message;
    const char *remedy;        /* NULL: it is told from the steps, or else from the advice */
    const struct gpu *gpu;     /* the one that it leaves unserved */
    struct text_list evidence; /* sentences */
    struct step_list steps;
    struct advice_list advice;
    bool fixable; /* the steps passed their rehearsal */
    const struct probe_result
        *failure; /* that the steps turn a driver off for; it must repeat before they are taken */
};
LIST_TYPE(finding_list, struct finding);

const char *finding_name(enum finding_id id);
/* FINDING_IDS for an unknown name. */
enum finding_id finding_named(const char *name);
bool findings_include(struct finding_list findings, enum finding_id id);
size_t findings_count(struct finding_list findings, enum severity severity);
PRINTF_LIKE(2) void finding_add_evidence(struct finding *finding, const char *format, ...);
const struct finding_doc *finding_describe(const struct finding *finding);
