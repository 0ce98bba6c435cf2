/* The figures of a speed_doc as a table, for the code that treats them all alike. */
#pragma once

#include "document/bench.h"

enum measure_id {
    MEASURE_FLOATS,
    MEASURE_DOUBLES,
    MEASURE_MEMORY,
    MEASURE_UPLOAD,
    MEASURE_DOWNLOAD,
    MEASURE_LAUNCH,
    MEASURE_BUILD,
    MEASURES
};

/* One thing that `bench` measures. */
struct measure {
    const char *name; /* in a sentence, and as the `check` of an outcome */
    const char *title, *unit;
    const char *key; /* in JSON */
    size_t offset;
    double scale; /* the unit, in operations or bytes a second, or in seconds */
    bool higher_is_better;
    bool decides; /* it counts towards the overall speed */
};

extern const struct measure measures[MEASURES];

/* 0 where there is none. */
double measure_get(const struct measure *measure, const struct speed_doc *speed);
void measure_set(const struct measure *measure, struct speed_doc *speed, double value);
/* The result's speed in this measure, where the fastest of `rivals` has 1. 0 where it has no figure. */
double measure_share(const struct measure *measure, const struct bench_result_doc *result,
                     struct bench_result_doc_list rivals);

/* The `group` of each result, once, in order. */
struct text_list bench_groups(struct bench_result_doc_list results);
/* The results that have this `group`. */
struct bench_result_doc_list bench_group(struct bench_result_doc_list results, const char *group);
