# The files that `tetro package` writes, built into the tool, and the programs that test it.

PACKAGE_FILES := $(sort $(wildcard src/tool/package/files/*.*))
$(BUILD)/embedded.c: src/tool/package/embed.sh $(PACKAGE_FILES) src/tool/package/files
	$(call step,GEN) sh $< $(PACKAGE_FILES) >$@

$(BUILD)/obj/embedded.o: $(BUILD)/embedded.c $(SETTINGS)
	$(call step,CC) $(COMPILE) -c $< -o $@

TOOL_OBJECTS += $(BUILD)/obj/embedded.o

# What suite.c needs, wherever that is linked.
$(BUILD)/unit $(BUILD)/bench/kernel_race $(BUILD)/bench/stack_race: \
    $(call objects_of,src/tool/gen/board.c src/tool/gen/traps.c)

$(BUILD)/unit: $(BUILD)/obj/tests/tools/mistakes.o

# It is started thousands of times, which a sanitizer would make slow.
$(BUILD)/mistaken: $(wildcard tests/tools/mistake*.[ch]) src/lib/core/placement.c $(SETTINGS)
	$(call step,LINK) $(CC) $(LANGUAGE) $(WARNINGS) -O2 $(filter %.c,$^) -o $@
