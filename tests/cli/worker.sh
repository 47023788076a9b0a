# shellcheck shell=bash
# Tests of `tetro worker`. tests/slow/worker.sh sends more kinds of request, under each option.

GRID=$'2 2\n1 2\n3 4\n'
SOLVED='{"results":[{"grid":1,"line":1,"rows":2,"cols":2,"sum":10,"piece":"O","cells":[[0,0],[0,1],[1,0],[1,1]]}],"status":"ok"}'

# request VERB PART...
request() {
    local part
    printf %s "$1"
    for part in "${@:2}"; do printf ' %d' ${#part}; done
    printf '\n'
    printf %s "${@:2}"
}

client() {
    needs_python_with json
    "${python:?}" "$ROOT/tests/tools/worker_client.py" "$@"
}

test_a_bad_grid_touches_no_other_request() {
    { request solve $'2 2\n1 2\n' && request solve "$GRID" && request solve ''; } | exits 0 tetro worker
    is err
    [ "$(wc -l <out)" = 3 ]
    [ "$(sed -n 2p out)" = "$SOLVED" ]
    [ "$(grep -c '^{"results":\[\],"status":"error","error":' out)" = 2 ]
}

test_each_status_and_its_keys() {
    {
        request validate "$GRID"
        request validate $'2 2\n1 2\n3  4\n'
        request check "$GRID" 10
        request check "$GRID" 9 10
        request check "$GRID" ten
        request check "$GRID" 10 11
        request sort "$GRID"
    } | exits 0 tetro worker --sides 2..3
    cut -d'"' -f1-6 out >keys
    is keys '{"status":"ok","rows' '{"status":"invalid","error' '{"status":"accepted","message' \
        '{"status":"wrong_answer","message' '{"status":"wrong_format","message' \
        '{"status":"jury_fault","message' '{"status":"refused","error'
    has out '"rows":2,"cols":2}'
    has out '"line":3,"column":3}'
    has out "\"answer: the jury's answer for grid 1 is wrong: it is 10, not 11\""
    request check "$GRID" ten | exits 0 tetro worker --protocol kattis
    has out '"wrong_answer"'
}

test_compare_and_who_may_see_what() {
    local verb output answer status message detail test
    while IFS='|' read -r verb output answer status message detail; do
        test=()
        [ "$verb" = compare ] || test=("$GRID")
        request "$verb" ${test[@]+"${test[@]}"} "$output" "$answer" | exits 0 tetro worker
        is out "{\"status\":\"$status\",\"message\":\"$message\",\"detail\":\"${detail:-$message}\"}"
    done <<'CASES'
compare|10|10|accepted|the sum is 10|
compare|10 9|10 11|wrong_answer|grid 2: found \"9\"|grid 2: found \"9\", expected 11
compare|ten|10|wrong_format|expected an integer, found \"ten\"|
compare|10||jury_fault|the jury's answer has no number|answer: the jury's answer has no number
compare|9|10 11x|jury_fault|the jury's answer cannot be read|answer:1:4: \"11x\" is not a number
check|9|10|wrong_answer|grid 1: found \"9\"|grid 1: found \"9\", expected 10: piece O1 at (0,0) (0,1) (1,0) (1,1), as (row,column) from 0
check|9|11|jury_fault|the jury's answer for grid 1 is wrong|answer: the jury's answer for grid 1 is wrong: it is 10, not 11
CASES
}

test_an_output_of_any_size_gets_a_verdict() {
    needs_plain_build
    client huge_outputs
}

test_warnings_are_in_the_reply_and_notes_are_nowhere() {
    tetro gen --rows 4 --cols 1 --count 2 --npy >channel.npy
    { echo "solve $(wc -c <channel.npy | tr -d ' ')" && cat channel.npy; } | exits 0 tetro worker
    has out '"warnings":["the array is read as'
    request solve $'a,b\n1,2\n3,4\n' | exits 0 tetro worker --layout bare
    has out '"status":"ok"'
    has_no out title
    has_no out warnings
    is err
}

test_a_doubtful_table_is_refused_without_all_cells() {
    local table=$'a,b\n1,0\n2,0\n3,0\n4,1\n'
    { request solve "$table" && request check "$table" 10; } | exits 0 tetro worker --layout bare
    has out '"results":[],"status":"error"'
    has out jury_fault
    request check "$table" 10 | exits 0 tetro worker --layout bare --all-cells
    has out accepted
}

test_a_line_that_is_no_request_ends_it() {
    local line
    for line in 'Solve 1' ' solve 1' 'solve  1' 'solve 1 ' $'solve\t1' 'solve -1' 'solve +1' 'solve 1x' \
        'solve1' 12 ' ' $'solve 1\r\r' 'solve 0000000000000000001' "$(printf 'x%.0s' {1..256})"; do
        { request solve "$GRID" && printf '%s\n' "$line" && request solve "$GRID"; } >requests
        exits 2 tetro worker <requests
        [ "$(wc -l <out)" = 2 ]
        [ "$(head -n 1 out)" = "$SOLVED" ]
        has out '{"status":"refused","error":"no request line starts with '
        has err "no request line starts with"
    done
    # The longest size, and the longest line.
    printf 'solve 000000000000000012\r\n%s\n\r\n%s\n' "$GRID" "$(printf 'x%.0s' {1..255})" | exits 0 tetro worker
    has out "$SOLVED"
    has out "is not a verb"
}

test_the_end_of_input() {
    local cut
    exits 0 tetro worker
    is out
    for cut in s 'solve 1' $'solve 1\r' $'solve 12\n2 2' $'check 1 1\n1' $'sort 2\n1' \
        $'compare 999999999999 1\n1' \
        "check$(printf ' 999999999999999999%.0s' {1..13})"$'\n'; do
        { request solve "$GRID" && printf %s "$cut"; } | exits 1 tetro worker
        is out "$SOLVED"
        has err "the input ends"
    done
}

test_usage_and_failing_descriptors() {
    request solve "$GRID" >requests
    exits 2 tetro worker requests
    exits 2 sh -c 'tetro worker <requests >>requests'
    exits 3 tetro worker <.
    has err "cannot read"
    exits 3 sh -c 'tetro worker <requests >&-'
    has err "cannot write"
}

test_it_says_that_it_reads_a_terminal() {
    needs script
    on_terminal 'tetro worker' >out
    has out --help
}

test_a_failed_allocation_costs_one_request_at_most() {
    local number status
    { request solve "$GRID" && request check "$GRID" 10 10 && request validate "$GRID" &&
        request solve "$GRID$(printf %2000s '')"; } >requests
    tetro worker <requests >expected
    for ((number = 2; ; number++)); do # the first is made before any request
        rm -f fired
        FAULT=allocation FAULT_AT=$number faulty worker <requests >out 2>err && status=0 || status=$?
        [ -e fired ] || break
        [ "$status $(wc -l <out)" = "0 4" ] || fail "allocation $number: exit $status"
        diff expected out | grep '^>' >changed || true
        [ "$(wc -l <changed)" = 1 ] || fail "allocation $number" "$(cat out)"
        has changed '"status":"refused","error":"out of memory"}'
    done
    [ $number -gt 9 ]
    FAULT=allocation FAULT_AT=1 exits 3 faulty worker <requests
    FAULT=stutter exits 0 faulty worker <requests
    cmp out expected
}

test_a_hundred_thousand_requests_equal_the_commands() {
    client mixed 14500 100000 "$([ -n "$RUNNER$SANITIZED" ] && echo 40 || echo 120)" -k >out
    has out "accepted error invalid jury_fault ok refused wrong_answer wrong_format"
}

test_packets_and_descriptors_that_do_not_block() {
    client transports
}

test_memory() {
    needs_plain_build
    [ -e /proc/self/status ] || skip "needs Linux"
    client huge_reply
    client gives_back
    client short_of_memory
}

# ---- The clients in docs/examples ----

# follows_the_recipe INTERPRETER EXAMPLE ARGUMENT...
# The arguments are a script that asks a pool, with a time limit of 2 s, to compare 7 with 7, and
# prints the status.
follows_the_recipe() {
    local real fault
    exits 0 "$1" "$2"
    is out "accepted: the sum is 10" 'wrong_answer: grid 1: found "9"' \
        'wrong_format: expected an integer, found "€"'

    # This stand-in waits for a request, and misbehaves if it can remove a file named fault-N.
    real=$(command -v tetro)
    mkdir bin
    cat >bin/tetro <<SCRIPT
#!/bin/sh
read -r line || exit 0
for fault in fault-*; do
    action=\$(cat "\$fault" 2>/dev/null) && rm "\$fault" && eval "\$action"
done
{ echo "\$line"; dd bs=1 count=2 2>/dev/null; } | "$real" "\$@"
SCRIPT
    chmod +x bin/tetro
    for fault in 'exit 3' 'printf {; exit 3' 'exec sleep 60'; do
        echo "$fault" >fault-1
        PATH=$PWD/bin:$PATH exits 0 "$1" "${@:3}"
        is out accepted
        [ ! -e fault-1 ]
    done
    echo 'exit 3' | tee fault-1 >fault-2
    PATH=$PWD/bin:$PATH exits 1 "$1" "${@:3}"
    has err "failed twice"
}

test_the_pool_in_python() {
    needs_python_with json
    PYTHONUTF8=1 PYTHONPATH=$ROOT/docs/examples follows_the_recipe "${python:?}" \
        "$ROOT/docs/examples/worker.py" -Bc 'from worker import Pool
with Pool(time_limit=2) as pool: print(pool.ask("compare", b"7", b"7")["status"])'
}

test_the_pool_in_node() {
    needs node
    NODE_PATH=$ROOT/docs/examples follows_the_recipe node "$ROOT/docs/examples/worker.js" -e '
        const pool = new (require("worker").Pool)([], 2000);
        pool.ask("compare", "7", "7").then((reply) => console.log(reply.status)).finally(() => pool.close());'
}
