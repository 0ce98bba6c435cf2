# Mesa's and Intel's real drivers, in the tree of tests/check-drivers. The GPU and its kernel driver are pretended:
# the drivers list a device and compile for it, but NONE EXECUTES A KERNEL, so what is read back is always wrong.
# shellcheck shell=bash
# shellcheck disable=SC2034 # the tests and the parts use them
PRELUDES=/usr/local/lib/preludes
# Mesa's shim puts its GPU here, whatever /sys says.
RADEON=0000:04:00.0
INTEL=0000:00:00.0

# As new_machine, but the real drivers stay. None is registered.
new_real_machine() {
    [[ -e $LIB/libamdgpu_noop_drm_shim.so ]] || skip "this needs 'make check-drivers'"
    enter_machine
    mv /etc/OpenCL/vendors "$SCRATCH/packaged"
    rm -f /etc/environment
    add_accounts
    furnish_etc
    blank_the_rest
    distro debian 13 6.12.48+deb13-amd64
    compile_library $PRELUDES/prelude.so "$(<"$TESTS/drivers/prelude.c")" -D_GNU_SOURCE
    put /etc/ld.so.preload $PRELUDES/prelude.so
}

# register NAME...: the .icd files of Debian's packages: rusticl, mesa (which is Clover) or intel.
register() {
    local name
    for name; do cp "$SCRATCH/packaged/$name.icd" "$VENDORS/"; done
}

# real_radeon PCI_DEVICE CHIP: a chip that Mesa's shim knows; another name aborts the driver. There can be only one.
real_radeon() {
    local shim=-l:libamdgpu_noop_drm_shim.so pipes=$LIB/gallium-pipe
    gpu 04 "1002:$1" amdgpu
    echo "AMDGPU_GPU_ID=$2" | tee $PRELUDES/lib{Mesa,Rusticl}OpenCL.so.1.variables >/dev/null
    library $PRELUDES/libRusticlOpenCL.so.1.so prelude $shim -l:libRusticlOpenCL.so.1
    # Clover would open its radeonsi later, and out of the shim's reach.
    library $PRELUDES/libMesaOpenCL.so.1.so prelude $shim -l:libMesaOpenCL.so.1 \
        "-L$pipes" "-Wl,-rpath,$pipes" -l:pipe_radeonsi.so
}

# A Tiger Lake GPU. The runtime's own debug keys make it write its commands to a file instead of to a GPU.
real_intel() {
    gpu 00 8086:9a49 i915
    put $PRELUDES/libigdrcl.so.variables NEOReadDebugKeys=1 SetCommandStreamReceiver=1 ProductFamilyOverride=tgllp \
        ForceDeviceId=9a49 AUBDumpCaptureFileName=/dev/null
}

# lists [FILE=GPU...]: `devices` gives one device for each of these and no other, and says of each what clinfo says.
# GPU is a PCI address, "cpu", or "untied".
lists() {
    local theirs
    expect 0 login-as tester clinfo --raw
    theirs=$(jq -nRS -f "$TESTS/drivers/clinfo.jq" <<<"$stdout")
    expect $(($# ? 0 : 1)) as-sudo oclctl devices --json
    diff -u - <(json -S '{platforms, devices: [.devices[] | del(.icd, .gpu, .library)]}') <<<"$theirs" >&2 ||
        fail "clinfo (-) and oclctl (+) disagree"
    assert_equal "$(json '[.devices[] | "\(.icd)=\(.gpu // if .type == "cpu" then "cpu" else "untied" end)"] | sort[]')" \
        "$(printf '%s\n' "$@" | LC_ALL=C sort)"
}
