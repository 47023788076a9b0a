# shellcheck shell=bash
# Runs `tetro stress` on solvers with random mistakes, and checks each claim of its reports by brute
# force. LAST_SEED sets how far the seeds go.
# shellcheck source=tests/tools/findings.sh
. "$ROOT/tests/tools/findings.sh"

test_claims_about_orientations_and_places_are_true() {
    audit_seeds 10 "${LAST_SEED:-120}"
    sort -u claims >kinds
    is kinds counts finds misses never
}
