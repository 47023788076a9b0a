# shellcheck shell=bash
# `tetro bench`. Only the form of a measured figure is checked here, never its size. The runs that
# are compared with one are so fast or so slow that no machine could change the verdict.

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
    head -n 1 out | grep -E "^[0-9.]+ GB/s on one thread with $(default_isa), "
    sed -n 2p out | grep -E '^That is [0-9]+% of the speed of only reading'
    sed -n 3p out | grep -E '^It is [0-9]+× faster than another CPU\.$'
    grep -E '^Large arrays, no parsing +[0-9.]+ Gcells/s \([0-9]+× slower\) +[0-9.]+ Gcells/s$' out
    grep -E '^One call on a tiny array +[0-9]+ ns +[0-9]+ ns \([0-9]+× slower\)$' out
    grep -E '^Tiny grids .* not measured$' out
    has out "Run 2: another CPU, $foreign, tetro 1.0.0"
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
    exits 2 tetro bench --from copy --compare copy --compare saved -o ./saved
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
    exits 2 tetro bench --compare - --compare - <"$RELEASED/1.1.0.jsonl"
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
    local run isa headline all=("$RELEASED"/*.jsonl)
    while read -r run isa headline; do
        cp "$RELEASED/$run.jsonl" run
        exits 0 tetro bench --from run --format jsonl
        cmp out run
        exits 0 tetro bench --from run
        has out "$headline GB/s on one thread with $isa, "
        exits 0 tetro bench --from - --format markdown <run
        has out "| Large grids, 1 thread | $headline GB/s (±"
        exits 0 tetro bench --from run --format svg
        svg_texts out | grep "^$headline GB/s"
        for format in plain jsonl markdown svg; do
            exits 0 tetro bench --from run "${all[@]/#/--compare=}" --format $format
            is err
            for version in 1.0.0 1.1.0 1.2.0; do has out $version; done
        done
    done <<'END'
1.0.0 avx512 3.33
1.1.0 avx512 3.44
1.2.0 avx2 6.73
END
}

# Writes the saved runs "x86", "arm" and "slow". The last is emulated, and has a label.
write_three_runs() {
    local threads graviton='aarch64, implementer 0x41, part 0xd0c'
    {
        saved_row memory 500 libc 1 bytes/s 8e9 8e9 8e9
        saved_row both 500 scalar 1 bytes/s 3e8 3e8 3e8
        saved_row both 500 avx2 1 bytes/s 3.6e9 4e9 4.4e9
        saved_row both 500 avx2 2 bytes/s 7e9 7e9 7e9
        saved_row call 4 avx2 1 s 1e-7 1e-7 1e-7
    } >x86
    for threads in 1 2 64; do
        CPU=$graviton saved_row both 500 neon $threads bytes/s "$threads"e9{,,}
    done >arm
    CPU=$graviton saved_row call 4 neon 1 s 5e-8 5e-8 5e-8 >>arm
    CPU=$graviton saved_row both 500 scalar 1 bytes/s 2.9e8 2.9e8 2.9e8 >>arm
    saved_row both 500 neon 1 bytes/s 5.88e7{,,} |
        sed 's/}$/,"arch":"aarch64","label":"qemu","emulated":true}/' >slow
}

test_bench_sets_saved_runs_side_by_side() {
    write_three_runs
    exits 0 tetro bench --from x86 --label 東京 --compare arm --compare slow
    diff -u - out <<'END'
4.00 GB/s on one thread with avx2, solving large grids on 東京.
That is 50% of the speed of only reading their text.
It is 4.0× faster than Neoverse N1.
It is 68× faster than qemu (emulated).

Work                             東京                     Neoverse N1               qemu (emulated)
Large grids, 1 thread            4.00 GB/s                1.00 GB/s (4.0× slower)   0.0588 GB/s (68× slower)
Large grids, 2 / 64 / 1 threads  7.00 GB/s (9.1× slower)  64.00 GB/s                0.0588 GB/s (1088× slower)
One call on a tiny array         100 ns (2.0× slower)     50 ns                     not measured
Only reading, no solving         8.00 GB/s                not measured              not measured

Large grids, 2 threads           7.00 GB/s                2.00 GB/s (3.5× slower)   not measured
Large grids, with scalar         0.30 GB/s                0.29 GB/s (within noise)  not measured

Run 1, 東京: another CPU, avx2, tetro 1.0.0, gcc 12.2.0
Run 2: Neoverse N1, neon, tetro 1.0.0, gcc 12.2.0
Run 3, qemu: another CPU, aarch64, neon, tetro 1.0.0, gcc 12.2.0

An emulated run measures the emulator, and says nothing of a real CPU.
Grids are text, and arrays are 16-bit. Large is 500×500, and tiny is 4×4.
Only reading is the C library's memchr, run over the large grids' text.
Figures are medians, on one thread unless stated.
Each ratio is against the fastest run of the same work.
--format jsonl has every row that was measured.
END
    exits 0 tetro bench --from slow --compare x86
    has out 'It is 68× slower than another CPU.'
}

test_bench_draws_to_scale() {
    write_three_runs
    exits 0 tetro bench --from x86 --compare arm --format svg
    # After the key's two boxes come the bars for 4 and 1 GB/s, and for 7 and 64.
    sed -n 's/^<rect x=.* width="\([0-9.]*\)".*/\1/p' out | sed -n 3,6p >widths
    is widths 340.0 85.0 37.2 340.0
    # Perfect scaling is a straight line.
    sed -n 's/.*points="\(.*\)".*/\1/p' out | tail -n 1 | tr , ' ' |
        awk '{ bend = ($4 - $2) / ($3 - $1) - ($6 - $4) / ($5 - $3); exit !(NF == 6 && bend * bend < 1e-5) }'
}

test_bench_saves_each_comparison_in_order() {
    write_three_runs
    tetro bench --from x86 --compare arm --format jsonl >expected
    has expected '"compiler":"gcc 12.2.0","ratio":4,"within_noise":false,"other_median":1e+09,"other_threads":1,"other_isa":"neon","other_version":"1.0.0","other_cpu":"aarch64, implementer 0x41, part 0xd0c"}'
    tetro bench --from x86 --compare slow --format jsonl >>expected
    has expected '"other_label":"qemu","other_emulated":true}'
    exits 0 tetro bench --from x86 --compare arm --compare slow -o both.jsonl
    cmp both.jsonl expected
    exits 0 tetro bench --from both.jsonl --format jsonl
    tetro bench --from x86 --format jsonl | cmp - out
}

test_bench_tells_six_runs_apart_and_refuses_a_seventh() {
    local name format
    mkdir other
    saved_row both 500 avx2 1 bytes/s 1 2 3 | sed 's/}$/,"arch":"x86_64"}/' | tee a b >other/b
    sed 's/1.0.0/0.9.0/' a >old
    sed 's/x86_64/i686/' a >narrow
    sed 's/}$/,"emulated":true}/' a >emulated
    set -- --from a --compare={b,other/b,old,narrow,emulated}
    for format in plain markdown svg; do
        exits 0 tetro bench "$@" --format $format
        for name in x86_64' ('{a,'run 2','run 3',0.9.0,emulated}')' i686; do
            has out "another CPU, $name"
        done
    done
    exits 2 tetro bench "$@" --compare a
    has err '--compare can be given at most 5 times'
}

test_bench_takes_the_format_from_the_extension() {
    local flags start
    while IFS='|' read -r flags start; do
        # shellcheck disable=SC2086
        exits 0 tetro bench --from "$RELEASED/1.1.0.jsonl" -o $flags
        [[ $(head -n 1 "${flags%% *}") = "$start"* ]] || fail "-o $flags does not start with $start"
    done <<'END'
a.svg|<svg
a.SVG|<svg
a.md|**3.44
a.jsonl|{"work"
a.svg.txt|3.44
svg|3.44
b.svg --format plain|3.44
b.md --format jsonl|{"work"
END
}

test_bench_saves_the_label() {
    sample 1 >input
    exits 0 quick_bench --label 'my "laptop"' -o run.jsonl input
    [ "$(grep -cF '"label":"my \"laptop\""' run.jsonl)" = "$(grep -c . run.jsonl)" ]
    exits 0 tetro bench --from run.jsonl
    grep '^Work  *my "laptop"' out
    exits 2 quick_bench --label '' input
    exits 2 quick_bench --label "$(printf '%0256d' 0)" input
}

test_bench_marks_a_run_under_qemu() {
    needs_plain_build
    [ "$(uname)" = Linux ] || skip "needs Linux, for qemu-user"
    local format qemu
    qemu=qemu-$(uname -m)
    needs "$qemu"
    sample 1 >input
    exits 0 quick_bench --format jsonl input
    has_no out emulated
    RUNNER=$qemu exits 0 quick_bench -j 1 --isa scalar -o run.jsonl
    [ "$(grep -c '"emulated":true' run.jsonl)" = "$(grep -c . run.jsonl)" ]
    for format in plain markdown svg; do
        exits 0 tetro bench --from run.jsonl --format $format
        has out '(emulated)'
        has out 'An emulated run measures the emulator'
    done
}

# The decompressor makes the first timed round last 0.6 seconds, or longer on a busy machine.
test_bench_announces_an_overrun() {
    needs gzip
    sample 1 | gzip >input.gz
    mkdir bin
    cat >bin/gzip <<END
#!/bin/sh
echo >>"$PWD/calls"
[ "\$(wc -l <"$PWD/calls")" -ne 2 ] || sleep 0.6
exec "$(command -v gzip)" "\$@"
END
    chmod +x bin/gzip
    set -- --seconds 0.01 -j 1 --isa scalar --format jsonl input.gz
    PATH=$PWD/bin:$PATH exits 0 tetro bench "$@"
    [ "$(grep -cE 'it needs 3 rounds, so it will take about [0-9.]+ seconds in all' err)" = 1 ]
    has out '"runs":3,'
    rm calls
    PATH=$PWD/bin:$PATH exits 0 tetro bench -q "$@"
    is err
}

test_bench_shows_runs_in_a_small_stack() {
    needs_plain_build
    local format all=("$RELEASED"/*.jsonl)
    for format in plain jsonl markdown svg; do
        (ulimit -s 128 && exits 0 tetro bench --from "${all[0]}" "${all[@]/#/--compare=}" --format $format)
    done
}

# shellcheck disable=SC2016
test_bench_keeps_labels_and_saved_words_as_text() {
    needs_python_with xml
    local cpu='<b>A&amp;B|C</b> *x* _y_ [z](u) `v` ~~w~~ ]]>'
    local label='# <i>"|&\ *a* http://a.b www.a.b'
    CPU="$cpu\\uffff\\n" saved_row both 500 '<i>|&' 1 bytes/s 1 2 3 >saved
    set -- --from saved --compare saved --label "$label"$'\033\n\xff'
    exits 0 tetro bench "$@"
    has out "$label"'\x1b\x0a\xff'
    has_no out $'\033'
    exits 0 tetro bench "$@" --format svg
    svg_texts out >texts
    has texts "$cpu"
    has texts "$label"
    exits 0 tetro bench "$@" --format jsonl
    "$python" -c 'import json, sys
assert json.load(open("out", "rb"))["label"] == sys.argv[1] + "\x1b\n\ufffd"' "$label"

    needs cmark-gfm
    tetro bench "$@" --format markdown | cmark-gfm --unsafe -e table -e strikethrough -e autolink >page
    has page '<th>&lt;b&gt;A&amp;amp;B|C&lt;/b&gt; *x* _y_ [z](u) `v` ~~w~~ ]]&gt;'
    has page '<th># &lt;i&gt;&quot;|&amp;\ *a* http://a.b www.a.b\x1b\x0a\xff</th>'
    [ "$(grep -c '<td>' page)" = 3 ]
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
