#!/bin/bash
# Usage: run.sh BUILD FILE...
# Runs each function named test_* in the files, in an empty folder of its own, with the built tool
# first on the PATH. Any command that fails ends its test. tests/checks.sh has the helpers.
# TEST_JOBS tests run at once. If ONLY is set, only the tests with that text in their names run.
set -u
export LC_ALL=C
only=${ONLY:-}
unset ONLY TETRO_ISA NO_COLOR MAKEFLAGS MFLAGS MAKELEVEL
ROOT=$(cd "$(dirname "$0")/.." && pwd)
BUILT=$(cd "$1" && pwd) || exit
SCRATCH=$(mktemp -d) || exit
trap 'rm -rf "$SCRATCH"' EXIT
export ROOT BUILT SCRATCH RUNNER=${RUNNER:-} SANITIZED=${SANITIZED:-} CC=${CC:-cc}
shift

# Each program gets a script on the PATH that starts it through RUNNER, a cross build's emulator.
mkdir "$SCRATCH/bin"
for source in tetro faulty "$ROOT"/docs/examples/*.c; do
    program=$(basename "$source" .c)
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nexec $RUNNER "$BUILT/%s" "$@"\n' "$program" >"$SCRATCH/bin/$program"
    chmod +x "$SCRATCH/bin/$program"
done
PATH=$SCRATCH/bin:$PATH

# The tests are written for GNU's tools, which macOS and the BSDs install with a g before the name.
if [ "$(uname)" != Linux ]; then
    for tool in sed grep find xargs tar diff cmp timeout nproc stat head tail cat cp mv ln ls dd du od \
        wc tr cut seq sort uniq split paste touch chmod mktemp truncate realpath readlink env date \
        sleep sha256sum basename dirname mkdir rm tee cksum comm fold; do
        if path=$(command -v "g$tool"); then ln -s "$path" "$SCRATCH/bin/$tool"; fi
    done
    hash -r
fi
for tool in sed grep find stat bash; do
    case $("$tool" --version 2>/dev/null | head -n 1) in
    *"bash, version 3."*) ;;
    *"(GNU "*")"*[0-9] | "GNU bash"*) continue ;;
    esac
    echo "tool: no test was run, because a recent GNU $tool is missing."
    echo "Install bash, coreutils, findutils, diffutils, and GNU's sed and grep."
    exit 1
done

# run_test FILE NAME: runs one test, prints its log if it fails, and records its outcome
run_test() {
    local folder outcome=passed
    folder=$(mktemp -d "$SCRATCH/XXXXXX") && mkdir "$folder/test" || return
    # shellcheck disable=SC2016
    timeout 900 bash -c '. "$ROOT/tests/checks.sh"; . "$1"; skip_if_for_linux "$2"; cd "$3"; "$2"' \
        test "$1" "$2" "$folder/test" </dev/null >"$folder/log" 2>&1
    case $? in
    0) ;;
    77) outcome=skipped && echo "skipped $2: $(tail -n 1 "$folder/log")" ;;
    *) outcome=failed && printf 'FAILED %s in %s\n%s\n' "$2" "$1" "$(tail -n 40 "$folder/log")" ;;
    esac
    echo $outcome >>"$SCRATCH/outcomes"
    rm -rf "$folder"
}

for file; do
    sed -n 's/^\(test_[a-z0-9_]*\)() {$/\1/p' "$file" | while read -r name; do
        if [[ $name = *"$only"* ]]; then printf '%s\n' "$file" "$name"; fi
    done
done >"$SCRATCH/tests"
: >"$SCRATCH/outcomes"
# xargs runs the tests, because a shell's background jobs ignore SIGINT, which some tests send.
xargs -r -d '\n' -n 2 -P "${TEST_JOBS:-1}" \
    bash -c "$(declare -f run_test)"'; run_test "$@"' run <"$SCRATCH/tests"

total=$(($(wc -l <"$SCRATCH/tests") / 2))
passed=$(grep -c passed "$SCRATCH/outcomes")
skipped=$(grep -c skipped "$SCRATCH/outcomes")
echo "tool: $passed passed, $((total - passed - skipped)) failed, $skipped skipped"
[ $total -gt 0 ] && [ $((passed + skipped)) = $total ]
