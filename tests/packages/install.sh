# Each way to install, in a throwaway machine. `make check-packages` builds the tarball, the .deb and origin.git.
# shellcheck shell=bash

bare_machine() {
    new_machine
    whole_databases
    rm /usr/local/bin/oclctl
}

# does_the_main_job PROGRAM
does_the_main_job() {
    mesa_and_pro
    remember
    expect 0 as-sudo "$1" use pro
    assert_works Ellesmere 'GeForce RTX 3070'
    expect 0 login-as tester "$1" doctor
    expect 0 as-sudo "$1" undo
    assert_unchanged
}

# The list of files in $stdout has all that a user looks for.
assert_complete() {
    assert_says bin/oclctl man1/oclctl.1 completions/oclctl _oclctl oclctl.fish commands.md \
        systemd/system/oclctl-test.{service,timer} oclctl/ansible/{site.yml,roles/oclctl/tasks/main.yml}
    refute_says .wants
}

# assert_links_lead_somewhere FOLDER
assert_links_lead_somewhere() {
    local target
    while read -r target; do
        assert_exists "$1/$target"
    done < <(grep -ohP '\]\(\K(?!https?:)[^)#]+' "$1"/*.md)
}

test_a_clone_builds_with_clang_installs_elsewhere_and_uninstalls() {
    bare_machine
    needs git clang
    git clone -q "file://$BUILD/origin.git" clone
    local make=(env -u BUILD make -s -C clone CC=clang CFLAGS=-Werror PREFIX=/opt/tools)
    "${make[@]}" -j2 install DESTDIR="$SCRATCH/staged here"
    assert_absent /opt/tools
    (umask 077 && "${make[@]}" install)
    diff -r /opt/tools 'staged here/opt/tools'
    expect 0 login-as tester find /opt/tools -type f -readable
    assert_complete
    assert_links_lead_somewhere /opt/tools/share/doc/oclctl
    grep -qx 'ExecStart=/opt/tools/bin/oclctl test --all-gpus' /opt/tools/lib/systemd/system/oclctl-test.service
    mv clone gone
    does_the_main_job /opt/tools/bin/oclctl
    mv gone clone
    "${make[@]}" uninstall
    assert_equal "$(find /opt/tools ! -type d -o -name oclctl)" ''
}

test_the_deb_installs_works_and_purges() {
    bare_machine
    remember
    expect 0 dpkg --install "$BUILD"/oclctl_*.deb
    assert_unchanged
    expect 0 dpkg --listfiles oclctl
    assert_complete
    dpkg-deb --extract "$BUILD"/oclctl_*.deb unpacked
    assert_links_lead_somewhere unpacked/usr/share/doc/oclctl
    assert_absent /etc/systemd/system/timers.target.wants/oclctl-test.timer
    does_the_main_job /usr/bin/oclctl
    expect 0 dpkg --purge oclctl
    assert_absent /usr/bin/oclctl /usr/share/doc/oclctl
}

test_the_deb_passes_lintian_and_needs_no_loader() {
    needs lintian
    expect 0 lintian --allow-root --fail-on error,warning "$BUILD"/oclctl_*.deb
    expect 0 dpkg-deb --field "$BUILD"/oclctl_*.deb Depends
    assert_says libc6 libpci3 libinih1 libjansson4 libelf1
    refute_says opencl ocl-icd
}

# Without dependency checks, here and for the PKGBUILD: Debian's rpm and makepkg know of no installed package.
test_the_rpm_builds_and_its_program_works() {
    bare_machine
    needs rpmbuild rpmlint bsdtar
    expect 0 env -u BUILD rpmbuild -tb --nodeps --define "_topdir $SCRATCH/rpm" "$BUILD"/oclctl-*.tar.gz
    expect 0 rpmlint "$TESTS/../packaging/oclctl.spec"
    expect 0 rpm --query --list --requires --package rpm/RPMS/*/oclctl-[0-9]*.rpm
    assert_complete
    assert_says LICENSE libpci.so.3 libinih.so
    bsdtar -xf rpm/RPMS/*/oclctl-[0-9]*.rpm -C /opt
    does_the_main_job /opt/usr/bin/oclctl
}

test_the_pkgbuild_builds_and_its_program_works() {
    bare_machine
    needs makepkg bsdtar fakeroot
    install -o tester -t /home/tester "$TESTS/../packaging/PKGBUILD" "$BUILD"/oclctl-*.tar.gz
    expect 0 login-as tester env -C /home/tester MAKEFLAGS=-j2 PACMAN=true makepkg --nodeps
    expect 0 bsdtar -xvf /home/tester/oclctl-[0-9]*.pkg.tar* -C /opt
    assert_complete
    does_the_main_job /opt/usr/bin/oclctl
}

# A tree with Rusticl, whose version only a package manager can tell.
tree_with_mesa() {
    new_tree
    distro "$@" 6.12.0
    driver /usr/lib/libRusticlOpenCL.so.1
    icd rusticl.icd /usr/lib/libRusticlOpenCL.so.1
}

test_a_version_comes_from_rpm_which_is_not_asked_without_a_database() {
    tree_with_mesa fedora 42
    needs rpm rpmbuild
    mkdir -p "$ROOT/var/lib/rpm"
    remember
    expect 0 oclctl status --json
    assert_json '.icds[0].version == null'
    assert_unchanged
    printf '%s\n' 'Name: mesa-libOpenCL' 'Version: 25.0.7' 'Release: 2' 'Summary: x' 'License: MIT' '%description' \
        '%files' >mesa.spec
    expect 0 rpmbuild -bb --define "_topdir $SCRATCH/rpm" mesa.spec
    expect 0 rpm --dbpath "$ROOT/var/lib/rpm" --install --justdb --nodeps rpm/RPMS/*/mesa-*.rpm
    expect 0 oclctl status --json
    assert_json '.icds[0].version == "25.0.7"'
}

test_a_version_comes_from_pacman() {
    tree_with_mesa arch ''
    needs pacman
    put /var/lib/pacman/local/ALPM_DB_VERSION 9
    put /var/lib/pacman/local/opencl-mesa-1:25.1.4-1/desc %NAME% opencl-mesa '' %VERSION% 1:25.1.4-1 ''
    expect 0 oclctl status --json
    assert_json '.icds[0].version == "25.1.4"'
}
