# shellcheck shell=bash
# Runs the programs in docs/examples. The worker's clients are tested in worker.sh, and the Dask
# recipe in tests/python.

test_c_on_grids_in_memory() {
    exits 0 in_memory
    is out "the whole grid: 19, piece L at (2,2) (2,3) (2,4) (3,2)" "its last two columns: 17"
}

test_c_streaming() {
    { sample 1 && sample 2 | sed 3d && sample 3; } | exits 1 streaming
    is out "grid 1: 19" "grid 3: 7"
    has err "grid 2: line 11: row 4 has 2 cells, expected 5"
}

# Programs written before there was a worker do this.
test_a_solve_that_is_held_open_answers_grid_by_grid() {
    local number record
    mkfifo grids records
    tetro solve --format jsonl <grids >records &
    exec 3>grids 4<records
    for number in 1 2 3; do
        sample $number >&3
        read -r record <&4
        echo "$record" | grep -o '"sum":[0-9]*' >>sums
    done
    exec 3>&-
    wait $!
    is sums '"sum":19' '"sum":20' '"sum":7'
}

test_parallel_splits_one_file_at_its_headers() {
    needs parallel
    export PARALLEL_HOME=$PWD
    local split=(sh "$ROOT/docs/examples/split_file.sh") name=$'-it\'s {} $(a) "b".txt'
    make_batch
    cp input "./$name"
    exits 0 "${split[@]}" "$name" --block 500k --joblog parts
    cmp out expected
    [ "$(wc -l <parts)" -gt 5 ]
    sed 's/$/\r/' input >crlf
    "${split[@]}" crlf --block 1M | cmp - expected

    sed '9000s/ / x/' input >damaged
    { echo 400 && cat input; } >counted
    tetro gen --rows 300000 --cols 2 -o narrow # its rows look like headers
    : >empty
    for file in damaged counted narrow empty; do
        exits 1 "${split[@]}" $file --block 1M
        is out
        [ -s err ]
    done
}
