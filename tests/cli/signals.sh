# shellcheck shell=bash
# A signal leaves the finished records and nothing else, and a slow reader loses no message.
# shellcheck source=tests/tools/interrupt.sh
. "$ROOT/tests/tools/interrupt.sh"

test_output_ends_with_a_whole_record() {
    needs python3
    cut_each_kind_of_output 2
}

test_signal_first_writes_the_finished_answers() {
    make_tests 200
    for finished in 3 187; do
        SIGNAL_AT=$finished exits 143 faulty solve -j 1 tests
        [ "$(grep -cx 19 out)" = $finished ]
        SIGNAL_AT=$finished exits 143 faulty validate -j 1 tests
        [ "$(grep -c ': ok$' out)" = $finished ]
    done
}

# Sanitizers and emulators keep some signals for themselves.
test_no_ending_signal_leaves_a_temporary_file() {
    needs python3
    needs_plain_build
    NO_NAMELESS_FILES=1 interrupt every_signal faulty -o file
    [ ! -e file ]
}

test_signal_just_after_a_temporary_file_is_made() {
    make_tests 40
    for number in 1 2 21 22; do
        for threads in 1 4; do
            FAULT=unremembered FAULT_AT=$number MANY_CPUS=1 exits 143 faulty verify --update -j $threads tests
            [ -z "$(find tests -name '.*')" ]
            rm -f tests/*.ans
        done
    done
    FAULT=unremembered FAULT_AT=1 exits 143 faulty solve tests -o tests/file
    [ -z "$(find tests -name '.*' -o -name file)" ]
}

has_entries() {
    [ -n "$(ls -A "$1")" ]
}

# These commands clean up by themselves, and must do so for rare signals as for the usual ones.
test_rare_signal_leaves_no_program_of_stress_and_no_half_package() {
    needs_plain_build
    tetro stress -- sh -c 'echo $$ >>pids; exec sleep 600' >/dev/null 2>&1 &
    wait_until test -s pids
    kill -VTALRM $!
    exits $((128 + $(kill -l VTALRM))) wait $!
    exits 1 kill -0 "$(head -n 1 pids)"

    mkdir folder
    tetro package --judge kattis --sides 4..5000 folder/problem &
    wait_until has_entries folder
    kill -VTALRM $!
    exits $((128 + $(kill -l VTALRM))) wait $!
    exits 1 has_entries folder
}

test_ignored_signal_stays_ignored() {
    mkfifo grids answers
    (trap '' HUP && exec tetro <grids >answers) &
    exec 3>grids 4<answers
    sample 1 >&3
    read -r <&4
    kill -HUP $!
    sample 2 >&3
    exec 3>&-
    wait $!
    [ "$(cat <&4)" = 20 ]
}

test_every_message_reaches_a_non_blocking_standard_error() {
    needs python3
    interrupt slow_messages tetro -k missing-{1..5000} >messages
    [ "$(grep -c '^tetro: missing-[0-9]*: cannot open' messages)" = 5000 ]
    interrupt slow_messages tetro check --protocol testlib missing missing missing >messages
    has messages FAIL
    # The C library's stream would drop them, so nothing may use it.
    exits 1 grep -rnE --include='*.[ch]' --exclude-dir=files '[(, ]stderr[,)]|perror\(' "$ROOT/src/tool"
}
