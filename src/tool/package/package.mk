# Embeds in the tool the files that `tetro package` writes. The folder is a prerequisite too, so that
# removing a file from it also regenerates embedded.c.

PACKAGE_FILES := $(sort $(wildcard src/tool/package/files/*.*))
$(BUILD)/embedded.c: src/tool/package/embed.sh $(PACKAGE_FILES) src/tool/package/files
	$(call step,GEN) sh $< $(PACKAGE_FILES) >$@

$(BUILD)/obj/embedded.o: $(BUILD)/embedded.c $(SETTINGS)
	$(call step,CC) $(COMPILE) -c $< -o $@

TOOL_OBJECTS += $(BUILD)/obj/embedded.o
