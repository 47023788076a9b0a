# shellcheck shell=bash
# Compressed files. tests/slow/damaged-archives.sh damages every byte of each format.

# pretend PROGRAM SCRIPT: puts a decompressor of our own first on the PATH. It starts by reading
# its whole input.
pretend() {
    mkdir -p bin
    printf '#!/bin/sh\ncat >/dev/null\necho $$ >pid\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
    PATH=$PWD/bin:$PATH
}

child_is_gone() {
    ! kill -0 "$(cat pid)" 2>/dev/null || fail "the decompressor outlived the run"
}

test_each_format_in_one_member_or_several() {
    needs gzip zstd xz bzip2
    tetro gen --rows 30 --cols 40 --count 60 -o text
    tetro gen --rows 30 --cols 40 --count 60 --npy -o array
    tetro solve --format jsonl text | sed 's/"text"/"packed"/' >expected
    for program in gzip zstd xz bzip2; do
        $program -1 <text >packed
        exits 0 tetro solve --format jsonl --stats packed
        cmp out expected
        has err " $(($(wc -c <packed))) bytes"
        { $program </dev/null && head -c 999 text | $program && tail -c +1000 text | $program -1; } >packed
        tetro solve --format jsonl packed | cmp - expected
        $program -1 <array >packed
        tetro solve packed | cmp - <(tetro solve array)
        exits 1 tetro solve <packed
        has err "this is $program data"
        has err "tetro solve FILE"
        exits 1 tetro validate <packed
        has err "this is $program data"
    done
    { printf 'P*M\030\0\0\0\0' && zstd <"$SAMPLES"; } >skippable
    exits 0 tetro solve skippable
    is out 19 20 7
}

test_a_title_that_starts_as_bzip2_does_is_text() {
    { echo BZh9 and so on && sample 1; } >input
    exits 0 tetro solve input
    is out 19
}

test_a_file_cut_short_commits_nothing() {
    needs gzip
    make_batch
    gzip -1 <input | head -c 500000 >cut.in.gz || true
    echo old >report
    exits 1 tetro solve -k -o report cut.in.gz
    has err "cut.in.gz: gzip failed, so answers printed for this file cannot be trusted"
    has err "unexpected end of file"
    is report old
    exits 1 tetro solve cut.in.gz
    starts out expected
    exits 1 tetro verify --update cut.in.gz
    [ ! -e cut.ans ]
    exits 1 tetro show --grid 1 cut.in.gz
    has err "gzip failed"
}

test_a_download_that_is_still_growing_commits_nothing() {
    printf '\037\213' >input
    pretend gzip "echo more >>input; cat '$SAMPLES'; exit 1"
    echo old >report
    exits 3 tetro solve -k -o report input
    has err "it grew"
    is report old
}

test_options_in_the_environment_lose_no_member() {
    needs xz bzip2
    { sample 1 | xz && sample 2 | xz; } >input
    for variable in XZ_OPT XZ_DEFAULTS; do
        exits 0 env $variable=--single-stream tetro solve input
        is out 19 20
    done
    { sample 1 | bzip2 && printf X && sample 2 | bzip2 | tail -c +2; } >input
    BZIP=-q BZIP2=-q exits 1 tetro solve input
    has err "trailing garbage"
}

test_a_decompressor_that_stops_early_has_failed() {
    printf '\037\213 and more' >input
    mkdir bin
    printf '#!/bin/sh\ndd bs=2 count=1 >/dev/null 2>&1\ncat "%s"\n' "$SAMPLES" >bin/gzip
    chmod +x bin/gzip
    echo old >report
    PATH=$PWD/bin:$PATH exits 1 tetro solve -k -o report input
    has err "gzip failed to read the whole file"
    is report old
}

# BusyBox takes a member whose header is damaged for the end of the file, and says nothing.
test_busybox_gzip_loses_no_member() {
    needs busybox gzip
    make_batch
    sample 1 | gzip >first
    gzip -1 <input >second
    mkdir bin
    ln -s "$(command -v busybox)" bin/gzip
    cat first second >whole
    PATH=$PWD/bin:$PATH exits 0 tetro solve whole
    { echo 19 && cat expected; } | cmp - out
    { cat first && printf X && tail -c +2 second; } >damaged
    PATH=$PWD/bin:$PATH exits 1 tetro solve damaged
    has err "gzip failed to read the whole file"
}

# From a pipe, zstd does not know that the input is small, and so declares the whole window.
test_zstd_with_a_long_window() {
    needs zstd
    for bits in 29 30; do
        sample 1 | zstd --single-thread -1 --long=$bits >input
        exits 1 zstd -t input
        exits 0 tetro solve input
        is out 19
    done
}

test_bad_text_ends_the_run_however_much_follows() {
    printf '\037\213' >input
    pretend gzip "printf '1 4\n1 x 3 4\n'; exec yes"
    exits 1 tetro solve input
    has err '"x" is not a number'
    child_is_gone
    # No checksum has confirmed the answers before the error.
    pretend gzip "printf '1 4 1 2 3 4 1 4 x\n'; exec sleep 600"
    echo old >report
    exits 1 tetro solve -k --layout tokens -o report input
    is report old
    child_is_gone
}

test_damage_that_is_found_soon_after_bad_text_is_reported() {
    printf '\037\213' >input
    pretend gzip "printf '1 4\n1 x 3 4\n'; echo crc error >&2; exit 1"
    exits 1 tetro solve input
    has err "crc error"
}

test_one_grid_is_shown_only_with_its_checksum() {
    printf '\037\213' >input
    pretend gzip "cat '$SAMPLES'; sleep 1.3; exit 1"
    exits 1 tetro show --grid 1 input
    has err "gzip failed"
}

test_a_decompressor_is_killed_once_an_earlier_file_stops_the_run() {
    printf '\375\067\172\130\132' >first
    printf '\037\213' >second
    pretend xz "until [ -e started ]; do sleep 0.02; done; exit 1"
    pretend gzip "echo \$\$ >started; exec sleep 600"
    MANY_CPUS=1 exits 1 faulty solve -j 2 first second
    has_no err second
    mv started pid
    child_is_gone
}

test_a_last_line_with_no_end_waits_for_success() {
    printf '\037\213' >input
    pretend gzip "printf '1 4\n1 2 3 4\n1 4\n1 2 3 4'; exit \$CODE"
    CODE=0 exits 0 tetro solve input
    is out 10 10
    CODE=5 exits 1 tetro solve input
    is out 10
    has err "gzip failed with exit code 5"
}

test_a_missing_decompressor_is_named() {
    needs_plain_build
    printf '\375\067\172\130\132' >input
    exits 3 env PATH=/nowhere "$BUILT/tetro" solve input
    is err "tetro: input: cannot run xz, which this compressed file needs: it is not on the PATH"
}

test_a_decompressor_that_is_noisy_or_killed() {
    printf '\037\213' >input
    pretend gzip "yes noise | head -c 3000000 >&2; cat '$SAMPLES'; exec >&-; yes | head -c 300000 >&2"
    exits 0 tetro solve input
    is out 19 20 7
    is err
    pretend gzip "printf 'a \033[2J b\nmore\n' >&2; kill -9 \$\$"
    exits 1 tetro solve input
    has err 'gzip failed on signal 9'
    has err '"a \x1b[2J b"'
}

test_no_decompressor_outlives_the_run() {
    printf '\037\213' >input
    pretend gzip "trap '' PIPE; while :; do cat '$SAMPLES' 2>/dev/null; done"
    { timeout 30 tetro solve --format jsonl input || echo $? >code; } | head -n 1 >out
    is code 3
    child_is_gone
    rm pid
    pretend gzip "exec sleep 600"
    tetro solve input &
    wait_until test -s pid
    kill $!
    wait $! || true
    child_is_gone
}

test_a_tar_archive_is_named_as_one() {
    needs tar gzip
    sample 1 >a.in
    tar -cf tests.tar a.in
    gzip <tests.tar >tests.tgz
    for archive in tests.tar tests.tgz; do
        exits 1 tetro solve $archive
        is out
        has err "this is a tar archive"
    done
}
