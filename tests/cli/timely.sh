# shellcheck shell=bash
# Finished answers reach the reader while the run goes on. What follows them here takes minutes, or
# never ends, so no test needs a clock.
# shellcheck source=tests/tools/interrupt.sh
. "$ROOT/tests/tools/interrupt.sh"

# prints_meanwhile EXPECTED COMMAND...: while the command still runs, its output becomes equal to
# the file EXPECTED. It is then stopped with SIGKILL, which gives it no chance to write more.
prints_meanwhile() {
    local tries
    : >out
    "${@:2}" <&0 >out &
    for ((tries = 0; tries < 600; tries++)); do
        if cmp -s out "$1"; then break; fi
        sleep 0.05
    done
    kill -KILL $!
    exits_by_kill $!
    cmp out "$1"
}

exits_by_kill() {
    local status=0
    wait "$1" 2>/dev/null || status=$?
    [ $status = 137 ] || fail "the run had ended already, with exit $status"
}

endless_grid() {
    echo 2147483647 4
    yes '1 1 1 1' || true
}

# Ties make the reference engines slowest.
slow_grid() {
    tetro gen --rows 3000 --cols 3000 --min 1 --max 1
}

# Writes "few" and "many" with their answers. Only "many" has enough chunks to start the thread that
# writes answers, and only if it is named and not standard input.
make_quick_grids() {
    sample 1 >few
    tetro gen --rows 2 --cols 2 --count 130000 -o many
    tetro solve few -o few.ans
    tetro solve many -o many.ans
}

test_while_input_keeps_coming() {
    make_quick_grids
    for quick in few many; do
        for threads in 1 2; do
            prints_meanwhile $quick.ans tetro -j $threads < <(cat $quick && endless_grid)
        done
    done
    tetro show <few >drawing
    prints_meanwhile drawing tetro show < <(cat few && echo 2 2 && yes '')
}

test_while_the_next_grid_is_solved() {
    needs_plain_build
    make_quick_grids
    slow_grid >slow
    for quick in few many; do
        cat $quick slow >input
        for threads in 1 4; do
            MANY_CPUS=1 prints_meanwhile $quick.ans faulty solve --engine dfs -j $threads input
        done
    done
    FAULT=threads prints_meanwhile many.ans faulty solve --engine dfs -j 1 input
    [ -e fired ]
}

test_later_files_answers_go_out_when_the_earlier_are_done() {
    needs_plain_build
    tetro gen --rows 300 --cols 300 --min 1 --max 1 -o first
    { sample 1 && slow_grid; } >second
    printf '4\n19\n' >expected
    for threads in 1 2; do
        MANY_CPUS=1 prints_meanwhile expected faulty solve --engine dfs -j $threads first second second
    done
}

test_an_answer_file_is_written_while_the_next_grid_is_solved() {
    needs_plain_build
    mkdir tests
    sample 1 >tests/1.in
    slow_grid | tee tests/2.in >tests/3.in
    echo "tests/1.in: updated" >expected
    for threads in 1 2; do
        MANY_CPUS=1 prints_meanwhile expected faulty verify --update --engine dfs -j $threads tests
        is tests/1.ans 19
        rm tests/1.ans
    done
}

test_while_a_decompressor_or_an_answer_file_is_silent() {
    make_tests 50
    tetro verify --update tests >out 2>err
    tetro verify tests >expected 2>err
    sample 1 >last.in
    mkfifo last.ans
    prints_meanwhile expected tetro verify tests last.in

    mkdir bin
    printf '#!/bin/sh\ncat "%s"\nwhile echo >&2; do sleep 0.1; done\n' "$SAMPLES" >bin/gzip
    chmod +x bin/gzip
    printf '\037\213' >packed
    tetro solve tests "$SAMPLES" >expected
    PATH=$PWD/bin:$PATH prints_meanwhile expected tetro solve tests packed
}

test_progress_gives_the_time_left() {
    needs script
    mkdir bin
    printf '#!/bin/sh\ncat >/dev/null\nuntil grep -q left shown; do cat "%s"; sleep 0.1; done\n' "$SAMPLES" >bin/gzip
    chmod +x bin/gzip
    printf '\037\213' >packed
    PATH=$PWD/bin:$PATH on_terminal 'timeout 60 tetro solve packed >answers' >shown
    has shown "100%"
    has shown "0:00:00 left"
}

test_one_grid_needs_no_thread_and_one_write() {
    needs_plain_build
    needs strace
    tetro gen --rows 2000 --cols 2000 -o input
    exits 0 strace -f -o calls "$BUILT/tetro" -j 1 <input
    exits 1 grep -E '(clone3?|alarm|setitimer|timer_create)\(' calls
    [ "$(grep -c 'write(' calls)" = 1 ]
}

# A judge may feed many grids, and its sandbox may kill a program that starts a thread.
test_many_grids_on_standard_input_need_no_thread() {
    needs_plain_build
    needs strace
    tetro gen --rows 500 --cols 500 --count 50 -o input
    tetro solve input -o expected
    exits 0 strace -f -o from-file "$BUILT/tetro" -j 1 <input
    cmp out expected
    exits 0 strace -f -o from-pipe "$BUILT/tetro" -j 1 < <(cat input)
    cmp out expected
    exits 1 grep -E 'clone3?\(' from-file from-pipe
    # For a named file the thread does start, so the check above can fail.
    exits 0 strace -f -o named "$BUILT/tetro" solve -j 1 input
    grep -qE 'clone3?\(' named
}
