/* Tests a machine, real or planned: each ICD alone, and all together. */
#pragma once

#include "probe/prober.h"

struct icd_result {
    const struct icd *icd;
    const struct probe_result *result;
};

struct survey {
    const struct machine *machine;
    struct list alone; /* struct icd_result */
    const struct probe_result *together;
};

/* Every enabled ICD alone, and together as programs get them. */
struct survey *survey_machine(struct prober *prober, const struct machine *machine);
/* These ICDs, on or off, alone and together. */
struct survey *survey_some(struct prober *prober, const struct machine *machine, struct list icds);
const struct probe_result *probe_alone(struct prober *prober, const struct machine *machine,
                                       const struct icd *icd);
/* Just these in one process. */
const struct probe_result *probe_set(struct prober *prober, const struct machine *machine, struct list icds);
/* What a program gets. */
const struct probe_result *probe_together(struct prober *prober, const struct machine *machine);
/* Why root must not load this library unasked, or NULL. */
const char *probe_withholds(const struct prober *prober, const struct machine *machine, const char *library);

/* The same for a loader with the libraries that it searches, and with its layers if asked. */
const char *probe_withholds_loader(const struct prober *prober, const struct machine *machine,
                                   const struct loader *loader, bool with_layers);

/* NULL for an ICD that was not tested. */
const struct probe_result *survey_result(const struct survey *survey, const char *file);
/* The devices that work with their ICD alone. */
struct list survey_working(const struct survey *survey);
bool survey_passes(const struct survey *survey);
json_t *survey_to_json(const struct survey *survey, const struct view *view);
json_t *view_to_json(const struct view *view);
