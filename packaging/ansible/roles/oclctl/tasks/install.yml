- name: Install the .deb
  ansible.builtin.apt:
    deb: "{{ oclctl_folder.path }}/{{ oclctl_package_file | basename }}"
  when: oclctl_package_file.endswith('.deb')
  register: oclctl_deb

- name: Install the package
  ansible.builtin.package:
    name: "{{ oclctl_folder.path ~ '/' ~ oclctl_package_file | basename if oclctl_package_file else 'oclctl' }}"
    state: present
  when: not oclctl_package_file.endswith('.deb')
  register: oclctl_other
