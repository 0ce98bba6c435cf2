# The rules of known programs, by their version: what they refuse, which device they take, and what a change costs them.
# shellcheck shell=bash
DARKTABLERC=/home/tester/.config/darktable/darktablerc

radeon() {
    gpu 03 1002:67df amdgpu
    rocm device=gfx803 maker='Advanced Micro Devices, Inc.' "$@"
}

for_program() { expect "$1" as-sudo oclctl doctor --json --timeout 120 --for "${@:2}"; }

# installed PACKAGE VERSION: in place of the version before.
installed() {
    sed -i "/^Package: $1\$/,/^\$/d" /var/lib/dpkg/status
    package "$1" "$2"
}

test_a_program_gets_one_verdict_wherever_it_is_asked_about() {
    new_machine
    radeon fault=wrong-result only_with=read_imageui
    program /usr/bin/darktable
    program /usr/bin/hashcat
    doctor 0 --timeout 120
    assert_json '[.programs[] | select(.path == "/usr/bin/darktable" or .id == "hashcat") | .verdict] == ["no", "yes"]'
    for_program 1 darktable
    for_program 0 hashcat
    expect 1 as-sudo oclctl test --for darktable --timeout 120
}

test_darktable_is_judged_by_its_version() {
    new_machine
    radeon memory_mib=600
    install /bin/true /usr/bin/darktable
    installed darktable 4.2.1-4
    for_program 0 darktable
    installed darktable 5.4.1-1
    for_program 1 darktable
    assert_finding error program-needs-unmet '800 MiB'
    rm "$VENDORS/amdocl64.icd"
    rusticl
    for_program 1 darktable
    assert_finding error program-switched-off 'by default' clplatform_rusticl
    installed darktable 4.2.1-4
    for_program 0 darktable
}

test_darktable_turns_off_intels_platform_and_single_devices() {
    new_machine
    gpu 03 8086:56a0 i915
    neo device='Intel(R) Arc(TM) A770 Graphics'
    install /bin/true /usr/bin/darktable
    put $DARKTABLERC clplatform_intelropenclhdgraphics=FALSE
    for_program 1 darktable
    assert_errors program-switched-off
    local key=cldevice_v5_intelropenclgraphicsintelrarctma770graphics
    put $DARKTABLERC clplatform_other=FALSE "$key=0 250 0 16 16 128 1 1 0.000 0.000 0.250"
    for_program 1 darktable
    assert_finding error program-switched-off 'this device' "word 8 of $key"
    bash -c "$(json '.advice[0].command')"
    assert_file $DARKTABLERC clplatform_other=FALSE "$key=0 250 0 16 16 128 1 0 0.000 0.000 0.250"
    for_program 0 darktable
}

test_hashcat_refuses_by_its_version_unless_it_is_forced() {
    new_machine
    radeon driver_version=2841.4
    program /opt/hashcat-6.2.6/hashcat.bin
    program /opt/hashcat-7.1.2/hashcat.bin
    for_program 0 /opt/hashcat-6.2.6/hashcat.bin
    for_program 1 /opt/hashcat-7.1.2/hashcat.bin
    assert_finding error program-needs-unmet 3000 '--force overrides'
    expect 0 as-sudo oclctl doctor --timeout 120 -- /opt/hashcat-7.1.2/hashcat.bin --force
}

test_folding_at_home_is_judged_by_its_version_and_its_list() {
    new_machine
    radeon
    install /bin/true /usr/bin/fah-client
    rm "$LIB/libOpenCL.so"
    update_cache
    installed fah-client 8.4.9
    for_program 1 folding-at-home
    assert_errors loader-dev-link-missing
    installed fah-client 8.5.6
    for_program 0 folding-at-home
    put /var/lib/fah-client/gpus.json '[{"vendor": 4098, "device": 26591, "species": 5}]'
    for_program 0 folding-at-home
    put /var/lib/fah-client/gpus.json '[{"vendor": 4098, "device": 26591, "species": 0}]'
    for_program 1 folding-at-home
    assert_finding error program-device-choice gpus.json
}

test_a_program_that_can_use_cuda_is_not_said_to_lack_the_gpu() {
    new_machine
    gpu 03 10de:2484 nvidia
    nvidia lacks=doubles
    install /bin/true /usr/bin/fah-client
    for_program 1 folding-at-home
    assert_json '.program.verdict == "no"'
    library "$LIB/libcuda.so.1" cuInit
    for_program 1 folding-at-home
    assert_json '.program.verdict == "untested" and (.summary | test("through OpenCL.*CUDA"))'
    installed fah-client 8.4.9
    for_program 1 folding-at-home
    assert_json '.program.verdict == "no"'
}

# chooses STATUS PROGRAM [VARIABLE]
chooses() { expect "$1" login-as tester env "${@:3}" oclctl doctor --json --timeout 120 --for "$2"; }

# A variable or an option that names the device counts, and its remedy works.
test_program_device_choice() {
    new_machine
    radeon
    fake_pocl
    local value
    for value in :CPU: disabled Portable:: :GPU:gfx900 amd::; do
        chooses 1 opencv OPENCV_OPENCL_DEVICE=$value
        assert_finding error program-device-choice "is $value" ':gpu:gfx803'
    done
    for value in '' :dgpu: AMD::0 'AMD Accelerated Parallel Processing:gpu:gfx803'; do
        chooses 0 opencv OPENCV_OPENCL_DEVICE="$value"
    done
    for value in portable 1:0 amd:nothing; do
        chooses 1 pyopencl PYOPENCL_CTX=$value
        assert_finding error program-device-choice PYOPENCL_CTX=0
    done
    for value in 0 amd:GFX 0:0; do chooses 0 pyopencl PYOPENCL_CTX=$value; done
}

test_ffmpeg_needs_one_of_two_devices_named() {
    new_machine
    radeon
    program /usr/bin/ffmpeg
    for_program 0 ffmpeg
    assert_json '.findings == []'
    fake_pocl
    for_program 0 ffmpeg
    assert_finding warning program-device-choice 'finds 2' opencl:0.0
    assert_json '.summary | test("only if")'
    expect 1 as-sudo oclctl doctor --json --timeout 120 -- ffmpeg -init_hw_device opencl=gpu
    assert_errors program-device-choice
    expect 1 as-sudo oclctl doctor --json --timeout 120 -- ffmpeg -init_hw_device opencl:1.0
    expect 0 as-sudo oclctl doctor --json --timeout 120 -- ffmpeg -init_hw_device opencl=gpu:0.0
    expect 1 as-sudo oclctl doctor --json --timeout 120 -- ffmpeg -init_hw_device opencl:,device_type=cpu
    expect 0 as-sudo oclctl doctor --json --timeout 120 -- ffmpeg -init_hw_device opencl:,device_type=gpu
    mv "$VENDORS"/pocl.icd{,.disabled}
    expect 0 as-sudo oclctl enable --dry-run --timeout 120 pocl.icd
    assert_says 'ffmpeg loses the GPU'
}

test_a_plan_names_the_installed_programs_that_lose_the_gpu() {
    new_machine
    radeon
    clover device=Polaris lacks=images
    mv "$VENDORS"/mesa.icd{,.disabled}
    expect 0 as-sudo oclctl use --dry-run --json --timeout 120 mesa.icd
    refute_says darktable
    program /usr/bin/darktable
    program /usr/bin/hashcat
    local options
    for options in --dry-run --yes; do
        expect 0 as-sudo oclctl use $options --json --timeout 120 mesa.icd
        assert_json 'any(.warnings[]; test("^darktable loses the GPU.*no image support"))'
        refute_says hashcat
    done
    expect 0 as-sudo oclctl enable --yes --json --timeout 120 amdocl64.icd
    refute_says darktable
    expect 0 as-sudo oclctl disable --yes --json --timeout 120 amdocl64.icd
    assert_json 'any(.warnings[]; test("^darktable does not get the GPU"))'
}

test_a_wrong_cosine_fails_a_program_and_a_rough_root_of_doubles_does_not() {
    new_machine
    radeon miscompiles='cos(' as='sin('
    expect 1 as-sudo oclctl test --thorough --timeout 120
    assert_says 'wrong values of cos'
    for_program 1 hashcat
    rocm miscompiles='sqrt(x * x)' as='(double)sqrt((float)(x * x))'
    for_program 0 folding-at-home
    assert_finding warning program-limited 'sqrt of doubles'
}

test_programs_and_shells_with_the_same_view_share_one_process() {
    new_machine
    install -m 666 /dev/null /tmp/loads
    radeon log=/tmp/loads
    program /usr/bin/darktable
    program /usr/bin/hashcat
    library /opt/same/libsame.so.1.0 same -Wl,-soname,libsame.so.1
    library_path same.conf /opt/same
    expect 0 login-as tester env LD_LIBRARY_PATH=/opt/same:/opt/absent oclctl doctor --timeout 120
    assert_equal "$(wc -l </tmp/loads)" 1
}
