/* One GPU, and one enabled ICD that is made for it: what most rules about an unserved GPU look at. */
#pragma once

#include "doctor/observations.h"

struct pairing {
    const struct observations *seen;
    const struct machine *machine;
    const struct gpu *gpu;
    const struct icd *icd;
    const struct probe_result *result; /* of the ICD alone */
    struct condition_facts facts;
    const char *runtime; /* "ROCm 6.4.1" */
};

typedef struct finding *pairing_rule(const struct pairing *pair);

/* The first finding that `rule` gives for the GPU and any ICD that is made for it, or NULL. */
struct finding *pairings_try(const struct observations *seen, const struct gpu *gpu, pairing_rule *rule);
/* Adds the ICD's result to the evidence, and makes the finding explain the ICD. Returns the finding. */
struct finding *pairing_explained(const struct pairing *pair, struct finding *finding);
/* Whether the stack needs Resizable BAR for this GPU, which has it turned off. */
bool pairing_lacks_resizable_bar(const struct pairing *pair);
/* Whether the stack's data say that it cannot serve the GPU: in this version, or as the GPU is set up. */
bool pairing_is_ruled_out(const struct pairing *pair);
