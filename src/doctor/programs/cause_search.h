/* Finds by experiment the fewest suspects that keep a program from the GPU, and the narrowest remedy. */
#pragma once

#include "doctor/programs/suspects.h"

/* What the experiments showed. */
struct causes {
    struct suspect_list suspects;
    struct adjustment_list remedy;    /* for the causes that have one */
    struct text_list by_hand;         /* for the others */
    const struct judgement *remedied; /* the program with all of that done; NULL if that cannot be tried */
};

/* `certain` is a cause that is known without an experiment, or NULL. NULL if lifting the suspects does not
 * help. */
const struct causes *causes_find(const struct judgement *control, struct suspect_list suspects,
                                 const struct suspect *certain);
