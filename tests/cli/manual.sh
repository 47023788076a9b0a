# shellcheck shell=bash disable=SC2016
# The manual's examples, taken from its pages.

# block PAGE LANGUAGE N: the lines of the page's N-th fenced block in that language
block() {
    awk -v fence='```'"$2" -v wanted="$3" \
        '$0 == "```" { inside = 0 } inside; $0 == fence { inside = ++seen == wanted }' "$ROOT/$1"
}

# Runs the commands of all the page's console blocks, in order. They must print what the page shows.
check_transcript() {
    awk '$0 == "```" { inside = 0 } inside; $0 == "```console" { inside = 1 }' "$ROOT/$1" >transcript
    sed -n 's/^\$ //p' transcript >commands
    [ -s commands ]
    mkdir "$(basename "$1")"
    (cd "$(basename "$1")" && sh ../commands) >shown 2>&1 || true
    grep -v '^\$ ' transcript | diff - shown || fail "$1 shows something else"
}

test_transcripts() {
    local page
    for page in README.md docs/{solving,judging,worker,tables,folders}.md; do check_transcript "$page"; done
}

test_transcript_of_making_a_problem() {
    needs_plain_build
    needs cc
    check_transcript docs/problems.md
}

test_links_lead_somewhere() {
    local page link target
    for page in "$ROOT"/{.,docs,tests,bench}/*.md; do
        while read -r link; do
            target=${link%#*}
            target=$(dirname "$page")/${target:-$(basename "$page")}
            [ -e "$target" ] || fail "$page: no $link"
            [[ $link == *#* ]] || continue
            sed -n 's/^#\+ //p' "$target" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' >anchors
            grep -qxF -- "${link#*#}" anchors || fail "$page: no $link"
        done < <(grep -oE '\]\([^):]+\)' "$page" | sed 's/^](//; s/)$//')
    done
}

# The page's two machines are played by saved runs, whose figures it shows.
test_example_of_comparing_machines() {
    local runs=$ROOT/tests/cli/saved-runs
    block docs/comparing.md sh 1 >example
    sed -e "1s|bench|bench --from '$runs/1.2.0.jsonl'|" -e "2s|bench|bench --from '$runs/1.1.0.jsonl'|" \
        example >commands
    exits 0 sh -e commands
    block docs/comparing.md text 1 >table
    grep -A 3 '^Work' out | diff table -
}

test_example_in_c() {
    needs_plain_build
    block docs/embedding.md c 1 >program.c
    $CC -I "$ROOT/include" program.c "$BUILT/libtetro.a" -pthread -o program
    exits 0 ./program
    is out 18
}

test_examples_of_records() {
    printf '2 3\n1 2 3\n4 5 6\n2 3\n1 2 3\n4 5\n' >a.txt
    exits 1 tetro solve -k --format jsonl a.txt
    block docs/output.md json 1 | diff - out
    exits 1 tetro solve -k --format csv a.txt
    block docs/output.md csv 1 | diff - out
}

test_example_of_each_layout() {
    block docs/input.md text 1 | exits 0 tetro solve
    is out 10 14
    block docs/input.md text 2 | exits 0 tetro solve --layout tokens
    is out 10 26
    block docs/input.md text 3 | exits 0 tetro solve --layout blocks
    is out 10 26
}

test_examples_of_limits() {
    local input cause
    sed -n '/^## Limits/,$s/.*| `\(.*\)` | `\(.*\)` |$/\1|\2/p' "$ROOT/docs/input.md" >examples
    [ -s examples ]
    while IFS='|' read -r input cause; do
        printf '%b' "$input" | exits 1 tetro solve
        has err "$cause"
    done <examples
}

test_wrappers_for_judges() {
    local name number=0
    for name in cms-checker kattis-checker kattis-validator; do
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
