# shellcheck shell=bash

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
    [ ${#tests[@]} -le 200 ]
    has err "wrote ${#tests[@]} tests"
    exits 0 tetro validate data
    exits 0 tetro verify --engine dfs data
    tetro gen -q --suite again --seed 1
    diff -r data/secret again
    tetro gen -q --suite again --seed 2
    exits 1 diff -r data/secret again
}

test_keeps_binary_off_the_terminal() {
    needs script
    exits 2 on_terminal "tetro gen --rows 4 --cols 4 --npy"
    has out "not for a terminal"
}
