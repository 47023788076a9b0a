# shellcheck shell=bash
# One binary must pick what each CPU runs, and use nothing newer on the way there.

# chooses MODEL SET MISSING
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

test_cpu_whose_system_has_not_enabled_avx() {
    chooses Haswell,-xsave sse4 avx2
}
