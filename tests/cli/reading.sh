# shellcheck shell=bash
# Every way that bytes reach the solver, and what happens when they fail to.

test_unreadable_files() {
    exits 3 tetro "$SAMPLES" missing.txt "$SAMPLES"
    is out 19 20 7
    is err "tetro: missing.txt: cannot open: No such file or directory"
    exits 3 tetro <.
    has err "cannot read: Is a directory"
    exits 3 sh -c 'tetro <&-'
    make_batch
    cat <input | { FAULT=read FAULT_AT=2500000 exits 3 faulty && cat >/dev/null; }
    grep -qE "cannot read: (Input/output|I/O) error" err # glibc's words, or musl's
    [ -s out ]
    starts out expected
}

test_file_that_shrinks_while_it_is_read() {
    make_batch
    mv input whole
    head -n 410 whole >small
    local at_a_header
    at_a_header=$(head -n 205 whole | wc -c)
    for source in whole small; do
        for size in 0 8192 "$at_a_header" $((at_a_header - 2)) $(($(wc -c <$source) - 2)); do
            for threads in 1 2; do
                cp $source input
                FAULT=shrink FAULT_AT=$size exits 3 faulty solve -j $threads input
                is err "tetro: input: the file changed while it was read (it shrank), so answers printed for it cannot be trusted"
                starts out expected
            done
        done
    done
}

test_file_that_grows_or_is_overwritten_while_it_is_read() {
    make_batch
    mv input whole
    head -n 410 whole >small
    for source in whole small; do
        for fault in grow overwrite; do
            for command in "solve -j 1" "solve -j 2" "verify --update"; do
                cp $source input
                touch -d yesterday input
                # shellcheck disable=SC2086
                FAULT=$fault exits 3 faulty $command input
                has err "the file changed while it was read"
                [ ! -e input.ans ]
            done
        done
    done
}

test_hostile_input_in_256_mib() {
    needs_plain_build
    ulimit -v 262144
    set +o pipefail # the endless writers end by SIGPIPE
    for layout in rows tokens; do
        printf '2147483647 1048576\n1 2 3\n' | exits 1 tetro --layout $layout
        printf '4 1048577\n' | exits 1 tetro --layout $layout
        has err "limit"
    done
    for order in 'False' 'True '; do
        tetro gen --npy --rows 2147483647 --cols 1048576 | head -c 4000 | sed "1s/False/$order/" |
            exits 1 tetro
        has err "cut short"
    done
    for command in "solve -j 8" "solve --layout tokens" "solve --layout bare" show; do
        # shellcheck disable=SC2086
        for filler in '1 ' 1; do
            { echo 4 4 && yes "$filler" | tr -d '\n'; } | exits 1 tetro $command
            has err "64 MiB"
        done
    done
    { echo 4 4 && yes '1 ' | tr -d '\n'; } | exits 1 tetro validate
    has err "2:9: the line has too many numbers"
}

test_large_input_in_a_judges_sandbox() {
    needs_plain_build
    needs flock
    ulimit -c 0
    exits 159 "$BUILT/sandbox" flock lock true # SIGSYS: the sandbox does bite
    tetro gen --rows 500 --cols 500 --count 20 -o input
    tetro solve input -o expected
    "$BUILT/sandbox" "$BUILT/tetro" <input | cmp - expected
    head -n 501 input | tee grid | "$BUILT/sandbox" "$BUILT/tetro" validate --protocol testlib
    "$BUILT/sandbox" "$BUILT/tetro" <grid >answer
    starts answer expected
    exits 0 "$BUILT/sandbox" "$BUILT/tetro" check --protocol testlib grid answer answer
    # More than the whole address space.
    for _ in {1..16}; do cat input; done | "$BUILT/sandbox" "$BUILT/tetro" -j 4 >out
    for _ in {1..16}; do cat expected; done | cmp - out
}

test_a_long_pipe_is_relayed_and_a_large_file_is_mapped() {
    needs_plain_build
    needs strace
    grep -q $'^Seccomp:\t0' /proc/self/status || skip "needs a process with no seccomp filter"
    make_batch
    exits 0 strace -f -o calls -e trace=splice "$BUILT/tetro" < <(cat input)
    cmp out expected
    has calls "splice(0,"
    exits 0 strace -f -o calls -e trace=mmap "$BUILT/tetro" solve input
    cmp out expected
    has calls "mmap(NULL, $(wc -c <input), PROT_READ, MAP_SHARED"
}

test_compressed_input_names_the_command_to_run() {
    gzip <"$SAMPLES" | exits 1 tetro
    has err "gzip -dc FILE | tetro"
}
