# shellcheck shell=bash
# The choice between mapping a file and reading it, which src/tool/io/mapping.c makes from samples.
# tests/tools/faulty_input.c falsifies the samples, so that each choice is made on any machine.

# Writes about 5 MB, enough to be sampled, as "input", and its answers as "expected".
make_sampled_batch() {
    tetro gen --rows 200 --cols 200 --count 32 -o input
    tetro solve --isa scalar < <(cat input) >expected
}

test_samples_choose_between_mapping_and_reading() {
    make_sampled_batch
    local cached_in fault wanted threads chosen
    while read -r cached_in fault wanted; do
        for threads in 1 2; do
            rm -f mapped
            CACHED_IN=$cached_in FAULT=$fault MANY_CPUS=1 exits 0 faulty solve -j $threads input
            cmp out expected
            chosen=$([ -e mapped ] && echo mapping || echo reading)
            [ "$chosen" = "$wanted" ] || fail "$cached_in and $fault gave $chosen, not $wanted"
        done
    done <<'END'
small_pages slow_read    mapping
small_pages slow_release reading
large_pages slow_release mapping
disk        slow_release mapping
END
}

# peak_mib COMMAND...: prints its peak resident memory, and leaves its output in "out"
peak_mib() {
    # shellcheck disable=SC2154
    "$python" -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=open("out", "w"), check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)' "$@"
}

test_memory_stays_low_on_a_large_mapped_file() {
    [ "$(uname)" = Linux ] || skip "needs Linux's way of counting resident memory"
    needs_plain_build
    needs_python_with resource
    make_sampled_batch
    for _ in {1..32}; do cat input; done >large
    for _ in {1..32}; do cat expected; done >answers
    export CACHED_IN=large_pages MANY_CPUS=1
    local threads peak
    for threads in 1 4; do
        peak=$(peak_mib faulty solve -j $threads large)
        rm mapped
        cmp out answers
        [ "$peak" -lt 64 ] || fail "$threads threads took $peak MiB for a file of 152"
    done
    # The measure does count mapped pages: without their release, it shows most of the file.
    peak=$(FAULT=no_release peak_mib faulty solve large)
    [ "$peak" -gt 100 ] || fail "with no release, the peak was only $peak MiB"
}
