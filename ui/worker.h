/* Runs one operation in a process of its own, so that no driver and no lock can hold up a key.
 * If the screen dies, the worker gets SIGTERM, and rolls back what it has not confirmed. */
#pragma once

#include "ops/session.h"

struct worker {
    pid_t pid; /* 0 when it is not running */
    int socket;
    struct pool *pool; /* owns all that follows */
    char *buffer;
    size_t size, room;
    struct text_list activities; /* phrases, oldest first */
    json_t *results;             /* by .icd file */
    json_t *question;            /* the plan, once it waits for an answer */
    json_t *document;            /* the operation's, once it has ended */
};

/* Abandons whatever it was doing before. */
void worker_start(struct worker *worker, struct session session, operation *operate,
                  struct text_list arguments);
/* When its socket is readable. */
void worker_receive(struct worker *worker);
void worker_answer(struct worker *worker, bool yes);
/* Asks it to stop. Its document still follows. */
void worker_cancel(const struct worker *worker);
/* Cancels it, and waits for that document. */
void worker_finish(struct worker *worker);
