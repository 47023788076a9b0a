# shellcheck shell=bash
# What `tetro stress` finds in each faulty solver, with many seeds and on large grids.
# shellcheck source=tests/tools/findings.sh
. "$ROOT/tests/tools/findings.sh"

# check_seeds FIRST LAST
check_seeds() {
    mkdir "from-$1"
    cd "from-$1" || exit
    for seed in $(seq "$1" "$2"); do check_findings "$seed"; done
}

test_finds_each_mistake_with_each_seed() {
    check_seeds 1 10 &
    check_seeds 11 20
    wait $!
}

test_large_failure_stays_large() {
    exits 1 tetro stress --save found.in -- "$BUILT/mistaken" small-arrays
    has out "cropped"
    has out "right up to 499 columns"
    has out "right up to 499 rows"
    head -n 1 found.in | grep -qxE '4 500|500 4'
}
