# shellcheck shell=bash
# The built library: its exported names, what it calls, its header, and programs written for earlier
# releases. The last test is of tests/layers.sh.

test_exported_names_are_pinned() {
    needs_plain_build
    needs nm
    local names
    mapfile -t names < <(sort "$ROOT/tests/cli/exported.txt")
    nm -D --defined-only "$BUILT/libtetro.so" | awk 'NF == 3 && $3 !~ /^_(init|fini)$/ { print $3 }' | sort >shared
    nm -g --defined-only "$BUILT/libtetro.a" | awk 'NF == 3 { print $3 }' | sort >static
    is shared "${names[@]}"
    is static "${names[@]}"
    readelf -d "$BUILT/libtetro.so" >dynamic
    has dynamic "[libtetro.so.1]"
}

test_library_never_prints_exits_or_keeps_state() {
    needs_plain_build
    needs nm
    [ "$(uname)" = Linux ] || skip "needs Linux, for the names of its sections and C library"
    nm -u "$BUILT/libtetro.a" | awk '{ print $NF }' >used
    has used pthread_create
    exits 1 grep -xE '_*(v?[fd]?printf|f?puts|f?putc|putchar|f?write|perror|std(out|err))(_chk)?' used
    exits 1 grep -xE '_*(exit|abort|assert_fail|raise|(bsd_|sysv_)?signal|sigaction|getenv|pthread_atfork)' used
    size -A "$BUILT/libtetro.a" | awk '$1 ~ /^\.(data|bss|tdata|tbss)$/ && $2 > 0' >writable
    is writable
}

test_header_compiles_alone_as_c99_and_cpp() {
    needs c++
    printf '%s\n' '#include <tetro.h>' \
        'int main(void) { tetro_options o = TETRO_OPTIONS_INIT; return !o.size || !tetro_version(); }' >use
    local strict=(-I "$ROOT/include" -Wall -Wextra -pedantic-errors -Werror -fsyntax-only)
    $CC -std=c99 "${strict[@]}" -x c use
    c++ -std=c++11 "${strict[@]}" -x c++ use
}

test_programs_of_earlier_releases_run_on_the_shared_library() {
    needs_plain_build
    for release in 1.0.0 1.1.0 1.2.0; do
        $CC "$ROOT/tests/abi/program-$release.c" -L "$BUILT" -ltetro -Wl,-rpath,"$BUILT" -o program
        ./program | diff "$ROOT/tests/abi/output-$release.txt" -
    done
}

test_lint_holds_includes_to_their_order() {
    local case layers=(bash "$ROOT/tests/layers.sh"
        "$(sed -n 's/^LIBRARY_FOLDERS = //p' "$ROOT/src/lib/sources.mk")"
        "$(sed -n 's/^TOOL_FOLDERS := //p' "$ROOT/Makefile")")
    cp -R "$ROOT/src" .
    exits 0 "${layers[@]}"
    for case in 'tool/io "lib/batch/solver.h"' 'lib/core "lib/simd/routines.h"' \
        'lib/input/lines "lib/batch/solver.h"' 'tool/io <lib/simd/scan.h>' \
        'tool/io "../../lib/simd/scan.h"' 'tool/cli "tool/commands/commands.h"' \
        'tool/worker "tool/commands/commands.h"' 'tool/io "tool/cli/options.h"' 'tool "tetro.h"'; do
        echo "#include ${case#* }" >"src/${case% *}/stray.c"
        exits 1 "${layers[@]}"
        has out stray.c
        rm "src/${case% *}/stray.c"
    done
}
