# shellcheck shell=bash
# Tests of `tetro check`, under the protocols of testlib, Kattis and CMS.

make_test() {
    sample 1 >input
    echo 19 >answer
    mkdir feedback
}

# verdicts TESTLIB KATTIS OUTPUT...: the exit codes for each output, which printf expands
verdicts() {
    local words=(ok "wrong answer" "wrong output format") output
    for output in "${@:3}"; do
        printf '%b' "$output" >output
        exits "$1" tetro check --protocol testlib input output answer
        grep -q "^${words[$1]} " err
        rm -f feedback/judgemessage.txt
        exits "$2" tetro check --protocol kattis input answer feedback/ extra <output
        [ -s feedback/judgemessage.txt ]
        exits 0 tetro check --protocol cms input answer output
        if [ "$1" = 0 ]; then
            is out 1.0
            is err translate:success
        else
            is out 0.0
            is err translate:wrong
        fi
    done
}

test_verdicts_are_those_of_the_stock_checkers() {
    make_test
    verdicts 0 42 19 '19\n' '19\r\n' ' \t19 \t\n\n' '\r\n19'
    verdicts 1 43 18 99999999999
    verdicts 1 43 '19 5' ''
    verdicts 2 43 019 +19 -0 19.0 '19 x' 99999999999999999999
    verdicts 0 43 '\xef\xbb\xbf19'
    verdicts 2 42 '19\f' '19\v' '19\0'
}

test_wrong_answer_names_the_winning_piece() {
    make_test
    echo 18 >output
    exits 1 tetro check --protocol testlib --testset tests --group 2 input output answer report
    has report "expected 19: piece $(tetro show input | sed -n '1s/.*piece //p')"
    exits 43 tetro check --protocol kattis input answer feedback <output
    cmp report feedback/judgemessage.txt
}

test_report_as_xml() {
    make_test
    exits 0 tetro check --protocol testlib input answer answer report -appes
    has report '<result outcome = "accepted">'
    printf '<&\1\xff' >output
    exits 2 tetro check --protocol testlib input output answer report -appes
    has report '<result outcome = "presentation-error">'
    has report '&#60;&#38;'
    has_no report $'\1'
    has_no report $'\xff'
}

test_missing_output_is_the_contestants_fault() {
    make_test
    exits 2 tetro check --protocol testlib input missing answer
    exits 0 tetro check --protocol cms input answer missing
    is out 0.0
}

test_jurys_faults_are_never_the_contestants() {
    make_test
    echo 18 >wrong
    echo 4 4 >broken
    : >empty
    for files in "input wrong" "input empty" "input missing" "broken answer" "missing answer"; do
        for output in answer wrong; do
            exits 3 tetro check --protocol testlib "${files% *}" $output "${files#* }"
            grep -q '^FAIL ' err
            exits 3 tetro check --protocol kattis "${files% *}" "${files#* }" feedback <$output
            exits 3 tetro check --protocol cms "${files% *}" "${files#* }" $output
            is out
            has_no err 19
        done
    done
    exits 3 tetro check --protocol kattis input answer missing <wrong
    exits 3 tetro check --protocol testlib input answer
    exits 3 tetro check --protocol other input answer answer
    exits 3 tetro check input answer answer
}

test_the_jury_is_told_the_cause_of_its_fault() {
    make_test
    echo 18 >wrong
    echo x >malformed
    exits 3 tetro check --protocol testlib input answer wrong
    is err "FAIL wrong: the jury's answer for grid 1 is wrong: it is 19, not 18"
    exits 3 tetro check --protocol cms input wrong answer
    is err "FAIL wrong: the jury's answer for grid 1 is wrong"
    exits 3 tetro check --protocol cms input malformed answer
    is err 'FAIL malformed:1:1: "x" is not a number'
    tetro gen --npy --rows 4 --cols 4 -o array
    exits 3 tetro check --protocol cms input array answer
    is err "FAIL array: answers must be text, not .npy"
}

test_output_from_standard_input() {
    make_test
    echo 19 | exits 0 tetro check -q --protocol testlib input - answer
}

test_report_never_replaces_a_test() {
    make_test
    exits 3 tetro check --protocol testlib input answer answer ./input
    sample 1 | cmp - input
}

test_feedback_never_replaces_a_test() {
    make_test
    ln input feedback/judgemessage.txt
    exits 3 tetro check --protocol kattis input answer feedback < <(cat answer)
    sample 1 | cmp - input
}

test_arguments_that_judges_add() {
    make_test
    exits 0 tetro check --protocol cms input answer answer outputonly
    is out 1.0
    exits 0 tetro check --protocol testlib input answer answer --testset tests --group 2
    exits 0 tetro check --protocol testlib input --group '' answer answer report --testset t -appes
    has report '"accepted"'
}

test_flags_of_the_default_kattis_validator() {
    make_test
    while IFS='|' read -r code output flags; do
        # A pipe could kill its writer, since after a usage error the tool reads nothing.
        printf '%b' "$output" >output
        # shellcheck disable=SC2086
        exits "$code" tetro check --protocol kattis input answer feedback $flags <output
    done <<'CASES'
42|19\n|space_change_sensitive case_sensitive
43|19|space_change_sensitive
43| 19\n|space_change_sensitive
43|19\r\n|space_change_sensitive
43|19\n\n|space_change_sensitive
42|19.0|float_tolerance 0
42|+1.9e1|float_tolerance 0
42|0x13|float_tolerance 0
42|19.4|float_absolute_tolerance 0.5
43|19.6|float_absolute_tolerance 0.5
42|20.8|float_relative_tolerance 0.1
43|21|float_relative_tolerance 0.1
42|21|float_relative_tolerance 0.1 float_absolute_tolerance 2
43|nan|float_tolerance 1e300
43|19x|float_tolerance 1
43|19.0|float_tolerance -1
3|19|float_tolerance
3|19|float_tolerance wide
CASES
}

test_endless_output_is_a_wrong_answer() {
    make_test
    set +o pipefail # the endless writers end by SIGPIPE
    for line in 19 ''; do
        yes "$line" | exits 1 tetro check --protocol testlib input - answer
        yes "$line" | exits 43 tetro check --protocol kattis input answer feedback
    done
    has feedback/judgemessage.txt "64 MiB"
    exits 2 tetro check --protocol testlib input /dev/zero answer
}

test_a_small_stack_is_enough() {
    needs_plain_build
    make_test
    echo 18 >output
    ulimit -s 128
    exits 1 tetro check --protocol testlib input output answer report -appes
    exits 43 tetro check --protocol kattis input answer feedback <output
    exits 0 tetro check --protocol cms input answer output
    printf 'compare 1 1\n12solve 8\n1 2 3 4\n' | exits 0 tetro worker --layout bare
    has out '"wrong_answer"'
    has out '"sum":10'
}
