# shellcheck shell=bash
# When the system fails, the exit code says so, and every answer that was printed is right.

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

# Runs the command once for each allocation that it makes, and fails that allocation.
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
