# The page that compares drivers. Which of two stand-ins is the faster is chance, so here a rival fails.
# shellcheck shell=bash

# Mesa is on and computes wrongly. PRO is off, and works once its directory is on the path.
wrong_mesa_and_good_pro() {
    gpu 03 1002:67df amdgpu
    rusticl device='Radeon RX 580' fault=wrong-result
    driver "$PRO/libamdocl-orca64.so" device=Ellesmere
    icd amdocl-orca64.icd.disabled libamdocl-orca64.so
}

test_one_key_compares_and_the_next_switches_to_the_winner() {
    new_machine
    wrong_mesa_and_good_pro
    remember
    open_wide_app
    sees 'b compare'
    press b
    sees 'Press u to switch to amdocl-orca64.icd'
    sees_row 'Driver +AMDGPU-PRO Orca +Mesa rusticl' 'State +off +on, FAILS' 'Floats, GFLOPS +[0-9.,]+ (■)+ +-'
    refute_says /480/
    assert_unchanged
    press u
    sees 'Apply this?' 'Turn off rusticl.icd' "$PRO"
    press y
    sees Confirmed
    assert_works Ellesmere
    press Enter
    sees 'OpenCL works on the GPU'
    press b
    sees 'There is nothing to switch. These figures are from before the last switch.'
    sees_row 'State +on +off'
    refute_says 'u use'
}

test_another_change_drops_the_figures() {
    new_machine
    fake_pocl
    rocm type=cpu
    open_wide_app 'as-sudo TERM=xterm LC_ALL=C oclctl'
    sees 'b compare'
    press b
    sees 'b measure again'
    press Enter
    sees_row 'Floats, GFLOPS +[0-9.,]+ #+'
    press 3 v
    type_line POCL_MEMORY_LIMIT=1
    press a
    sees 'Apply this?'
    press y
    sees Confirmed
    press Enter 1
    sees 'The last figures are out of date'
    refute_says GFLOPS
}

test_measuring_can_be_cancelled_and_leaves_no_probe() {
    new_machine
    fake_pocl
    rocm fault=hang-on-build
    mv "$VENDORS"/amdocl64.icd{,.disabled}
    open_app 'as-sudo TERM=xterm oclctl --timeout 600'
    sees 't test'
    press b
    sees 'Measuring amdocl64.icd' 'Esc cancel'
    press Escape
    sees 'The measuring was cancelled' passed
    eventually no_probe_runs
    refute_says GFLOPS
}

no_probe_runs() { ! pgrep -f ^oclctl-probe >/dev/null; }

test_a_report_shows_what_its_drivers_can_do_and_measures_nothing() {
    new_machine
    mesa_and_pro
    as-sudo oclctl report >/tmp/report.json
    open_app 'oclctl --from /tmp/report.json'
    sees REPORT 'b compare'
    press b
    sees 'not how fast they are' 'Largest buffer'
    refute_says 'measure again'
}
