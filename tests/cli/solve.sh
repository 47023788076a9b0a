# shellcheck shell=bash
# `tetro solve`: its answers in each format, its errors and notes, and its progress line.

test_behaves_as_a_solution_with_no_arguments() {
    sample 1 | exits 0 tetro
    is out 19
    is err
}

test_every_way_gives_the_same_bytes() {
    make_batch
    tetro solve --format jsonl --engine dfs input -o places
    for isa in $(tetro --version | sed -n 's/^available://p'); do
        for threads in 1 3; do
            tetro solve --isa "$isa" -j $threads input | cmp - expected
            cat <input | tetro --isa "$isa" -j $threads | cmp - expected
            tetro solve --isa "$isa" -j $threads --format jsonl input | cmp - places
        done
    done
}

test_json_lines_records() {
    printf '4 4\n0 0 0 0\n0 0 0 0\n0 1 0 0\n0 2 3 4\n4 4\n1 2 3 4\n1 2 3 4\n1 2 3\n' >a.txt
    exits 1 tetro solve -k --format jsonl a.txt
    is out \
        '{"file":"a.txt","grid":1,"line":1,"rows":4,"cols":4,"sum":10,"piece":"J","cells":[[2,1],[3,1],[3,2],[3,3]]}' \
        '{"file":"a.txt","grid":2,"line":6,"error":"row 3 has 3 cells, expected 4; lines 6 to 9 were passed over"}'
    tetro gen --rows 1 --cols 4 --family equal --npy | exits 0 tetro --format jsonl
    is out '{"file":"-","grid":1,"rows":1,"cols":4,"sum":4000,"piece":"I","cells":[[0,0],[0,1],[0,2],[0,3]]}'
}

test_warning_about_an_array_names_no_line_and_is_never_silenced() {
    tetro gen --rows 4 --cols 1 --count 4 --npy | exits 0 tetro solve -q
    has err "tetro: -: warning: "
}

test_csv_records() {
    printf '4 4\n0 0 0 0\n0 0 0 0\n0 1 0 0\n0 2 3 4\n1 4\n1 2 3 4x\n' >a.txt
    tetro gen --rows 1 --cols 4 --family equal --min -7 --max -7 --npy -o a.npy
    local heading=file,grid,line,rows,cols,sum,piece,row1,col1,row2,col2,row3,col3,row4,col4,error
    exits 3 tetro solve -k --format csv a.txt missing - <a.npy
    is out $heading \
        'a.txt,1,1,4,4,10,J,2,1,3,1,3,2,3,3,' \
        'a.txt,2,6,,,,,,,,,,,,,"""4x"" is not a number; lines 6 to 7 were passed over"' \
        'missing,,,,,,,,,,,,,,,cannot open: No such file or directory' \
        '-,1,,1,4,-28,I,0,0,0,1,0,2,0,3,'
    exits 1 tetro solve --format csv a.txt
    is out $heading 'a.txt,1,1,4,4,10,J,2,1,3,1,3,2,3,3,'
    exits 3 tetro solve --format csv missing
    is out $heading
}

# Prints a byte that is not UTF-8, for use in a file's name. It prints nothing on a file system that
# refuses such names, as APFS does.
invalid_byte() {
    if mkdir $'\xff' 2>/dev/null; then
        rmdir $'\xff'
        printf '\xff'
    fi
}

test_csv_reads_back_as_the_json_records() {
    needs python3
    local deep
    deep=$(printf '"%.0s' {1..250})
    mkdir -p "$deep/$deep/$deep"
    local names=('a,b' '"a"' $'a\nb' $'a\r\nb' ' a ' "a'\\" "$(invalid_byte)"$'\xc3\xa9\e[31m' 'a;=1'
        "$deep/$deep/$deep/a" '=1+1' '+1' '-1' '@SUM(A1)' $'\t=1' $'\r=1' '=A1,"x"')
    for name in "${names[@]}"; do
        { cat "$SAMPLES" && printf '1 4\n=1,"2 3 4\n' && sample 1; } >"./$name"
    done
    exits 3 tetro solve -k --format jsonl -- "${names[@]}" =missing
    mv out records
    MANY_CPUS=1 exits 3 faulty solve -k -j 5 --format csv -- "${names[@]}" =missing
    python3 - <<'END'
import csv, json
rows = list(csv.DictReader(open("out", encoding="utf-8", newline=""), strict=True))
records = [json.loads(line) for line in open("records", encoding="utf-8")]
assert len(rows) == len(records) == 16 * 5 + 1, (len(rows), len(records))
for row, record in zip(rows, records):
    for number, cell in enumerate(record.pop("cells", []), 1):
        record[f"row{number}"], record[f"col{number}"] = cell
    if record["file"][0] in "=+-@\t\r":
        record["file"] = "./" + record["file"]
    assert row == dict.fromkeys(row, "") | {key: str(record[key]) for key in record}, (row, record)
END
}

test_says_when_it_waits_for_a_terminal() {
    needs script
    local notice="tetro: reading from the terminal, until Ctrl-D; for help, run 'tetro --help'"
    sample 1 | on_terminal "tetro >out 2>err" >shown
    is out 19
    is err "$notice"
    sample 1 | on_terminal "tetro -q >out 2>err" >shown
    is err
    # shellcheck disable=SC2016
    on_terminal 'tetro "$SAMPLES" >out 2>err' >shown
    is err
    sample 1 >$'\e[31m'
    on_terminal "tetro --format csv ?\\[31m" >shown
    has shown 31m,1,1,
    has_no shown $'\e'
}

test_file_names_stay_text() {
    local byte name
    byte=$(invalid_byte)
    name=$'a"b\\c\n\e[31m'$byte$'\xc3\xa9.txt'
    { sample 1 && echo 4 4; } >"$name"
    exits 1 tetro solve --format jsonl "$name"
    has out '{"file":"a\"b\\c\u000a\u001b[31m'"${byte:+\\ufffd}"'é.txt","grid":1,'
    has_no err $'\e'
    [ "$(wc -l <err)" = 1 ]
    for command in show verify validate; do
        exits 1 tetro $command "$name"
        has_no out $'\e'
        has_no err $'\e'
    done
}

test_stops_at_the_first_error() {
    { sample 1 && sample 2 | sed '4s/ 5$//' && sample 3; } >a.txt
    exits 1 tetro a.txt "$SAMPLES"
    is out 19
    is err "tetro: a.txt:10:8: grid 2: row 3 has 4 cells, expected 5"
}

test_keeps_going_with_answers_on_their_lines() {
    { sample 1 && sample 2 | sed '4s/ 5$//' && sample 3; } >a.txt
    exits 1 tetro -k a.txt
    is out 19 error 7
    exits 3 tetro -k a.txt missing.txt "$SAMPLES"
    is out 19 error 7 error 19 20 7
}

test_damage_deep_in_a_large_file() {
    make_batch
    sed -i "$((41 * 300 + 7))s/ / x/" input
    for threads in 1 2 5; do
        exits 1 tetro solve -j $threads input
        head -n 300 expected | cmp - out
        has err "input:12307:"
        exits 1 tetro solve -kj $threads input
        sed '301s/.*/error/' expected | cmp - out
    done
}

test_directories_in_byte_order_of_their_paths() {
    mkdir -p tests/a empty
    sample 1 >tests/B.in
    sample 2 >tests/a.in
    sample 3 >tests/a/1.in
    echo rubbish >tests/a/1.ans
    ln -s .. tests/a/loop
    sample 1 | exits 0 tetro solve tests -
    is out 19 20 7 19
    exits 1 tetro solve empty
    has err "empty: the directory has no *.in file"
}

test_notes_and_stats_go_to_standard_error() {
    { echo "Case 1:" && sample 1 && echo "Case 2:" && sample 2; } >a.txt
    exits 0 tetro a.txt
    is out 19 20
    is err 'tetro: a.txt:1: note: skipping the title "Case 1:", and any later titles'
    exits 0 tetro -q a.txt
    is err
    exits 0 tetro -q --stats a.txt
    has err "2 grids, 45 cells, $(wc -c <a.txt) bytes"
}

test_doubtful_table_is_refused_until_a_flag_settles_it() {
    printf 'id,a,b\n0,1,1\n1,1,1\n2,1,1\n3,1,1\n' >a.csv
    exits 1 tetro -q --layout bare a.csv
    is out
    has err "a.csv:2:1: grid 1: the first column counts up by one"
    exits 1 tetro verify --update --layout bare a.csv
    [ ! -e a.ans ]
    exits 0 tetro -q --layout bare --all-cells a.csv
    is out 7
    exits 0 tetro -q --layout bare --skip-cols 1 a.csv
    is out 4
    is err
    exits 2 tetro --all-cells a.csv
    has err "need --layout bare"
}

test_answers_each_grid_before_the_next_is_sent() {
    mkfifo grids answers
    tetro -j 2 <grids >answers &
    exec 3>grids 4<answers
    for exchange in 1:19 2:20 3:7; do
        sample "${exchange%:*}" >&3
        read -r answer <&4
        [ "$answer" = "${exchange#*:}" ]
    done
    printf '2 2\n1 x\n' >&3
    exits 1 wait $! # while its input is still open
}

test_progress_shows_only_on_a_terminal_of_its_own() {
    needs script
    # This input pauses for over a second, once the first answers have reached the file NAME.
    # shellcheck disable=SC2016
    local slow='(cat "$SAMPLES"; until [ -s NAME ]; do sleep 0.1; done; sleep 1.1; cat "$SAMPLES")'
    on_terminal "${slow/NAME/a} | tetro >a" >shown &
    on_terminal "${slow/NAME/b} | tetro -q >b" >quiet &
    on_terminal "(${slow/NAME/c} && until grep -c . c | grep -q 6; do sleep 0.1; done) |
        tetro | tee c" >piped &
    on_terminal "${slow/NAME/a} | tetro" >shared
    wait
    has piped MB/s
    exits 1 grep -E 'MB/s *[0-9]' piped
    has shown "6 grids"
    is a 19 20 7 19 20 7
    is quiet
    has_no shared MB/s
}

test_progress_shows_in_long_runs_of_gen_and_validate() {
    needs script
    on_terminal "(echo 500 4; until grep -q MB/s checking; do echo 1 1 1 1; sleep 0.1; done) |
        tetro validate >a" >checking &
    on_terminal "timeout 60 tetro gen --rows 9 --cols 9 --count 9000000000 >/dev/null &
        timeout 60 sh -c 'until grep -q MB/s writing; do sleep 0.1; done'; kill \$!" >writing
    wait
    has checking MB/s
    has writing MB/s
}

test_reads_what_numpy_writes() {
    needs_python_with numpy
    "${python:?}" "$ROOT/tests/tools/write_arrays.py"
    exits 0 tetro solve good/*.npy
    cmp out expected
    cat good/*.npy | tetro | cmp - expected
    for file in bad/*; do
        exits 1 tetro solve "$file"
        is out
    done
    for file in text/*; do
        tetro solve -q --layout bare "$file" | cmp - expected-of-text
    done
}
