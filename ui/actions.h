/* What keys do to the selected row, and when they apply. */
#pragma once

#include "ui/screen.h"

/* Both find the row in `ui->row`. */
typedef bool condition(struct ui *ui);
typedef void action(struct ui *ui);

condition can_toggle, can_use, can_apply, can_apply_profile, can_add, can_remove, can_fix_all, needs_setup,
    can_set_up, has_only_advice, can_fix_one, can_fix_program, can_undo, can_test, lacks_diagnosis,
    can_choose_gpu;
action do_toggle, do_use, do_apply, do_apply_profile, do_add_directory, do_add_variable, do_remove, do_setup,
    do_fix_all, do_point_at_advice, do_fix_one, do_fix_program, do_undo, do_test, do_point_at_test,
    do_choose_gpu, do_search;
