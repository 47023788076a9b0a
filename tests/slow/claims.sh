# shellcheck shell=bash
# What `tetro stress` says of solvers with random mistakes, checked by brute force.
# shellcheck source=tests/tools/findings.sh
. "$ROOT/tests/tools/findings.sh"

test_claims_about_orientations_and_places_are_true() {
    audit_seeds 10 "${LAST_SEED:-120}"
    sort -u claims >kinds
    is kinds counts finds misses never
}
