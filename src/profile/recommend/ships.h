/* The [release] and [ships] tables: which version of a stack a distro's release has, and in which package. */
#pragma once

#include "profile/condition.h"

/* Who told a shipment's version. */
enum version_origin { FROM_TABLE, FROM_PACKAGE_MANAGER, FROM_NOWHERE };

/* One way to get one stack. */
struct shipment {
    const struct record *stack;
    const struct record *row; /* NULL where the stack's own section names the package */
    const char *version;      /* NULL if unknown */
    enum version_origin origin;
    struct text_list packages, builds;
    struct text_list modules; /* the packages that bring its kernel module */
    bool needs_repository;    /* one that is not known to be configured */
    bool is_library_only; /* for the module that is loaded; the row's module packages are another branch's */
};
LIST_TYPE(shipment_list, const struct shipment);

/* NULL for a release that the table lacks. */
const struct record *release_find(const struct catalog *catalog, const struct distro *distro);
/* The rows of this release, the preferred first. For one that the table lacks, those of the distro's other
 * releases, with no version. */
struct shipment_list shipments_known(const struct catalog *catalog, const struct distro *distro);
/* The same, corrected by what the package manager offers, as "NAME=VERSION". */
struct shipment_list shipments_offered(const struct catalog *catalog, const struct distro *distro,
                                       struct text_list offers);
/* Where a package's name ends in its branch, as libnvidia-compute-580 does: the one that would hold
 * `version`, if it exists. Otherwise NULL. */
const struct shipment *shipment_of_branch(const struct shipment *shipment, const char *version);
/* The packages that bring kernel modules in this release. */
struct text_list shipped_modules(const struct catalog *catalog, const struct distro *distro);
/* The packages that may hold `stack` (NULL: any stack) in some release of this distro. */
struct text_list shipped_names(const struct catalog *catalog, const struct distro *distro,
                               const struct record *stack);
