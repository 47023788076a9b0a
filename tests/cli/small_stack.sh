# shellcheck shell=bash
# Every command must work with a stack of 128 KiB, which some sandboxes and hosts set.

# on_small_stack CODE ARGUMENT...: the tool exits with CODE, and does not crash
on_small_stack() {
    (ulimit -s 128 && exits "$1" "$BUILT/tetro" "${@:2}")
}

test_reading_commands_on_a_small_stack() {
    needs_plain_build
    needs gzip
    make_batch
    gzip -k input
    local arguments
    for arguments in "-j1 input" "-j2 input" "input.gz" "--engine dfs input"; do
        # shellcheck disable=SC2086
        on_small_stack 0 solve $arguments -o answers
        cmp answers expected
    done
    on_small_stack 0 show --all --grid 300 input
    printf ',a,b\nx,1,2\ny,3,4\n' >table.csv
    on_small_stack 0 solve --layout bare --format csv table.csv
    has out ",10,"
    printf '2 2\n1 x\n3 4\n' >bad
    on_small_stack 1 solve -k bad input
}

test_judging_commands_on_a_small_stack() {
    needs_plain_build
    on_small_stack 0 gen --suite cases --sides 4..20
    on_small_stack 0 validate cases
    rm cases/smallest*.ans
    on_small_stack 0 verify --update cases -o report
    on_small_stack 0 verify cases
    on_small_stack 0 package --judge kattis --sides 4..20 problem
    sample 1 >input
    echo 19 >answer
    echo 18 >wrong
    on_small_stack 1 check --protocol testlib input wrong answer report.xml -appes
    on_small_stack 0 check --protocol cms input answer answer
    printf 'solve 12\n2 2\n1 2\n3 4\ncompare 3 3\n10\n10\n' | on_small_stack 0 worker
    has out '"accepted"'
    on_small_stack 1 stress --save failing.in --format jsonl -- echo 1
}

test_bench_and_help_on_a_small_stack() {
    needs_plain_build
    on_small_stack 0 gen --help
    on_small_stack 0 bench --seconds 0.1 "$SAMPLES" --format jsonl -o run.jsonl
    on_small_stack 0 bench --from run.jsonl --compare run.jsonl --format svg -o chart.svg
}
