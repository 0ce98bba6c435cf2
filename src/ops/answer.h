/* Runs one operation, on this machine or on a report, and completes its answer. */
#pragma once

#include "ops/session.h"

enum { JSON_SCHEMA = 1 };

/* The document always has `schema` and `warnings`, and `error` if there was one. With --from, one that
 * has no error has `report`: {file, time, version, sample}. */
json_t *session_run(struct session *session, operation *operate, struct text_list arguments);
/* The whole answer for an error that came before any operation. */
json_t *answer_with_error(const struct error *error);
/* The exit status that the operation has earned. */
enum exit_status session_status(const struct session *session);
