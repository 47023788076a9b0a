# shellcheck shell=bash
# One x86-64 binary must choose an instruction set that the CPU has, and run no newer instruction.
# qemu plays the older CPUs.

# chooses MODEL ISA MISSING_ISA: on that model of CPU, the tool works with ISA and refuses the other
chooses() {
    needs qemu-x86_64
    export RUNNER="qemu-x86_64 -cpu $1"
    exits 0 tetro --version
    has out "instruction set: $2"
    exits 2 tetro --isa "$3" "$SAMPLES"
    make_batch
    exits 0 tetro solve -j 2 input
    cmp out expected
    tetro gen --rows 50 --cols 50 | exits 0 tetro validate
    $RUNNER "$BUILT/unit" kernel_reads_every_type spellings_of_rows
}

test_cpu_without_ssse3() {
    chooses qemu64 scalar sse4
}

test_cpu_with_sse4() {
    chooses Nehalem sse4 avx2
}

test_cpu_with_avx2() {
    chooses Haswell avx2 avx512
}

test_cpu_with_avx2_but_not_bmi2() {
    chooses Haswell,-bmi2 sse4 avx2
}

test_cpu_whose_system_has_not_enabled_avx() {
    chooses Haswell,-xsave sse4 avx2
}

# ---- dispatch.c must check the CPU for every extension that a compiler may use ----

# setting NAME: prints a variable of sources.mk
setting() {
    MAKEFLAGS='' make -s -f "$ROOT/src/lib/sources.mk" --eval "print: ; @echo \$($1)" print
}

# checked ISA: prints the extensions that dispatch.c requires for ISA, which include those of the
# instruction sets listed before it
checked() {
    sed -n "/^} isas/,/^};/p" "$ROOT/src/lib/simd/dispatch.c" |
        awk -v isa="&$1_routines" '/_routines/ && done { exit } index($0, isa) { done = 1 } 1' |
        grep -o 'bit_[A-Z0-9_]*' | cut -c 5- | sort
}

# announced COMPILER FLAG...: prints AVX2 if the compiler defines __AVX2__, and so on
announced() {
    "$@" -march=x86-64 -dM -E -x c /dev/null | sed -n 's/^#define __\([A-Z0-9_]*\)__ 1$/\1/p' | sort
}

test_each_extension_that_the_flags_imply_is_checked_for() {
    needs gcc clang
    local compiler isa flags
    for compiler in gcc clang; do
        announced $compiler >baseline
        for isa in $(setting ISAS_x86_64); do
            read -ra flags <<<"$(setting "ISA_FLAGS_$isa")"
            announced $compiler "${flags[@]}" | comm -23 - baseline >implied
            has implied POPCNT
            # CRC32 is a part of SSE4.2, and the other two kinds of macro name no extension.
            checked "$isa" | comm -13 - implied | sed -E '/^(CRC32|EVEX(256|512)|FP_FAST_.*)$/d' >unchecked
            [ ! -s unchecked ] || fail "$compiler may use in $isa, unchecked: $(<unchecked)"
        done
    done
}

# A compiler can emit instructions that its flags do not allow. To catch that, the assembler is
# limited to the extensions that dispatch.c checks for.
test_each_instruction_that_gcc_emits_is_checked_for() {
    needs gcc
    local isa flags extensions
    for isa in $(setting ISAS_x86_64); do
        read -ra flags <<<"$(setting LANGUAGE) $(setting ISA_OPTIMIZE) $(setting ISA_GCC_FLAGS) $(setting "ISA_FLAGS_$isa")"
        extensions=$(checked "$isa" | tr 'A-Z_\n' 'a-z.+' | sed 's/avx512vbmi2/avx512_vbmi2/')
        (cd "$ROOT" && gcc "${flags[@]}" ${SIMDE_DIR:+-isystem "$SIMDE_DIR"} "-DISA_$isa" \
            "-Wa,-march=generic64+${extensions%+}" -c "$(setting ISA_SOURCE)" -o "$OLDPWD/$isa.o")
    done
}
