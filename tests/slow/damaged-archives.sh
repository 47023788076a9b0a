# shellcheck shell=bash
# Cuts a compressed file at every byte, and changes every byte. The tool must either refuse the
# result or give the right answers.

# survives_damage COMPRESSOR: the file has two members, so a cut exactly between them is no damage
survives_damage() {
    needs "$1"
    printf '1 4\n1 2 3 40\n' | "$1" >first
    printf '1 4\n5 6 7 80\n' | "$1" | cat first - >whole
    local at byte mask between size
    between=$(($(wc -c <first))) size=$(($(wc -c <whole)))
    for ((at = 0; at < size; at++)); do
        head -c $at whole >"cut-$at"
        [ $at = $between ] || is_whole_or_refused "cut-$at"
        byte=$(od -An -tu1 -j $at -N 1 whole)
        for mask in 1 255; do
            # shellcheck disable=SC2059
            { cat "cut-$at" && printf "\\$(printf %o $((byte ^ mask)))" && tail -c +$((at + 2)) whole; } >"flip-$at"
            is_whole_or_refused "flip-$at"
        done
    done
}

# If the signature is damaged, the file is read as text. Then -k may write a report, which must hold
# nothing but errors.
is_whole_or_refused() {
    local status=0
    rm -f report
    tetro solve -k -o report "$1" 2>err || status=$?
    case $status in
    0) is report 46 98 ;;
    1) [ ! -e report ] || ! grep -qv '^error$' report || fail "$1 left answers" "$(cat err)" ;;
    *) fail "$1 gave exit $status" "$(cat err)" ;;
    esac
}

test_gzip() {
    survives_damage gzip
}

test_zstd() {
    survives_damage zstd
}

test_xz() {
    survives_damage xz
}

test_bzip2() {
    survives_damage bzip2
}
