# make bench          times whole processes; bench/README.md has the method and the variables
# make bench-publish  copies the figures of `make bench` into the manual
# make bench-arm      estimates for Neoverse cores; needs a cross compiler, clang and llvm-mca 19

.PHONY: bench bench-publish bench-arm
PYTHON ?= python3
BENCH_DATA ?= build/bench-data
BASELINE_CC ?= gcc

$(BUILD)/bench/baseline_sums.o: bench/baseline_sums.c bench/baseline_sums.h
	$(call step,CC) $(BASELINE_CC) $(LANGUAGE) $(WARNINGS) -O3 -march=native -c $< -o $@

$(BUILD)/bench/baseline: bench/baseline.c $(BUILD)/bench/baseline_sums.o
	$(call step,CC) $(BASELINE_CC) $(LANGUAGE) $(WARNINGS) -O3 -march=native $^ -o $@

$(BUILD)/bench/scanf_solver: $(BUILD)/obj/bench/scanf_solver.o $(LIBRARY_OBJECTS)
	$(call step,LINK) $(LINK) $^ -o $@

$(BUILD)/bench/kernel_race: $(BUILD)/obj/bench/kernel_race.o $(BUILD)/bench/baseline_sums.o \
    $(GENERATOR_OBJECTS) $(LIBRARY_OBJECTS)
	$(call step,LINK) $(LINK) $^ -o $@

$(BUILD)/bench/timed: $(BUILD)/obj/bench/timed.o
	$(call step,LINK) $(LINK) $^ -o $@

$(BUILD)/bench/stack_race: $(BUILD)/obj/bench/stack_race.o \
    $(GENERATOR_OBJECTS) $(LIBRARY_OBJECTS)
	$(call step,LINK) $(LINK) $^ -ldl -o $@

BENCH_PROGRAMS := baseline scanf_solver kernel_race stack_race timed

.PHONY: bench-programs
bench-programs: $(BUILD)/tetro $(BUILD)/faulty $(addprefix $(BUILD)/bench/,$(BENCH_PROGRAMS))

bench: bench-programs
	$(PYTHON) bench/run.py --build $(BUILD) --data $(BENCH_DATA) --compiler '$(CC)' \
	    $(if $(ONLY),--only '$(ONLY)') $(if $(RELEASE),--release '$(RELEASE)') $(if $(QUICK),--quick)
	$(if $(ONLY)$(QUICK),,$(MAKE) bench-python)

bench-publish:
	$(PYTHON) bench/publish.py $(BUILD)

bench-arm: | $(SIMDE)
	ISA_GCC_FLAGS='$(ISA_GCC_FLAGS)' $(PYTHON) bench/arm.py $(LANGUAGE) $(SIMDE_FLAGS)
