# shellcheck shell=bash
# shellcheck source=tests/tools/findings.sh
. "$ROOT/tests/tools/findings.sh"

test_finds_each_mistake_with_each_seed() {
    for seed in $(seq 20); do check_findings "$seed"; done
}
