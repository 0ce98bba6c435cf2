/* The things that can change under a driver, each as a kind, a subject and a value. */
#pragma once

#include "document/state.h"
#include "machine/machine.h"

#define NOT_INSTALLED "not installed"

/* Of two changes that concern a lost device equally, the earlier kind is the likelier cause. */
enum fact_kind {
    FACT_GPU,
    FACT_KERNEL_DRIVER,
    FACT_ICD,
    FACT_NODE,
    FACT_GROUPS,
    FACT_VARIABLE,
    FACT_MODULE,
    FACT_VERSION, /* a stack's, which is all that a report tells of its files */
    FACT_DRIVER,  /* the library that an ICD names */
    FACT_KERNEL,
    FACT_PARAMETER,
    FACT_PACKAGE,
    FACT_LIBRARY, /* one that a driver needs */
    FACT_LOADER,
    FACT_LAYER,
    FACT_PATH,
    FACT_DISTRO,
    FACT_DEVICE,
    FACT_KINDS
};

/* What all facts of one kind share. */
struct fact_rule {
    const char *name;   /* in documents */
    const char *title;  /* what stands before the subject */
    const char *absent; /* the value where there is no such fact; NULL if it is then just not known */
};
extern const struct fact_rule fact_rules[FACT_KINDS];

/* NULL for a NULL or empty value. */
struct fact_doc *fact_new(enum fact_kind kind, const char *subject, const char *value,
                          struct text_list about);
/* FACT_KINDS for one that a later oclctl has written. */
enum fact_kind fact_kind_of(const struct fact_doc *fact);
/* The one of this kind and subject, or NULL. */
const struct fact_doc *fact_find(struct fact_doc_list facts, enum fact_kind kind, const char *subject);

/* What a driver is known by from one upgrade to the next: its stack's id, else its library's plain name. */
const char *driver_identity(const char *stack, const char *library);
/* The same for a library that no ICD names, and for an ICD. */
const char *library_driver(const struct catalog *catalog, const char *library);
const char *icd_driver(const struct icd *icd);
/* Whether an enabled ICD has it. */
bool driver_is_on(const struct machine *machine, const char *driver);

/* The facts that a report has too. */
struct fact_doc *fact_of_icd(const char *file, const char *driver, bool enabled, const char *library);
struct fact_doc *fact_of_variable(const struct catalog *catalog, const char *name, const char *value);
/* Those that cost next to nothing to read. `view` is the user's own. */
struct fact_doc_list facts_of_settings(const struct machine *machine, const struct view *view);
