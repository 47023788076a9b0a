#include "tool/bench/comparison.h"

#include <stdio.h>
#include <string.h>

/* Machines differ in their CPUs, so all of one's may stand beside all of the other's. */
static const Row *nearest_in_threads(Row wanted, bool has_most, const Figures *saved) {
    const Row *const exact = find_row(saved, &wanted);
    if (exact || !has_most || wanted.threads == 1) {
        return exact;
    }
    wanted.threads = most_threads(saved, &wanted);
    return wanted.threads > 1 ? find_row(saved, &wanted) : NULL;
}

const Row *counterpart_of(const Row *row, const Figures *here, const Figures *saved) {
    const bool has_most = row->threads == most_threads(here, row);
    const Row *const same_set = nearest_in_threads(*row, has_most, saved);
    if (strcmp(row->isa, leading_isa(here)) != 0 || (same_set && !row->is_default)) {
        return same_set;
    }
    Row wanted = *row;
    snprintf(wanted.isa, sizeof wanted.isa, "%s", leading_isa(saved));
    const Row *const leading = nearest_in_threads(wanted, has_most, saved);
    return leading ? leading : same_set;
}

double speed_ratio(const Row *row, const Row *other) {
    const bool is_time = strcmp(row->unit, SECONDS_A_GRID) == 0;
    return is_time ? other->median / row->median : row->median / other->median;
}

/* Quartiles show only the noise within a run. From one run to the next, memory lies elsewhere and
 * neighbours come and go, so there must also be a gap between the two runs' middle halves.
 * Threads need a wider one, since what a shared host gives them varies more. */
bool is_within_noise(const Row *row, const Row *other) {
    const double least_gap = row->threads == 1 ? 1.1 : 1.3;
    return row->q1 <= other->q3 * least_gap && other->q1 <= row->q3 * least_gap;
}
