/* The command table. */
#pragma once

#include "ops/ops.h"
#include "present/present.h"

enum { MANY = 1 << 16 };

/* The sections of the help, in order. */
enum command_group { GROUP_COMMON, GROUP_LOOK, GROUP_CHANGE, GROUP_PROFILE, COMMAND_GROUPS };

/* One command, for the parser, the help and completion. */
struct command {
    const char *name; /* one word or two */
    const char *synopsis;
    size_t least, most; /* arguments */
    operation *operate;
    presenter *show;
    const char *options; /* those beyond the common ones, separated by blanks */
    const char *heeds;   /* likewise, of the common ones that not every command has a use for */
    enum command_group group;
    const char *summary, *example;
};

/* Ends in a command with no name. */
extern const struct command commands[];

/* Takes the command's words off the front of `words`. NULL after an error. */
const struct command *command_take(struct text_list *words, struct error *error);
/* Whether `option` is one that only some commands take, and this command is among them. */
bool command_takes(const struct command *command, const char *option);
/* Whether the command has a use for this common option. The help and completion offer no other. */
bool command_heeds(const struct command *command, const char *option);
