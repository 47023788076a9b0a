# shellcheck shell=bash
# Which files a directory stands for, and where their answers are.

# put FILE...: standard input goes to each, in folders that are made as needed
put() {
    dirname "$@" | xargs -d '\n' mkdir -p
    tee "$@" >/dev/null
}

# lists DIRECTORY PATH...: the directory stands for exactly these inputs
lists() {
    { tetro validate "$1" 2>/dev/null || true; } | sed 's/: [a-z]*$//' >listed
    is listed "${@:2}"
}

snapshot() {
    find "$1" -type f -exec cksum {} + | sort
}

# convention INPUT PARTNER INPUT PARTNER INPUT PARTNER: three tests below "t", in byte order
convention() {
    sample 1 | put "t/$1"
    sample 2 | put "t/$3"
    sample 3 | put "t/$5"
    printf '%s19\n' "${LABEL:-}" | put "t/$2"
    printf '%s20\r\n' "${LABEL:-}" | put "t/$4"
    printf '%s7' "${LABEL:-}" | put "t/$6"
    exits 0 tetro solve t
    is out 19 20 7
    exits 0 tetro validate t
    is out "t/$1: ok" "t/$3: ok" "t/$5: ok"
    exits 0 tetro verify t
    is out "t/$1: ok" "t/$3: ok" "t/$5: ok"

    snapshot t | grep -vF -e "t/$4" -e "t/$6" >others
    printf '%s21\n' "${LABEL:-}" >"t/$4"
    rm "t/$6"
    exits 1 tetro verify t
    is out "t/$1: ok" "t/$3: mismatch" "t/$5: missing"
    exits 0 tetro verify --update t
    is out "t/$1: updated" "t/$3: updated" "t/$5: updated"
    is "t/$4" 20
    is "t/$6" 7
    snapshot t | grep -vF -e "t/$4" -e "t/$6" | cmp - others
}

test_polygon() {
    echo text | put t/problem.xml t/files/testlib.h t/statement-sections/english/legend.tex
    convention tests/01 tests/01.a tests/02 tests/02.a tests/100 tests/100.a
}

test_cms() {
    echo text | put t/task.yaml t/gen/GEN t/input/README
    convention input/input0.txt output/output0.txt input/input1.txt output/output1.txt \
        input/input10.txt output/output10.txt
}

test_coci() {
    convention tile.dummy.in.1 tile.dummy.out.1 tile.in.1a tile.out.1a tile.in.2a tile.out.2a
}

test_atcoder() {
    convention in/00_sample_01.txt out/00_sample_01.txt in/01_min_01.txt out/01_min_01.txt \
        in/01_min_02.txt out/01_min_02.txt
}

test_code_jam() {
    LABEL="Case #1: " convention sample_test_set_1/sample_ts1_{input,output}.txt \
        test_set_1/ts1_{input,output}.txt test_set_2/ts2_{input,output}.txt
}

test_zip_from_a_mac() {
    printf '\0\5\26\7\0\2\0\0Mac OS X' >metadata
    put t/.DS_Store t/__MACOSX/a/._{1,2,3}.{in,ans} t/a/._1.in <metadata
    convention a/1.in a/1.ans a/2.in a/2.ans a/3.in a/3.ans
    rm -r t
    put t/__MACOSX/{in,out}/._{1,2,3}.txt t/._stray.in t/{in,out}/.DS_Store <metadata
    convention {in,out}/1.txt {in,out}/2.txt {in,out}/3.txt
    sample 1 >._named.in
    exits 0 tetro solve ._named.in
}

# Each line is an input and its partner. No two names differ only in case, and all are UTF-8, so that
# macOS can hold them.
test_whole_words_change_in_their_own_case() {
    local input partner inputs=()
    while read -r input partner; do
        echo 19 | put "in/$input" "in/$partner"
        inputs+=("in/$input")
    done <<'END'
T1.IN T1.OUT
TASK.INP TASK.OUT
X_INPUT X_OUTPUT
a/In/Input.1 a/Out/Output.1
b/in/inputs b/out/inputs
b/in/main.bin b/out/main.bin
b/in/éin b/out/éin
in-in.in1 out-out.out1
in2put out2put
task2.inp task2.out
END
    echo 19 | put in/{main,maout,inputs,outputs,inpu,outpu,c/Q.IN,c/Q.out}
    lists in "${inputs[@]}"
    lists in/ "${inputs[@]}"
}

test_words_come_before_the_suffix() {
    sample 1 | put t/in/{a,b,c}
    echo 19 | put t/out/a t/in/b.a t/in/c.a t/out/c/directory
    echo 0 >t/in/a.a
    exits 0 tetro verify t
    is out "t/in/a: ok" "t/in/b: ok" "t/in/c: ok"
}

test_no_naming_hides_another() {
    sample 1 | put t/{01,input1.txt,b.in.gz,X.IN,.hidden.in,a.in/1.in,._folder/2.in,deep/er/3.in}
    echo 19 | put t/{01.a,output1.txt,X.OUT}
    ln -s deep t/link
    ln -s .. t/deep/loop
    ln -s nowhere t/dangling.in
    lists t t/{._folder/2.in,.hidden.in,01,X.IN,a.in/1.in,b.in.gz,dangling.in,deep/er/3.in} \
        t/{input1.txt,link/er/3.in}
}

test_wrong_answer_of_a_compressed_test_is_found() {
    needs gzip
    sample 1 | put t/{small.in,large.in,input2.txt,in/big.txt,07}
    echo 19 | put t/{small.ans,large.ans,output2.txt,out/big.txt,07.a}
    gzip t/{large.in,input2.txt,in/big.txt,07}
    exits 0 tetro verify t
    is err "tetro: 5 files: 5 ok, 0 failed"
    for answers in t/{large.ans,output2.txt,out/big.txt,07.a}; do
        echo 18 >"$answers"
        exits 1 tetro verify t
        has err "5 files: 4 ok, 1 failed"
        echo 19 >"$answers"
    done
}

test_compressed_partner_does_not_hide_its_test() {
    needs gzip
    sample 1 | put t/input2.txt
    echo 18 | put t/output2.txt
    gzip t/*2.txt
    lists t t/input2.txt.gz
    sample 1 >t/a.in
    echo 19 >t/a.ans
    exits 1 tetro verify t
    is out "t/a.in: ok" "t/input2.txt.gz: missing"
    has err "there is no file t/output2.txt"
}

test_in_file_does_not_take_the_answers_of_another() {
    sample 1 | put t/edge-{in,out}.in
    echo 19 >t/edge-out.out
    exits 1 tetro verify t
    is out "t/edge-in.in: missing" "t/edge-out.in: ok"
    exits 0 tetro verify --update t
    is t/edge-in.ans 19
}

test_plain_file_counts_and_not_its_compressed_copy() {
    sample 1 | put t/{a.in{,.gz,.xz},in/1{,.zst}} u/b.txt{,.bz2}
    echo 19 | put t/out/1
    lists t t/a.in t/in/1
    lists u u/b.txt
}

test_pair_beside_an_in_file_must_start_with_a_number() {
    echo '#!/bin/sh' | put t/{in,out}put_validators/run
    { echo Title && sample 1; } | put t/titled
    echo 19 | put t/titled.a
    sample 1 | put t/input.dat
    : >t/output.dat
    lists t t/input.dat t/input_validators/run t/titled
    sample 1 >t/a.in
    lists t t/a.in t/input.dat t/titled
}

test_file_like_its_neighbours_is_an_input_if_it_starts_as_one() {
    sample 1 | put t/input/{first.txt,second.txt,other.dat,deep/third.txt} t/{x,y}.txt
    echo 19 | put t/output/first.txt t/x.txt.a
    echo Read me | put t/input/{README.txt,packed.txt.gz}
    lists t t/input/{first.txt,packed.txt.gz,second.txt} t/x.txt
    exits 1 tetro verify t
    has err "there is no file t/output/second.txt"
}

test_answer_file_is_never_an_input() {
    sample 1 | put t/edge-{in,out}.in t/1 t/2.gz
    echo 19 | put t/edge-{in,out}.out t/{1,2}.a{,.a}
    lists t t/1 t/2.gz t/edge-{in,out}.in
    echo 19 >t/edge-in.ans
    lists t t/1 t/2.gz t/edge-{in,out}.in
}

test_folder_of_batches() {
    needs gzip
    sample 1 | put batches/{a.txt,.hidden.txt,notes.md}
    sample 2 | gzip >batches/b.txt.gz
    tetro gen --rows 2 --cols 2 --min 5 --max 5 --count 2 --npy -o batches/c.npy
    exits 0 tetro solve batches/
    is out 19 20 20 20
    exits 0 tetro verify --update batches
    is batches/c.ans 20 20
    exits 0 tetro verify batches
    sample 3 >batches/d.in
    lists batches batches/d.in
}

test_summary_counts_the_other_files() {
    sample 1 | put t/{a.in,in/1}
    echo 19 | put t/{a.ans,out/1}
    echo text >t/notes
    for command in verify validate; do
        exits 0 tetro $command t
        is err "tetro: 2 files: 2 ok, 0 failed; 1 other file not checked: t/notes"
    done
    echo text | put t/a.out t/$'\e[2J'
    exits 0 tetro verify t
    is err 'tetro: 2 files: 2 ok, 0 failed; 3 other files not checked, starting with t/\x1b[2J'
}

test_folders_that_link_to_each_other() {
    sample 1 | put pool/a.in t/1/a.in
    mkdir t/{2..9} fan
    for folder in t/*; do ln -s ../{1..9} "$folder"; done
    exits 1 timeout 60 tetro verify --update t
    has err "links lead to this folder by more than 64 paths"
    [ ! -e t/1/a.ans ]
    for number in {1..64}; do ln -s ../pool "fan/$number"; done
    exits 0 tetro validate fan
    has err "64 files: 64 ok"
    ln -s ../pool fan/65
    exits 1 tetro solve fan
}

test_directory_with_no_input_is_an_error() {
    sample 1 | put t/{01,in/1.dat,._a.in}
    mkdir t/01.a
    exits 1 tetro verify --update t
    is out "t: error"
}

test_named_files_have_no_partner() {
    sample 1 >./01
    echo 0 >01.a
    exits 1 tetro verify 01
    is out "01: missing"
    exits 0 tetro verify --update 01
    is 01.a 0
    is 01.ans 19
}

test_other_numbers_make_an_input() {
    sample 1 | put t/{1/in/1,1/in/22,1/in/1.1,30/in/4,30/in/x,7,008,7b}
    { sample 1 && echo 19; } >t/1/in/3
    echo 19 | put t/{1/out/1,7.a,1/in/3.ans}
    exits 1 tetro verify t
    is out "t/008: missing" "t/1/in/1: ok" "t/1/in/22: missing" "t/1/in/3: missing" \
        "t/30/in/4: missing" "t/7: ok"
    has err "t/008:1:1: grid 1: the sum is 19, but the answer is missing: there is no file t/008.a"
    exits 0 tetro verify --update t
    cat t/{008.a,1/out/22,1/out/3,30/out/4} >written
    is written 19 19 19 19
}

test_special_files_are_errors_and_never_waited_for() {
    sample 1 | put t/{1,2,3}
    echo 19 | put t/{1,4}.a
    mkfifo t/2.a t/4 t/pipe
    ln -s /dev/null t/3.a
    ln -s nowhere t/5
    ln -s nowhere t/unrelated
    exits 3 tetro verify t
    is out "t/1: ok" t/{2,3,4,5}": error"
    exits 3 tetro verify --update t
    is out "t/1: updated" t/{2,3,4,5}": error"
    has err "t/2.a: this is not a regular file"
}

test_update_replaces_only_answers() {
    local number=10 contents
    mkdir good bad
    for contents in '' '\n \r\n' '5\n\n-6' '#1 5\n#2 6\n' '\xff\xfe#\x001\x00 \x005\x00\n\x00'; do
        number=$((number + 1))
        printf '%b' "$contents" >good/$number.a
        sample 1 >good/$number
    done
    exits 0 tetro verify --update good
    cat good/*.a >written
    is written 19 19 19 19 19
    for contents in 'The answer is 19.\n' '5 6\n' '4 1\n1\n2\n3\n4\n' '5\n6\nthree\n' '# Notes\n' \
        '5 # checked twice\n' '!<arch>\n\0\1' '2.5\n' '\x93NUMPY'; do
        number=$((number + 1))
        printf '%b' "$contents" >bad/$number.a
        sample 1 >bad/$number
    done
    { seq 40000 && echo "# the end"; } >bad/99.a
    sample 1 >bad/99
    snapshot bad >before
    exits 1 tetro verify --update --format jsonl bad
    has err "10 files: 0 updated, 10 failed"
    has out '{"file":"bad/17","status":"error","answers":"bad/17.a","line":1,"column":3,"error":"the line has several numbers; only a file of answers, one a line, is replaced"}'
    snapshot bad | cmp - before
}

test_update_keeps_the_partner_of_a_bad_input() {
    { sample 1 && echo 4 4; } | put t/{1,2}/in/a
    echo 5 | put t/1/out/a
    exits 1 tetro verify --update t
    is t/1/out/a 5
    [ ! -e t/2/out ]
}

test_output_never_replaces_a_partner() {
    sample 1 | put t/in/{1,2,a.in}
    echo 19 | put t/out/{1,a.out}
    ln -s t/out/1 link
    for command in solve validate verify "verify --update"; do
        for report in t/out/../out/1 link t/out/{2,a.out}; do
            # shellcheck disable=SC2086
            exits 2 tetro $command t -o $report
            has err "would replace an answer file"
        done
    done
    is t/out/1 19
    is t/out/a.out 19
    [ ! -e t/out/2 ]
}

test_only_solve_may_replace_the_answers_of_an_in_file() {
    sample 1 | put t/a.in
    echo 5 >t/a.out
    exits 2 tetro validate t -o t/a.out
    is t/a.out 5
    exits 0 tetro solve t -o t/a.out
    is t/a.out 19
}

# refuses_update DIRECTORY MESSAGE
refuses_update() {
    snapshot "$1" >before
    exits 2 tetro verify --update "$1"
    is err "tetro: $2"
    snapshot "$1" | cmp - before
}

test_update_refuses_clashes() {
    sample 1 | put shared/{in/in,in/out} linked/{1,2,3} own/1
    echo 5 | put shared/out/out linked/1.a
    refuses_update shared "shared/in/in and shared/in/out would share one answer file"

    sample 1 | put absent/{1/in/in.1,2/in/out.2,3/in/in.3,3/in/out.3}
    echo 5 | put absent/{1/out/out.1,2/out/out.2}
    refuses_update absent "absent/3/in/in.3 and absent/3/in/out.3 would share one answer file"

    ln linked/1.a linked/2.a
    ln -s 1.a linked/3.a
    refuses_update linked "linked/1 and linked/3 would share one answer file"
    rm linked/3.a
    sample 2 >linked/2
    exits 0 tetro verify --update linked
    is linked/1.a 19
    is linked/2.a 20

    ln -s 1 own/1.a
    exits 1 tetro verify --update own
    has err "own/1: its answers would replace it"
    sample 1 | cmp - own/1
}

test_compressed_inputs_are_listed_and_share_no_answers() {
    sample 1 | put t/{a.in.gz,b.in.zst,c/c.in.xz,d.in.bz2,e.gz,f.in.zip,._g.in.gz,a.out.gz,01,01.a}
    lists t t/01 t/a.in.gz t/b.in.zst t/c/c.in.xz t/d.in.bz2
    exits 2 tetro verify --update t -o t/a.ans
    echo 19 >t/b.out
    exits 2 tetro verify t -o t/b.out
    sample 1 >t/a.in.xz
    refuses_update t "t/a.in.gz and t/a.in.xz would share one .ans file"
}
