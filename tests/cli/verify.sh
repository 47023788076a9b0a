# shellcheck shell=bash
# Which answer file verify reads, and what it says of it.

test_takes_the_first_answer_file_and_then_recorded_answers() {
    mkdir -p t/{in,out}
    { sample 1 && echo 19; } >t/in/a.in
    local number=0 files=(t/in/a.{ans,out,sol} t/out/a.out t/in/a.in.a)
    for file in "${files[@]}"; do echo $((++number)) >"$file"; done
    for file in "${files[@]}"; do
        exits 1 tetro verify t
        has err "the answer file says $(cat "$file")"
        rm "$file"
    done
    exits 0 tetro verify t
    is out "t/in/a.in: ok"
    is err "tetro: 1 file: 1 ok, 0 failed"
}

test_named_file_has_the_same_answer_files_but_no_partner() {
    mkdir in t
    sample 1 | tee in/a.in >t/a.txt
    for extension in ans out sol; do
        echo 19 | tee in/a.$extension >t/a.$extension
        exits 0 tetro verify in/a.in t/a.txt t
        rm {in,t}/a.$extension
    done
    echo 19 >in/a.in.a
    exits 1 tetro verify in/a.in
}

# Each line is the status, and then what a.out or a.sol holds. The input records the right answer.
test_passes_over_programs_named_out_or_sol() {
    mkdir t
    { sample 1 && echo 19; } >t/a.in
    while read -r status contents; do
        for file in t/a.{out,sol}; do
            printf '%b' "$contents" >"$file"
            { tetro verify t t/a.in 2>err || true; } >out
            is out "t/a.in: $status" "t/a.in: $status"
            rm "$file"
        done
    done <<'END'
ok \x7fELF\2\1\1\0
ok \xcf\xfa\xed\xfe\7
ok #include <stdio.h>\n
ok #!/bin/sh\n
ok # A solution\nprint(19)\n
missing
mismatch \n -5
mismatch "5"
mismatch Case #1: 5
mismatch # by hand\n#1 5
mismatch \xff\xfe5\0
error #checked\n5
error 19.5
error Case 1: IMPOSSIBLE
END
    mkdir t/a.sol
    exits 0 tetro verify t t/a.in
}

test_goes_on_after_each_kind_of_failure() {
    for name in 1-wrong 2-none 3-short 4-long 5-garbled 7-right; do cp "$SAMPLES" $name.in; done
    echo 19 21 7 >1-wrong.ans
    echo 19 20 >3-short.ans
    echo 19 20 7 7 >4-long.ans
    echo 19 x 7 >5-garbled.ans
    echo 4 4 >6-bad.in
    echo 19 20 7 >7-right.ans
    exits 1 tetro verify ./*.in
    is out "./1-wrong.in: mismatch" "./2-none.in: missing" "./3-short.in: missing" \
        "./4-long.in: mismatch" "./5-garbled.in: error" "./6-bad.in: error" "./7-right.in: ok"
    has err "1-wrong.in:7:1: grid 2: the sum is 20, but the answer file says 21"
    has err "7 files: 1 ok, 6 failed"
    exits 3 tetro verify --format jsonl 1-wrong.in missing.in 7-right.in
    is out \
        '{"file":"1-wrong.in","status":"mismatch","grid":2,"line":7,"column":1,"error":"the sum is 20, but the answer file says 21"}' \
        '{"file":"missing.in","status":"error","error":"cannot open: No such file or directory"}' \
        '{"file":"7-right.in","status":"ok"}'
}

test_update_writes_whole_answer_files_only() {
    cp "$SAMPLES" a.in
    { sample 1 && echo 4 4; } >b.in
    echo 0 | tee a.ans >b.ans
    FAULT=full FAULT_AT=4 exits 3 faulty verify --update a.in
    is a.ans 0
    exits 1 tetro verify --update .
    is out "./a.in: updated" "./b.in: error"
    is a.ans 19 20 7
    is b.ans 0
}

test_never_loses_an_answer_file() {
    sample 1 >g.1
    sample 2 >g.2
    exits 2 tetro verify --update g.1 h.1 g.2
    has err "would share one .ans file"
    [ ! -e g.ans ]
    exits 2 tetro verify --update g.1 -o ./g.ans
    [ ! -e g.ans ]
    exits 0 tetro verify --update g.1 ./g.1
    exits 2 tetro verify g.1 -o g.ans
    has err "would replace an answer file"
    is out
    is g.ans 19
    sample 3 >h.in
    ln -s g.2 h.ans
    exits 2 tetro verify --update h.in g.2
    has err "the answers of h.in would replace the input g.2"
    sample 2 | cmp - g.2
}

test_answers_may_have_labels() {
    cp "$SAMPLES" a.in
    for answers in '#1 19\n#2 20\n#3 7' 'Case #1: 19\r\nCase #2: 20\r\nCase #3: 7\r\n' \
        'Case 1: 19\n# a comment\ncase 2:\n20\nCASE 3:7'; do
        printf '%b' "$answers" >a.ans
        exits 0 tetro verify a.in
    done
    printf '#1 19\n#3 20\n#2 7\n' >a.ans
    exits 1 tetro verify a.in
    is out "a.in: mismatch"
    has err "a.ans:2:4: the answer for grid 2 has the label 3"
    printf '#1 19\n#2\n#3 20\n7\n' >a.ans
    exits 1 tetro verify a.in
    has err "a.ans:2:1: a label has no answer"
}
