# shellcheck shell=bash
# Checks that `tetro worker` gives the same results as solve, validate and check, under each option.
# TETRO_TEST_SEED repeats a run.

test_replies_equal_the_commands_under_each_option() {
    local seed=${TETRO_TEST_SEED:-$RANDOM} options
    needs_python_with json
    for options in -j1 '-k --protocol=kattis' '--layout=tokens --crlf' '-k --layout=tokens' \
        '--layout=bare --sides=3..5 --cells=1..990' '-k --layout=bare --skip-cols=1 --skip-lines=1' \
        '--layout=blocks' '-k --layout=blocks --isa=scalar'; do
        # shellcheck disable=SC2086
        "${python:?}" "$ROOT/tests/tools/worker_client.py" mixed "$seed" 100000 350 $options
    done
}
