# shellcheck shell=bash
# Builds for macOS and FreeBSD with zig, which has their headers. The results are not run.

# These flags compile fastest. At -O0, zig adds UBSan unless it is told not to.
QUICK_FLAGS="-O0 -g0 -fno-sanitize=undefined"

# make_compiler SYSTEM ARCHITECTURE: writes a script "cc" that compiles for that target. Like
# Apple's compiler, it lets -arch choose another architecture.
make_compiler() {
    needs zig
    cat >cc <<SCRIPT
#!/bin/bash
system=$1 default=$2
SCRIPT
    cat >>cc <<'SCRIPT'
arguments=() asked=()
while [ $# -gt 0 ]; do
    case $1 in
    -arch) asked+=("${2/arm64/aarch64}") && shift ;;
    -mtune=*) ;; # zig spells the names of CPUs in its own way
    -Wl,--wrap=*) arguments+=("-Wl,-wrap,${1#*=}") ;;
    -mavx512bw) arguments+=("$1" -mevex512) ;; # clang implies this flag, but zig does not
    *) arguments+=("$1") ;;
    esac
    shift
done
[ ${#asked[@]} -le 1 ] || { echo "cc: more than one -arch" >&2 && exit 1; }
exec zig cc -target "${asked[0]:-$default}-$system" "${arguments[@]}"
SCRIPT
    chmod +x cc
}

# Builds the products and every program that `make test` runs.
build_everything() {
    make -s -k -j 2 -C "$ROOT" BUILD="$PWD/build" WERROR=1 CC="$PWD/cc" AR="zig ar" OBJCOPY=objcopy \
        CFLAGS="$QUICK_FLAGS" EMULATE= "$@" test-programs "$PWD/build/unit"
}

test_macos_on_arm() {
    needs llvm-nm
    make_compiler macos aarch64
    build_everything install PREFIX="$PWD/prefix"
    llvm-nm -g --defined-only prefix/lib/libtetro.1.dylib | sed -n 's/.* T _//p' | sort >exported
    sort "$ROOT/tests/cli/exported.txt" | diff - exported
    llvm-nm prefix/bin/tetro >names
    has names _neon_routines
}

test_freebsd_on_x86() {
    make_compiler freebsd x86_64
    build_everything
    nm build/tetro >names
    has names avx2_routines
}

# The macOS Python from python.org builds extensions for two architectures at once. The local Python
# stands in for it, and is given the same -arch flags.
test_python_package_for_both_kinds_of_mac() {
    needs_python_with setuptools
    needs llvm-nm
    make_compiler macos aarch64
    mkdir bin source
    lipo=$(compgen -G "/usr/bin/llvm-lipo*" | tail -n 1) || lacks llvm-lipo
    ln -s "$lipo" bin/lipo
    cp -R "$ROOT"/{pyproject.toml,setup.py,include,src,docs} source
    # Debian's pyconfig.h only includes another, chosen by the target, and it has none for macOS. So
    # the headers are copied, with the host's real pyconfig.h in its place.
    local both="-arch arm64 -arch x86_64" config
    config=$("${python:?}" -c 'import sysconfig; print(sysconfig.get_config_h_filename())')
    cp "$(cc -M -x c "$config" | grep -o '[^ ]*/pyconfig.h' | tail -n 1)" bin
    cp -R "${config%/*}" headers
    mv bin/pyconfig.h headers
    (cd source && PATH=$OLDPWD/bin:$PATH CC=$OLDPWD/cc CFLAGS="$both $QUICK_FLAGS -I$OLDPWD/headers" \
        LDSHARED="$OLDPWD/cc -shared -undefined dynamic_lookup $both" \
        "$python" setup.py -q build_ext --build-lib ../built)
    llvm-nm --arch=arm64 built/tetro/_core*.so >arm
    llvm-nm --arch=x86_64 built/tetro/_core*.so >intel
    has arm _PyInit__core
    has arm _neon_routines
    has intel _avx2_routines
}
