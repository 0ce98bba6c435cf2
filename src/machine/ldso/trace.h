/* What a command loaded, as ld.so tells it under LD_DEBUG. */
#pragma once

#include "util/list.h"

#define TRACE_LOG_PREFIX "ld"

/* One process of the command. */
struct trace {
    struct text_list mapped;                 /* the paths of its libraries */
    struct text_list started;                /* those of them that got as far as their constructors */
    struct text_list sought;                 /* the names that it searched for */
    const char *last_tried;                  /* the last path at which it searched, or NULL */
    const char *last_program;                /* the argv[0] of the last program that started in it, or NULL */
    bool concerns_opencl;                    /* it loaded a driver, or sought a loader */
    struct text_list environment, arguments; /* empty if it ended before they could be read */
};

/* The variables that make ld.so log into this directory. */
struct text_list trace_variables(const char *directory);
/* Where in that directory the copy of a process's "environ" or "cmdline" belongs. */
const char *trace_copy_path(const char *directory, const char *file, const char *process);
/* Reads the text of one log. */
struct trace trace_parse(const char *log);
/* The process to judge: of those that loaded a loader or some of `drivers`, the last that got the fewest
 * drivers. Else a process that looked for a loader, else any process. NULL if ld.so logged nothing. */
const struct trace *trace_read(const char *directory, struct text_list drivers);
