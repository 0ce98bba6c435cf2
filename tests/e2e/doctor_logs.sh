# Causes that are read from what a failing driver says. tests/unit/causes.c has more build logs.
# shellcheck shell=bash

test_a_file_that_the_build_log_misses_is_named() {
    new_machine
    gpu 03 1002:73ff amdgpu
    put /opt/clc/gfx1030.bc ''
    clover fault=no-compiler build_log="fatal error: cannot open file '/opt/clc/gfx1032.bc': No such file or directory"
    diagnoses build-fails 'needs /opt/clc/gfx1032.bc, which is not there' 'the package that has gfx1032.bc'
    refute_says gfx1030
}

test_intels_compiler_is_named_when_its_runtime_aborts_for_it() {
    new_machine
    gpu 03 8086:9a49 i915
    rm -f "$LIB"/libig{c,dfcl}.so*
    library "$LIB/libigc.so.1.0.17791" compile -Wl,-soname,libigc.so.1
    neo aborts_saying='Abort was called at 36 line in file:\n./shared/source/built_ins/built_ins.cpp'
    diagnoses icd-crashes 'Intel Graphics Compiler' "libigc.so.1 is $LIB/libigc.so.1.0.17791" 'has no libigdfcl.so'
    neo aborts_saying='Abort was called at 9 line in file:\n./shared/source/other.cpp'
    diagnoses icd-crashes
    refute_says 'Graphics Compiler'
}

test_the_cure_is_still_told_once_the_driver_is_off() {
    new_machine
    gpu 03 8086:9a49 i915
    fake_pocl
    neo aborts_saying='Abort was called at 36 line in file:\n./shared/source/built_ins/built_ins.cpp'
    expect 1 as-sudo oclctl fix --yes
    assert_says 'Turn off intel.icd' 'does not repair the driver' 'from one release'
    diagnoses gpu-not-served 'Intel Graphics Compiler' 'from one release' 'sudo oclctl use intel.icd'
}
