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
    for threads in 1 4; do
        NO_MAPPING=1 MANY_CPUS=1 FAULT=read FAULT_AT=3000000 exits 3 faulty solve -j $threads input
        grep -qE "input: cannot read: (Input/output|I/O) error" err
        starts out expected
        # Every grid before the bad byte is answered.
        [ "$(wc -l <out)" = $(($(head -c 3000000 input | wc -l) / 41)) ]
    done
}

test_file_that_shrinks_while_it_is_read() {
    make_batch
    mv input whole
    head -n 410 whole >small
    local at_a_header
    at_a_header=$(head -n 205 whole | wc -c)
    for source in whole small; do
        for size in 0 8192 "$at_a_header" $((at_a_header - 2)) $(($(wc -c <$source) - 2)); do
            for way in "faulty solve -j 1" "faulty solve -j 2" "NO_MAPPING=1 faulty solve -j 2"; do
                cp $source input
                # shellcheck disable=SC2086
                FAULT=shrink FAULT_AT=$size exits 3 env $way input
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
            for command in "faulty solve -j 1" "faulty solve -j 2" "faulty verify --update" \
                "NO_MAPPING=1 faulty solve -j 2" "NO_MAPPING=1 faulty verify --update"; do
                cp $source input
                touch -d yesterday input
                # shellcheck disable=SC2086
                FAULT=$fault exits 3 env $command input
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
    exits 159 "$BUILT/sandbox" flock lock true # SIGSYS: the sandbox really does forbid calls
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

test_mapping_and_reading_give_the_same() {
    tetro gen --rows 300 --cols 300 --count 60 -o whole
    sed '15000s/ / x/' whole >input
    exits 1 tetro solve -k --format jsonl < <(cat input)
    mv out expected && mv err messages
    for way in "faulty solve -j 1" "faulty solve -j 5" "NO_MAPPING=1 faulty solve -j 1" \
        "NO_MAPPING=1 faulty solve -j 5"; do
        # shellcheck disable=SC2086
        MANY_CPUS=1 exits 1 env $way -k --format jsonl <input
        cmp out expected
        cmp err messages
    done
}

# Grids whose shapes alternate take ten times the memory of their text, and errors far more. So
# framing has to wait for delivery here, on the calling thread and on the others.
test_many_small_grids_and_errors_give_the_same_on_any_threads() {
    awk 'BEGIN { for (i = 0; i < 160000; i++) {
        print "1 4\n1 2 3 " i "\n2 2\n1 2\n3 4"
        if (i % 100 == 0) print "3 3\n1 2 3\n4 x 6\n7 8 9" } }' >input
    exits 1 tetro solve -k -j 1 <input
    mv out expected && mv err messages
    has messages "1600 of 321600 grids failed"
    for threads in 3 64; do
        MANY_CPUS=1 exits 1 faulty solve -k -j $threads <input
        cmp out expected
        cmp err messages
    done
    MANY_CPUS=1 exits 1 faulty solve -k -j 64 < <(cat input)
    cmp out expected
}

test_standard_input_is_read_from_its_position_to_its_end() {
    make_batch
    { echo "9 9 9 9" && cat input; } >titled
    { read -r && tetro solve -j 2 && cat; } <titled | cmp - expected
    { tetro solve -j 2 && cat; } <input | cmp - expected
}

test_each_way_of_reading_is_taken() {
    needs_plain_build
    needs strace
    make_batch
    exits 0 strace -f -o calls -e trace=fcntl "$BUILT/tetro" < <(cat input)
    # Where pages are large, a pipe has that much room already.
    local room
    room=$(sed -n 's/.*F_GETPIPE_SZ.*= \([0-9]*\)$/\1/p' calls)
    [ "$room" -ge 262144 ] || has calls "F_SETPIPE_SZ, 262144"
    exits 0 strace -f -o calls -e trace=mmap "$BUILT/tetro" solve input
    has calls "mmap(NULL, $(wc -c <input), PROT_READ, MAP_SHARED"
    MANY_CPUS=1 exits 0 strace -f -o calls -e trace=mmap "$BUILT/faulty" solve -j 2 input input
    has_no calls MAP_SHARED
}

test_packets_lose_no_bytes() {
    needs_python_with socket
    [ "$(uname)" = Linux ] || skip "needs Linux's packet pipes"
    tetro gen --rows 300 --cols 300 -o text
    tetro gen --rows 30 --cols 30 --count 300 --npy -o array
    local way input
    for way in "pipe 70" "pipe 4096" "socket 100" "socket 150000" "datagram 150000"; do
        for input in text array; do
            # shellcheck disable=SC2086
            exits 0 "${python:?}" "$ROOT/tests/tools/send_packets.py" $way $input tetro solve
            tetro solve $input | cmp - out
        done
        # shellcheck disable=SC2086
        exits 0 "$python" "$ROOT/tests/tools/send_packets.py" $way text tetro validate
    done
}

test_threads_start_beside_much_thread_local_storage() {
    needs_plain_build
    needs "$CC"
    cat >host.c <<'END'
#include "lib/core/thread.h"
#include <string.h>
static _Thread_local volatile char storage[KIB << 10];
static void *use_stack(void *argument) {
    volatile char stack[300 << 10];
    for (size_t at = sizeof stack; at > 0; at -= 1024) stack[at - 1] = storage[at];
    return argument;
}
int main(void) {
    pthread_t thread;
    return !thread_start(&thread, use_stack, NULL) || pthread_join(thread, NULL);
}
END
    for kib in 500 2048; do
        "$CC" -D_GNU_SOURCE -DKIB=$kib -I"$ROOT/src" -pthread host.c "$ROOT/src/lib/core/thread.c" -o host
        ./host
    done
}
