# The man page is docs/oclctl.1.in with the lists of commands and options filled in.
all test-programs: $(BUILD)/oclctl.1

$(BUILD)/oclctl.1: packaging/manual.awk src/cli/commands.c src/cli/arguments.c docs/oclctl.1.in
	@mkdir -p $(@D)
	$(call brief,GEN) awk -f $^ >$@
