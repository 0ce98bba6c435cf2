/* What a PCI id says about a GPU. */
#pragma once

#include "profile/catalog.h"

/* What the catalog knows of a PCI id. */
struct gpu_model {
    const char *pci_id;                          /* "1002:67df", or "cpu" */
    const char *vendor_id;                       /* "1002" */
    const struct record *vendor, *family, *chip; /* each NULL when unknown */
    bool inferred;                               /* placed by its code name, not by a driver's id table */
    bool console_only;                           /* a server's VGA chip, or a vendor with no OpenCL */
};

extern const struct gpu_model cpu_model;

/* Its chip and family are NULL for an id that the catalog lacks. */
struct gpu_model model_identify(const struct catalog *catalog, unsigned vendor, unsigned device);
/* Whether one of the families, chips and ids names it. */
bool model_is_any(const struct gpu_model *model, struct text_list selectors);
/* A name made from the tables, for machines without pci.ids. */
const char *model_name(const struct gpu_model *model);
