# shellcheck shell=bash

test_takes_ans_then_out_then_recorded_answers() {
    mkdir -p t/secret
    sample 1 >t/a.in && printf '19\r\n' >t/a.ans && echo 0 >t/a.out
    { sample 2 && echo 0; } >t/b.in && printf 20 >t/b.out
    { sample 3 && echo 7 && sample 1 && echo 19; } >t/secret/c.in
    exits 0 tetro verify t
    is out "t/a.in: ok" "t/b.in: ok" "t/secret/c.in: ok"
    is err "tetro: 3 files: 3 ok, 0 failed"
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
    echo old | tee a.ans >b.ans
    FAULT=full FAULT_AT=4 exits 3 faulty verify --update a.in
    is a.ans old
    exits 1 tetro verify --update .
    is out "./a.in: updated" "./b.in: error"
    is a.ans 19 20 7
    is b.ans old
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

test_update_warns_of_an_out_file_that_disagrees() {
    for name in wrong short long garbled right linked none pipe; do cp "$SAMPLES" $name.in; done
    echo 19 21 7 | tee wrong.out >linked.ans
    echo 19 20 >short.out
    echo 19 20 7 7 >long.out
    echo 19 x 7 >garbled.out
    printf 'Case #1: 19\r\nCase #2: 20\r\nCase #3: 7' >right.out
    ln -s linked.ans linked.out
    mkfifo pipe.out
    local name warnings=()
    for name in garbled long short wrong; do
        warnings+=("tetro: ./$name.out: warning: this file disagrees with ./$name.ans, and is not updated")
    done
    for _ in "the answer files are written" "they are right already"; do
        exits 0 tetro verify -q --update .
        is err "${warnings[@]}" "tetro: 8 files: 8 updated, 0 failed"
    done
    is wrong.out "19 21 7"
    is garbled.ans 19 20 7
    echo 4 4 >>wrong.in
    exits 1 tetro verify --update wrong.in
    has_no err warning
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
