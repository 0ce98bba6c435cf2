# `make lint` checks every C file and shell script, tests included. `make format` lays the C files out.
LINTED = $(wildcard $(shell git ls-files --cached --others --exclude-standard))
TIDY_TARGETS = $(patsubst %,tidy/%,$(filter %.c,$(LINTED)))
SHELL_SCRIPTS = $(shell grep -lE '^.(!/.*\b(ba)?sh\b| shellcheck shell=)' $(filter-out %.md,$(LINTED)))

.PHONY: lint lint-format lint-shell lint-warnings lint-tidy format

lint: lint-format lint-shell lint-warnings lint-tidy

format:
	@clang-format -i $(filter %.c %.h,$(LINTED))

lint-format:
	@clang-format --dry-run -Werror $(filter %.c %.h,$(LINTED))

lint-shell:
	@shellcheck $(SHELL_SCRIPTS)

lint-warnings:
	@$(MAKE) -s all BUILD=$(BUILD)/strict WARNINGS='$(WARNINGS) -Werror'

lint-tidy:
	@$(MAKE) -s -k $(TIDY_TARGETS)

# clang-tidy counts on stderr the warnings that it hides, so that is shown only on failure.
tidy/%.c:
	@output=$$(clang-tidy --quiet $*.c -- $(OUR_CFLAGS) 2>&1) || { printf '%s\n' "$$output"; exit 1; }
