# shellcheck shell=bash
# Runs the build as packagers do: with their own flags, architectures and C libraries.

build() {
    make -C "$ROOT" --no-print-directory -j 2 BUILD="$PWD/build" WERROR=1 "$@"
}

test_changed_flags_rebuild_and_lines_are_short() {
    local object=$PWD/build/obj/src/lib/core/text.o
    exits 0 build "$object"
    is out "  CC   $object"
    exits 0 build "$object"
    has_no out CC
    exits 0 build "$object" CFLAGS=-O1 V=1
    has out "-O1"
    exits 0 build "$object" CFLAGS=-O1 CC="$CC -g"
    is out "  CC   $object"
}

test_clean_keeps_the_downloaded_simde() {
    cp -Rp "$ROOT"/{Makefile,include,src,tests,bench} .
    mkdir -p build/simde build/obj
    make -s clean
    [ "$(ls build)" = simde ]
}

# dry_run [VARIABLE=VALUE...]: writes to "plan" the commands that make would run on a machine whose
# only copy of SIMDe is Homebrew's
dry_run() {
    mkdir -p brew/include/simde && touch brew/include/simde/simde-common.h
    HOMEBREW_PREFIX=$PWD/brew SIMDE_DIR='' build -n CPPFLAGS=-nostdinc "$@" >plan
}

test_simde_of_homebrew_is_found() {
    dry_run
    has plan "-isystem $PWD/brew/include"
    has_no plan download-simde
}

test_other_names_of_architectures() {
    dry_run MACHINE=amd64-unknown-openbsd7.6
    has plan -DISA_avx2
    dry_run MACHINE=arm64-apple-darwin24.1.0
    has plan -DISA_neon
    has plan libtetro.1.dylib
}

# A fake uname makes run.sh take this machine for a Mac, whose sed is not GNU's.
test_tool_tests_elsewhere_than_on_linux() {
    mkdir bin
    printf '#!/bin/sh\necho Darwin\n' >bin/uname
    printf '#!/bin/sh\nexit 1\n' >bin/sed
    chmod +x bin/*
    printf '%s\n' 'test_a() {' 'sed -n p /dev/null' '}' 'test_b() {' 'echo >/dev/full' '}' >two.sh
    local run=(env PATH="$PWD/bin:$PATH" bash "$ROOT/tests/run.sh" "$BUILT" two.sh)
    ALL_TOOLS='' exits 1 "${run[@]}"
    has out "a recent GNU sed is missing"
    ln -s "$(command -v sed)" bin/gsed
    exits 0 "${run[@]}"
    is out "skipped test_b: needs Linux, for /dev/full" "tool: 1 passed, 0 failed, 1 skipped"
}

test_link_time_optimisation() {
    build -s test-cli CLI="library examples" CFLAGS="-O1 -flto=auto" LDFLAGS=-flto=auto
}

test_i686() {
    needs i686-linux-gnu-gcc qemu-i386
    # The cross toolchain's loader needs its own C library. With the host's, pthread_create hangs.
    local libc=/usr/i686-linux-gnu
    build -s test CC=i686-linux-gnu-gcc CFLAGS=-O2 \
        RUNNER="qemu-i386 -L $libc -E LD_LIBRARY_PATH=$libc/lib" \
        UNIT="api_ routines_ text_values tables_whose" CLI="examples gen"
}

# WRAP_BY=compiler also tests tests/tools/wrap.sh, which otherwise runs only on macOS.
test_musl() {
    needs musl-gcc
    # Only the sandbox needs the kernel's headers, which musl does not bring.
    mkdir kernel
    ln -s /usr/include/{linux,asm-generic,"$(cc -print-multiarch)/asm"} kernel
    build -s test CC=musl-gcc CPPFLAGS="-isystem $PWD/kernel" CFLAGS=-O1 EMULATE= \
        WRAP_BY=compiler UNIT="api_ process_ quota text_ judge"
}
