# shellcheck shell=bash
# What verify --update writes, and what it leaves alone.

# Each line is an input of the three samples below "t", and its answer file.
ANSWER_FILES='a.in a.ans
a.in a.out
a.in a.sol
in/a.in out/a.out
a.txt a.ans
input1.txt output1.txt
01 01.a'

# each_answer_file CONTENTS CHECK...: runs the check on each of those, with `input` and `answers` set
each_answer_file() {
    local input answers
    while read -r input answers; do
        input=t/$input answers=t/$answers
        rm -rf t
        mkdir -p "${input%/*}" "${answers%/*}"
        cp "$SAMPLES" "$input"
        printf '%b' "$1" >"$answers"
        "${@:2}"
    done <<<"$ANSWER_FILES"
}

# leaves_alone CODE STATUS MESSAGE: the update changes no name, inode or byte
leaves_alone() {
    find t -printf '%p %i %l\n' -type f -exec cksum {} \; >before
    exits "$1" tetro verify --update t
    is out "$input: $2"
    has err "$3"
    has_no err warning
    find t -printf '%p %i %l\n' -type f -exec cksum {} \; | cmp - before
}

# writes [WARNING]
writes() {
    exits 0 tetro verify --update t
    is out "$input: updated"
    is err ${1:+"tetro: $answers: warning: replacing wrong answers: $1"} \
        "tetro: 1 file: 1 updated, 0 failed"
    is "$answers" 19 20 7
    exits 0 tetro verify t
}

test_file_that_passes_is_not_touched() {
    for contents in '19\n20\n7\n' ' 19 20 7' '# by hand\n19\n20 # twice\n7\n' \
        'Case #1: 19\r\nCase #2: 20\r\nCase #3: 7' '\xef\xbb\xbf19\n20\n7\n' \
        '\xfe\xff\x001\x009\x00 \x002\x000\x00 \x007'; do
        each_answer_file "$contents" leaves_alone 0 updated "1 updated"
    done
}

test_long_file_that_passes_is_not_touched() {
    mkdir t
    input=t/a.in
    tetro gen --rows 2 --cols 2 --count 20000 -o $input
    { echo "# checked" && tetro solve $input; } >t/a.ans
    leaves_alone 0 updated "1 updated"
    echo 5 >>t/a.ans
    leaves_alone 1 error "the file has a comment"
    tetro solve $input | sed '$s/.*/0/' >t/a.ans
    exits 0 tetro verify --update t
    tetro solve $input | cmp - t/a.ans
}

test_empty_file_is_written() {
    each_answer_file '' writes
    each_answer_file '\n \r\n' writes
}

test_wrong_answers_are_replaced_with_a_warning() {
    each_answer_file '19\n21\n8\n' writes \
        "grid 2: the sum is 20, but the answer file says 21; 2 answers differ in all"
    each_answer_file '#1 -5\n#2 20\n#3 7\n' writes \
        "grid 1: the sum is 19, but the answer file says -5"
    each_answer_file '19\n20\n' writes \
        "grid 3: the sum is 7, but the answer is missing: the answer file ends too soon"
    each_answer_file '19\n20\n7\n8\n' writes \
        "there are more answers than the input's 3 grids, starting with 8"
}

test_file_with_anything_else_is_an_error() {
    for contents in '19\n21 # by hand\n7\n' '# by hand\n0\n' '0\n#' '19\nsee above\n' '2 2\n1 2\n3 4\n'; do
        each_answer_file "$contents" leaves_alone 1 error "only a file of answers"
    done
}

through_link() {
    mv "$answers" t/notes
    ln -s "$PWD/t/notes" "$answers"
    leaves_alone "$@"
}

test_link_is_not_written_through() {
    each_answer_file '19\n20\n7\n' through_link 0 updated "1 updated"
    each_answer_file '5\n' through_link 1 error "symbolic link"
    each_answer_file '' through_link 1 error "symbolic link"
    sample 1 >a.in
    for target in nowhere /dev/null; do
        ln -sf $target a.ans
        exits 1 tetro verify --update a.in
        has err "a.ans: the file is a symbolic link"
    done
    [ ! -e nowhere ]
}

update_by_links() {
    rm -rf links
    mkdir links
    ln -s "../$input" links/x.in
    echo 5 >t/notes.ans
    ln -s ../t/notes.ans links/x.ans
    exits 1 tetro verify --update links
    is t/notes.ans 5
    ln -sf "../$answers" links/x.ans
    exits 0 tetro verify --update links
    [ -L links/x.ans ]
    is "$answers" 19 20 7
}

test_links_to_both_files_of_a_test_are_written_through() {
    each_answer_file '5\n' update_by_links
    mkdir -p data/{sample,secret}
    sample 1 >data/secret/1.in
    ln -s ../secret/1.{in,ans} data/sample
    exits 0 tetro verify --update data
    is data/secret/1.ans 19
    [ -L data/sample/1.ans ]
}

test_answer_file_of_an_in_file_is_not_given_to_another() {
    needs gzip
    sample 1 >a.in
    sample 2 >a.txt
    exits 2 tetro verify --update a.txt
    is err "tetro: a.in and a.txt would share one .ans file"
    [ ! -e a.ans ]
    gzip <a.in >a.in.gz
    exits 0 tetro verify --update a.in.gz
    rm a.in
    exits 2 tetro verify --update a.txt
    is a.ans 19

    mkdir links
    ln -s ../a.txt links/1.in
    ln -s ../a.ans links/1.ans
    exits 1 tetro verify --update links
    is a.ans 19

    mkdir t
    sample 1 >t/b.in
    sample 2 >t/b.inp
    echo 19 >t/b.out
    exits 2 tetro verify --update t
    is t/b.out 19
}

test_new_file_goes_where_a_judge_looks() {
    mkdir -p t/{split/{in,out},alone/in}
    sample 1 | tee t/{split/in/a,alone/in/a,edge-in,program}.in >t/split/in/named.dat
    printf '\177ELF\2\1\1\0' | tee program >t/program.out
    exits 0 tetro verify --update t t/split/in/named.dat
    has_no err warning
    grep -rx 19 t | sort >written
    is written t/{alone/in/a.ans,edge-in.ans,program.ans,split/in/named.ans,split/out/a.out}:19
    cmp program t/program.out
}

test_warns_of_a_second_file_that_disagrees() {
    mkdir -p t/{in,out}
    local name warnings=()
    for name in wrong short long garbled label right linked pipe program edge-{in,out} in/far; do
        cp "$SAMPLES" "t/$name.in"
        printf '%s\n' 19 20 7 >"t/$name.ans"
    done
    echo 19 21 7 | tee t/wrong.{out,sol} t/out/far.out >t/edge-out.out
    echo 19 20 >t/short.out
    echo 19 20 7 7 >t/long.out
    echo 19 x 7 >t/garbled.out
    printf '#1 19\n#3 20\n#2 7\n' >t/label.out
    printf 'Case #1: 19\r\nCase #2: 20\r\nCase #3: 7' >t/right.out
    echo 'int main;' >t/program.sol
    ln -s linked.ans t/linked.out
    mkfifo t/pipe.out
    for name in edge-out.out garbled.out out/far.out label.out long.out short.out wrong.{out,sol}; do
        local used=${name/out\//in/}
        warnings+=("tetro: t/$name: warning: this file disagrees with t/${used%.*}.ans, and is not updated")
    done
    for _ in "the answer files are right" "they are written"; do
        exits 0 tetro verify -q --update t
        grep warning err >warned
        is warned "${warnings[@]}"
        find t -name '*.ans' -exec truncate -s 0 {} +
    done
    is t/wrong.out "19 21 7"
    echo 4 4 >>t/wrong.in
    exits 1 tetro verify --update t/wrong.in
    has_no err warning
}

# The stand-in for gzip does its mischief while the input is being solved.
test_input_that_is_renamed_over_gets_no_answers() {
    needs gzip
    mkdir bin
    for mischief in "mv newer a.in.gz" "rm a.in.gz" "cat newer >>a.in.gz"; do
        printf '#!/bin/sh\n%s -dc && %s\n' "$(command -v gzip)" "$mischief" >bin/gzip
        chmod +x bin/gzip
        sample 1 | gzip >a.in.gz
        sample 2 | gzip >newer
        echo 5 >a.ans
        PATH=$PWD/bin:$PATH exits 3 tetro verify --update a.in.gz
        is out "a.in.gz: error"
        has err "while it was read"
        is a.ans 5
    done
}

test_random_folders() {
    needs python3 gzip xz bzip2
    python3 "$ROOT/tests/tools/random_folders.py" 60
}
