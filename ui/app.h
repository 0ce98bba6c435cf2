/* The full-screen app. */
#pragma once

#include "cli/cli.h"

screen_opener app_run;
