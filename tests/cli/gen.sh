# shellcheck shell=bash
# `tetro gen`: its grids, as text and .npy, and its suite of tests.

# These bytes are promised to every platform and release. Never change the checksums.
test_same_arguments_give_the_same_bytes() {
    exits 0 tetro gen --rows 2 --cols 3
    is out "2 3" "466 520 591" "236 762 49"
    for family in uniform equal rising orientation border far-end dashes greedy peak diagonal wrap; do
        for arguments in "--rows 7 --cols 9 --count 171" "--rows 2 --cols 2 --seed 0" \
            "--rows 12 --cols 5 --count 3 --min -70000 --max 2147483647 --seed 99 --npy" \
            "--rows 5 --cols 5 --npy"; do
            # shellcheck disable=SC2086
            tetro gen --family $family $arguments
        done | cksum | sed "s/^/$family /"
    done >sums
    diff sums "$ROOT/tests/cli/gen.sums"
}

test_npy_holds_the_same_grids_as_the_text() {
    needs_python_with numpy
    for greatest in 32767 32768; do
        local recipe=(--rows 3 --cols 5 --count 2 --min -9 --max "$greatest")
        tetro gen "${recipe[@]}" --npy -o grids.npy
        "${python:?}" -c 'import numpy
for grid in numpy.load("grids.npy"):
    print(*grid.shape)
    for row in grid:
        print(*row)' | cmp - <(tetro gen "${recipe[@]}")
    done
}

test_suite_is_small_valid_and_rightly_answered() {
    exits 0 tetro gen --suite data/secret
    local tests=(data/secret/*.in)
    [ ${#tests[@]} -le 250 ]
    has err "wrote ${#tests[@]} tests"
    exits 0 tetro validate data
    exits 0 tetro verify --engine dfs data
    tetro gen -q --suite again --seed 1
    diff -r data/secret again
    tetro gen -q --suite again --seed 2
    exits 1 diff -r data/secret again
}

# The tests of release 1.0.0, by name and content. Never change these checksums either.
test_suite_keeps_the_released_tests() {
    local name
    for seed in 1 14500; do
        tetro gen -q --suite suite --seed $seed
        for name in missing swapped-sides leftover-cells greedy cell-counted-twice disconnected \
            wrapped-rows too-small-arrays too-slow; do
            cksum suite/"$name"-*
        done | cksum
    done >sums
    is sums "2347629476 16168" "1945477457 16182"
}

test_suite_keeps_within_other_limits() {
    local sides cells
    while read -r sides cells; do
        tetro gen -q --suite "$sides" --sides "$sides" --cells "$cells"
        exits 0 tetro validate --sides "$sides" --cells "$cells" "$sides"
        exits 0 tetro verify --engine dfs "$sides"
        [ -f "$sides/too-slow-equal-${sides#*..}x${sides#*..}.in" ]
    done <<'CASES'
4..20 1..50
1..30 -2147483648..2147483647
9..25 -60..-11
CASES
    [ -f 1..30/thin-1x4.in ]
}

test_keeps_binary_off_the_terminal() {
    needs script
    exits 2 on_terminal "tetro gen --rows 4 --cols 4 --npy"
    has out "not for a terminal"
}

test_warns_of_text_named_as_npy() {
    exits 0 tetro gen -q --rows 2 --cols 3 -o grid.npy
    has err "warning: grid.npy gets text"
    has err "--npy"
    is grid.npy "2 3" "466 520 591" "236 762 49"
    exits 0 tetro gen --rows 2 --cols 3 --npy -o grid.npy
    is err
    exits 0 tetro gen --rows 2 --cols 3 -o grid.npy.txt
    is err
}

test_runs_on_a_small_stack() {
    needs_plain_build
    (ulimit -s 128 && tetro gen --rows 2 --cols 3 -o grid && tetro gen --suite suite --sides 4..20)
    is grid "2 3" "466 520 591" "236 762 49"
    exits 0 tetro verify suite
}
