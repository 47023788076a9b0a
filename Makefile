# make            the tool and both libraries, in build/
# make run        solve and draw a sample batch
# make test       the tests; tests/tests.mk has the slower kinds
# make static     the tool with no shared libraries, as build/tetro-static
# make install    also uninstall; both honour PREFIX and DESTDIR
# make dist       a source tarball
# make bench      see bench/bench.mk

BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

VERSION := $(shell sed -n 's/^.define TETRO_VERSION "\(.*\)"/\1/p' include/tetro.h)
MACHINE := $(shell $(CC) -dumpmachine)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
    -Wmissing-prototypes -Wvla -Wformat=2 -Wundef $(if $(WERROR),-Werror)
LANGUAGE := -std=c11 -D_POSIX_C_SOURCE=200809L -Iinclude -Isrc
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -pthread -fPIC -fvisibility=hidden -MMD -MP $(CPPFLAGS) \
    $(CFLAGS)
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS)

ifneq ($(findstring darwin,$(MACHINE)),)
SHARED := libtetro.dylib
SONAME := libtetro.1.dylib
SHARED_FILE := libtetro.$(VERSION).dylib
SHARED_FLAGS := -dynamiclib -install_name @rpath/$(SONAME)
HIDE_INTERNALS := :
else
SHARED := libtetro.so
SONAME := libtetro.so.1
SHARED_FILE := libtetro.so.$(VERSION)
SHARED_FLAGS := -shared -Wl,-soname,$(SONAME)
HIDE_INTERNALS = $(OBJCOPY) --localize-hidden
endif

.PHONY: all run static install uninstall dist clean
.DELETE_ON_ERROR:
all: $(BUILD)/tetro $(BUILD)/libtetro.a $(BUILD)/$(SHARED)

# ---- SIMDe: the copy in SIMDE_DIR, else the system's, else one fetched into build/ ----

ifdef SIMDE_DIR
SIMDE_FLAGS := -isystem $(SIMDE_DIR)
SIMDE := $(SIMDE_DIR)/simde/simde-common.h
$(SIMDE):
	$(error SIMDE_DIR must be the folder that holds simde/, but there is no $@)
else ifneq ($(shell $(CC) $(CPPFLAGS) -E -include simde/hedley.h -x c /dev/null >/dev/null 2>&1; echo $$?),0)
SIMDE_FLAGS := -isystem build/simde
SIMDE := build/simde/simde/simde-common.h
$(SIMDE):
	@sh src/simd/fetch-simde.sh build/simde
endif

# ---- Objects. Only the tiers get -m flags, so nothing else needs more than the oldest CPU. ----

TIERS := scalar $(if $(filter x86_64%,$(MACHINE)),sse4 avx2 avx512) \
    $(if $(filter aarch64% arm64%,$(MACHINE)),neon)
TIER_FLAGS_sse4 := -msse4.2 -mpopcnt
TIER_FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -mpopcnt
# With its generic tuning, gcc passes each block of the scanner through the stack.
TIER_FLAGS_avx512 := $(TIER_FLAGS_avx2) -mavx512bw -mavx512vl -mavx512vbmi2 -mtune=icelake-server
# gcc vectorises the plain loops of src/simd/cells.h only at -O3.
TIER_OPTIMIZE := $(if $(filter -O2,$(CFLAGS)),-O3)
# These gcc passes reorder the kernel's steps, and it then runs out of registers.
TIER_GCC_FLAGS := -fno-tree-ter -fno-tree-reassoc -fno-tree-pre
TIER_OPTIMIZE += $(if $(findstring clang,$(shell $(CC) --version)),,$(TIER_GCC_FLAGS))

objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(filter-out src/simd/tier.c,$(wildcard $(1)))))
TIER_OBJECTS := $(TIERS:%=$(BUILD)/obj/tier-%.o)
LIBRARY_OBJECTS := $(TIER_OBJECTS) \
    $(call objects_of,src/core/*.c src/simd/*.c src/engine/*.c src/input/*.c src/batch/*.c src/judge/*.c)
TOOL_OBJECTS := $(call objects_of,src/cli/*.c src/measure/*.c) $(JUDGE_OBJECTS) $(LIBRARY_OBJECTS)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(TIER_OBJECTS): $(BUILD)/obj/tier-%.o: src/simd/tier.c | $(SIMDE)
	@mkdir -p $(@D)
	$(COMPILE) $(TIER_OPTIMIZE) $(SIMDE_FLAGS) -DTIER_$* $(TIER_FLAGS_$*) -c $< -o $@

-include $(wildcard $(BUILD)/obj/*.d $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)

# ---- Products ----

$(BUILD)/tetro: $(TOOL_OBJECTS)
	$(LINK) $^ -o $@

static: $(BUILD)/tetro-static
$(BUILD)/tetro-static: $(TOOL_OBJECTS)
	$(LINK) -static $^ -o $@

# One object with its internal names made local, so that they cannot clash with a program's own.
$(BUILD)/libtetro.a: $(LIBRARY_OBJECTS)
	$(CC) -r -nostdlib $^ -o $(BUILD)/obj/libtetro.o
	$(HIDE_INTERNALS) $(BUILD)/obj/libtetro.o
	rm -f $@ && $(AR) rcs $@ $(BUILD)/obj/libtetro.o

$(BUILD)/$(SHARED): $(LIBRARY_OBJECTS)
	$(LINK) $(SHARED_FLAGS) $^ -o $(BUILD)/$(SHARED_FILE)
	ln -sf $(SHARED_FILE) $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

run: $(BUILD)/tetro
	$(BUILD)/tetro solve docs/examples/samples.txt
	$(BUILD)/tetro show docs/examples/samples.txt

install: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(INCLUDEDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig" \
	    "$(DESTDIR)$(MANDIR)/man1"
	install -m 755 $(BUILD)/tetro "$(DESTDIR)$(BINDIR)"
	install -m 644 include/tetro.h "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 docs/tetro.1 "$(DESTDIR)$(MANDIR)/man1"
	install -m 644 $(BUILD)/libtetro.a $(BUILD)/$(SHARED_FILE) "$(DESTDIR)$(LIBDIR)"
	ln -sf $(SHARED_FILE) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/$(SHARED)"
	printf '%s\n' "prefix=$(PREFIX)" "libdir=$(LIBDIR)" "includedir=$(INCLUDEDIR)" '' \
	    'Name: tetro' 'Description: The best tetromino placement in a grid' 'Version: $(VERSION)' \
	    'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" -ltetro' 'Libs.private: -pthread' \
	    >"$(DESTDIR)$(LIBDIR)/pkgconfig/tetro.pc"
	chmod 644 "$(DESTDIR)$(LIBDIR)/pkgconfig/tetro.pc"

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/tetro" "$(DESTDIR)$(INCLUDEDIR)/tetro.h" \
	    "$(DESTDIR)$(MANDIR)/man1/tetro.1" $(foreach file,libtetro.a $(SHARED) $(SONAME) \
	    $(SHARED_FILE) pkgconfig/tetro.pc,"$(DESTDIR)$(LIBDIR)/$(file)")

dist:
	rm -rf $(BUILD)/tetro-$(VERSION) && mkdir -p $(BUILD)/tetro-$(VERSION)
	cp -R Makefile README.md include src tests bench docs .clang-format .clang-tidy .ruff.toml \
	    $(BUILD)/tetro-$(VERSION)
	tar -C $(BUILD) --exclude=__pycache__ -czf $(BUILD)/tetro-$(VERSION).tar.gz tetro-$(VERSION)
	rm -rf $(BUILD)/tetro-$(VERSION)

clean:
	rm -rf $(BUILD)

include tests/tests.mk bench/bench.mk
