# shellcheck shell=bash
# Sends the tool signals at hundreds of random moments. To repeat a failure, set SEED as it prints.
# shellcheck source=tests/tools/interrupt.sh
. "$ROOT/tests/tools/interrupt.sh"

test_output_always_ends_with_a_whole_record() {
    needs python3
    cut_each_kind_of_output 100
}

test_stalled_reader_does_not_hold_up_a_signal() {
    needs python3
    interrupt stalled_reader tetro gen --rows 9 --cols 9 --count 999999999
    tetro gen --rows 2 --cols 2 --count 200000 -o many
    interrupt stalled_reader tetro solve many
}

test_update_never_leaves_a_temporary_file() {
    needs python3
    make_tests 200
    for threads in 1 2 8; do
        MANY_CPUS=1 interrupt updates 60 faulty verify --update -j $threads tests
    done
}
