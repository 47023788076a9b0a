# shellcheck shell=bash
# Runs the recipes for many machines. Each test starts its own sshd, which listens only on loopback.

# Starts sshd, and sets `login` to the options that make GNU parallel log in to it.
start_server() {
    PATH=$PATH:/usr/sbin
    needs sshd ssh ssh-keygen parallel rsync
    [ "$(id -u)" != 0 ] || [ -d /run/sshd ] || skip "as root, sshd needs the folder /run/sshd"
    local port=$((20000 + RANDOM % 10000))
    mkdir home
    ssh-keygen -q -t ed25519 -N '' -f host-key
    ssh-keygen -q -t ed25519 -N '' -f user-key
    "$(command -v sshd)" -D -e -f /dev/null -h "$PWD/host-key" -o "ListenAddress 127.0.0.1:$port" \
        -o "AuthorizedKeysFile $PWD/user-key.pub" -o 'PasswordAuthentication no' \
        -o 'StrictModes no' -o 'PidFile none' \
        -o "ForceCommand cd '$PWD/home' && PATH='$BUILT':\$PATH sh -c \"\$SSH_ORIGINAL_COMMAND\"" \
        2>server-log &
    server=$!
    trap 'kill $server' EXIT
    until grep -qs listening server-log; do kill -0 $server && sleep 0.05; done
    echo "[127.0.0.1]:$port $(cat host-key.pub)" >known-hosts
    printf '%s\n' "HostName 127.0.0.1" "Port $port" "IdentityFile $PWD/user-key" \
        "IdentitiesOnly yes" "UserKnownHostsFile $PWD/known-hosts" "BatchMode yes" >ssh-config
    export PARALLEL_HOME=$PWD
    login=(--ssh "ssh -F $PWD/ssh-config" --sshlogin "2/first,2/second")
}

test_one_file_over_ssh() {
    start_server
    make_batch
    exits 0 sh "$ROOT/docs/examples/split_file.sh" input --block 1M "${login[@]}"
    cmp out expected
    has server-log "Accepted publickey"
    sed -i '9000s/ / x/' input
    exits 1 sh "$ROOT/docs/examples/split_file.sh" input --block 1M "${login[@]}"
    is out
}

test_many_files_over_ssh() {
    start_server
    mkdir -p "tests/more tests"
    local seed=0 recipe=(bash "$ROOT/docs/examples/many_files.sh" tests "${login[@]}")
    for name in a B "more tests/it's \$(a) {} *" -c; do
        tetro gen --rows 30 --cols 30 --count 3 --seed $((seed += 1)) -o "tests/$name.in"
    done
    ln -s "$SAMPLES" tests/link.in
    tetro solve tests -o expected
    mkdir -p elsewhere/tests
    echo 2/first >hosts
    CDPATH=$PWD/elsewhere exits 0 "${recipe[@]:0:5}" --sshloginfile hosts
    diff out expected
    exits 0 "${recipe[@]}"
    diff out expected
    has server-log "Accepted publickey"
    tetro solve tests | cmp - expected # the originals are still there
    [ -z "$(find home -name '*.in')" ]
    echo 4 4 >tests/bad.in
    exits 1 "${recipe[@]}"
    is out
    has err "bad.in:2:1"
}
