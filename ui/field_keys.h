/* What keys do in a text field. */
#pragma once

#include "ui/actions.h"

condition can_complete;
action do_edit, do_complete, do_close_field;
