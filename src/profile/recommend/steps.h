/* A recommendation in words: its steps, its evidence, and why there is none. */
#pragma once

#include "document/profiles.h"
#include "profile/recommend/recommend.h"

#define SETUP_COMMAND "sudo oclctl setup"

/* "ROCm 6.4.2" */
const char *recommendation_name(const struct recommendation *recommendation);
/* What is left to do for it, short of running `setup`. */
struct advice_list recommendation_steps(const struct recommend_query *query,
                                        const struct recommendation *recommendation);
/* The last step of all. */
void advise_setup(struct advice_list *advice);
/* NULL for NULL. */
const struct recommendation_doc *recommendation_describe(const struct recommend_query *query,
                                                         const struct recommendation *recommendation);
/* For a query with no answer: what is known all the same, without a final full stop. */
const char *recommend_why_none(const struct recommend_query *query);
