# `make bench` prints the table of tests/bench/README.md; ONLY= names some of its parts. It needs root, for a mount namespace.
BENCH_TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))

.PHONY: bench bench-programs

bench:
	@packaging/install-deps build test bench
	@$(MAKE) -s $(PARALLEL_MAKE_FLAGS) bench-programs
	@BUILD=$(BUILD) tests/bench/run $(ONLY)

bench-programs: test-programs $(BENCH_TOOLS)

$(BENCH_TOOLS): $(BUILD)/%: %.c
	@mkdir -p $(@D)
	$(call brief,CC) $(CC) $(SUPPORT_CFLAGS) -o $@ $< -lutil
