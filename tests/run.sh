#!/bin/bash
# Usage: run.sh BUILD FILE...
# Runs each function named test_* in the files, in an empty folder of its own, with the built tool
# first on the PATH. Any command that fails ends its test. tests/checks.sh has the helpers.
set -u
export LC_ALL=C
unset TETRO_ISA NO_COLOR MAKEFLAGS MFLAGS MAKELEVEL
ROOT=$(cd "$(dirname "$0")/.." && pwd)
BUILT=$(cd "$1" && pwd) || exit
export ROOT BUILT RUNNER=${RUNNER:-} SANITIZED=${SANITIZED:-} CC=${CC:-cc}
shift

scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/bin"
for source in tetro faulty "$ROOT"/docs/examples/*.c; do
    program=$(basename "$source" .c)
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nexec $RUNNER "$BUILT/%s" "$@"\n' "$program" >"$scratch/bin/$program"
    chmod +x "$scratch/bin/$program"
done
PATH=$scratch/bin:$PATH

passed=0 failed=0 skipped=0
for file; do
    while read -r name; do
        mkdir "$scratch/test"
        # shellcheck disable=SC2016
        timeout 600 bash -c '. "$ROOT/tests/checks.sh"; . "$1"; cd "$3"; "$2"' \
            test "$file" "$name" "$scratch/test" </dev/null >"$scratch/log" 2>&1
        case $? in
        0) passed=$((passed + 1)) ;;
        77) skipped=$((skipped + 1)) && echo "skipped $name: $(tail -n 1 "$scratch/log")" ;;
        *) failed=$((failed + 1)) && echo "FAILED $name in $file" && tail -n 40 "$scratch/log" ;;
        esac
        rm -rf "$scratch/test"
    done < <(sed -n 's/^\(test_[a-z0-9_]*\)() {$/\1/p' "$file")
done
echo "tool: $passed passed, $failed failed, $skipped skipped"
[ $failed = 0 ] && [ $((passed + skipped)) -gt 0 ]
