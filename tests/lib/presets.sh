# Parts and machines that many tests share. Call new_tree or new_machine first.
# shellcheck shell=bash
PRO=/opt/amdgpu-pro/lib/x86_64-linux-gnu
ROCM=/opt/rocm-6.4.1/lib

# The real PoCL, whose platform is "Portable Computing Language".
pocl() {
    [[ -z $ROOT ]] || driver "$LIB/libpocl.so.2"
    icd pocl.icd libpocl.so.2
}

# A stand-in in its place, for a test that only needs a driver that works. The real one loads LLVM in every probe.
fake_pocl() {
    driver "$(readlink -f "$LIB/libpocl.so.2")" soname=libpocl.so.2 platform='Portable Computing Language' \
        maker='The pocl project' device=cpu type=cpu vendor=0x10006 "$@"
    icd pocl.icd libpocl.so.2
}

# Each of these installs and registers a stand-in for that stack, and takes the settings of `driver`.
rusticl() {
    driver "$LIB/libRusticlOpenCL.so.1.0.0" soname=libRusticlOpenCL.so.1 platform=rusticl "$@"
    icd rusticl.icd libRusticlOpenCL.so.1
}

clover() {
    driver "$LIB/libMesaOpenCL.so.1.0.0" soname=libMesaOpenCL.so.1 platform=Clover "$@"
    icd mesa.icd libMesaOpenCL.so.1
}

rocm() {
    driver "$ROCM/libamdocl64.so" platform='AMD Accelerated Parallel Processing' "$@"
    icd amdocl64.icd "$ROCM/libamdocl64.so"
}

# rocm_failing_once_on FAULT: it is off, so its rehearsal passes, and only its confirmation meets the fault.
rocm_failing_once_on() {
    rocm fault="$1" fault_if="$VENDORS/amdocl64.icd"
    mv "$VENDORS"/amdocl64.icd{,.disabled}
}

neo() {
    driver "$LIB/intel-opencl/libigdrcl.so" platform='Intel(R) OpenCL Graphics' vendor=0x8086 "$@"
    icd intel.icd "$LIB/intel-opencl/libigdrcl.so"
}

nvidia() {
    driver "$LIB/libnvidia-opencl.so.580.95.05" soname=libnvidia-opencl.so.1 platform='NVIDIA CUDA' vendor=0x10de "$@"
    icd nvidia.icd libnvidia-opencl.so.1
}

# A Radeon served by Mesa, and a GeForce. AMD's PRO driver is switched off, and its directory is not on the path.
mesa_and_pro() {
    distro ubuntu 24.04 6.8.0-51-generic
    gpu 03 1002:67df amdgpu
    gpu 04 10de:2484 nvidia
    rusticl device='Radeon RX 580'
    nvidia device='GeForce RTX 3070' bus=4
    library $PRO/libamd_comgr.so.2 comgr
    driver $PRO/libamdocl-orca64.so platform='AMD Accelerated Parallel Processing' device=Ellesmere \
        links=$PRO/libamd_comgr.so.2 calls=comgr
    icd amdocl-orca64.icd.disabled libamdocl-orca64.so
}

# rusticl_profile ID GPUS DRIVER: a good profile of this machine's own, which has Rusticl list those GPUs.
rusticl_profile() {
    put "/etc/oclctl/profiles/$1.ini" "[profile $1]" 'title = Rusticl' 'verdict = good' 'stack = rusticl' "gpus = $2" \
        "variable = RUSTICL_ENABLE=$3" 'evidence = distro' 'shown = list' 'source = a test' 'date = 2026-12'
}
