# `make fuzz` runs each libFuzzer target in tests/fuzz for FUZZ_SECONDS; ONLY= names some of them.
# What it learns stays in build/fuzz/corpus for the next run, and an input that fails is saved in build/fuzz.
FUZZ_SECONDS ?= 120
FUZZ_OPTIONS ?= -max_total_time=$(FUZZ_SECONDS)
FUZZERS := $(filter-out fuzz,$(basename $(notdir $(wildcard tests/fuzz/*.c))))
FUZZ_PROGRAMS := $(FUZZERS:%=$(BUILD)/tests/fuzz/%)

.PHONY: fuzz

fuzz:
	@packaging/install-deps build fuzz
	@$(MAKE) -s -k $(PARALLEL_MAKE_FLAGS) $(addprefix fuzz/,$(or $(ONLY),$(FUZZERS))) BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='-O1 -g $(SANITIZE) -fsanitize=fuzzer-no-link'

$(FUZZ_PROGRAMS): %: %.o $(BUILD)/tests/fuzz/fuzz.o $(CORE_OBJECTS)
	$(call brief,LD) $(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(OUR_LIBS) $(LDLIBS)

fuzz/%: $(BUILD)/tests/fuzz/%
	@mkdir -p $(BUILD)/corpus/$*
	@$< $(FUZZ_OPTIONS) -max_len=4096 -timeout=20 -artifact_prefix=$(BUILD)/$*- \
		$(BUILD)/corpus/$* tests/fuzz/seeds/$* 2>$(BUILD)/$*.log || { grep -v '^#' $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"

-include $(FUZZ_PROGRAMS:=.d)
