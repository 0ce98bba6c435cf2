# Findings about the loader and the .icd files.
# shellcheck shell=bash

# A copy of the system's loader that reads /opt/OpenCL/vendors.
foreign_loader() {
    LC_ALL=C sed 's|/etc/OpenCL/vendors|/opt/OpenCL/vendors|g' "$LIB/libOpenCL.so.1" >loader
    install -D -m 644 loader "$1"
}

test_loader_missing() {
    new_machine
    fake_pocl
    rm "$LIB"/libOpenCL.so*
    update_cache
    diagnoses loader-missing 'sudo apt install ocl-icd-libopencl1'
    unfixable
}

test_loader_dev_link_missing() {
    new_machine
    fake_pocl
    rm "$LIB/libOpenCL.so"
    update_cache
    notices note loader-dev-link-missing ocl-icd-opencl-dev
}

test_wrong_loader() {
    new_machine
    fake_pocl
    foreign_loader /opt/old-sdk/lib/libOpenCL.so.1.0.0
    library_path 000-old-sdk.conf /opt/old-sdk/lib
    diagnoses wrong-loader /opt/old-sdk/lib
    fixes Portable
}

test_wrong_loader_beside_unrelated_libraries_keeps_its_directory() {
    new_machine
    fake_pocl
    foreign_loader /opt/sdk/lib/libOpenCL.so.1.0.0
    library /opt/sdk/lib/libcudart.so.13 cudaMalloc
    library_path 000-sdk.conf /opt/sdk/lib
    diagnoses wrong-loader /opt/sdk/lib
    expect 0 as-sudo oclctl fix --yes
    assert_works Portable
    expect 0 ldconfig -p
    assert_says libcudart.so.13
}

test_vendor_dir_mismatch() {
    new_machine
    fake_pocl
    foreign_loader "$(readlink -f "$LIB/libOpenCL.so.1")"
    diagnoses vendor-dir-mismatch /opt/OpenCL/vendors
    fixes Portable
    assert_file fixed-environment OCL_ICD_VENDORS=/etc/OpenCL/vendors/
}

# Like CUDA's, it finds nothing in an OCL_ICD_VENDORS that lacks a final slash.
loader_that_needs_a_slash() {
    compile_library /opt/cuda/lib/libOpenCL.so.1 '#include <stdlib.h>
        #include <string.h>
        __attribute__((constructor)) static void mangle(void) {
            const char *vendors = getenv("OCL_ICD_VENDORS");
            if (vendors && strrchr(vendors, 47)[1]) setenv("OCL_ICD_VENDORS", "/proc/driver", 1);
        }' -L/opt/cuda/lib -l:libInnerC.so.1
}

test_experiments_work_under_a_loader_that_needs_a_final_slash() {
    new_machine
    gpu 06 10de:2330 nvidia 0302
    fake_pocl
    nvidia device=H100 bus=6
    rm "$VENDORS/nvidia.icd"
    mkdir -p /opt/cuda/lib
    LC_ALL=C sed 's/libOpenCL\.so\.1/libInnerC.so.1/g' "$LIB/libOpenCL.so.1" >/opt/cuda/lib/libInnerC.so.1
    loader_that_needs_a_slash
    library_path 000-cuda.conf /opt/cuda/lib
    diagnoses icd-not-registered libnvidia-opencl.so
    expect 0 oclctl run pocl -- witness
    assert_says Portable
    fixes H100 Portable
}

test_loader_env_override() {
    new_machine
    fake_pocl
    mkdir -p /opt/conda/vendors
    put /etc/environment LANG=C.UTF-8 'OCL_ICD_VENDORS="/opt/conda/vendors"'
    diagnoses loader-env-override OCL_ICD_VENDORS
    fixes Portable
    assert_file fixed-environment LANG=C.UTF-8
}

test_loader_env_override_in_this_shell_only() {
    new_machine
    fake_pocl
    expect 1 login-as tester OPENCL_VENDOR_PATH=/nowhere oclctl doctor --json
    assert_errors loader-env-override
    assert_finding error loader-env-override 'unset OPENCL_VENDOR_PATH'
}

test_shell_only() {
    new_machine
    gpu 03 1002:67df amdgpu
    rusticl needs_env=RUSTICL_ENABLE=radeonsi
    expect 1 env RUSTICL_ENABLE=radeonsi oclctl doctor --json
    assert_json '[.findings[] | select(.severity != "note") | .id] == ["shell-only"]'
    assert_says RUSTICL_ENABLE
    expect 0 env RUSTICL_ENABLE=radeonsi oclctl fix --yes
    assert_works 'rusticl|'
}

test_shell_only_through_a_private_vendors_directory() {
    new_machine
    gpu 06 10de:2335 nvidia 0302
    fake_pocl
    nvidia device=H200 bus=6
    cp -r "$VENDORS" /opt/mine
    rm "$VENDORS/nvidia.icd"
    expect 1 env OCL_ICD_VENDORS=/opt/mine oclctl doctor --json
    assert_json '[.findings[] | select(.severity != "note") | .id] == ["shell-only"]'
    expect 0 env OCL_ICD_VENDORS=/opt/mine oclctl fix --yes
    assert_works H200 Portable
}

test_icd_not_registered() {
    new_machine
    gpu 06 10de:2335 nvidia 0302
    fake_pocl
    driver /usr/local/nvidia/lib64/libnvidia-opencl.so.580.95.05 soname=libnvidia-opencl.so.1 device=H200 vendor=10de bus=6
    library_path nvidia.conf /usr/local/nvidia/lib64
    diagnoses icd-not-registered libnvidia-opencl.so
    fixes H200 Portable
}

test_icd_not_registered_is_found_by_its_exports() {
    new_machine
    gpu 03 1002:6660 radeon 0380
    driver /opt/acme/1.0/lib/libacme.so device=Hainan
    rm -r /etc/OpenCL
    diagnoses icd-not-registered /opt/acme/1.0/lib/libacme.so
    fixes Hainan
}

test_icd_not_registered_with_its_file_in_a_stray_folder() {
    new_machine
    gpu 03 8086:9a49 i915
    driver /var/opt/neo/libigdrcl.so device=Xe vendor=8086
    put /usr/share/OpenCL/vendors/intel.icd /var/opt/neo/libigdrcl.so
    diagnoses icd-not-registered libigdrcl.so
    fixes Xe
}

test_icd_not_registered_is_a_note_beside_a_working_gpu() {
    new_machine
    gpu 03 1002:744c amdgpu
    rocm
    notices note icd-not-registered libpocl
}

test_icd_malformed() {
    new_machine
    local content
    for content in 'libpocl.so.2\r\n' '\xef\xbb\xbflibpocl.so.2\n' '# PoCL\n libpocl.so.2 \n'; do
        printf '%b' "$content" >"$VENDORS/pocl.icd"
        diagnoses icd-malformed pocl.icd
        fixes Portable
    done
}

test_icd_malformed_beyond_repair_is_turned_off() {
    new_machine
    fake_pocl
    head -c 64 /dev/zero >"$VENDORS/zeros.icd"
    diagnoses icd-malformed zeros.icd
    fixes Portable
}

test_icd_unreadable() {
    new_machine
    fake_pocl
    chmod 600 "$VENDORS/pocl.icd"
    diagnoses icd-unreadable pocl.icd
    fixes Portable
    expect 1 login-as tester oclctl doctor --json
    assert_errors icd-unreadable
}

test_icd_unreadable_because_of_its_directory() {
    new_machine
    fake_pocl
    chmod 700 "$VENDORS"
    diagnoses icd-unreadable "$VENDORS"
    expect 1 login-as tester oclctl doctor --json
    assert_errors icd-unreadable
}

test_icd_dangling() {
    new_machine
    gpu 03 1002:744c amdgpu
    driver "$ROCM/libamdocl64.so" device=gfx1100
    icd amdocl64_60200_66.icd /opt/rocm-6.2.0/lib/libamdocl64.so
    diagnoses icd-dangling /opt/rocm-6.2.0/lib/libamdocl64.so
    fixes gfx1100
}

test_icd_dangling_after_its_package_was_removed() {
    new_machine
    fake_pocl
    icd mesa.icd libMesaOpenCL.so.1
    diagnoses icd-dangling libMesaOpenCL.so.1
    fixes Portable
}

test_icd_lib_not_on_path() {
    new_machine
    local sdk=/opt/AMDAPPSDK-3.0/lib/x86_64/sdk
    driver $sdk/libamdocl64.so device='Core i7' type=cpu
    library $sdk/libOpenCL.so.1 clGetPlatformIDs
    icd amdocl64.icd libamdocl64.so
    diagnoses icd-lib-not-on-path $sdk
    fixes 'Core i7'
}

test_icd_lib_not_on_path_because_ldconfig_was_not_run() {
    new_machine
    driver /var/opt/x/libx.so
    icd x.icd libx.so
    put /etc/ld.so.conf.d/x.conf /var/opt/x
    diagnoses icd-lib-not-on-path /var/opt/x
    expect 0 as-sudo oclctl fix --yes
    assert_works 'Fake GPU'
}

test_icd_duplicate() {
    new_machine
    gpu 03 1002:744c amdgpu
    rocm device=gfx1100
    ln -s rocm-6.4.1 /opt/rocm
    library_path rocm.conf /opt/rocm/lib
    icd amdocl64_60200_66.icd libamdocl64.so
    icd amdocl64_60300_39.icd /opt/rocm/lib/libamdocl64.so
    diagnoses icd-duplicate amdocl64_60200_66.icd amdocl64_60300_39.icd
    fixes gfx1100
}

test_icd_came_back() {
    new_machine
    fake_pocl
    rocm
    owned "$VENDORS/amdocl64.icd"
    expect 0 as-sudo oclctl disable rocm
    icd amdocl64.icd "$ROCM/libamdocl64.so"
    notices warning icd-came-back amdocl64.icd dpkg-divert
    expect 0 as-sudo oclctl fix icd-came-back --yes
    assert_works Portable
}
