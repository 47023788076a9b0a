# The rules for testing, fuzzing and linting. tests/README.md says what each target checks.
#
# make test       the unit tests and the tool's tests. RUNNER=qemu-aarch64 runs a cross build.
#                 UNIT='WORD...' picks unit tests by name, and CLI='NAME...' files of tests/cli.
#                 ONLY=WORD picks shell tests by name, also in test-NAME.
#                 TEST_JOBS tests run at once; the default is one for each CPU.
#                 TETRO_TEST_EMULATED=1 gives every unit test the emulated instruction sets too.
# make test-NAME  the slower tests of tests/slow/NAME.sh, which opens with what they are for
# make fuzz       each fuzzer for FUZZ_SECONDS or FUZZ_RUNS inputs, from FUZZ_SEED; needs clang.
#                 fuzz-NAME runs one, which also starts from tests/fuzz/seeds/NAME if that exists.
# make lint       the order of includes, clang-format, clang-tidy, shellcheck, ruff and mypy

.PHONY: test test-unit test-cli test-programs fuzz fuzzers lint lint-layers lint-scripts

test: test-unit test-cli

TEST_JOBS ?= $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

# $(call link_wrapped,SOURCES) links a program so that its calls go to the stand-ins that those
# sources define with WRAP. Apple's linker has no --wrap, so there tests/tools/wrap.sh compiles the
# callers again, which is slower.
WRAP_BY ?= $(if $(MACOS),compiler,linker)
WRAPPED_NAME := s/^WRAP([^,]*, \([a-z_0-9]*\),.*/\1/p
link_wrapped = $(call wrap_by_$(WRAP_BY),$(shell sed -n '$(WRAPPED_NAME)' $(1)))
wrap_by_linker = $(LINK) $(1:%=-Wl,--wrap=%) $^ -o $@
wrap_by_compiler = COMPILE=$(call quoted,$(COMPILE) $(EMULATES)) LINK=$(call quoted,$(LINK)) \
    sh tests/tools/wrap.sh $@ '$(1)' $^
quoted = '$(subst ','\'',$(1))'

RUN_TESTS = TEST_JOBS=$(TEST_JOBS) RUNNER='$(RUNNER)' SANITIZED='$(findstring -fsanitize,$(CFLAGS))' \
    CC='$(CC)' SIMDE_DIR='$(abspath $(or $(SIMDE_DIR),$(SIMDE:%/simde/simde-common.h=%)))' \
    bash tests/run.sh $(BUILD)

# On x86-64 the unit tests also get NEON and AVX-512, as plain C by way of SIMDe. They are slow to
# compile, so EMULATE= leaves them out.
EMULATE ?= $(filter x86_64,$(ARCH))
EMULATED_ISAS := $(if $(EMULATE),neon avx512)
EMULATES := $(if $(EMULATE),-DEMULATES_ISAS)
$(BUILD)/obj/tests/unit/isas.o: DEFINES := $(EMULATES)
EMULATED_OBJECTS := $(EMULATED_ISAS:%=$(BUILD)/obj/emulated-%.o)
EMULATION_avx512 := -include tests/unit/avx512_emulation.h
$(EMULATED_OBJECTS): $(BUILD)/obj/emulated-%.o: $(ISA_SOURCE) $(SETTINGS) | $(SIMDE)
	$(call step,CC) $(COMPILE) -O1 -g0 -fno-lto -fno-sanitize=all -Wno-psabi -Wno-pass-failed \
	    $(SIMDE_FLAGS) -DISA_$* -D$*_routines=emulated_$*_routines $(EMULATION_$*) -c $< -o $@

# The tool's objects with its main renamed, for test programs that have a main of their own.
TOOL_PARTS := $(filter-out %/tool/main.o,$(TOOL_OBJECTS)) $(BUILD)/obj/renamed-main.o
$(BUILD)/obj/renamed-main.o: src/tool/main.c $(SETTINGS)
	$(call step,CC) $(COMPILE) -Dmain=tool_main -Wno-missing-prototypes -c $< -o $@

$(BUILD)/unit: $(EMULATED_OBJECTS) $(LIBRARY_OBJECTS) $(GENERATOR_OBJECTS) \
    $(call objects_of,tests/unit/*.c tests/tools/mistakes.c)
	$(call step,LINK) $(call link_wrapped,tests/tools/wrappers.h tests/unit/*.c)

FAULTY_SOURCES := $(wildcard tests/tools/faulty*.c)
$(BUILD)/faulty: $(call objects_of,$(FAULTY_SOURCES)) $(TOOL_OBJECTS)
	$(call step,LINK) $(call link_wrapped,tests/tools/wrappers.h $(FAULTY_SOURCES))

# --wrap misses calls between files that link-time optimisation has merged.
$(call objects_of,tests/*/*.c src/tool/io/*.c src/tool/folders/*.c src/tool/jobs/*.c): NO_LTO := -fno-lto

# Each file of tests/tools that has a main is a program, which may call the library and the tool.
TOOL_MAINS := $(shell grep -l '^int main' tests/tools/*.c)
LINUX_ONLY := $(if $(findstring linux,$(MACHINE)),,$(shell grep -l '^.include <linux/' $(TOOL_MAINS)))
TEST_TOOLS := $(patsubst tests/tools/%.c,$(BUILD)/%,$(filter-out $(LINUX_ONLY),$(TOOL_MAINS)))
$(BUILD)/%: $(BUILD)/obj/tests/tools/%.o $(TOOL_PARTS)
	$(call step,LINK) $(LINK) $^ -o $@
.SECONDARY: $(call objects_of,tests/tools/*.c tests/fuzz/*.c)

# The tests start this program thousands of times, so it is built without CFLAGS and its sanitizers.
$(BUILD)/mistaken: $(wildcard tests/tools/mistake*.[ch]) src/lib/core/placement.c $(SETTINGS)
	$(call step,LINK) $(CC) $(LANGUAGE) $(WARNINGS) -O2 $(filter %.c,$^) -o $@

EXAMPLES := $(patsubst docs/examples/%.c,$(BUILD)/%,$(wildcard docs/examples/*.c))
$(EXAMPLES): $(BUILD)/%: $(BUILD)/obj/docs/examples/%.o $(BUILD)/libtetro.a
	$(call step,LINK) $(LINK) $^ -o $@

# qemu keeps memory for every thread that has ever run, so under it a test may start only 100.
test-unit: $(BUILD)/unit
	TEST_JOBS=$(TEST_JOBS) $(if $(RUNNER),TETRO_TEST_THREADS=100) $(RUNNER) $(BUILD)/unit $(UNIT)

test-programs: all $(BUILD)/faulty $(TEST_TOOLS) $(EXAMPLES)

test-cli: test-programs
	@$(RUN_TESTS) $(or $(CLI:%=tests/cli/%.sh),$(sort $(wildcard tests/cli/*.sh)))

test-%: tests/slow/%.sh test-programs $(BUILD)/unit
	@$(RUN_TESTS) $<

# ---- Fuzzing ----

FUZZ_SECONDS ?= 600
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_FLAGS := -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
FUZZ_LENGTH := $(if $(FUZZ_RUNS),-runs=$(FUZZ_RUNS),-max_total_time=$(FUZZ_SECONDS))
# With 0, libFuzzer picks a seed.
FUZZ_SEED ?= 0

# Each file of tests/fuzz that has an entry point is a fuzzer. The others are linked into each.
FUZZ_ENTRIES := $(shell grep -l '^int LLVMFuzzerTestOneInput' tests/fuzz/*.c)
FUZZERS := $(FUZZ_ENTRIES:tests/fuzz/%.c=fuzz-%)
FUZZ_SUPPORT := $(filter-out $(FUZZ_ENTRIES),$(wildcard tests/fuzz/*.c)) tests/unit/transcript.c
.PHONY: $(FUZZERS)

# SIMDe multiplies signed lanes in plain C, and they must wrap as the real instruction's do.
$(BUILD)/obj/tests/fuzz/avx512_scanners.o: DEFINES := $(SIMDE_FLAGS) -fwrapv -Wno-psabi \
    -Wno-pass-failed -fno-sanitize=signed-integer-overflow
$(BUILD)/obj/tests/fuzz/avx512_scanners.o: | $(SIMDE)

$(FUZZERS:%=$(BUILD)/%): $(BUILD)/fuzz-%: $(BUILD)/obj/tests/fuzz/%.o \
    $(call objects_of,$(FUZZ_SUPPORT)) $(TOOL_PARTS)
	$(call step,LINK) $(LINK) -fsanitize=fuzzer $^ -o $@

fuzzers: $(BUILD)/tetro
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(FUZZ_FLAGS)' $(FUZZERS:%=$(FUZZ_BUILD)/%)
	bash tests/fuzz/seed.sh $(BUILD)/tetro $(FUZZ_BUILD)

fuzz: $(FUZZERS)
$(FUZZERS): fuzz-%: fuzzers
	@mkdir -p $(FUZZ_BUILD)/corpus-$*
	$(FUZZ_BUILD)/$@ -seed=$(FUZZ_SEED) $(FUZZ_LENGTH) -max_len=2048 -timeout=20 \
	    -artifact_prefix=$(FUZZ_BUILD)/ $(FUZZ_BUILD)/corpus-$* $(wildcard tests/fuzz/seeds/$*) \
	    >/dev/null 2>$(FUZZ_BUILD)/$*.log || \
	    { grep -a '^INFO: Seed' $(FUZZ_BUILD)/$*.log; tail -n 80 $(FUZZ_BUILD)/$*.log; exit 1; }
	@echo "$@, $$(sed -n 's/^INFO: Seed:/seed/p' $(FUZZ_BUILD)/$*.log): $$(tail -n 1 $(FUZZ_BUILD)/$*.log)"

# ---- Lint ----

files_named = $(sort $(shell find include src tests bench docs -name '$(1)'))
# The released headers stay as they were released.
C_FILES := $(filter-out tests/abi/tetro-%.h,$(call files_named,*.[ch]))
# How many steps clang's analyser may take in one function. This is its default; 20000 is much
# quicker, but finds less.
TIDY_STEPS ?= 225000
TIDY := clang-tidy --quiet $(addprefix --extra-arg=,-fno-caret-diagnostics -Xclang -analyzer-config \
    -Xclang max-nodes=$(TIDY_STEPS))
TIDIED := $(addprefix tidy/,$(filter-out $(ISA_SOURCE),$(filter %.c,$(C_FILES))))
TIDIED_ISAS := $(ISAS:%=tidy-isa/%)
.PHONY: $(TIDIED) $(TIDIED_ISAS) tidy-isas

lint: lint-layers lint-scripts $(TIDIED) tidy-isas
	clang-format --dry-run --Werror $(C_FILES)

lint-layers:
	bash tests/layers.sh "$(LIBRARY_FOLDERS)" "$(TOOL_FOLDERS)"

lint-scripts:
	shellcheck -x $(wildcard .ci/run) $(call files_named,*.sh)
	ruff check --quiet --no-cache bench docs tests
	ruff format --quiet --no-cache --check bench docs tests
	mypy --strict --cache-dir=$(BUILD)/mypy bench docs/examples

$(TIDIED): tidy/%: | $(SIMDE)
	$(TIDY) $* -- $(LANGUAGE) $(WARNINGS) $(SIMDE_FLAGS)

tidy-isas: $(TIDIED_ISAS)
$(TIDIED_ISAS): tidy-isa/%: | $(SIMDE)
	$(TIDY) $(ISA_SOURCE) -- --target=$(MACHINE) $(LANGUAGE) $(WARNINGS) $(SIMDE_FLAGS) -DISA_$* \
	    $(ISA_FLAGS_$*)
