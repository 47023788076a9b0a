# shellcheck shell=bash
# What `tetro stress` must find for each solver of tests/tools/mistakes.c.

# Each case is a mistake, the most cells in its counter-example, and words that the report must have.
findings() {
    cat <<'CASES'
no-t|20|never finds T1, T2, T3, T4:
no-l3|20|never finds L3:
no-last-column|20|only at the last column.
no-l3-at-top|20|only at the first row.
inner-starts|20|lower than the best
swapped-sides|20|gets all right at 4x4
shorter-side|20|lower than the best
leftovers|20|Its answer is
leftovers-clockwise|20|Its answer is
greedy|20|lower than the best
revisits|20|counts that cell
diagonals|20|not joined
wraps-rows|20|wrapped from the end of one row
wraps-top|20|wrapped round the top edge
wraps-left|20|wrapped round the left edge
wraps-t|20|piece T
wraps-l3-at-top|20|piece L3 wrapped round the top edge
window|20|not joined
window-upright|20|not joined
near-largest|20|does not hold the largest cell
near-ten-largest|399|lower than the best
bound-one-short|20|lower than the best
bound-of-lesser-cells|20|lower than the best
bound-by-ends|20|lower than the best
rereads-l3|20|never finds L3:
four-largest|20|higher than any placement
CASES
}

# check_findings SEED: for each mistake, the counter-example is valid and small, the solver really
# fails on it, and the report names the right cause and no wrong one
check_findings() {
    local name most words rows cols expected
    diff <(findings | cut -d '|' -f 1) <("$BUILT/mistaken")
    while IFS='|' read -r name most words; do
        echo "$name, seed $1"
        exits 1 tetro stress --seed "$1" --save found.in -- "$BUILT/mistaken" "$name"
        read -r rows cols <found.in
        [ $((rows * cols)) -le "$most" ]
        tetro validate found.in >/dev/null 2>&1
        expected=$(tetro solve --engine dfs found.in)
        is found.ans "$expected"
        [ "$("$BUILT/mistaken" "$name" <found.in)" != "$expected" ]
        has out "$words"
        has_no out flaky
        has out "expected $expected: $(tetro show found.in | grep -o 'piece .*')"
        [[ $words = never* ]] || has_no out "never finds"
        case $name in
        wraps-*) has_no out "not joined" ;;
        leftovers* | swapped-sides) ;;
        *) has_no out wrapped ;;
        esac
        case $name in
        revisits | rereads-l3 | four-largest | leftovers*) ;;
        *) has_no out "counts that cell" ;;
        esac
    done < <(findings)
}

# audit_seeds FIRST LAST: for each seed, checks the report on that seed's random solver. The kind of
# each claim that was checked is added to the file "claims".
audit_seeds() {
    local seed status
    for seed in $(seq "$1" "$2"); do
        status=0
        tetro stress --seed "$seed" --sides 4..20 --rounds 0 -- "$BUILT/mistaken" random "$seed" \
            >report || status=$?
        [ $status -le 1 ]
        if ! "$BUILT/mistaken" audit "$seed" <report >verdicts; then
            fail "seed $seed" "$(cat report verdicts)"
        fi
        cut -d ' ' -f 1 verdicts >>claims
    done
}
