/* A recommendation in words: its steps, its evidence, and why there is none. */
#pragma once

#include "document/profiles.h"
#include "profile/recommend/recommend.h"

#define SETUP_COMMAND "sudo oclctl setup"

/* "ROCm 6.4.2" */
const char *recommendation_name(const struct recommendation *recommendation);
/* What the user has to do for the recommended driver, other than running `setup`. */
struct advice_list recommendation_steps(const struct recommend_query *query,
                                        const struct recommendation *recommendation);
/* Adds running `setup`, which comes after all other advice. */
void advise_setup(struct advice_list *advice);
/* Its document, or NULL if `recommendation` is NULL. */
const struct recommendation_doc *recommendation_describe(const struct recommend_query *query,
                                                         const struct recommendation *recommendation);
/* For a query that has no recommendation: which stacks serve the GPU elsewhere, without a final full stop. */
const char *recommend_why_none(const struct recommend_query *query);
