# Findings about loader layers.
# shellcheck shell=bash

# Debian 12's ocl-icd knows only OPENCL_LAYERS. This wrapper gives it the .lay files, as 2.3.2 would read them.
loader_with_lay_files() {
    mkdir -p /opt/loader /etc/OpenCL/layers
    LC_ALL=C sed 's/libOpenCL\.so\.1/libInnerC.so.1/g' "$LIB/libOpenCL.so.1" >/opt/loader/libInnerC.so.1
    compile_library /opt/loader/libOpenCL.so.1 '#include <glob.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        const char marks[] = "OCL_ICD_PLATFORM_SORT OCL_ICD_VENDORS";
        __attribute__((constructor)) static void read_layers(void) {
            char all[9999] = "", text[999];
            glob_t files = {0};
            sprintf(text, "%s/*.lay", getenv("OPENCL_LAYER_PATH") ?: "/etc/OpenCL/layers");
            glob(text, 0, 0, &files);
            for (int i = 0; i < files.gl_pathc; i++)
                if (fscanf(fopen(files.gl_pathv[i], "r"), "%s", text) == 1) strcat(strcat(all, text), ":");
            setenv("OPENCL_LAYERS", strcat(all, getenv("OPENCL_LAYERS") ?: ""), 1);
        }' -L/opt/loader -l:libInnerC.so.1
    library_path 000-loader.conf /opt/loader
}

crashing_layer() { compile_library "$1" '__attribute__((constructor)) static void crash(void) { __builtin_trap(); }'; }

test_layer_fails() {
    new_machine
    loader_with_lay_files
    gpu 03 1002:744c amdgpu
    fake_pocl
    rocm
    crashing_layer /opt/layers/libbad.so
    library /opt/layers/libidle.so idle
    put /etc/OpenCL/layers/bad.lay /opt/layers/libbad.so
    put /etc/OpenCL/layers/idle.lay /opt/layers/libidle.so
    expect 0 oclctl status
    assert_says Layers bad.lay /opt/layers/libbad.so
    diagnoses layer-fails bad.lay 'sudo mv /etc/OpenCL/layers/bad.lay'
    assert_json '[.findings[].subject] | index("/etc/OpenCL/layers/idle.lay") == null'
    fix_leaves_it_alone 1
}

test_layer_fails_when_a_variable_names_it() {
    new_machine
    fake_pocl
    crashing_layer /opt/layers/libbad.so
    library /opt/layers/libidle.so idle
    put /etc/environment OPENCL_LAYERS=/opt/layers/libidle.so:/opt/layers/libbad.so
    diagnoses layer-fails libbad.so
    fixes Portable
    assert_file fixed-environment OPENCL_LAYERS=/opt/layers/libidle.so
}

test_layer_unsafe() {
    new_machine
    loader_with_lay_files
    fake_pocl
    driver /home/tester/liblayer.so log=/tmp/loads
    chown tester /home/tester/liblayer.so
    install -m 666 /dev/null /tmp/loads
    put /etc/OpenCL/layers/mine.lay /home/tester/liblayer.so
    notices warning layer-unsafe mine.lay /home/tester
    expect 1 oclctl test
    expect 1 oclctl fix --yes
    expect 2 oclctl run pocl -- witness
    assert_equal "$(sort -u /tmp/loads)" 4321
    mv /etc/OpenCL/layers /opt/layers
    expect 2 as-sudo oclctl env set OPENCL_LAYER_PATH=/opt/layers
    assert_says --allow-unsafe-path
}

test_not_loaded_as_root() {
    new_machine
    fake_pocl
    chown tester "$(readlink -f "$LIB/libOpenCL.so.1")"
    expect 1 oclctl doctor --json
    assert_errors not-loaded-as-root
    assert_json '.summary | test("not tested")'
    refute_says 'not installed' 'apt install'
}
