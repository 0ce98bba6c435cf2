/* The command line. */
#pragma once

#include "ops/session.h"

/* Opens the full-screen app and returns its exit status, or fails with the reason why it cannot. */
typedef bool screen_opener(const struct options *options, const char *program, int *status,
                           struct error *error);

/* Runs the command line, or the app if there is no command. Returns the exit status. */
int cli_main(int argc, char **argv, screen_opener *open_screen);
