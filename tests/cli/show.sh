# shellcheck shell=bash

test_draws_the_winner() {
    printf '3 4\n1 1 1 1\n1 20 1 1\n1 30 40 -5\n' | exits 0 tetro show
    is out \
        "-: grid 1, 3x4: sum 91, piece L4 at (0,1) (1,1) (2,1) (2,2)" \
        "    0   1   2   3" \
        "0   1 [ 1]  1   1" \
        "1   1 [20]  1   1" \
        "2   1 [30][40] -5"
}

test_crops_a_large_grid_round_the_piece() {
    for range in "1 1000" "-2147483648 2147483647"; do
        tetro gen --rows 60 --cols 90 --count 171 --family border --min "${range% *}" \
            --max "${range#* }" | exits 0 tetro show
        [ "$(grep -o "\[ *${range#* }\]" out | wc -l)" = $((171 * 4)) ]
        [ "$(grep -c cropped out)" = 171 ]
        [ "$(grep -v grid out | wc -L)" -lt 80 ]
    done
}

test_draws_all_orientations() {
    sample 1 | exits 0 tetro show --all
    [ "$(grep -c '#.* sum ' out)" = 19 ]
    [ "$(grep -c 'sum 19, .*the winner' out)" = 1 ]
    has out "####  sum 18, piece I1 at (2,1) (2,2) (2,3) (2,4)"
    printf '1 4\n1 2 3 4\n' | exits 0 tetro show --all
    [ "$(grep -c 'does not fit' out)" = 18 ]
}

test_colour_only_on_a_terminal() {
    needs script
    sample 1 >a.txt
    on_terminal 'tetro show a.txt' >out
    has out $'\e['
    NO_COLOR=1 on_terminal 'tetro show a.txt' >out
    has_no out $'\e'
    has out "sum 19"
}
