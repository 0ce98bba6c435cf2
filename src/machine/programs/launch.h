/* A machine as one program finds it: with its account, variables, loader and libraries. */
#pragma once

#include "machine/programs/program.h"

/* One difference from how the program is started today. */
struct adjustment {
    struct text_list variables; /* "NAME=value", or a bare name to unset */
    struct text_list settings;  /* "Key=value", for a service */
    const char *preload;        /* a library to add to LD_PRELOAD */
    const char *without;        /* the path of a library or loader of its own that it is to lack */
    const char *cost;           /* what is given up by it, as a sentence; NULL for nothing */
};
LIST_TYPE(adjustment_list, const struct adjustment);

/* The machine that the program finds after the adjustments. `service` is the program's, or NULL. */
const struct machine *launch_machine(const struct machine *machine, const struct program *program,
                                     const struct service *service, struct adjustment_list adjustments);
/* The variables that a user's program is started with, before any launcher has changed them. */
struct text_list launch_inherited(const struct machine *machine, const struct program *program);
/* The adjustments' variables. Their preloads go before the LD_PRELOAD that the program has on `machine`. */
struct text_list adjustments_variables(const struct machine *machine, struct adjustment_list adjustments);
/* The adjustments' settings and variables, as lines for a unit. */
struct text_list adjustments_settings(const struct machine *machine, struct adjustment_list adjustments);
/* "Environment=NAME=value", or for a bare name "UnsetEnvironment=NAME". */
const char *variable_as_setting(const char *variable);
