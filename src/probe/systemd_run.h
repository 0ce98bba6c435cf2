/* Has systemd start a probe child, in a transient unit with the settings of a service. */
#pragma once

#include "probe/request.h"
#include "probe/supervisor.h"

/* The systemd-run command for the request. `environment` is what request_prepare returned. */
struct supervised systemd_run_command(const struct request *request, struct text_list environment,
                                      struct scratch *scratch);
