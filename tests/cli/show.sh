# shellcheck shell=bash
# What `show` draws, for every grid of a file or for the one that --grid picks.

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
    for bounds in "1 1000" "-2147483648 2147483647"; do
        tetro gen --rows 60 --cols 90 --count 171 --family border --min "${bounds% *}" \
            --max "${bounds#* }" | exits 0 tetro show
        [ "$(grep -o "\[ *${bounds#* }\]" out | wc -l)" = $((171 * 4)) ]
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

# picks_grid K FILE OPTION...: as a file, as standard input and through a pipe, --grid K draws what
# the whole of `show` draws for that grid
picks_grid() {
    { tetro show "${@:3}" <"$2" 2>/dev/null || true; } |
        awk -v start="-: grid $1," 'index($0, start) == 1 { on = 1 } /^(error)?$/ { on = 0 } on' >drawn
    has drawn "grid $1,"
    exits "${CODE:-0}" tetro show --grid "$1" "${@:3}" <"$2"
    cmp drawn out
    exits "${CODE:-0}" tetro show --grid "$1" "${@:3}" < <(cat "$2")
    cmp drawn out
    exits "${CODE:-0}" tetro show --grid "$1" "${@:3}" "$2"
    sed "1s/^-/$2/" drawn | cmp - out
}

test_one_grid_of_each_kind_of_input() {
    local recipe=(--rows 30 --cols 40 --count 200)
    tetro gen "${recipe[@]}" -o rows.txt
    for grid in 1 131 200; do picks_grid $grid rows.txt; done
    { printf '\357\273\277200\r\n'; sed 's/$/\r/; s/^30 40/\n&/' rows.txt; } >counted.txt
    picks_grid 1 counted.txt
    picks_grid 131 counted.txt
    tr '\n' '\r' <rows.txt | sed 's/\r30 40/\r\r\n# next\n30 40/g' >mixed-ends.txt
    picks_grid 131 mixed-ends.txt
    tr '\n' ' ' <rows.txt | fold -s >tokens.txt
    picks_grid 131 tokens.txt --layout tokens
    tetro gen "${recipe[@]}" --npy -o stack.npy
    picks_grid 131 stack.npy
    printf '\377\376' >utf16.txt
    printf '%b\0' 2 ' ' 2 '\n' 1 ' ' 2 '\n' 3 ' ' 4 '\n' 1 ' ' 4 '\n' 5 ' ' 6 ' ' 7 ' ' 8 >>utf16.txt
    picks_grid 2 utf16.txt
    printf 'a,b\n1,2\n3,4\n' >table.csv
    picks_grid 1 table.csv --layout bare
}

# The tool skips to the grid in blocks of 16 KiB, and one of these paddings puts a block's end
# between a CR and its LF.
test_one_grid_after_a_line_end_that_spans_two_blocks() {
    for padding in 1 2 3 4 5; do
        { printf '#%*s\r\n' $padding '' && tetro gen --rows 2 --cols 2 --min 1 --max 9 --count 1500 |
            sed 's/$/\r/'; } >input
        picks_grid 1400 input
    done
}

test_one_grid_of_each_file() {
    cp "$SAMPLES" a.txt
    exits 0 tetro show --grid 2 a.txt a.txt
    grep -v '^[ 0-9]' out | cut -d , -f 1 >titles
    is titles "a.txt: grid 2" "" "a.txt: grid 2"
    exits 0 tetro show --grid 2 --all a.txt
    [ "$(grep -c '#.* sum ' out)" = 19 ]
    # Standard input counts from where it stands.
    { sample 1 >skipped; head -c "$(wc -c <skipped)" >/dev/null; tetro show --grid 1 >out; } <a.txt
    has out "-: grid 1, 4x5: sum 20"
}

test_file_with_fewer_grids_is_an_error() {
    cp "$SAMPLES" three.txt
    cat three.txt three.txt >six.txt
    exits 1 tetro show --grid 4 three.txt six.txt
    is err "tetro: three.txt: there is no grid 4: the file has only 3"
    is out
    exits 1 tetro show -k --grid 4 three.txt six.txt
    [ "$(head -n 1 out)" = error ]
    has out "six.txt: grid 4, 5x5: sum 19"
    exits 1 tetro show --grid 4 < <(cat three.txt)
    has err "no grid 4"
    exits 3 tetro show --grid 1 absent.txt
    has err "absent.txt: cannot open"
}

test_one_grid_among_bad_ones() {
    { sample 1; printf '2 2\n1 x\n3 4\n'; sample 2; printf '2 2\n1\n'; } >damaged.txt
    picks_grid 1 damaged.txt
    is err
    exits 1 tetro show --grid 3 damaged.txt
    has err "grid 2:"
    has err "use -k to go on to grid 3"
    is out
    exits 1 tetro show --grid 2 damaged.txt
    has_no err "use -k"
    CODE=1 picks_grid 3 damaged.txt -k
    has err "grid 2:"
    has_no err "grid 4"
    exits 1 tetro show -k --grid 2 damaged.txt
    is out error
}

test_reading_stops_at_the_grid() {
    exits 0 tetro show --grid 1000 < <(yes $'2 2\n1 2\n3 4')
    has out "grid 1000, 2x2: sum 10"
}

test_grid_that_errors_hide_is_not_said_to_be_absent() {
    printf '2 2 1 2 x 4 2 2 1 2 3 4\n' | exits 1 tetro show -k --layout tokens --grid 2
    has err "grid 2 was not reached"
}

test_lines_before_the_grid_are_skipped_in_large_reads() {
    needs_plain_build
    needs strace
    tetro gen --rows 2 --cols 2 --count 5000 -o input
    exits 0 strace -f -o calls -e trace=read,pread64 "$BUILT/tetro" show --grid 5000 input
    has out "grid 5000, 2x2"
    [ "$(wc -l <calls)" -lt 30 ]
}
