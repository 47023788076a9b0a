#!/bin/sh
# Usage: split_file.sh FILE [OPTION OF PARALLEL...]      such as: --sshlogin host1,host2
# Solves one large text batch in parts, cut at its headers. Prints what `tetro solve FILE` would,
# or nothing if any part fails.
set -eu
case $1 in /*) file=$1 ;; *) file=./$1 ;; esac
shift
answers=$(mktemp)
trap 'rm -f "$answers"' EXIT

if parallel --pipepart --arg-file "$file" --block 256M --keep-order --halt soon,fail=1 \
    --regexp --recend '\n' --recstart '\d+ \d+\r?\n' "$@" tetro solve -j 1 - >"$answers" &&
    [ -s "$answers" ]; then
    cat "$answers"
else
    echo "split_file.sh: a part failed, or there was none; no answers were printed" >&2
    exit 1
fi
