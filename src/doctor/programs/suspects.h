/* What may keep one program from a GPU that others get: its loader, libraries, variables, account or unit. */
#pragma once

#include "doctor/finding.h"
#include "doctor/programs/judge.h"

/* One possible cause, and how to try the program without it. */
struct suspect {
    enum finding_id id;
    const char *claim; /* a sentence, for when the suspect proves to be the cause */
    const struct adjustment *lifted;
    /* Remedies that give up less, or that a user can carry out, in the order of preference. */
    struct adjustment_list narrower;
    const char *by_hand; /* what to do where `lifted` is no remedy that oclctl can write or print */
    bool may_be_needed;  /* lifting the suspect may itself cost the GPU */
};
LIST_TYPE(suspect_list, const struct suspect);

/* All suspects, the likeliest and least intrusive first. */
struct suspect_list suspects_of(const struct judgement *judgement);
/* The program's own loader, if that reads another folder than the system's. Else NULL. */
const struct suspect *suspect_loader(const struct judgement *judgement);

/* unit_suspects.c: the suspects that only a service has. */
struct suspect_list suspects_in_unit(const struct judgement *judgement);
/* The suspects that a unit's files show to be in the way, without a test. */
struct suspect_list suspects_shown_by_files(const struct judgement *judgement);
/* The GPU's nodes did not exist, and the unit keeps the driver from making them. Else NULL. */
const struct suspect *suspect_missing_nodes(const struct judgement *judgement);
