# shellcheck shell=bash
# Helpers for the tests that send signals or need many files, in both tests/cli and tests/slow.

interrupt() {
    python3 "$ROOT/tests/tools/interrupt.py" "$@"
}

# make_tests COUNT: writes that many copies of the first sample into the folder "tests"
make_tests() {
    mkdir -p tests
    GRID=$(sample 1) awk -v count="$1" 'BEGIN {
        grid = ENVIRON["GRID"]
        for (i = 1; i <= count; i++) { name = sprintf("tests/%04d.in", i); print grid >name; close(name) } }'
}

# cut_short ROUNDS ENDING ARGUMENT...: runs the tool ROUNDS times, and signals it at random moments.
# Each time, its output must end with ENDING.
cut_short() {
    printf %s "$2" >ending
    tetro "${@:3}" >expected 2>err || [ $? = 3 ]
    MANY_CPUS=1 interrupt whole_records "$1" faulty "${@:3}"
}

# cut_each_kind_of_output ROUNDS
cut_each_kind_of_output() {
    local long
    long=$(printf '\1%.0s' {1..30000})
    tetro gen --rows 2 --cols 2 --count 80000 -o many
    tetro gen --rows 2 --cols 2 --count 3000 -o $'line\nend'
    tetro gen --rows 40 --cols 40 --count 150 -o drawn
    cut_short "$1" $'\n' solve many
    cut_short "$1" $'\n' gen --rows 9 --cols 9 --count 2000
    cut_short "$1" $',\n' solve --format csv -j 3 line?end line?end line?end line?end
    cut_short "$1" $'piece)\n' show drawn
    # Each of these records is longer than the tool's output buffer.
    cut_short "$1" $'}\n' solve -k --format jsonl -j 3 "$long" "$long" "$long" "$long"
}
