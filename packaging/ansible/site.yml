# ansible-playbook -i HOSTS site.yml. The inventory sets the variables of roles/oclctl/meta/argument_specs.yml.
- name: Hold each host to its OpenCL set-up
  hosts: all
  become: true
  roles:
    - oclctl
