# `make check` builds and runs the tests; ONLY= takes the patterns of tests/run. tests/README.md has the rest.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
JSON_MANUAL := $(BUILD)/tests/support/json_manual
MANAGE := $(BUILD)/tests/support/manage
FAKE_DRIVER := $(BUILD)/tests/fake_driver.o
# Without CFLAGS: a sanitized driver would load only into a sanitized program.
SUPPORT_CFLAGS := -std=c11 -D_GNU_SOURCE -O1 $(WARNINGS) -Wno-unused-parameter
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

.PHONY: check check-all check-sanitized test-programs json-manual

check: test-programs
	@BUILD=$(BUILD) tests/run $(TEST_OPTIONS) $(ONLY)

check-all:
	@tests/check-all

check-sanitized:
	@$(MAKE) --no-print-directory check BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZE)' \
		EXTRA_OBJECTS=$(BUILD)/sanitized/tests/support/sanitizer_options.o

test-programs: $(if $(wildcard src/main.c),$(BUILD)/oclctl) $(UNIT_TESTS) $(FAKE_DRIVER) $(BUILD)/tests/witness \
		$(JSON_MANUAL) $(MANAGE)
	@mkdir -p $(BUILD)/tests/cache

json-manual: $(JSON_MANUAL)
	$< >docs/json.md

$(UNIT_TESTS) $(JSON_MANUAL) $(MANAGE): %: %.o $(CORE_OBJECTS) $(EXTRA_OBJECTS)
	$(call brief,LD) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(OUR_LIBS) $(shell $(PKG_CONFIG) --libs cmocka) $(LDLIBS)

# One object, which lib/drivers.sh links with each driver's settings.
$(FAKE_DRIVER): $(wildcard tests/support/fake_*) tests/support/opencl_c.h
	@mkdir -p $(@D)
	$(call brief,CC) $(CC) $(SUPPORT_CFLAGS) -fPIC -fvisibility=hidden -r -nostdlib -o $@ $(filter %.c,$^)

$(BUILD)/tests/witness: tests/support/witness.c
	@mkdir -p $(@D)
	$(call brief,CC) $(CC) $(SUPPORT_CFLAGS) -o $@ $< -lOpenCL

-include $(UNIT_TESTS:=.d) $(JSON_MANUAL).d $(MANAGE).d
