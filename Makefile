# Builds, tests and installs tetro. It needs GNU make.
#
# make              the tool and both libraries, in build/
# make run          solve and draw a sample batch
# make test         the tests; tests/README.md lists the slower kinds
# make static       the tool with no shared libraries, as build/tetro-static
# make install      also uninstall; both honour PREFIX and DESTDIR
# make completions  renews share/completions, after a change to src/tool/cli/spec.c
# make dist         a source tarball
# make bench        see bench/bench.mk
# make python       see src/python/python.mk
# make clean        empties build/, except for a downloaded SIMDe
# V=1 shows each command, and WERROR=1 makes warnings errors.

BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

VERSION := $(shell sed -n 's/^.define TETRO_VERSION "\(.*\)"/\1/p' include/tetro.h)
MACHINE := $(shell $(CC) -dumpmachine)
MACOS := $(findstring darwin,$(MACHINE))$(findstring macos,$(MACHINE))

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
    -Wmissing-prototypes -Wvla -Wformat=2 -Wundef $(if $(WERROR),-Werror)
include src/lib/sources.mk
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -pthread -fPIC -fvisibility=hidden -MMD -MP $(CPPFLAGS) \
    $(CFLAGS)
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS)

# $(call step,VERB) starts the recipe of a file. It prints a short line, or with V=1 the command.
QUIET := $(findstring s,$(firstword -$(MAKEFLAGS)))
Q := $(if $(filter 1,$(V)),,@)
step = $(Q)$(if $(Q),$(if $(QUIET),,printf '  %-4s %s\n' $(1) $@ && ))mkdir -p $(@D) &&

ifdef MACOS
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
# The section groups must go too. Otherwise the linker discards compiler helpers that a program also
# has, as on i686, and the library's calls of its now local copies fail to link.
HIDE_INTERNALS = $(OBJCOPY) --localize-hidden --remove-section=.group
endif

.PHONY: all run static install uninstall completions dist clean FORCE
.DELETE_ON_ERROR:
all: $(BUILD)/tetro $(BUILD)/libtetro.a $(BUILD)/$(SHARED)

# ---- SIMDe: the copy in SIMDE_DIR, else an installed one, else one downloaded into build/ ----

ifdef SIMDE_DIR
SIMDE_FLAGS := -isystem $(SIMDE_DIR)
SIMDE := $(SIMDE_DIR)/simde/simde-common.h
$(SIMDE):
	$(error SIMDE_DIR must be the folder that holds simde/, but there is no $@)
else ifneq ($(shell $(CC) $(CPPFLAGS) -E -include simde/hedley.h -x c /dev/null >/dev/null 2>&1; echo $$?),0)
SIMDE_HEADERS := $(addsuffix /include/simde/simde-common.h,$(HOMEBREW_PREFIX) $(SIMDE_PREFIXES))
SIMDE := $(firstword $(wildcard $(SIMDE_HEADERS)) build/simde/simde/simde-common.h)
SIMDE_FLAGS := -isystem $(SIMDE:%/simde/simde-common.h=%)
build/simde/simde/simde-common.h:
	@sh src/lib/simd/download-simde.sh build/simde
endif

# ---- Objects ----

ARCH := $(firstword $(subst -, ,$(MACHINE)))
ARCH := $(or $(ARCH_$(ARCH)),$(ARCH))
ISAS := $(ISAS_anywhere) $(ISAS_$(ARCH))
ISA_COMMON := $(if $(filter -O2,$(CFLAGS)),$(ISA_OPTIMIZE)) $(SIMDE_FLAGS) \
    $(if $(findstring clang,$(shell $(CC) --version)),,$(ISA_GCC_FLAGS))

objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(filter-out $(ISA_SOURCE),$(wildcard $(1)))))
ISA_OBJECTS := $(ISAS:%=$(BUILD)/obj/isa-%.o)
LIBRARY_OBJECTS := $(ISA_OBJECTS) \
    $(call objects_of,$(LIBRARY_FOLDERS:%=src/lib/%/*.c) $(LIBRARY_FOLDERS:%=src/lib/%/*/*.c))
# A folder may include headers only from itself and the folders before it; `make lint` checks that.
TOOL_FOLDERS := io folders gen cli jobs verify worker stress package bench commands
TOOL_OBJECTS := $(call objects_of,src/tool/main.c $(TOOL_FOLDERS:%=src/tool/%/*.c)) $(LIBRARY_OBJECTS)
GENERATOR_OBJECTS := $(call objects_of,$(addprefix src/tool/gen/,generator.c suite.c board.c traps.c))
include src/tool/package/package.mk

# objcopy can hide names only in machine code, so the library is never compiled for link-time
# optimisation. That costs little, since each of its hot paths lies within one file.
$(LIBRARY_OBJECTS): NO_LTO := -fno-lto

# This file records the compiler and its flags. Every object depends on it, and it is rewritten only
# when they change.
SETTINGS := $(BUILD)/settings
$(SETTINGS): export SETTINGS_TEXT = $(COMPILE) $(ISA_COMMON) $(LDFLAGS) $(EMULATE) \
    $(foreach isa,$(ISAS),$(ISA_FLAGS_$(isa)))
$(SETTINGS): FORCE
	@mkdir -p $(@D) && printf '%s\n' "$$SETTINGS_TEXT" | cmp -s - $@ || printf '%s\n' "$$SETTINGS_TEXT" >$@

$(BUILD)/obj/%.o: %.c $(SETTINGS)
	$(call step,CC) $(COMPILE) $(NO_LTO) $(DEFINES) -c $< -o $@

$(ISA_OBJECTS): $(BUILD)/obj/isa-%.o: $(ISA_SOURCE) $(SETTINGS) | $(SIMDE)
	$(call step,CC) $(COMPILE) $(NO_LTO) $(ISA_COMMON) -DISA_$* $(ISA_FLAGS_$*) -c $< -o $@

-include $(wildcard $(addprefix $(BUILD)/obj/,*.d */*.d */*/*.d */*/*/*.d */*/*/*/*.d))

# ---- Products ----

$(BUILD)/tetro: $(TOOL_OBJECTS)
	$(call step,LINK) $(LINK) $^ -o $@

static: $(BUILD)/tetro-static
$(BUILD)/tetro-static: $(TOOL_OBJECTS)
	$(call step,LINK) $(LINK) -static $^ -o $@

# The archive holds a single object, whose internal names are made local so that they cannot clash
# with a program's own.
$(BUILD)/libtetro.a: $(LIBRARY_OBJECTS)
	$(call step,AR) $(CC) $(filter -m32 -m64,$(CFLAGS)) -r -nostdlib $^ -o $(BUILD)/obj/libtetro.o
	$(Q)$(HIDE_INTERNALS) $(BUILD)/obj/libtetro.o
	$(Q)rm -f $@ && $(AR) rcs $@ $(BUILD)/obj/libtetro.o

$(BUILD)/$(SHARED): $(LIBRARY_OBJECTS)
	$(call step,LINK) $(LINK) $(SHARED_FLAGS) $^ -o $(BUILD)/$(SHARED_FILE)
	$(Q)ln -sf $(SHARED_FILE) $(BUILD)/$(SONAME)
	$(Q)ln -sf $(SONAME) $@

run: $(BUILD)/tetro
	$(BUILD)/tetro solve docs/examples/samples.txt
	$(BUILD)/tetro show docs/examples/samples.txt

# from_prefix replaces a leading PREFIX with ${prefix}, for pkg-config. @@ marks the start of the
# path. patsubst would be simpler, but it splits a path at its spaces.
from_prefix = $(subst @@,,$(subst @@$(PREFIX)/,\$${prefix}/,@@$(1)))
for_sed = $(subst |,\|,$(subst &,\&,$(1)))
POINTER_SIZE = $(shell echo __SIZEOF_POINTER__ | $(CC) $(CFLAGS) -E -P -x c -)

# Each pair is a file of share/completions, and the path below DATADIR where it is installed.
COMPLETIONS := tetro.bash:bash-completion/completions/tetro tetro.zsh:zsh/site-functions/_tetro \
    tetro.fish:fish/vendor_completions.d/tetro.fish
CMAKE_FILES := tetro-config.cmake tetro-config-version.cmake

install: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(INCLUDEDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig" \
	    "$(DESTDIR)$(LIBDIR)/cmake/tetro" "$(DESTDIR)$(MANDIR)/man1"
	install -m 755 $(BUILD)/tetro "$(DESTDIR)$(BINDIR)"
	install -m 644 include/tetro.h "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 docs/tetro.1 "$(DESTDIR)$(MANDIR)/man1"
	install -m 644 $(BUILD)/libtetro.a $(BUILD)/$(SHARED_FILE) "$(DESTDIR)$(LIBDIR)"
	ln -sf $(SHARED_FILE) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/$(SHARED)"
	printf '%s\n' "prefix=$(PREFIX)" "libdir=$(call from_prefix,$(LIBDIR))" \
	    "includedir=$(call from_prefix,$(INCLUDEDIR))" '' \
	    'Name: tetro' 'Description: The best tetromino placement in a grid' 'Version: $(VERSION)' \
	    'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" -ltetro' 'Libs.private: -pthread' \
	    >"$(DESTDIR)$(LIBDIR)/pkgconfig/tetro.pc"
	for file in $(CMAKE_FILES); do \
	    sed -e 's|@VERSION@|$(VERSION)|' -e 's|@SHARED_FILE@|$(SHARED_FILE)|' \
	        -e 's|@SONAME@|$(if $(MACOS),@rpath/)$(SONAME)|' -e 's|@POINTER_SIZE@|$(POINTER_SIZE)|' \
	        -e "s|@LIBDIR@|$(call for_sed,$(LIBDIR))|" -e "s|@INCLUDEDIR@|$(call for_sed,$(INCLUDEDIR))|" \
	        share/cmake/$$file.in >"$(DESTDIR)$(LIBDIR)/cmake/tetro/$$file" || exit; \
	done
	cd "$(DESTDIR)$(LIBDIR)" && chmod 644 pkgconfig/tetro.pc $(CMAKE_FILES:%=cmake/tetro/%)
	for pair in $(COMPLETIONS); do \
	    path="$(DESTDIR)$(DATADIR)/$${pair#*:}"; \
	    install -d "$${path%/*}" && install -m 644 share/completions/$${pair%:*} "$$path" || exit; \
	done

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/tetro" "$(DESTDIR)$(INCLUDEDIR)/tetro.h" \
	    "$(DESTDIR)$(MANDIR)/man1/tetro.1" $(foreach file,libtetro.a $(SHARED) $(SONAME) \
	    $(SHARED_FILE) pkgconfig/tetro.pc $(CMAKE_FILES:%=cmake/tetro/%),"$(DESTDIR)$(LIBDIR)/$(file)")
	for pair in $(COMPLETIONS); do rm -f "$(DESTDIR)$(DATADIR)/$${pair#*:}" || exit; done
	[ ! -d "$(DESTDIR)$(LIBDIR)/cmake/tetro" ] || rmdir "$(DESTDIR)$(LIBDIR)/cmake/tetro"

completions: $(BUILD)/completions
	for shell in bash zsh fish; do $< $$shell >share/completions/tetro.$$shell || exit; done

dist:
	rm -rf $(BUILD)/tetro-$(VERSION) && mkdir -p $(BUILD)/tetro-$(VERSION)
	cp -R Makefile CMakeLists.txt README.md CHANGELOG.md include src share tests bench docs $(wildcard .github) \
	    .clang-format .clang-tidy .ruff.toml pyproject.toml setup.py MANIFEST.in $(BUILD)/tetro-$(VERSION)
	tar -C $(BUILD) --exclude=__pycache__ --exclude='*.egg-info' -czf $(BUILD)/tetro-$(VERSION).tar.gz \
	    tetro-$(VERSION)
	rm -rf $(BUILD)/tetro-$(VERSION)

clean:
	rm -rf $(filter-out build/simde,$(wildcard $(BUILD)/*))

include tests/tests.mk bench/bench.mk src/python/python.mk
