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

test_whole_words_turn_in_their_own_case() {
    local pairs=(In/Input.1 Out/Output.1 T1.IN T1.OUT X_INPUT X_OUTPUT in-in.in1 out-out.out1
        in/main.bin out/main.bin in/inputs out/inputs in/éin out/éin in2put out2put)
    local inputs=() i
    for ((i = 0; i < ${#pairs[@]}; i += 2)); do inputs+=("in/${pairs[i]}"); done
    echo 19 | put "${pairs[@]/#/in/}" in/{main,maout,inputs,outputs,Q.IN,Q.out}
    mapfile -t inputs < <(printf '%s\n' "${inputs[@]}" | sort)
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

test_directory_with_an_in_file_lists_only_those() {
    sample 1 | put t/{01,input1.txt,b.in.gz,X.IN,.hidden.in,a.in/1.in,._folder/2.in,deep/er/3.in}
    echo 19 | put t/{01.a,output1.txt,X.OUT}
    ln -s deep t/link
    ln -s .. t/deep/loop
    lists t t/._folder/2.in t/.hidden.in t/a.in/1.in t/deep/er/3.in t/link/er/3.in
    find t -type f -name '*.in' -delete
    lists t t/01 t/X.IN t/b.in.gz t/input1.txt
    ln -s nowhere t/dangling.in
    lists t t/dangling.in
}

test_directory_with_no_partner_is_an_error() {
    sample 1 | put t/{01,in/1.txt,._a.in}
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
    sample 1 | put t/{1/in/1,1/in/22,1/in/x,1/in/1b,1/in/1.1,30/in/4,7,008,7b}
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
    sample 1 | put t/in/{1,2}
    echo 19 | put t/out/1
    ln -s t/out/1 link
    for command in solve validate verify "verify --update"; do
        for report in t/out/../out/1 link t/out/2; do
            # shellcheck disable=SC2086
            exits 2 tetro $command t -o $report
            has err "would replace an answer file"
        done
    done
    is t/out/1 19
    [ ! -e t/out/2 ]
}

# refuses_update DIRECTORY MESSAGE
refuses_update() {
    snapshot "$1" >before
    exits 2 tetro verify --update "$1"
    is err "tetro: $2"
    snapshot "$1" | cmp - before
}

test_update_refuses_clashes() {
    sample 1 | put chain/1 shared/{in/in,in/out} linked/{1,2,3} own/1
    echo 5 | put chain/1.a{,.a} shared/out/out linked/1.a
    refuses_update chain "the answers of chain/1 would replace the input chain/1.a"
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
