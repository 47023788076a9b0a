# shellcheck shell=bash
# Installs from the tarball and from a clone, and builds the examples on what was installed.

# Builds and installs the folder "source", deletes it, and then uses what was installed.
install_and_use() {
    needs pkg-config
    local prefix="$PWD/my prefix" flags
    export CFLAGS=-O0 # it compiles fastest, and speed is not tested here
    make -s -j 2 -C source install static PREFIX="$prefix"
    make -s -C source install DESTDIR="$PWD/stage" PREFIX=/opt/t
    (cd stage/opt/t && find . ! -type d | sort) >staged
    is staged ./bin/tetro ./include/tetro.h ./lib/cmake/tetro/tetro-config{-version,}.cmake \
        ./lib/libtetro.{a,so,so.1} "./lib/libtetro.so.$(tetro --version | sed -n 's/^tetro //p')" \
        ./lib/pkgconfig/tetro.pc ./share/bash-completion/completions/tetro \
        ./share/fish/vendor_completions.d/tetro.fish ./share/man/man1/tetro.1 \
        ./share/zsh/site-functions/_tetro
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

# configure VERSION: configures a CMake project that asks for that version of the installed library,
# and links a program with each of its targets
configure() {
    rm -rf project && mkdir project
    cat >project/CMakeLists.txt <<PROJECT
cmake_minimum_required(VERSION 3.19)
project(user C)
find_package(tetro $1 REQUIRED)
find_package(tetro REQUIRED)
foreach(target tetro tetro_static)
  add_executable(with_\${target} "$ROOT/docs/examples/in_memory.c")
  target_link_libraries(with_\${target} tetro::\${target})
endforeach()
PROJECT
    cmake -S project -B project/build -DCMAKE_PREFIX_PATH="$PWD/moved here"
}

test_cmake_links_both_targets_from_a_moved_install() {
    needs cmake
    local prefix="$PWD/first & only" libdir version
    for libdir in lib "lib/$(cc -print-multiarch)"; do
        make -s -C "$ROOT" --assume-old=all install BUILD="$BUILT" PREFIX="$prefix" \
            LIBDIR="$prefix/$libdir"
        rm -rf "moved here" && mv "$prefix" "moved here"
        configure 1.1
        cmake --build project/build
        for program in project/build/with_tetro{,_static}; do
            exits 0 "$program"
            has out "the whole grid: 19"
        done
        readelf -d project/build/with_tetro >shared
        readelf -d project/build/with_tetro_static >static
        has shared "[libtetro.so.1]"
        has_no static libtetro
    done
    for version in 99 "1.0 EXACT" "1.0...1.1"; do
        exits 1 configure "$version"
        has err "considered but not accepted"
    done
}

test_manual_page_renders_with_no_warning() {
    needs man
    exits 0 man --warnings -l "$ROOT/docs/tetro.1"
    is err
    has out "EXIT STATUS"
}
