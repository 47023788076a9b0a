# shellcheck shell=bash
# Only the form of the figures is checked here, never their size. Saved runs are so fast or so slow
# that no machine could change the verdict.

default_isa() {
    tetro --version | sed -n 's/^instruction set: //p'
}

quick_bench() {
    tetro bench -q --seconds 0.01 "$@"
}

# saved_row WORK SIDE ISA THREADS UNIT Q1 MEDIAN Q3: as release 1.0.0 prints it
saved_row() {
    printf '{"work":"%s","rows":%s,"cols":%s,"isa":"%s","threads":%s,"unit":"%s",' \
        "$1" "$2" "$2" "$3" "$4" "$5"
    printf '"median":%s,"q1":%s,"q3":%s,"runs":9,"version":"1.0.0",' "$7" "$6" "$8"
    printf '"cpu":"%s","compiler":"gcc 12.2.0"}\n' "${CPU:-another CPU}"
}

# A run of release 1.0.0, on a machine whose best set is not this one's. Sets `foreign`.
write_released_run() {
    foreign=neon
    [ "$(default_isa)" != neon ] || foreign=avx2
    for isa in scalar $foreign; do
        saved_row kernel 500 "$isa" 1 cells/s 9e+19 1e+20 2e+20
        saved_row scanner 500 "$isa" 1 bytes/s 1e-05 1e+09 1e+20
        saved_row both 500 "$isa" 1 bytes/s 0.9 1 1.1
        saved_row call 4 "$isa" 1 s 900 1000 1100
    done >saved
}

test_bench_keeps_the_released_rows_and_keys() {
    needs_plain_build
    local isa threads=2 number='[0-9.e+-]+' text='"[^"]+"'
    isa=$(default_isa)
    exits 0 quick_bench -j 2 --isa "$isa" --format jsonl
    ! grep -qF '"cpus":1,' out || threads=1
    has out "{\"work\":\"memory\",\"rows\":500,\"cols\":500,\"isa\":\"libc\",\"threads\":$threads,"
    has out "{\"work\":\"call\",\"rows\":4,\"cols\":4,\"isa\":\"$isa\",\"threads\":1,\"unit\":\"s\","
    for row in {kernel,scanner,both}:{4,500} signed:500 long:500 mixed:0 stack:4; do
        has out "{\"work\":\"${row%:*}\",\"rows\":${row#*:},\"cols\":${row#*:},\"isa\":\"$isa\",\"threads\":$threads,"
    done
    sed -E "/,\"unit\":$text,\"median\":$number,\"q1\":$number,\"q3\":$number,\"runs\":[0-9]+,\"version\":$text,\"cpu\":$text,\"compiler\":$text,\"arch\":$text,\"cpus\":[0-9]+,\"default\":(true|false)\}$/d" \
        out >misshapen
    is misshapen
    cut -d, -f1-5 out | sort | uniq -d >duplicates
    is duplicates
}

test_bench_compares_with_the_release_on_another_architecture() {
    needs_plain_build
    [ "$(default_isa)" != scalar ] || skip "needs a vector set"
    write_released_run
    exits 0 quick_bench -j 1 --isa "$(default_isa)" --compare saved
    head -n 1 out | grep -E "^[0-9.]+ GB/s on one thread with $(default_isa): "
    grep -E "^kernel +500x500 .*x  slower, against $foreign$" out
    grep -E "^scanner +500x500 .*x  within noise, against $foreign$" out
    grep -E "^both +500x500 .*x  faster, against $foreign$" out
    grep -E "^call +4x4 .*x  faster, against $foreign$" out
    grep -E '^signed +500x500 .* -$' out
    has out 'tetro 1.0.0, another CPU'
    [ "$(wc -l <out)" -le 24 ]
}

test_bench_times_files_on_each_set() {
    mkdir tests
    sample 1 >tests/a.in
    sample 2 >tests/b.in
    exits 0 quick_bench -j 1 --format jsonl tests
    sed -E 's/^\{"work":"files","rows":0,"cols":0,"isa":"([a-z0-9]+)".*/\1/' out | xargs >sets
    is sets "$(tetro --version | sed -n 's/^available: //p')"
    grep -F '"default":true' out | cut -d, -f4 >default
    is default "\"isa\":\"$(default_isa)\""
    has out "\"path\":\"tests\",\"files\":2,\"bytes\":$(cat tests/* | wc -c | tr -d ' ')}"

    mv out saved
    exits 0 quick_bench -j 1 --format jsonl --compare saved -o compared tests
    [ "$(grep -c '"ratio":.*"within_noise":' compared)" = "$(grep -c . saved)" ]
    is err
    exits 0 quick_bench --compare compared tests/a.in
    has err 'the saved run timed other files'
}

test_bench_reads_tables_and_says_notes_once() {
    printf 'title\n1,2,3,4\n5,6,7,8\n' >table
    exits 1 quick_bench table
    exits 0 tetro bench --seconds 0.01 --layout bare table
    [ "$(grep -c note: err)" = 1 ]
    exits 2 quick_bench --layout bare
}

test_bench_matches_sets_and_threads() {
    sample 1 >input
    { saved_row files 0 scalar 1 bytes/s 1 1 1 && saved_row files 0 later 1 bytes/s 2 2 2 &&
        saved_row files 0 later 4096 bytes/s 3 3 3; } >saved
    exits 0 quick_bench -j 2 --format jsonl --compare saved input
    grep -E '"threads":1,.*"default":true.*"other_median":2,.*"other_isa":"later"' out
    grep -qF '"cpus":1,' out || grep -E '"threads":2,.*"default":true.*"other_threads":4096' out
    [ "$(default_isa)" = scalar ] || grep -E '"isa":"scalar".*"other_isa":"scalar"' out
}

test_bench_keeps_names_as_text() {
    local name=$'a"\033[2J.in'
    sample 1 >"$name"
    CPU='\u001b[31m \"\u00e9\ud83d\ude00\ud83d' saved_row files 0 scalar 1 bytes/s 1 1 1 |
        sed 's/^{/{ "later" : [1, {"a": "]"}, null], /; s/$/\r/' >saved
    exits 0 quick_bench --isa scalar --compare saved "$name"
    has out 'a"\x1b[2J.in'
    has out '\x1b[31m "é😀�'
    has_no out $'\033'
    exits 0 quick_bench --isa scalar --compare saved --format jsonl "$name"
    has out '"path":"a\"\u001b[2J.in"'
    has out '"other_cpu":"\u001b[31m \"é😀�"'
}

# With a day to measure for, these end only if they are refused first.
test_bench_refuses_what_is_no_saved_run() {
    local edit cause
    saved_row both 500 scalar 1 bytes/s 1 2 3 >good
    while IFS='|' read -r edit cause; do
        sed "$edit" good >saved
        exits 1 tetro bench --seconds 86400 --compare saved
        has err "tetro: saved"
        has err "$cause"
        is out
    done <<'END'
d|has no rows
s/.*/4 4/|:1:1: this line is not a JSON object
s/"}$//|must be a string
s/$/ x/|not a JSON object
s/.*/{"grid":1,"sum":19}/|has no "work"
s/"median":2/"median":0/|"median" must be a number above 0
s/"median":2/"median":1e999/|"median" must be a number above 0
s/"threads":1/"threads":1.5/|"threads" must be a whole number
p|repeats an earlier
s/both/files/|no row there is of this run's work
END
    exits 1 tetro bench --seconds 86400 --compare /dev/zero
    has err 'over 1 MiB'
    exits 3 tetro bench --seconds 86400 --compare absent
}

test_bench_refuses_bad_files_and_clashes() {
    mkdir tests empty
    sample 1 >tests/a.in
    printf '2 2\n1 2\n3 x\n' >bad
    for path in bad absent empty; do
        local code=0
        tetro solve $path 2>expected || code=$?
        exits $code tetro bench --seconds 86400 -o report tests $path
        cmp err expected
        [ ! -e report ]
    done
    exits 2 quick_bench -
    mkfifo pipe
    exits 2 quick_bench pipe

    saved_row files 0 scalar 1 bytes/s 1 1 1 | tee saved >copy
    exits 2 quick_bench tests -o tests/a.in
    exits 2 quick_bench tests --compare saved -o ./saved
    sample 1 | cmp - tests/a.in
    cmp saved copy
}
