# shellcheck shell=bash
# The helpers of the shell tests. run.sh loads this file before each test, and sets ROOT to the
# source tree and BUILT to the build folder.
set -Eeuo pipefail
trap 'echo "${BASH_SOURCE[0]:-}:$LINENO: this failed: $BASH_COMMAND" >&2' ERR

export SAMPLES=$ROOT/docs/examples/samples.txt

# fail LINE...: ends the test, and prints the lines and the call stack
fail() {
    local depth=0
    printf '%s\n' "$@"
    while caller $depth; do depth=$((depth + 1)); done
    exit 1
} >&2

# skip REASON: ends the test without failing it
skip() {
    echo "$1"
    exit 77
}

# lacks TOOL: skips the test. With ALL_TOOLS set, as in .ci/run, the test fails instead.
lacks() {
    [ -z "${ALL_TOOLS:-}" ] || fail "needs $1"
    skip "needs $1"
}

# needs PROGRAM...: each must be on the PATH
needs() {
    local tool
    for tool; do command -v "$tool" >/dev/null || lacks "$tool"; done
}

# needs_python_with MODULES: sets `python` to one that can import them. A distribution installs
# NumPy only for its own Python, which may not be first on the PATH.
needs_python_with() {
    for python in python3 /usr/bin/python3; do
        if "$python" -c "import $1" 2>/dev/null; then return; fi
    done
    lacks "Python with $1"
}

needs_plain_build() {
    [ -z "$RUNNER$SANITIZED" ] || skip "needs a native build with no sanitizer"
}

# skip_if_for_linux TEST: on other systems, skips a test that mentions a feature of Linux alone.
# Only the test's own text is searched, and not that of the functions that it calls.
skip_if_for_linux() {
    local features='/proc/|/sys/|/dev/full|/sandbox|on_terminal|ulimit -v|setpriv|setfacl|strace|readelf'
    if [ "$(uname)" != Linux ] && [[ $(declare -f "$1") =~ $features ]]; then
        skip "needs Linux, for ${BASH_REMATCH[0]}"
    fi
}

# exits CODE COMMAND...: the command exits with CODE. Its output goes to the files "out" and "err".
exits() {
    local status=0
    "${@:2}" >out 2>err || status=$?
    [ $status = "$1" ] || fail "exit $status, not $1: ${*:2}" "$(head -c 2000 err)"
}

# is FILE LINE...: the file is exactly these lines
is() {
    diff -u <(if [ $# -gt 1 ]; then printf '%s\n' "${@:2}"; fi) "$1" || fail "$1 differs"
}

# has FILE TEXT: the file contains the text
has() {
    grep -aqF -- "$2" "$1" || fail "$1 lacks: $2" "$(head -c 2000 "$1")"
}

# has_no FILE TEXT: the file does not contain the text
has_no() {
    ! grep -aqF -- "$2" "$1" || fail "$1 has: $2"
}

# starts PART WHOLE: the file PART is a prefix of the file WHOLE
starts() {
    cmp "$1" <(head -c "$(wc -c <"$1")" "$2")
}

# sample 1|2|3: prints one of the three sample grids, whose answers are 19, 20 and 7
sample() {
    local lines=("" "1,6" "7,11" "12,16")
    sed -n "${lines[$1]}p" "$SAMPLES"
}

# Writes "input", which is large enough for threads and mapping, and its answers as "expected".
make_batch() {
    tetro gen --rows 40 --cols 60 --count 400 -o input
    tetro solve --engine transform input -o expected
}

# Runs a shell command with its output on a terminal.
on_terminal() {
    SHELL=/bin/sh script -qec "$1" /dev/null
}

# wait_until COMMAND...: repeats the command until it succeeds
wait_until() {
    until "$@"; do sleep 0.02; done
}
