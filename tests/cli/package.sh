# shellcheck shell=bash
# `tetro package`: the problems that it writes for Kattis and DMOJ.

# build_alone SOURCE PROGRAM: the source is small, and is clean C99 and C++. It does not use tetro,
# so it is built with this machine's compiler even when the tool is cross-compiled.
build_alone() {
    [ "$(wc -c <"$1")" -le 16384 ]
    c++ -x c++ -pedantic -Wall -Wextra -Werror -fsyntax-only "$1"
    cc -std=c99 -pedantic -Wall -Wextra -Werror -O1 "$1" -o "$2"
}

# passes PROGRAM FOLDER: it answers each test there rightly
passes() {
    local test
    for test in "$2"/*.in; do
        [ "$("$1" <"$test")" = "$(<"${test%.in}.ans")" ] || return 1
    done
}

test_kattis_package_judges_its_own_submissions() {
    needs_plain_build
    needs cc c++
    local limits=(--sides 2..25 --cells -2147483648..2147483647) source count=0
    exits 0 tetro package --judge kattis "${limits[@]}" --seed 5 new/problem
    cd new/problem || exit
    tetro gen -q --suite ../suite "${limits[@]}" --seed 5
    diff -r ../suite data/secret
    exits 0 tetro validate "${limits[@]}" data/sample
    has problem_statement/problem.en.tex '2 \le R, C \le 25'
    exits 1 grep -r @ problem.yaml problem_statement
    build_alone submissions/accepted/*.c right
    passes ./right data/sample
    passes ./right data/secret
    for source in submissions/wrong_answer/*.c; do
        build_alone "$source" wrong
        exits 1 passes ./wrong data/secret
        count=$((count + 1))
    done
    [ $count = 3 ]
}

# Writes tests/N.in: seeded grids at and past the limits, most with one byte changed.
write_damaged_tests() {
    local edits=('' ' ' $'\n' $'\r' $'\t' 0 9 - + x 99999999999999999999) recipe text at i
    RANDOM=14500
    mkdir tests
    for i in $(seq 25); do
        recipe=(--rows $((2 + RANDOM % 5)) --cols $((2 + RANDOM % 5)) --seed "$i"
            --min $((-13 + RANDOM % 4)) --max $((41 - RANDOM % 4)))
        text=$(tetro gen "${recipe[@]}")$'\n'
        printf %s "$text" >"tests/$i.in"
        for edit in "${!edits[@]}"; do
            at=$((RANDOM % (${#text} + 1)))
            printf %s "${text:0:at}${edits[edit]}${text:at + RANDOM % 2}" >"tests/$i-$edit.in"
        done
    done
    local row='1 1 1\n' edge
    for edge in '' '1 1 1' '1 1 1\n\n' '1 1 1\n\0' '-0 1 1\n' '-12 0 40\n' '-13 1 1\n' '41 1 1\n'; do
        i=$((i + 1))
        printf "3 3\n$row$row%b" "$edge" >"tests/edge-$i.in"
    done
    : >tests/empty.in
    for edge in 19 20 21; do tetro gen --rows 3 --cols $edge --max 40 -o tests/wide-$edge.in; done
}

test_kattis_validator_agrees_with_the_tool() {
    needs_plain_build
    needs cc c++
    local limits=(--sides 3..20 --cells -12..40) test status
    tetro package -q --judge kattis "${limits[@]}" problem
    build_alone problem/input_validators/*/*.c validator
    write_damaged_tests
    exits 1 tetro validate "${limits[@]}" tests
    for test in tests/*.in; do
        ./validator <"$test" 2>/dev/null || status=$?
        echo "$test: $status"
    done | sed 's/42$/ok/; s/43$/invalid/' | diff - out
    [ "$(grep -c ': ok' out)" -gt 20 ]
}

test_dmoj_package_lists_every_test() {
    mkdir problem
    (cd problem && tetro package -q --judge dmoj --sides 4..20 .)
    ls -A problem >entries
    is entries data init.yml statement.md
    grep -o 'data/[^,}]*' problem/init.yml | sort | diff - <(cd problem && find data -type f | sort)
    exits 0 tetro verify problem/data
    has problem/statement.md "$(tail -n 1 problem/data/sample/2.in)"
}

test_refuses_a_folder_that_is_not_empty() {
    mkdir problem
    touch problem/.notes
    exits 2 tetro package --judge kattis problem
    has err "not an empty folder"
    ls -A problem >entries
    is entries .notes
}

test_failed_run_leaves_no_half_package() {
    mkdir -p home/empty
    for folder in new empty; do
        (ulimit -f 100 && exits 3 tetro package --judge kattis home/$folder)
    done
    find home >entries
    is entries home home/empty
}

has_entries() {
    [ -n "$(ls -A "$1")" ]
}

# Tests of this size take seconds to write, so the signal comes well before the end.
test_signal_leaves_no_half_package() {
    local status=0
    mkdir home
    tetro package --judge kattis --sides 4..5000 home/problem &
    wait_until has_entries home
    kill -TERM $!
    wait $! || status=$?
    [ "$(kill -l $status)" = TERM ]
    exits 1 has_entries home
}

test_runs_on_a_small_stack() {
    needs_plain_build
    (ulimit -s 128 && tetro package --judge dmoj --sides 4..20 problem)
    exits 0 tetro verify problem/data
}
