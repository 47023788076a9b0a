# shellcheck shell=bash
# The build as distributions run it.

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

test_clean_keeps_the_fetched_simde() {
    cp -Rp "$ROOT"/{Makefile,include,src,tests,bench} .
    mkdir -p build/simde build/obj
    make -s clean
    [ "$(ls build)" = simde ]
}

test_link_time_optimisation() {
    build -s test-cli CLI="library examples" CFLAGS="-O1 -flto=auto" LDFLAGS=-flto=auto
}

test_i686() {
    needs i686-linux-gnu-gcc qemu-i386
    # With the host's own 32-bit C library under the cross loader, starting a thread hangs.
    local libc=/usr/i686-linux-gnu
    build -s test CC=i686-linux-gnu-gcc CFLAGS=-O2 \
        RUNNER="qemu-i386 -L $libc -E LD_LIBRARY_PATH=$libc/lib" \
        UNIT="api_ routines_ text_values tables_whose" CLI="examples gen"
}

test_musl() {
    needs musl-gcc
    # Only the sandbox needs the kernel's headers, which musl does not bring.
    mkdir kernel
    ln -s /usr/include/{linux,asm-generic,"$(cc -print-multiarch)/asm"} kernel
    build -s test CC=musl-gcc CPPFLAGS="-isystem $PWD/kernel" CFLAGS=-O1 EMULATE= \
        UNIT="api_ worker quota text_ judge"
}
