/* Each prints one kind of document as text. */
#pragma once

#include "cli/output.h"

typedef void presenter(const json_t *document);

presenter show_status, show_paths, show_variables;
presenter show_test, show_doctor;
presenter show_plan, show_change, show_fix, show_history;
presenter show_profiles, show_profile, show_matches, show_saved;
presenter show_markdown;

/* Parts that several documents have. */
void show_origin(const json_t *document);
void show_names(const json_t *document);
void show_results(int indent, const json_t *test);
void show_findings(const json_t *document, bool with_notes);
void show_advice(int indent, struct json_list advice);
const char *stack_text(const json_t *icd);
const char *result_text(const json_t *result);
const char *together_text(const json_t *together);
