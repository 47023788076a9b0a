# shellcheck shell=bash
# Mutation tests. A mutant is the library with one deliberate fault: a broken term of the kernel, or
# a fast path that is switched off. The unit tests must fail on each. Only the object that holds the
# fault is compiled again; the rest are copied from the build.
#
# Mutants quote the source that they replace, so a change to those lines must be made here too.

copy_build() {
    needs_plain_build
    cp -Rp "$ROOT"/{Makefile,include,src,tests,bench} .
    mkdir build
    cp -Rp "$BUILT"/{obj,settings} build
    export TEST_JOBS=1
}

# rebuild OBJECT [CPPFLAGS]: compiles only that file of build/obj again, and links build/unit
rebuild() {
    local options=() object
    rm "build/obj/$1"
    while read -r object; do options+=("--old-file=$object"); done < <(find build/obj -name '*.o')
    [ -e build/obj/emulated-neon.o ] || options+=(EMULATE=)
    make -s "${options[@]}" build/unit CFLAGS=-O0 LDFLAGS=-s CPPFLAGS="-w ${2:-}"
}

# replace FILE TEXT REPLACEMENT
replace() {
    local file=src/lib/$1 source
    source=$(<"$file")
    [[ $source == *"$2"* ]] || fail "$file lacks: $2"
    printf '%s\n' "${source/"$2"/"$3"}" >"$file"
}

# ---- The vector templates ----

# The templates are slow to compile, so one build holds all of their mutants. The environment
# variable MUTANT picks one by its index in these arrays, where 0 is the unbroken code.
mutants=(none) # for each mutant, the unit tests that must notice it
descriptions=(none)

# add_mutant TESTS FILE TEXT REPLACEMENT: in the replacement, BROKEN is true for this mutant alone
add_mutant() {
    replace "simd/$2" "$3" "${4//BROKEN/(mutant == ${#mutants[@]})}"
    mutants+=("$1")
    descriptions+=("$4")
}

# Each sum, maximum and mask in the kernel gives two mutants, which each ignore one of its operands.
add_mutants_of_each_term() {
    local term line pattern='(LANE\((add|max)\)|vec_and)\('
    while IFS= read -r line; do
        while [[ $line =~ $pattern ]]; do
            term=${BASH_REMATCH[1]}
            line=${line/"$term("/"TERM(${#mutants[@]}, $term, "}
            mutants+=("routines_rebase kernel" "routines_rebase kernel")
            descriptions+=("$line" "$line")
        done
        printf '%s\n' "$line"
    done <"$ROOT/src/lib/simd/walk_template.h" >src/lib/simd/walk_template.h
}

# passes MUTANT TESTS: stops at the first of those unit tests that fails, so list the quickest first
passes() {
    local word
    for word in $2; do MUTANT=$1 build/unit "$word" >out 2>&1 || return; done
}

# each_mutant_is_noticed OBJECT
each_mutant_is_noticed() {
    cat >mutant.h <<'END'
#include <stdlib.h>
static int mutant;
__attribute__((constructor)) static void pick_mutant(void) { mutant = atoi(getenv("MUTANT")); }
#define TERM(number, operation, a, b) \
    ({ const Vec x##number = (a), y##number = (b); \
       mutant == number ? x##number : mutant == number + 1 ? y##number : operation(x##number, y##number); })
END
    rebuild "$1" '-include mutant.h'
    local number
    passes 0 "$(printf '%s\n' "${mutants[@]:1}" | tr ' ' '\n' | sort -u)" || fail "$(<out)"
    for ((number = 1; number < ${#mutants[@]}; number++)); do
        if passes $number "${mutants[number]}"; then fail "mutant $number lives: ${descriptions[number]}"; fi
    done
}

# All instruction sets share this source, so it is enough to break one of them.
test_each_broken_template_is_noticed() {
    copy_build
    add_mutants_of_each_term
    [ ${#mutants[@]} -gt 40 ]
    local bits='vec_or(search->cell_bits, cells.centre)'
    add_mutant routines_notice kernel_template.h "$bits" "BROKEN ? search->cell_bits : $bits"
    add_mutant routines_notice kernel_template.h "$bits" "BROKEN ? cells.centre : $bits"
    add_mutant routines_notice kernel_template.h 'LANES - 1, MAY_BE_UNCHECKED' 'LANES - 1, !BROKEN && MAY_BE_UNCHECKED'
    add_mutant routines_notice kernel_template.h 'plain_search(MAY_BE' 'plain_search(!BROKEN && MAY_BE'
    add_mutant routines_notice kernel_template.h '> NARROW_MAX' '> NARROW_MAX + 3 * BROKEN'
    add_mutant routines_find kernel_template.h '> NARROW_MAX' '> -BROKEN + NARROW_MAX'
    add_mutant routines_rebase kernel_template.h 'MAX(inner, outer)' 'BROKEN ? inner : MAX(inner, outer)'
    add_mutant routines_rebase kernel_template.h 'MAX(inner, outer)' 'BROKEN ? outer : MAX(inner, outer)'
    add_mutant scanners_take_all scan_template.h 'NarrowCarry carry = {.cells' 'if (BROKEN) return; NarrowCarry carry = {.cells'
    local call
    for call in 'scan_stretches(scan, dialect, scan_'{signed,long}; do
        add_mutant scanners_take_all scan_signed_template.h "$call" "if (!BROKEN) $call"
    done
    each_mutant_is_noticed "isa-$([ -e build/obj/isa-sse4.o ] && echo sse4 || echo neon).o"
}

# These mutants are in code that only AVX-512 has. It loads each row once and shifts it, and it
# packs the text together before it decodes it.
test_each_break_of_the_avx512_code_is_noticed() {
    copy_build
    local object=emulated-avx512.o by
    if tetro --isa avx512 "$SAMPLES" >/dev/null 2>&1; then object=isa-avx512.o; fi
    [ -e build/obj/$object ] || skip "needs AVX-512, or its emulation"
    for by in -1 1 2; do
        add_mutant routines_find walk_template.h "SHIFT(centre, $by)" "BROKEN ? vec_zero() : SHIFT(centre, $by)"
    done
    add_mutant routines_join x86/bit_masks.h '(kept, sources' '(BROKEN && by < 0 ? UINT64_MAX : kept, sources'
    add_mutant routines_join x86/bit_masks.h 'kept, sources' '(BROKEN && by > 0 ? UINT64_MAX : kept), sources'
    add_mutant routines_find kernel_template.h 'LANES - OVERLAP' 'LANES - OVERLAP + BROKEN'
    add_mutant routines_find kernel_template.h '/ spacing + 1' '/ spacing + !BROKEN'
    add_mutant routines_sum_an kernel_template.h 'spacing, last_col)' 'spacing, last_col + BROKEN)'
    add_mutant routines_notice kernel_template.h 'strips, true' 'strips, !BROKEN'
    add_mutant routines_load_each kernel_template.h 'tile->cols >= LANES' 'tile->cols >= LANES && !BROKEN'
    add_mutant scanners_take_all scan_template.h '(void)semicolons;' 'if (BROKEN) return false;'
    add_mutant scanners_decode scan_template.h '(before_last & digits)' '(BROKEN ? 0 : before_last & digits)'
    add_mutant scanners_decode scan_template.h 'before_last & digits' 'before_last & (BROKEN ? UINT64_MAX : digits)'
    add_mutant scanners_decode scan_template.h '= number_ends <<' '= (number_ends & ~(uint64_t)BROKEN) <<'
    add_mutant scanners_read_nothing scan_template.h '(bytes < last)' '(bytes < last + BROKEN)'
    add_mutant scanners_take_or scan_template.h 'loaded.malformed >>' '(BROKEN ? 0 : loaded.malformed) >>'
    add_mutant scanners_decode x86/bit_masks.h '(digits, tens' '(BROKEN ? UINT64_MAX : digits, tens'
    add_mutant scanners_read_nothing scan_template.h 'overlap = BLOCK_OVERLAP' 'overlap = BROKEN ? 0 : BLOCK_OVERLAP'
    each_mutant_is_noticed $object
}

# ---- Other fast paths. The answers stay right, so only a direct test can tell ----

FAST_PATH_TESTS=(fast_paths scanners_take_all lexer_short_cut ranges_keep)

# switched_off FILE TEXT REPLACEMENT, for a .c file below src/lib
switched_off() {
    local object=src/lib/${1%.c}.o
    replace "$@"
    rebuild "$object"
    echo "switched off: $2"
    exits 1 build/unit "${FAST_PATH_TESTS[@]}"
    cp -p "$ROOT/src/lib/$1" "src/lib/$1"
    cp -p "$BUILT/obj/$object" "build/obj/$object"
}

test_each_fast_path_that_is_switched_off_is_noticed() {
    copy_build
    rebuild src/lib/engine/tiles.o
    exits 0 build/unit "${FAST_PATH_TESTS[@]}"
    switched_off input/lines/lexer.c 'while (lexer.at < lexer.end &&' 'while (0 &&'
    switched_off input/lines/lexer.c 'end - at < LENGTH' 1
    switched_off input/lines/lines.c 'routines->scanners[0] ? 0' '0 ? 0'
    switched_off input/lines/lines.c '<= LARGEST_32_BIT_TEXT' '== 0'
    switched_off input/lines/lines.c "byte == ';' ||" ''
    switched_off input/lines/lines.c 'is_plain_labelled_row(line, cells)' 0
    switched_off input/layouts/rows.c '!take_plain_grids(rows, sink, cursor)' 1
    switched_off input/source.c 'if (units & ~(' 'if (1 || units & ~('
    switched_off engine/tiles.c 'load_in_place(loader, &above, &body) ||' ''
    switched_off engine/tiles.c 'tries_in_place = true' 'tries_in_place = false'
    switched_off engine/tiles.c 'band->body.row_stride == size' 0
    switched_off engine/tiles.c 'plan_prefetch(loader);' ''
    switched_off engine/lanes.c '!routines->interleave' 1
    switched_off engine/lanes.c 'unpadded || first->format.narrow' unpadded
    switched_off engine/lanes.c 'is_interleaved(stack) &&' '0 &&'
    switched_off engine/lanes.c 'stack->count < 2' 1
    switched_off engine/lanes.c 'grid->cols > lane_count / 2' 1
    switched_off batch/grids.c 'count_alike(engine, &grids->views[index], end - index)' 1
    switched_off batch/results.c 'gathers ? gather' '0 ? gather'
    switched_off batch/feeder.c 'pipeline->solver->helpers > 0 &&' '0 &&'
    switched_off judge/validator.c 'validator->line > 0 && validator->routines' '0 && validator->routines'
}
