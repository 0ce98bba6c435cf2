# `make fuzz` runs each libFuzzer target in tests/fuzz for FUZZ_SECONDS; ONLY= names some of them.
# What it learns stays in build/fuzz/corpus for the next run, and an input that fails is saved in build/fuzz.
FUZZ_SECONDS ?= 120
FUZZ_OPTIONS ?= -max_total_time=$(FUZZ_SECONDS)
FUZZERS := $(filter-out fuzz,$(basename $(notdir $(wildcard tests/fuzz/*.c))))
FUZZ_PROGRAMS := $(FUZZERS:%=$(BUILD)/tests/fuzz/%)

FUZZ_MAKE = $(MAKE) -s $(PARALLEL_MAKE_FLAGS) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g $(SANITIZE) -fsanitize=fuzzer-no-link'
# Every unit test, and enough end-to-end tests to reach the command line, the probes, a change and the app.
SANITIZED_SAMPLE := unit/ e2e/cli: e2e/devices: e2e/fix: e2e/probe: e2e/screen_uses: e2e/odd_input:test_odd

.PHONY: fuzz check-sanitized-sample

fuzz:
	@packaging/install-deps build fuzz
	+@$(FUZZ_MAKE) -k $(addprefix fuzz/,$(or $(ONLY),$(FUZZERS)))

# With the fuzzers' objects, which have the sanitizers already, so that CI compiles once for both.
check-sanitized-sample:
	@packaging/install-deps build test fuzz
	+@$(FUZZ_MAKE) check ONLY='$(SANITIZED_SAMPLE)' EXTRA_OBJECTS=$(BUILD)/fuzz/tests/support/sanitizer_options.o

$(FUZZ_PROGRAMS): %: %.o $(BUILD)/tests/fuzz/fuzz.o $(CORE_OBJECTS)
	$(call brief,LD) $(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(OUR_LIBS) $(LDLIBS)

fuzz/%: $(BUILD)/tests/fuzz/%
	@mkdir -p $(BUILD)/corpus/$*
	@$< $(FUZZ_OPTIONS) -max_len=4096 -timeout=20 -artifact_prefix=$(BUILD)/$*- \
		$(BUILD)/corpus/$* tests/fuzz/seeds/$* 2>$(BUILD)/$*.log || { grep -v '^#' $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"

-include $(FUZZ_PROGRAMS:=.d)
