# A kernel module that comes with the stack: not built, refused under Secure Boot, or broken by a suspend.
# shellcheck shell=bash
MODULES=/lib/modules/6.1.0-28-amd64

# secure_boot VALUE: the firmware's variable, after its four bytes of attributes.
secure_boot() {
    mkdir -p /sys/firmware/efi/efivars
    printf '%b' "\\06\\0\\0\\0\\0$1" >/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c
}

# geforce_without_module [KERNEL_DRIVER]: DKMS has built the module, and it is not loaded.
geforce_without_module() {
    gpu 03 10de:2484 "$@"
    nvidia fault=no-platform
    fake_pocl
    put $MODULES/updates/dkms/nvidia-current.ko.xz ''
    rm -f /var/lib/shim-signed/mok/MOK.der
    put /var/lib/dkms/mok.pub ''
}

test_secure_boot_is_named_with_the_key_to_enroll() {
    new_machine
    geforce_without_module
    secure_boot 1
    diagnoses kernel-module-not-loaded 'Secure Boot is on' 'sudo mokutil --import /var/lib/dkms/mok.pub'
    fix_leaves_it_alone 1
}

test_secure_boot_is_named_when_nouveau_has_taken_the_gpu() {
    new_machine
    geforce_without_module nouveau
    secure_boot 1
    diagnoses wrong-kernel-driver 'nouveau instead of nvidia' 'Secure Boot is on'
}

test_secure_boot_is_not_blamed_where_it_cannot_be_the_cause() {
    new_machine
    geforce_without_module
    secure_boot 0
    diagnoses kernel-module-not-loaded 'sudo modprobe nvidia'
    refute_says 'Secure Boot'
    secure_boot 1
    put /sys/kernel/security/lockdown '[none] integrity confidentiality'
    diagnoses kernel-module-not-loaded
    refute_says 'Secure Boot'
    rm /sys/kernel/security/lockdown
    pretend /proc/cmdline 'ro module_blacklist=nouveau,nvidia'
    diagnoses kernel-module-not-loaded module_blacklist
    refute_says 'Secure Boot'
}

test_a_module_that_is_not_built_for_this_kernel_is_named() {
    new_machine
    geforce_without_module
    secure_boot 1
    rm $MODULES/updates/dkms/*
    diagnoses kernel-module-not-loaded 'No nvidia module is installed for Linux 6.1.0-28-amd64'
    refute_says 'Secure Boot'
}

test_a_missing_module_comes_with_its_package() {
    new_machine
    distro ubuntu 24.04 6.1.0-28-amd64
    geforce_without_module
    rm $MODULES/updates/dkms/*
    diagnoses kernel-module-not-loaded "kernel's headers" 'sudo apt install nvidia-driver-580-open'
    rm "$LIB"/libnvidia-opencl.so*
    driver "$LIB/libnvidia-opencl.so.535.261.03" soname=libnvidia-opencl.so.1 fault=no-platform
    diagnoses kernel-module-not-loaded "kernel's headers"
    refute_says 'apt install'
}

test_a_driver_that_is_too_old_is_named_before_secure_boot() {
    new_machine
    gpu 03 10de:2b85
    driver "$LIB/libnvidia-opencl.so.535.261.03" soname=libnvidia-opencl.so.1 fault=no-platform
    icd nvidia.icd libnvidia-opencl.so.1
    secure_boot 1
    diagnoses runtime-too-old 570 535.261.03
    refute_says 'Secure Boot'
}

test_the_closed_module_is_named_on_a_gpu_that_needs_the_open_one() {
    new_machine
    distro ubuntu 24.04 6.8.0-51-generic
    gpu 03 10de:2b85 nvidia
    nvidia fault=no-devices
    package nvidia-driver-580 580.95.05
    diagnoses wrong-kernel-driver 'module in nvidia-driver-580.' 'sudo apt install nvidia-driver-580-open'
    rm "$GPU/driver"
    sed -i /^DRIVER=/d "$GPU/uevent"
    diagnoses wrong-kernel-driver 'sudo apt install nvidia-driver-580-open'
}

test_a_module_that_would_cost_another_gpu_says_so() {
    new_machine
    distro ubuntu 24.04 6.8.0-51-generic
    gpu 03 10de:1b80 nvidia
    gpu 04 10de:2b85 nvidia
    nvidia bus=3
    package nvidia-driver-580 580.95.05
    notices warning wrong-kernel-driver 'only if you can do without' 10de:1b80
}

suspended_geforce() {
    gpu 03 10de:2484 nvidia
    put /sys/power/suspend_stats/success 2
    nvidia "$@"
}

test_lost_after_suspend() {
    new_machine
    suspended_geforce fault=no-context
    diagnoses lost-after-suspend 'sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm'
    fix_leaves_it_alone 1
    nvidia fault=no-platform
    diagnoses lost-after-suspend
}

test_a_suspend_is_not_blamed_for_other_faults() {
    new_machine
    suspended_geforce fault=no-compiler
    diagnoses build-fails
    nvidia hidden_by=CUDA_VISIBLE_DEVICES
    put /etc/environment CUDA_VISIBLE_DEVICES=7
    diagnoses loader-env-override CUDA_VISIBLE_DEVICES
    rm /etc/environment
    nvidia fault=no-context
    put /sys/power/suspend_stats/success 0
    diagnoses queue-creation-fails
}

test_the_module_is_sought_where_modprobe_seeks_it() {
    new_machine
    geforce_without_module
    rm $MODULES/updates/dkms/*
    seq -f 'kernel/drivers/misc/filler-%.0f.ko.xz: kernel/lib/crc16.ko.xz' 30000 >$MODULES/modules.dep
    echo 'kernel/drivers/platform/x86/nvidia-wmi-ec-backlight.ko.xz:' >>$MODULES/modules.dep
    echo 'kernel/drivers/video/fbdev/nvidia/nvidiafb.ko.xz:' >>$MODULES/modules.dep
    diagnoses kernel-module-not-loaded 'No nvidia module is installed'
    echo 'extra/drivers/video/nvidia/open/nvidia.ko.xz: kernel/drivers/gpu/drm/drm.ko.xz' >>$MODULES/modules.dep
    diagnoses kernel-module-not-loaded 'sudo modprobe nvidia'
    refute_says 'No nvidia module'
}

test_a_companion_module_is_not_the_driver() {
    new_machine
    geforce_without_module
    rm $MODULES/updates/dkms/*
    printf 'extra/nvidia-%s.ko:\n' fs peermem current-uvm tesla-470-drm >$MODULES/modules.dep
    diagnoses kernel-module-not-loaded 'No nvidia module is installed'
    echo 'updates/dkms/nvidia-tesla-470.ko:' >>$MODULES/modules.dep
    diagnoses kernel-module-not-loaded 'sudo modprobe nvidia'
}
