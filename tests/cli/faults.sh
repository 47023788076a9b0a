# shellcheck shell=bash
# When the system fails, the exit code says so, and every answer that was printed is right.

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

test_file_without_permission() {
    local as_user=()
    if [ "$(id -u)" = 0 ]; then
        as_user=(setpriv "--bounding-set=-dac_override,-dac_read_search")
        "${as_user[@]}" true || skip "root can read every file"
    fi
    mkdir -p tests/closed
    sample 1 >tests/a.in
    sample 2 >tests/b.in
    chmod 000 tests/a.in tests/closed
    exits 3 "${as_user[@]}" tetro solve -k tests
    chmod 700 tests/closed
    is out error 20 error
    has err "tests/a.in: cannot open: Permission denied"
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

test_fifo_in_a_directory_is_that_files_error() {
    mkdir tests
    mkfifo tests/a.in tests/c.ans
    sample 1 | tee tests/b.in >tests/c.in
    echo 19 >tests/b.ans
    ln -s /dev/zero tests/d.in
    exec 3<>tests/a.in # a writer changes nothing
    exits 3 tetro solve -k tests
    is out error 19 19 error
    has err "tests/a.in: this is not a regular file"
    exits 3 tetro verify tests
    is out "tests/a.in: error" "tests/b.in: ok" "tests/c.in: error" "tests/d.in: error"
    exits 3 tetro verify --update tests
    is out "tests/a.in: error" "tests/b.in: updated" "tests/c.in: error" "tests/d.in: error"
    exits 3 tetro validate tests
}

test_short_and_interrupted_reads_and_writes() {
    tetro gen --rows 9 --cols 30 --count 100 -o text
    tetro gen --rows 9 --cols 30 --count 100 --npy -o array
    tetro solve --format jsonl text array -o expected
    FAULT=stutter exits 0 faulty solve --format jsonl text array
    cmp out expected
    [ -e fired ]
}

test_carries_on_without_threads() {
    make_batch
    FAULT=threads MANY_CPUS=1 exits 0 faulty solve -j 4 input
    cmp out expected
    is err
    [ -e fired ]
}

# Fails each of the command's allocations in turn, until it makes no more.
survives_each_failed_allocation() {
    tetro "$@" >expected 2>err
    for ((number = 1; ; number++)); do
        rm -f fired
        FAULT=allocation FAULT_AT=$number faulty "$1" -j 1 "${@:2}" >out 2>err && status=0 || status=$?
        [ -e fired ] || break
        [ "$status" = 3 ] || fail "exit $status at allocation $number of: $*" "$(cat err)"
        has err "out of memory"
        [ "$1" = verify ] || [ "$1" = validate ] || starts out expected
    done
    [ $number -gt 1 ]
    cmp out expected
}

test_each_failed_allocation() {
    mkdir -p tests/more
    sample 1 >tests/a.in
    sample 2 >tests/more/b.in
    echo 19 >tests/a.ans
    echo 20 >tests/more/b.ans
    survives_each_failed_allocation solve tests
    survives_each_failed_allocation show --all tests/a.in
    survives_each_failed_allocation verify tests
    survives_each_failed_allocation verify --update tests
    is tests/a.ans 19
    echo old >tests/a.ans
    FAULT=allocation FAULT_AT=1 exits 3 faulty verify --update tests
    is tests/a.ans old
    echo 19 >tests/a.ans
    survives_each_failed_allocation validate tests
    survives_each_failed_allocation check --protocol cms tests/a.in tests/a.ans tests/a.ans
    survives_each_failed_allocation gen --rows 4 --cols 4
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
