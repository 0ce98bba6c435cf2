/* The things that can change under a driver, each as a kind, a subject and a value. */
#pragma once

#include "document/state.h"
#include "machine/machine.h"

#define NOT_INSTALLED "not installed"

/* A new fact, or NULL if the value is NULL or empty. */
struct fact_doc *fact_new(enum fact_kind kind, const char *subject, const char *value,
                          struct text_list about);
/* The fact of this kind and subject, or NULL. */
const struct fact_doc *fact_find(struct fact_doc_list facts, enum fact_kind kind, const char *subject);
/* A node's `open_to`. `owner` is "root" or a uid. */
const char *node_open_to(mode_t mode, const char *owner, const char *group);

/* What a driver is known by from one upgrade to the next: its stack's id, else its library's plain name. */
const char *driver_identity(const char *stack, const char *library);
/* The same for a library that no ICD names, and for an ICD. */
const char *library_driver(const struct catalog *catalog, const char *library);
const char *icd_driver(const struct icd *icd);

/* The facts that a report has too. */
struct fact_doc *fact_of_icd(const char *file, const char *driver, bool enabled, const char *library);
struct fact_doc *fact_of_variable(const struct catalog *catalog, const char *name, const char *value);
/* The facts that cost next to nothing to read. `view` is the user's own. */
struct fact_doc_list facts_of_settings(const struct machine *machine, const struct view *view);
/* The value of the fact with the kind and subject of `like`; "" if there is none. */
const char *fact_value_in(struct fact_doc_list facts, const struct fact_doc *like);
