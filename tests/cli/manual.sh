# shellcheck shell=bash disable=SC2016
# The manual's examples, taken from its pages.

# block PAGE LANGUAGE N: the lines of the page's N-th fenced block in that language
block() {
    awk -v fence='```'"$2" -v wanted="$3" \
        '$0 == "```" { inside = 0 } inside; $0 == fence { inside = ++seen == wanted }' "$ROOT/$1"
}

test_readme_transcript() {
    block README.md console 1 >transcript
    sed -n 's/^\$ //p' transcript >commands
    exits 0 sh -e commands
    grep -v '^\$ ' transcript | diff - out
}

test_example_of_each_layout() {
    block docs/input.md text 1 | exits 0 tetro solve
    is out 10 14
    block docs/input.md text 2 | exits 0 tetro solve --layout tokens
    is out 10 26
    block docs/input.md text 3 | exits 0 tetro solve --layout blocks
    is out 10 26
    block docs/input.md text 4 | exits 0 tetro solve --layout bare
    is out 18
}

test_example_of_a_doubtful_table() {
    block docs/input.md csv 1 | exits 1 tetro solve --layout bare
    block docs/input.md csv 1 | exits 0 tetro solve --layout bare --skip-cols 1
    is out 10
    block docs/input.md csv 1 | exits 0 tetro solve --layout bare --all-cells
    is out 8086
}

test_examples_of_errors_and_limits() {
    local input cause
    sed -n '/^## Errors/,$s/.*| `\(.*\)` | `\(.*\)` |$/\1|\2/p' "$ROOT/docs/input.md" >examples
    [ -s examples ]
    while IFS='|' read -r input cause; do
        printf '%b' "$input" | exits 1 tetro solve
        has err "$cause"
    done <examples
}

test_stress_transcript() {
    needs_plain_build
    needs cc
    block docs/judging.md console 1 >transcript
    sed -n 's/^\$ //p' transcript >commands
    exits 1 sh -e commands
    grep -v '^\$ ' transcript | diff - out
}

test_wrappers_for_judges() {
    local name number=2
    for name in kattis-checker kattis-validator cms-checker; do
        block docs/judging.md sh $((number += 1)) >$name
        chmod +x $name
    done
    sample 1 >input
    echo 19 >answer
    echo 18 >wrong
    exits 42 ./kattis-validator <input
    exits 43 ./kattis-checker input answer . <wrong
    exits 0 ./cms-checker input answer answer
    is out 1.0
}
