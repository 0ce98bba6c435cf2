/* What files tell about kernel modules that are not part of the kernel, and about what may stop them. */
#pragma once

#include "machine/os.h"
#include "profile/match.h"

/* Whether the module is in the running kernel. */
bool module_is_loaded(const struct tree *tree, const char *module);
/* Whether it is installed for the running kernel. UNKNOWN where that kernel's modules are not in the tree. */
enum tristate module_is_installed(const struct tree *tree, const struct os *os, const char *module);
/* Whether the kernel command line keeps it from loading. */
bool module_is_blacklisted(const struct os *os, const char *module);

/* Whether Secure Boot is on, and the kernel does not say that it loads unsigned modules all the same. */
bool secure_boot_checks_modules(const struct tree *tree);
/* The certificate with which this machine signs the modules that it builds, or NULL. */
const char *module_signing_certificate(const struct tree *tree);
/* The version of the loaded module of this [driver], which may be NULL. NULL if the module tells none. */
const char *module_version(const struct tree *tree, const struct record *driver);
