# shellcheck shell=bash
# Of measured figures only the form is checked here, never their size. Runs that are compared with
# them are so fast or so slow that no machine could change the verdict.

# These are as the releases wrote them, and must never change.
RELEASED=$ROOT/tests/cli/saved-runs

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
    sed -n 2p out | grep -E '^[0-9]+% of the speed of only reading'
    grep -E "^int16 arrays to answers +500x500 .*x slower, against $foreign$" out
    grep -E "^text to cells +500x500 .*x within noise, against $foreign$" out
    grep -E "^text to answers +500x500 .*x faster, against $foreign$" out
    grep -E "^one call for one array +4x4 .*x faster, against $foreign$" out
    grep -E '^signed text to answers +500x500 .* -$' out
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
        exits 1 tetro bench --from saved --compare good
        has err "$cause"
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
    exits 2 tetro bench --from saved -o ./saved
    cmp saved copy
}

test_bench_from_refuses_what_is_for_measuring() {
    local flags
    for flags in . '--seconds 1' '--isa scalar' '-j 1' '--layout bare'; do
        # shellcheck disable=SC2086
        exits 2 tetro bench --from "$RELEASED/1.1.0.jsonl" $flags
        is out
    done
    exits 2 tetro bench --from - --compare - <"$RELEASED/1.1.0.jsonl"
    exits 3 tetro bench --from absent
}

# svg_texts FILE: what an XML parser finds in each <text>, a line each
# shellcheck disable=SC2154
svg_texts() {
    "$python" - "$1" <<'END'
import sys, xml.etree.ElementTree as tree
for text in tree.parse(sys.argv[1]).iter("{http://www.w3.org/2000/svg}text"):
    sys.stdout.buffer.write("".join(text.itertext()).encode() + b"\n")
END
}

test_bench_opens_the_releases_runs_in_every_form() {
    needs_python_with xml
    local run other headline
    while read -r run other headline; do
        cp "$RELEASED/$run.jsonl" run
        exits 0 tetro bench --from run --format jsonl
        cmp out run
        for flags in --quiet "--compare=$RELEASED/$other.jsonl"; do
            exits 0 tetro bench --from run "$flags"
            is err
            has out "$headline GB/s on one thread with avx512: text to answers"
            has out "tetro $run, Intel(R) Xeon(R)"
            exits 0 tetro bench --from - "$flags" --format markdown <run
            has out "| text to answers | 500x500 | avx512 | 1 | $headline | GB/s |"
            exits 0 tetro bench --from run "$flags" --format svg -o chart.svg
            svg_texts chart.svg >texts
            grep -x "$headline GB/s" texts
        done
        has texts "avx512, tetro $other"
        [ "$(grep -c '<polyline' chart.svg)" = 4 ]
    done <<'END'
1.0.0 1.1.0 3.33
1.1.0 1.0.0 3.44
END
}

test_bench_sets_two_saved_runs_side_by_side() {
    local threads graviton='aarch64, implementer 0x41, part 0xd0c'
    {
        saved_row memory 500 libc 1 bytes/s 8e9 8e9 8e9
        saved_row both 500 avx2 1 bytes/s 3.6e9 4e9 4.4e9
        saved_row both 500 avx2 2 bytes/s 7e9 7e9 7e9
        saved_row call 4 avx2 1 s 1e-7 1e-7 1e-7
    } >x86
    for threads in 1 2 64; do
        CPU=$graviton saved_row both 500 neon $threads bytes/s "$threads"e9{,,}
    done >arm
    CPU=$graviton saved_row call 4 neon 1 s 5e-8 5e-8 5e-8 >>arm
    exits 0 tetro bench --from x86 --compare arm
    is out '4.00 GB/s on one thread with avx2: text to answers, in grids of 500x500' \
        '50% of the speed of only reading that text from memory' \
        "4.00 times the second run's speed with neon: faster" '' \
        'work                    grids   isa    threads   first           +/-  second  speed' \
        'only reading text       500x500 libc         1    8.00 GB/s       0%       -' \
        'text to answers         500x500 avx2         1    4.00 GB/s      10%    1.00  4.00x faster, against neon' \
        'text to answers         500x500 avx2         2    7.00 GB/s       0%    2.00  3.50x faster, against neon' \
        'text to answers         500x500 neon        64       - GB/s            64.00' \
        'one call for one array  4x4     avx2         1  100.00 ns         0%   50.00  0.50x slower, against neon' '' \
        'first run:  tetro 1.0.0, another CPU, gcc 12.2.0, from x86' \
        'second run: tetro 1.0.0, Neoverse N1, gcc 12.2.0, from arm' \
        'Medians of 9 rounds, +/- half the interquartile range. --format jsonl has every row.'

    # The bars end at 8 and 4 GB/s of 10, and perfect scaling is a straight line.
    exits 0 tetro bench --from x86 --compare arm --format svg
    has out 'width="288.0"'
    has out 'width="144.0"'
    sed -n 's/.*points="\(.*\)".*/\1/p' out | tail -n 1 | tr , ' ' |
        awk '{ bend = ($4 - $2) / ($3 - $1) - ($6 - $4) / ($5 - $3); exit !(NF == 6 && bend * bend < 1e-5) }'
}

# shellcheck disable=SC2016
test_bench_keeps_a_saved_runs_words_as_text() {
    needs_python_with xml
    local name='<b>A&amp;B|C</b> *x* _y_ [z](u) `v` ~~w~~ ]]>'
    {
        CPU="$name\\uffff\\n" saved_row both 500 '<i>|&' 1 bytes/s 1 2 3
        CPU="$name\\uffff\\n" saved_row '<p>\\|\"' 4 '<i>|&' 1 '<u>|' 1 2 3
    } >saved
    exits 0 tetro bench --from saved --compare saved --format svg
    svg_texts out >texts
    has texts "$name"
    exits 0 tetro bench --from saved --compare saved --format jsonl
    "$python" -c 'import json; assert [json.loads(x) for x in open("out", "rb")][1]["work"] == "<p>\\|\""'

    needs cmark-gfm
    tetro bench --from saved --compare saved --format markdown |
        cmark-gfm --unsafe -e table -e strikethrough >page
    has page '&lt;b&gt;A&amp;amp;B|C&lt;/b&gt; *x* _y_ [z](u) `v` ~~w~~ ]]&gt;'
    has page '<td>&lt;p&gt;\|&quot;</td>'
    [ "$(grep -c '<td>&lt;i&gt;|&amp;</td>' page)" = 2 ]
    [ "$(grep -c '<td>within noise</td>' page)" = 2 ]
}

test_bench_doubles_the_threads_up_to_all() {
    sample 1 >input
    local most expected
    while read -r most expected; do
        MANY_CPUS=1 exits 0 faulty bench -q --seconds 0.01 --isa scalar -j "$most" --format jsonl input
        sed 's/.*"threads":\([0-9]*\).*/\1/' out | xargs >counts
        is counts "$expected"
    done <<'END'
0 1 2 4 8 16 32 64
6 1 2 4 6
1 1
END
}

# shellcheck disable=SC2086
test_bench_names_arm_cores() {
    local cores expected core
    while IFS='|' read -r cores expected; do
        for core in $cores; do
            printf 'model name\t: ARMv8 Processor rev 1 (v8l)\nCPU implementer\t: %s\n' "${core%:*}"
            printf 'CPU architecture: 8\nCPU part\t: %s\n\n' "${core#*:}"
        done >info
        exits 0 $RUNNER "$BUILT/cpu_name" <info
        is out "$expected"
    done <<'END'
0x41:0xd0c 0x41:0xd0c|Neoverse N1
0x41:0xd05 0x41:0xd05 0x41:0xd0b 0x41:0xd0b|Cortex-A55 + Cortex-A76
0x41:0xd42 0x41:0xd41 0x41:0xd42|Cortex-A78AE + Cortex-A78
0x61:0x022 0x61:0x023|Apple M1
0x48:0xd40 0x48:0xd40|aarch64, implementer 0x48, part 0xd40
|aarch64
END
    printf 'processor\t: 0\nmodel\t\t: 1\nmodel name\t: AMD EPYC\n' >info
    exits 0 $RUNNER "$BUILT/cpu_name" <info
    is out 'AMD EPYC'
}
