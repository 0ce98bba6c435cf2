argument_specs:
  main:
    short_description: Install oclctl, and hold a host to a set of ICDs or to a profile
    options:
      oclctl_package_file:
        type: str
        description: A package file on the controller. Without it, oclctl comes from the host's repositories.
      oclctl_setup:
        type: bool
        description: First run `oclctl setup`, which installs a driver for each GPU that has none.
      oclctl_icds:
        type: list
        elements: str
        description: Names for `oclctl use`.
      oclctl_profile:
        type: str
        description: For `oclctl profile apply`, a profile's id or an .ini file on the controller.
      oclctl_only:
        type: bool
        description: Turn every other ICD off, not just the rivals.
      oclctl_hold:
        type: bool
        description: Keep the rivals of `oclctl_icds` off through package upgrades, as `oclctl use --hold` does.
      oclctl_held_icds:
        type: list
        elements: str
        description: Names for `oclctl disable --hold`, which runs last.
      oclctl_user:
        type: str
        description: The account that OpenCL must work for. By default, the one that Ansible logs in as.
      oclctl_timeout:
        type: float
        description: Seconds for each device.
