#!/bin/bash
# Usage: many_files.sh DIR --sshlogin HOST,HOST... [OPTION OF PARALLEL...]
# Copies each *.in below DIR to some host and solves it there. Prints what `tetro solve DIR` would,
# or nothing if any file fails.
set -euo pipefail
folder=$1 options=()
shift
# parallel runs inside the folder, so the files that its options name need full paths.
for ((i = 1; i <= $#; i++)); do
    option=${!i%%=*}
    if [[ $option =~ ^--(sshloginfile|ssh-login-file|slf|joblog|jl)$ ]]; then
        if [[ ${!i} = *=* ]]; then file=${!i#*=}; else i=$((i + 1)) && file=${!i}; fi
        [[ $file = /* || $file = - || $file = . || $file = .. ]] ||
            [[ $option != --j* && ! -e $file ]] || file=$PWD/$file
        options+=("$option" "$file")
    else
        options+=("${!i}")
    fi
done
[[ $folder = /* ]] || folder=./$folder # so that CDPATH has no say
cd "$folder"
answers=$(mktemp)
trap 'rm -f "$answers"' EXIT

# Relative paths under a fresh --workdir, so that --cleanup can only remove the copies.
if find -L . -name '*.in' ! -type d -print0 | LC_ALL=C sort -z |
    parallel --null --keep-order --halt soon,fail=1 --workdir ... --transferfile {} --cleanup \
        --rsync-opts -qrLR "${options[@]}" tetro solve -j 1 {} >"$answers" && [ -s "$answers" ]; then
    cat "$answers"
else
    echo "many_files.sh: a file failed, or there was none; no answers were printed" >&2
    exit 1
fi
