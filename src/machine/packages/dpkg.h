/* dpkg's database, which apt keeps. It holds a file by diverting it to its name for when it is off. */
#pragma once

#include "machine/packages/manager.h"

/* The package in whose name oclctl makes diversions, which tells them from everyone else's. */
#define DIVERSION_OWNER "oclctl"
#define DPKG_FINISH_COMMAND "sudo dpkg --configure -a"

extern const struct package_database dpkg_database;

/* The MD5 sum of the conffile `path` as its installed package ships it. NULL if `path` is no conffile. */
const char *dpkg_conffile_sum(const struct tree *tree, const char *path);
