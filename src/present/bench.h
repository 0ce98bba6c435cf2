/* The words for a benchmark's figures. document/measures.h has the table of measures, and the groups. */
#pragma once

#include "document/measures.h"
#include "present/lines.h"

/* "6,180", "52.4" or "0.85", without the unit; "-" where there is none. */
const char *figure_text(const struct measure *measure, const struct bench_result_doc *result);
/* Whether the result beats every rival in this measure by more than the noise. */
bool figure_is_best(const struct measure *measure, const struct bench_result_doc *result);
/* How many of a device's drivers have figures. */
size_t drivers_measured(struct bench_result_doc_list group);
/* One device's drivers side by side, and under them their failures and notes. */
void present_bench_group(struct line_list *lines, struct bench_result_doc_list group);
/* Lists the ICDs that could not be measured, if there are any. */
void present_unmeasured(struct line_list *lines, const struct bench_doc *bench);
