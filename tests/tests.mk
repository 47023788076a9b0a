# make test            the unit tests and the tool's tests. RUNNER=qemu-aarch64 runs a cross build.
# make test-install    installs from the tarball and from a clone, and builds the examples on that
# make test-mutants    breaks each term of the kernel in turn, and expects the tests to notice
# make test-dispatch   runs on old x86 CPU models; needs qemu-x86_64
# make fuzz            each fuzzer for FUZZ_SECONDS; needs clang
# make lint            clang-format, clang-tidy, shellcheck, ruff and mypy

.PHONY: test test-unit test-cli test-install test-mutants test-dispatch fuzz lint

wrap = $(foreach name,$(1),-Wl,--wrap=$(name))
WRAPPED := malloc calloc realloc pthread_create

$(BUILD)/unit: $(call objects_of,tests/unit/*.c) $(JUDGE_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK) $(call wrap,$(WRAPPED)) $^ -o $@

test-unit: $(BUILD)/unit
	$(RUNNER) $(BUILD)/unit
