/* Finds by experiment the fewest suspects that keep a program from the GPU, and the narrowest remedy. */
#pragma once

#include "doctor/programs/suspects.h"

/* What the experiments showed. */
struct causes {
    struct suspect_list suspects;
    struct adjustment_list remedy;    /* for the suspects that oclctl can write or print a remedy for */
    struct text_list by_hand;         /* instructions for the other suspects */
    const struct judgement *remedied; /* the program with every remedy; NULL if that cannot be tried */
};

/* NULL if lifting the suspects does not help. `certain` is a cause known without an experiment, or NULL. */
const struct causes *causes_find(const struct judgement *control, struct suspect_list suspects,
                                 const struct suspect *certain);
