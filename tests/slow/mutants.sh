# shellcheck shell=bash
# The tests must be able to fail. All instruction sets share their source, so of the tiers only the
# one that is being tested is rebuilt.

build_copy() {
    needs_plain_build
    cp -Rp "$ROOT"/{Makefile,include,src,tests,bench} .
    rebuild
}

# rebuild [TIER]
rebuild() {
    local kept=() object
    for object in build/obj/tier-*.o; do
        if [ "$object" = "build/obj/tier-${1:-}.o" ]; then rm "$object"; else kept+=("--old-file=$object"); fi
    done
    make -s -j 2 "${kept[@]}" build/unit CFLAGS=-O0 EMULATE= \
        CPPFLAGS="'-DFIRST(a,b)=(a)' '-DSECOND(a,b)=(b)' -w"
}

# mutate NUMBER REPLACEMENT: renames that operation of the formula; fails if there are fewer
mutate() {
    awk -v wanted="$1" -v replacement="$2" '{
        done = ""
        while (match($0, /LANE\((add|max)\)|vec_and/)) {
            name = ++seen == wanted ? replacement : substr($0, RSTART, RLENGTH)
            done = done substr($0, 1, RSTART - 1) name
            $0 = substr($0, RSTART + RLENGTH)
        }
        print done $0
    } END { exit seen < wanted }' "$ROOT/src/lib/simd/walk_template.h" >src/lib/simd/walk_template.h
}

kernel_tests_exit() {
    rebuild "$([ "$(uname -m)" = x86_64 ] && echo sse4 || echo neon)"
    exits "$1" sh -c 'build/unit routines_rebase && build/unit kernel'
}

# Each sum, maximum and mask of the kernel loses one operand in turn.
test_each_broken_term_is_noticed() {
    build_copy
    kernel_tests_exit 0
    for ((number = 1; ; number++)); do
        for operand in FIRST SECOND; do
            mutate $number $operand || break 2
            diff "$ROOT/src/lib/simd/walk_template.h" src/lib/simd/walk_template.h || true
            kernel_tests_exit 1
        done
    done
    [ $number -gt 20 ]
}

# switched_off FILE TEXT REPLACEMENT: the answers stay right, so only a direct test can tell
switched_off() {
    local file=src/lib/$1 source tier
    source=$(<"$file")
    [[ $source == *"$2"* ]] || fail "$file lacks: $2"
    printf '%s\n' "${source/"$2"/"$3"}" >"$file"
    [[ $1 != simd/*_template.h ]] || tier=$(tetro --version | sed -n 's/.*instruction set: \([a-z0-9]*\).*/\1/p')
    rebuild "${tier:-}"
    echo "switched off: $2"
    exits 1 build/unit fast_paths scanners_take_all lexer_short_cut
    cp "$ROOT/$file" "$file"
    [ -z "${tier:-}" ] || rebuild "$tier"
}

test_each_fast_path_that_is_switched_off_is_noticed() {
    build_copy
    exits 0 build/unit fast_paths scanners_take_all lexer_short_cut
    switched_off input/lines/lexer.c 'while (lexer.at < lexer.end &&' 'while (0 &&'
    switched_off input/lines/lexer.c 'end - at < LENGTH' 1
    switched_off input/lines/lines.c 'routines->scanners[0] ? 0' '0 ? 0'
    switched_off input/lines/lines.c '<= LARGEST_WIDE_TEXT' '== 0'
    switched_off input/lines/lines.c "byte == ';' ||" ''
    switched_off input/lines/lines.c 'is_plain_labelled_row(line, cells)' 0
    switched_off input/layouts/layout_rows.c '!take_plain_grids(cursor)' 1
    switched_off engine/tiles.c 'load_in_place(loader, &above, &body) ||' ''
    switched_off engine/tiles.c 'tries_in_place = true' 'tries_in_place = false'
    switched_off engine/tiles.c 'band->body.row_stride == size' 0
    switched_off engine/lanes.c '!routines->interleave' 1
    switched_off engine/lanes.c 'as_they_lie || first->format.narrow' as_they_lie
    switched_off engine/lanes.c 'is_interleaved(stack) &&' '0 &&'
    switched_off engine/lanes.c 'stack->count < 2' 1
    switched_off engine/lanes.c 'grid->cols > lane_count / 2' 1
    switched_off batch/solve_items.c 'gathers ? gather' '0 ? gather'
    switched_off judge/validator.c 'validator->line > 0 && validator->routines' '0 && validator->routines'
    switched_off simd/scan_template.h 'NarrowCarry carry = {.cells' 'return; NarrowCarry carry = {.cells'
    switched_off simd/scan_wide_template.h 'scan_stretches(scan, dialect, scan_signed' 'if (0) scan_stretches(scan, dialect, scan_signed'
    switched_off simd/scan_wide_template.h 'scan_stretches(scan, dialect, scan_long' 'if (0) scan_stretches(scan, dialect, scan_long'
}
