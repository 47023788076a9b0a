# shellcheck shell=bash disable=SC2016
# `tetro stress`: what it finds and says, and how it handles programs that misbehave.
# shellcheck source=tests/tools/findings.sh
. "$ROOT/tests/tools/findings.sh"

PLAINEST='"input":"4 4\n1 1 1 1\n1 1 1 1\n1 1 1 1\n1 1 1 1\n","expected":4'

# An emulator takes too long to start a program thousands of times.
needs_native_build() {
    [ -z "$RUNNER" ] || skip "needs a native build"
}

# reports CODE ARGUMENT...: leaves the JSON in "out", less the count of runs and the sentences
reports() {
    exits "$1" tetro stress --format jsonl "${@:2}"
    sed -i 's/"runs":[1-9][0-9]*,//; s/,"findings":\[.*\]}$/}/' out
}

# all_gone FILE: none of the processes whose numbers are in the file is still running
all_gone() {
    local pid
    [ -s "$1" ]
    while read -r pid; do
        if kill -0 "$pid" 2>/dev/null && ! grep -qs '^State:.Z' "/proc/$pid/status"; then
            fail "process $pid is left"
        fi
    done <"$1"
}

test_finds_shrinks_and_explains_each_mistake() {
    needs_native_build
    check_findings 1
}

test_claims_about_random_mistakes_are_true() {
    needs_plain_build
    audit_seeds 1 9
    has claims never
    has claims misses
    exits 1 "$BUILT/mistaken" audit 1 <<<"It never finds I1, I2, O1, T1, S1, L1, J1:"
    has out false
}

# Each case is the two arguments of `mistaken`, words that the report must have, and words that it
# must not.
test_names_the_usual_causes() {
    needs_plain_build
    local mistake flaws words absent
    printf '2 2\n1 2\n3 4\n' >input.txt
    while IFS='|' read -r mistake flaws words absent; do
        echo "$mistake $flaws"
        exits 1 tetro stress --sides 4..20 -- "$BUILT/mistaken" "$mistake" "$flaws"
        has out "$words"
        has_no out "$absent"
    done <<'CASES'
right|freopen|may not read standard input|count
right|debug|The last word is right, here and on 16 of 16|the right sum, and then more
right|label|The last word is right|count
right|joined|The last number is right, here and on 16 of 16|count
no-t|debug|The last word is right|count
right|count|it is right here and on 16 of 16 random grids: it reads a count|standard input
right|count,label|its last word is right here and on 16 of 16 random grids: it reads a count|debug
right|12-columns|right up to 12 columns, and fails at 13|rows,
right|short-lines|right up to 12 columns, and fails at 13|rows,
right|17-rows|right up to 17 rows, and fails at 18|columns,
walks||never finds T1, T2, T3, T4:|only at
inner-ends||places where|only at
left-edge||finds this piece only at the first column.|misses
CASES
}

test_same_output_whatever_the_input() {
    needs_native_build
    exits 1 tetro stress -- "$BUILT/mistaken" right freopen
    has out "whatever the input: it may fail to start, or may not read standard input"
    exits 1 tetro stress -- sh -c 'read -r shape; echo 0'
    has out "though it reads from standard input"
    has_no out "may not read"
    exits 1 tetro stress -- sh -c 'read -r shape; exit 1'
    has_no out "standard input"
}

# reads_its_input COMMAND...: the command's output is constant, but it is seen to read
reads_its_input() {
    exits 1 tetro stress -- "$@"
    has out "the same whatever the input, though it reads from standard input"
    has_no out "may not read"
}

test_node_program_that_opens_dev_stdin_reads_its_input() {
    needs_native_build
    needs node
    local lines='const lines = require("fs").readFileSync("/dev/stdin", "utf8").split("\n");'
    reads_its_input node -e "$lines console.log(Number(lines[0]))"
    exits 1 tetro stress -- node -e "$lines lines[99].split(' ')"
    has out "It exited with code 1."
    has_no out "standard input"
}

test_reads_that_leave_the_offset_at_0_are_seen() {
    needs_native_build
    needs python3
    local python reading
    python=$(python3 -c 'import sys; print(sys.executable)')
    while read -r reading; do
        reads_its_input "$python" -Sc "import mmap, os; $reading; print('none')"
    done <<'CASES'
open("/proc/self/fd/0").read()
mmap.mmap(0, 0, prot=mmap.PROT_READ).read()
os.pread(0, 99, 0)
os.read(0, 99); os.lseek(0, 0, os.SEEK_SET)
CASES
    exits 1 tetro stress -- "$python" -Sc "import os; os.fstat(0); print('none')"
    has out "it may not read standard input"
}

test_right_sum_and_then_more() {
    needs_native_build
    exits 1 tetro stress -- sh -c '"$BUILT/mistaken" right; echo done'
    has out "It printed the right sum, and then more."
}

test_findings_are_the_sentences() {
    needs_plain_build
    exits 1 tetro stress -- "$BUILT/mistaken" right 17-rows
    sed '1,/^got /d; s/.*/"&"/' out | paste -sd , >sentences
    grep -qE '^"It was ended by signal 6 \(Abort[^"]*\)\.","On grids' sentences
    exits 1 tetro stress --format jsonl -- "$BUILT/mistaken" right 17-rows
    has out ",\"findings\":[$(cat sentences)]}"
}

test_counter_example_comes_before_the_diagnosis() {
    needs_native_build
    exits 1 tetro stress -j 1 --save found.in -- sh -c \
        'if grep -q expected out && [ -s found.ans ]; then : >seen; fi; echo 3'
    [ -e seen ]
}

test_stack_is_as_large_as_on_judges() {
    needs_plain_build
    [ "$(ulimit -Hs)" = unlimited ] || skip "needs no hard limit on the stack"
    ulimit -Ss 8192
    exits 1 tetro stress -- sh -c 'ulimit -Ss'
    has out "got      262144"
    exits 1 tetro stress -- "$BUILT/mistaken" right large-stack,label
    has out "wrong answer"
    ulimit -Ss 300000
    exits 1 tetro stress -- sh -c 'ulimit -Ss'
    has out "got      300000"
    ulimit -s 8192
    exits 1 tetro stress -- "$BUILT/mistaken" right large-stack
    has out "a stack of 8192 KiB"
}

test_slow_program_is_told_so() {
    needs_plain_build
    exits 1 tetro stress --time-limit 1 --rounds 20 --save found.in -- "$BUILT/mistaken" right slow
    is out "timeout on a 4x500 grid" \
        "It was still running after 1 s, and was killed." \
        "It is slow, and not wrong so far: it was right on all 263 other grids, up to 19x20." \
        "Give it longer with --time-limit, or leave out large grids with --sides 4..19."
    [ "$(head -n 1 found.in)" = "4 500" ]
}

test_clears_a_right_solver() {
    needs_native_build
    exits 0 tetro stress --format jsonl --sides 4..30 --rounds 50 --save found.in -- \
        "$BUILT/mistaken" right
    is out '{"verdict":"ok","runs":300}'
    is err
    [ ! -e found.in ]
}

test_finding_is_the_same_for_any_number_of_jobs() {
    needs_native_build
    reports 1 -j 1 -- "$BUILT/mistaken" no-t
    has out '"expected":7,"got":"6","missing":["T1","T2","T3","T4"]}'
    mv out one
    reports 1 -j 7 -- "$BUILT/mistaken" no-t
    cmp one out
}

test_every_grid_is_within_the_limits() {
    needs_plain_build
    local limits=(--sides 2..5 --cells -3..2)
    exits 1 tetro stress "${limits[@]}" -- sh -c 'cat >grid.$$
        tetro validate "$@" <grid.$$ >>verdicts
        exec "$BUILT/mistaken" starts-at-zero <grid.$$' sh "${limits[@]}"
    has out "on this 2x2 grid"
    has out "every placement here is below 0"
    sort -u verdicts >distinct
    is distinct "-: ok"
}

test_output_is_compared_as_by_kattis() {
    local text code
    while IFS='|' read -r text code; do
        exits "$code" tetro stress --sides 2..2 --cells 1..1 --rounds 0 -- printf "$text"
    done <<'CASES'
\n \t4\r\n\f|0
+4|1
04|1
4.0|1
4 4|1
\n|1
CASES
}

test_wrong_everywhere_is_no_missing_orientation() {
    needs_native_build
    reports 1 -- echo 3
    is out '{"verdict":"wrong",'"$PLAINEST"',"got":"3","missing":[]}'
}

test_crash_has_its_cause_and_stays_text() {
    local noisy='printf " 4\n"; printf "\033[2J\"\377\0oops\n" >&2; '
    reports 1 -- sh -c "$noisy exit 7"
    is out '{"verdict":"crash",'"$PLAINEST"',"got":"4","missing":[],"exit":7,"stderr":"\u001b[2J\"\ufffd\ufffdoops"}'
    reports 1 -- sh -c 'kill -PIPE $$'
    has out '"signal":13,"stderr":""}'
    exits 1 tetro stress -- sh -c "$noisy kill -SEGV \$\$"
    has out "signal 11"
    has out oops
    has_no out $'\033'
    exits 1 tetro stress -- sh -c 'printf "Exception\n\tat Main.main\n" >&2; exit 1'
    has out $'  \tat Main.main'
}

test_hang_is_killed_with_its_children() {
    reports 1 -j 1 --time-limit 0.3 -- sh -c 'sleep 600 & echo $! >>pids; exec <&- >&- 2>&-; wait'
    is out '{"verdict":"timeout",'"$PLAINEST"',"got":"","missing":[]}'
    [ "$(wc -l <pids)" -le 10 ]
    all_gone pids
}

test_shrinking_a_hang_has_a_budget() {
    needs_native_build
    reports 1 -j 1 --time-limit 0.2 -- sh -c 'cat >grid
        read -r rows cols <grid
        if [ "$cols" -gt 8 ]; then echo >>hangs; exec sleep 600; fi
        exec "$BUILT/mistaken" right <grid'
    has out '"verdict":"timeout"'
    [ "$(wc -l <hangs)" -le 10 ]
}

test_children_of_a_finished_run_are_not_awaited() {
    reports 1 -- sh -c 'sleep 600 & echo $! >>pids; echo no'
    has out '"verdict":"wrong"'
    all_gone pids
}

test_endless_output_is_wrong() {
    reports 1 -- yes 4
    has out '{"verdict":"wrong",'"$PLAINEST"',"got":"4\u000a4'
    [ "$(wc -c <out)" -lt 2000 ]
    exits 1 tetro stress -- cat /dev/zero
    has out "was stopped"
}

test_flaky_failure_is_not_shrunk() {
    reports 1 -j 1 -- sh -c 'mkdir once 2>/dev/null || exec tetro'
    has out '"got":"","missing":[],"flaky":true}'
    has_no out "$PLAINEST"
}

test_ending_signal_leaves_no_process() {
    local signal status
    # Without job control, a command in the background ignores SIGINT.
    set -m
    for signal in INT TERM USR1; do
        rm -f pids
        tetro stress -j 1 -- sh -c 'trap "" INT TERM; sleep 600 & printf "%s\n" $$ $! >pids; wait' &
        wait_until test -s pids
        kill -$signal $!
        status=0
        wait $! || status=$?
        [ "$(kill -l $status)" = $signal ]
        all_gone pids
    done
}

test_command_that_cannot_start() {
    needs_native_build
    exits 3 tetro stress -- ./absent
    is err "tetro: ./absent: cannot start it: No such file or directory"
    is out
    touch sol.py sol.cpp Main.java notes
    cp "$BUILT/mistaken" built
    local program advice
    while IFS='|' read -r program advice; do
        exits 3 tetro stress -- "$program"
        has err "$advice"
    done <<'CASES'
sol.py|interpreter before it, as in: tetro stress -- python3
./sol.py|interpreter before it, as in: tetro stress -- python3
sol.cpp|compile it
./sol.cpp|compile it
Main.java|javac
./notes|if that is a script
built|needs ./ before
python3 sol.py|there is no shell
CASES
}

test_saving_spares_the_solution() {
    echo 'echo 0' >solution.sh
    exits 2 tetro stress --save ./solution.sh -- sh solution.sh
    is solution.sh 'echo 0'
    exits 3 tetro stress --save absent/found.in -- touch ran
    [ ! -e ran ]
}

test_progress_only_on_a_terminal() {
    needs script
    exits 1 on_terminal "tetro stress -- false"
    has out "testing on 1250 grids"
    exits 1 on_terminal "tetro stress -q -- false"
    has_no out "testing on"
}

test_runs_on_a_small_stack() {
    needs_plain_build
    (ulimit -s 128 && exits 1 tetro stress --save found.in -- "$BUILT/mistaken" wraps-rows)
    has out "wrapped from the end of one row"
    exits 0 tetro verify found.in
}
