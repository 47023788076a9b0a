# shellcheck shell=bash
# Where results go: -o replaces a file whole or not at all, and a failed write is reported.

holds_only_the_old_file() {
    is folder/file old
    [ "$(ls -A folder)" = file ]
}

make_old_file() {
    mkdir -p folder
    echo old >folder/file
}

test_replaces_the_file_and_keeps_its_mode_and_links() {
    make_old_file
    chmod 640 folder/file
    ln -s folder/file link
    exits 0 tetro "$SAMPLES" -o link
    is out
    is folder/file 19 20 7
    [ -L link ]
    [ "$(stat -c %a folder/file)" = 640 ]
    NO_NAMELESS_FILES=1 faulty "$SAMPLES" "$SAMPLES" -o link
    is folder/file 19 20 7 19 20 7
    [ "$(ls -A folder)" = file ]
}

test_keeps_the_group_and_the_access_list() {
    needs setfacl getfacl
    [ "$(id -u)" = 0 ] || skip "needs root, to make a file of another owner"
    make_old_file
    chown 12:34 folder/file
    chmod 666 folder/file
    setfacl -m u:56:r folder/file || skip "the file system has no access lists"
    getfacl -n folder/file | grep -v owner >before
    # With no right to give files away, only a group of one's own can be kept.
    setpriv --groups 34 --bounding-set=-chown tetro "$SAMPLES" -o folder/file
    is folder/file 19 20 7
    getfacl -n folder/file | grep -v owner | diff before -
}

test_syncs_the_file_and_then_its_folder() {
    needs_plain_build
    needs strace
    strace -o calls -e trace=fsync,rename,renameat,renameat2 "$BUILT/tetro" "$SAMPLES" -o file
    grep -oE '^(fsync|rename)' calls >order
    is order fsync rename fsync
}

test_bad_data_leaves_the_old_file_unless_the_run_goes_on() {
    make_old_file
    { sample 1 && echo 4 4; } >a.txt
    exits 1 tetro a.txt -o folder/file
    holds_only_the_old_file
    NO_NAMELESS_FILES=1 exits 1 faulty a.txt -o folder/file
    holds_only_the_old_file
    exits 1 tetro -k a.txt -o folder/file
    is folder/file 19 error
}

test_input_that_changes_leaves_the_old_file_even_if_the_run_goes_on() {
    make_old_file
    make_batch
    mv input whole
    head -n 410 whole >small
    for source in whole small; do
        for fault in shrink grow overwrite; do
            for way in "faulty solve -k" "NO_MAPPING=1 faulty solve -k"; do
                cp $source input
                touch -d yesterday input
                # shellcheck disable=SC2086
                FAULT=$fault FAULT_AT=8192 exits 3 env $way -o folder/file input "$SAMPLES"
                has err "folder/file: not written"
                holds_only_the_old_file
            done
        done
    done
    # A missing file gives no answers that could be wrong, so the output is written.
    exits 3 tetro solve -k -o folder/file missing "$SAMPLES"
    is folder/file error 19 20 7
}

test_csv_guards_every_name_that_could_start_a_formula() {
    for name in $'\n=1' ＝1 ＋1 －1 ＠1; do
        sample 1 >"$name"
        exits 0 tetro solve --format csv "$name"
        [[ $(tail -n +2 out | tr -d '"') == "./$name,1,1,"* ]]
    done
    sample 1 >Ａ
    exits 0 tetro solve --format csv Ａ
    has_no out ./
}

test_keeping_going_ends_with_a_count_of_failures() {
    { sample 1 && printf '2 2\n1 x\n3 4\n' && sample 2; } >damaged
    exits 1 tetro solve -k damaged "$SAMPLES" damaged
    tail -n 1 err >last
    is last "tetro: 2 of 9 grids failed"
    exits 3 tetro solve -k damaged missing
    tail -n 1 err >last
    is last "tetro: 1 of 3 grids failed, and so did 1 whole file"
    exits 0 tetro solve -k "$SAMPLES"
    is err
}

test_never_replaces_an_input() {
    sample 1 >a.txt
    exits 2 tetro a.txt -o ./a.txt
    exits 2 sh -c 'tetro a.txt >>a.txt'
    exits 2 sh -c 'tetro -o a.txt <a.txt'
    sample 1 | cmp - a.txt
}

test_writes_straight_through_a_fifo() {
    mkfifo fifo
    cat fifo >copy &
    tetro "$SAMPLES" -o fifo
    wait
    is copy 19 20 7
    [ -p fifo ]
}

# mounted SCRIPT: runs it with the file "host" mounted on folder/file, as by docker -v
mounted() {
    unshare -rm sh -ec "mount --bind folder folder; mount --bind host folder/file; $1"
}

test_overwrites_a_file_that_is_mounted_alone() {
    needs unshare
    make_old_file
    seq 100000 >host
    mounted true || skip "needs a mount namespace"
    echo 4 4 >bad
    sample 2 >folder/file.in
    mkdir spare
    export TMPDIR=$PWD/spare
    # shellcheck disable=SC2016
    for setup in true "export NO_NAMELESS_FILES=1" "mount -o remount,bind,ro folder"; do
        seq 100000 | tee host >before
        exits 1 mounted "$setup"'; faulty "$SAMPLES" bad -o folder/file'
        cmp host before
        exits 0 mounted "$setup"'; faulty "$SAMPLES" -o folder/file'
        is host 19 20 7
        touch folder/file.ans
        exits 0 mounted "$setup; mount --bind host folder/file.ans; faulty verify --update folder"
        is host 20
        rm folder/file.ans
        [ -z "$(find . -name '*.tmp')" ]
    done
    is folder/file old
}

test_full_disk() {
    make_old_file
    tetro gen --rows 4 --cols 4 --count 50000 -o input
    for room in 0 1000 100000; do
        FAULT=full FAULT_AT=$room exits 3 faulty solve input -o folder/file
        is err "tetro: folder/file: cannot write: No space left on device"
        holds_only_the_old_file
    done
    FAULT=fsync exits 3 faulty solve input -o folder/file
    holds_only_the_old_file
    (ulimit -f 8 && exits 3 tetro solve input -o folder/file)
    holds_only_the_old_file
    exits 3 tetro solve input -o missing/file
    for command in "solve input" "show input" "gen --rows 4 --cols 4" --help; do
        exits 3 sh -c "tetro $command >/dev/full"
        has err "standard output: cannot write: No space left on device"
    done
}

# kill_while_writing NUMBER: sends that signal to a run that has written part of folder/file
kill_while_writing() {
    faulty -o folder/file <fifo &
    exec 3>fifo
    tetro gen --rows 4 --cols 4 --count 50000 >&3 # far more than a pipe holds
    kill "-$1" $!
    exits $((128 + $1)) wait $!
    exec 3>&-
}

test_kill_leaves_the_old_file() {
    make_old_file
    mkfifo fifo
    NO_NAMELESS_FILES=1 kill_while_writing 15
    holds_only_the_old_file
    kill_while_writing 9
    is folder/file old
}

test_closed_pipe_ends_the_run_quietly() {
    local endless=(tetro gen --rows 4 --cols 4 --count 999999999999)
    { "${endless[@]}" || echo $? >gen-status; } 2>gen-err |
        { tetro || echo $? >status; } 2>err | head -n 1 >out
    is status 3
    is gen-status 3
    is err
    is gen-err
}
