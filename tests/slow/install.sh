# shellcheck shell=bash

# Builds and installs the folder "source", deletes it, and then uses what was installed.
install_and_use() {
    needs pkg-config
    local prefix="$PWD/my prefix" flags
    export CFLAGS=-O0 # only the installing is in question
    make -s -j 2 -C source install static PREFIX="$prefix"
    make -s -C source install DESTDIR="$PWD/stage" PREFIX=/opt/t
    (cd stage/opt/t && find . ! -type d | sort) >staged
    is staged ./bin/tetro ./include/tetro.h ./lib/libtetro.{a,so,so.1} \
        "./lib/libtetro.so.$(tetro --version | sed -n 's/^tetro //p')" ./lib/pkgconfig/tetro.pc \
        ./share/man/man1/tetro.1
    has stage/opt/t/lib/pkgconfig/tetro.pc prefix=/opt/t
    has stage/opt/t/lib/pkgconfig/tetro.pc "libdir=\${prefix}/lib"
    make -s -C source uninstall DESTDIR="$PWD/stage" PREFIX=/opt/t
    [ -z "$(find stage ! -type d)" ]
    mv source/build/tetro-static source/docs/examples .
    rm -rf source

    for program in "$prefix/bin/tetro" ./tetro-static; do
        exits 0 "$program" examples/samples.txt
        is out 19 20 7
    done
    readelf -d tetro-static >dynamic
    has_no dynamic NEEDED

    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    eval "flags=($(pkg-config --cflags --libs tetro))"
    $CC examples/in_memory.c "${flags[@]}" -o shared
    LD_LIBRARY_PATH=$prefix/lib exits 0 ./shared
    has out "the whole grid: 19"
    eval "flags=($(pkg-config --static --cflags --libs tetro))"
    $CC -static examples/streaming.c "${flags[@]}" -o static
    exits 0 ./static <examples/samples.txt
    is out "grid 1: 19" "grid 2: 20" "grid 3: 7"
}

test_from_the_tarball() {
    make -s -C "$ROOT" dist BUILD="$PWD"
    tar -xzf tetro-*.tar.gz
    mv tetro-*/ source
    install_and_use
}

test_from_a_clone() {
    [ -e "$ROOT/.git" ] || skip "needs a git checkout"
    git clone -q "$ROOT" source
    install_and_use
}

test_manual_page_renders_with_no_warning() {
    needs man
    exits 0 man --warnings -l "$ROOT/docs/tetro.1"
    is err
    has out "EXIT STATUS"
}
