# shellcheck shell=bash
# The command line: help, the version, and usage errors.

commands() {
    tetro --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

test_help_for_each_command() {
    exits 0 tetro --help
    mv out overview
    commands | grep -qx validate
    for command in $(commands); do
        has overview "  $command "
        exits 0 tetro "$command" --help
        has out "usage: tetro $command"
        is err
        tetro help "$command" | cmp - out
    done
}

test_help_fits_the_screen() {
    tetro --help >help
    [ "$(wc -l <help)" -le 24 ]
    for command in $(commands); do tetro "$command" --help; done >>help
    awk 'length > 80' help >too-wide
    is too-wide
}

test_example_in_the_help_of_solve() {
    tetro solve --help | grep -A 1 '^  \$ ' | sed 's/^  \(\$ \)\?//' >example
    exits 0 sh -c "$(head -n 1 example)"
    is out "$(tail -n 1 example)"
}

test_overview_has_the_commands_and_an_example_that_works() {
    tetro --help >screen
    has screen "  worker "
    sed -n '/^Example:/,/^$/s/^  //p' screen >example
    exits 0 sh -e example
    has out "grid.txt: grid 1, 4x6: sum $(head -n 1 out),"
}

test_manual_page_has_every_option_in_the_help() {
    for command in $(commands); do
        tetro "$command" --help
    done | grep -o -- '--[a-z][a-z-]*' | sort -u >options
    sed 's/\\-/-/g' "$ROOT/docs/tetro.1" >manual
    while read -r option; do grep -qE -- "$option([^a-z-]|\$)" manual || fail "no $option"; done <options
    has options --keep-going
    for command in $(commands); do grep -qx ".B $command" manual || fail "no $command"; done
}

test_completions_follow_the_options() {
    for shell in bash zsh fish; do
        $RUNNER "$BUILT/completions" $shell | diff "$ROOT/share/completions/tetro.$shell" - ||
            fail "run: make completions"
    done
}

test_version_names_the_instruction_sets() {
    exits 0 tetro --version
    has out "tetro $(sed -n 's/^#define TETRO_VERSION "\(.*\)"/\1/p' "$ROOT/include/tetro.h")"
    has out "available: scalar"
    TETRO_ISA=scalar exits 0 tetro --version
    has out "instruction set: scalar"
}

test_instruction_set_that_the_cpu_lacks() {
    local foreign=neon
    if [[ $(tetro --version) = *neon* ]]; then foreign=avx2; fi
    exits 2 tetro --isa $foreign "$SAMPLES"
    has err "--isa is $foreign, which this CPU lacks"
    TETRO_ISA=$foreign exits 2 tetro "$SAMPLES"
    has err TETRO_ISA
    TETRO_ISA=$foreign exits 0 tetro --isa scalar "$SAMPLES"
}

test_usage_errors_name_their_cause() {
    while IFS='|' read -r arguments cause; do
        # shellcheck disable=SC2086
        exits 2 tetro $arguments
        has err "$cause"
        is out
    done <<'CASES'
slove|is not a command
--fromat jsonl|has no option "--fromat"
--format xml|plain, jsonl or csv
--format|needs a value
--stats=1|takes no value
-j -1|a whole number from 0
-j 2x|a whole number from 0
--layout columns|rows, tokens, bare or blocks
--skip-cols 0|need --layout bare
solve --update|has no option
-q show a.txt|must come before the options
verify|needs a file
verify --update -|standard input
validate --sides 5..4|a range A..B
gen --rows 4|needs --rows and --cols
gen --rows 1 --cols 3|needs 4 cells
gen --rows 4 --cols 4 --min 1001|--min is above --max
gen --suite d --rows 4|only with --seed
gen --rows 4 --cols 4 --cells 1..9|need --suite
gen --suite d --sides 4..19|to allow 4..20
gen --suite d --sides 10..20|to allow 10..26
gen --suite d --cells 1..49|at least 50 values
stress|needs a command
stress --time-limit 0 -- true|a number of seconds
stress --sides 1..1 -- true|allows no grid
stress --save a.ans -- true|its .ans beside it
package d|needs --judge
package --judge cms d|kattis or dmoj
package --judge dmoj|needs one folder
package --judge dmoj --cells 1..9 d|too tight
CASES
}

test_bare_word_is_a_command_and_not_a_file() {
    sample 1 >show
    sample 2 >./-k
    exits 0 tetro solve show ./show -- -k
    is out 19 19 20
    exits 0 tetro ./show
    is out 19
}
