# shellcheck shell=bash
# Many files on many threads. MANY_CPUS lets the threads start, however few the CPUs are.
# shellcheck source=tests/tools/interrupt.sh
. "$ROOT/tests/tools/interrupt.sh"

# make_tree SEED: about 60 files of every kind below "tree"; some are bad only where SEED is odd
make_tree() {
    local number name depths=("" "" deep/)
    RANDOM=$1
    rm -rf tree
    mkdir -p tree/{0,1,2}/deep
    for number in {1..60}; do
        name=tree/$((RANDOM % 3))/${depths[RANDOM % 3]}$RANDOM-$number
        case $((RANDOM % (16 + $1 % 2 * 5))) in
        0) cp medium "$name.in" ;;
        1) cp talkative "$name.in" ;;
        2) cp titled "$name.in" ;;
        16) : >"$name.in" ;;
        17) ln -s nowhere "$name.in" ;;
        18) mkfifo "$name.in" ;;
        19) { cat "$SAMPLES" && echo 4 4 && echo x && cat "$SAMPLES"; } >"$name.in" ;;
        20) sed '2000s/ / x/' talkative >"$name.in" ;;
        *) sample $((number % 3 + 1)) >"$name.in" && echo 19 >"$name.ans" ;;
        esac
    done
    ln large "tree/$((RANDOM % 3))/$RANDOM.in"
}

# Both streams go to one file, so their order counts too.
transcript() {
    local status=0
    MANY_CPUS=1 faulty "$@" 2>&1 || status=$?
    echo "exit $status"
}

test_any_thread_count_gives_what_one_does() {
    tetro gen --rows 300 --cols 300 -o medium
    tetro gen --rows 4 --cols 4 --count 1500 -o talkative
    tetro gen --rows 500 --cols 500 --count 5 -o large
    { echo Title && sample 1; } >titled
    for seed in 1 2 3; do
        make_tree $seed
        for command in solve "solve -k --format jsonl" "solve -k --format csv" verify validate; do
            # shellcheck disable=SC2086
            transcript $command -j 1 tree - tree/0 <"$SAMPLES" >expected
            for threads in 2 $((3 + seed * seed)); do
                # shellcheck disable=SC2086
                transcript $command -j $threads tree - tree/0 <"$SAMPLES" | cmp - expected
            done
        done
        transcript verify --update -j 1 tree >expected
        grep -r '' tree --include='*.ans' | sort >answers
        make_tree $seed
        transcript verify --update -j 7 tree | cmp - expected
        grep -r '' tree --include='*.ans' | sort | cmp - answers
        [ -z "$(find tree -name '.*')" ]
    done
}

# go_alone THREADS FILE...: leaves in "alone" the places of the files that got all the threads
go_alone() {
    : >alone
    ALONE_LOG=alone MANY_CPUS=1 exits 0 faulty solve -j "$@"
    for file in "${@:2}"; do cat "$file.ans"; done | cmp - out
}

test_large_files_go_side_by_side_if_there_are_enough() {
    tetro gen --rows 500 --cols 500 --count 5 -o L
    sample 1 >s
    tetro verify --update L s >out 2>err
    go_alone 2 L L L L
    is alone
    go_alone 2 L L L
    is alone 2
    go_alone 4 L L L L L L
    is alone 4 5
    go_alone 4 L L L
    is alone
    go_alone 8 L L L
    is alone 0 1 2
    go_alone 2 s L s s
    is alone 1
}

test_records_past_the_budget_wait_for_their_turn() {
    mkdir tests
    tetro gen --rows 2 --cols 2 --max 9 --count 40000 -o tests/0.in
    for number in {1..5}; do ln tests/0.in "tests/$number.in"; done
    transcript solve -j 1 --format jsonl tests | cksum >expected
    transcript solve -j 6 --format jsonl tests | cksum | cmp - expected
}

test_threads_start_for_several_files_but_not_for_one() {
    make_tests 9
    FAULT=threads MANY_CPUS=1 exits 0 faulty solve tests/0001.in
    [ ! -e fired ]
    FAULT=threads MANY_CPUS=1 exits 0 faulty solve tests
    is out 19 19 19 19 19 19 19 19 19
    [ -e fired ]
}

test_file_that_shrinks_is_that_files_error_alone() {
    make_batch
    head -n 1640 input >other
    head -n 40 expected >others
    cp other input
    FAULT=shrink FAULT_AT=8192 MANY_CPUS=1 exits 3 faulty solve -k -j 4 other input other
    is err "tetro: input: the file changed while it was read (it shrank), so answers printed for it cannot be trusted"
    head -n 40 out | cmp - others
    tail -n 41 out | cmp - <(echo error && cat others)
}

test_many_and_deep_files_with_few_descriptors() {
    make_tests 2500
    mkdir -p "tests$(printf '/d%.0s' {1..40})"
    sample 1 >"tests$(printf '/d%.0s' {1..40})/a.in"
    ulimit -n 32
    MANY_CPUS=1 exits 0 faulty verify --update -j 64 tests
    MANY_CPUS=1 exits 0 faulty verify -j 64 tests
    is err "tetro: 2501 files: 2501 ok, 0 failed"
}

test_deep_folder_on_a_small_stack() {
    needs_plain_build
    local deep=t here
    here=$(pwd -P)
    # On macOS a full path must be shorter than 1024 bytes.
    while [ $((${#here} + ${#deep})) -lt 1000 ]; do deep+=/d; done
    mkdir -p "$deep"
    sample 1 | tee "$deep/in1" "$deep/in2" >"$deep/a.in"
    echo 5 | tee "$deep/out1" "$deep/a.ans" >"$deep/a.out"
    ln -s a.in "$deep/b.in"
    ln -s a.ans "$deep/b.ans"
    ulimit -s 128
    exits 1 tetro verify -j 1 t
    exits 0 tetro verify --update -j 1 t -o report
    exits 0 tetro validate -j 1 t
    has err "4 files: 4 ok"
}

test_update_that_is_stopped_leaves_each_answer_whole() {
    make_tests 40
    for file in tests/*.in; do echo 0 >"${file%.in}.ans"; done
    FAULT=fsync exits 3 faulty verify --update tests
    [ -e fired ]
    has err "40 files: 0 updated, 40 failed"
    FAULT=terminate FAULT_AT=10 exits 143 faulty verify --update -j 1 tests
    [ -z "$(find tests -name '.*')" ]
    FAULT=kill FAULT_AT=10 MANY_CPUS=1 exits 137 faulty verify --update -j 4 tests
    cat tests/*.ans | uniq -c | sed 's/^ *//' >counts
    is counts "18 19" "22 0"
    exits 0 tetro verify --update tests
    has err "tetro: 40 files: 40 updated, 0 failed"
}

test_update_syncs_a_group_before_it_renames_any() {
    needs_plain_build
    needs strace setarch
    make_tests 40
    strace -o calls -e trace=fsync,syncfs,rename,renameat,renameat2 "$BUILT/tetro" verify --update -j 1 tests
    grep -oE '^(fsync|syncfs|rename)' calls | uniq >order
    if printf '5.8\n%s\n' "$(uname -r)" | sort -CV; then is order syncfs rename fsync; fi

    # The syncfs of an older kernel would hide a failed write.
    rm tests/*.ans
    setarch --uname-2.6 true || skip "the kernel cannot pose as an old one"
    setarch --uname-2.6 strace -o calls -e trace=fsync,syncfs "$BUILT/tetro" verify --update -j 1 tests
    has_no calls syncfs
    [ "$(grep -c ^fsync calls)" = 41 ]
}

test_wide_rows_on_many_threads_in_256_mib() {
    needs_plain_build
    tetro gen --rows 50 --cols 50000 --min -1000 | tail -n +2 >rows
    { echo 50 50000 && cat rows; } | tetro >once
    ulimit -v 262144
    { for _ in {1..28}; do echo 50 50000 && cat rows; done; } | MANY_CPUS=1 exits 0 faulty -j 64
    uniq out | cmp - once
}
