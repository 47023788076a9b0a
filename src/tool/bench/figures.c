/* Finds rows in a run, and matches them with the rows of another. */
#include "tool/bench/figures.h"

#include <stdio.h>
#include <string.h>

static bool is_same_but_for_threads(const Row *a, const Row *b) {
    return a->rows == b->rows && a->cols == b->cols && strcmp(a->work, b->work) == 0 &&
           strcmp(a->unit, b->unit) == 0 && strcmp(a->isa, b->isa) == 0;
}

const Row *find_row(const BenchRun *run, const Row *like, uint32_t threads) {
    const Row *found = NULL;
    for (const Row *row = run->rows; like && row < run->rows + run->count; row++) {
        const bool has_more = threads == ALL_THREADS && (!found || row->threads > found->threads);
        if ((row->threads == threads || has_more) && is_same_but_for_threads(row, like)) {
            found = row;
        }
    }
    return found;
}

tetro_isa isa_named(const char *name) {
    tetro_isa isa = TETRO_ISA_SCALAR;
    while (tetro_isa_name(isa) && strcmp(tetro_isa_name(isa), name) != 0) {
        isa++;
    }
    return strcmp(name, NO_ISA) == 0 ? TETRO_ISA_AUTO : isa;
}

const char *leading_isa(const BenchRun *run) {
    const char *newest = NO_ISA;
    for (const Row *row = run->rows; row < run->rows + run->count; row++) {
        if (row->is_default) {
            return row->isa;
        }
        if (isa_named(row->isa) > isa_named(newest)) {
            newest = row->isa;
        }
    }
    return newest;
}

/* Machines differ in their number of CPUs. So if the row with a run's most threads has no exact
 * match, it is matched with the row that has the other run's most threads. */
static const Row *nearest_in_threads(const Row *wanted, bool has_most, const BenchRun *other) {
    const Row *const exact = find_row(other, wanted, wanted->threads);
    if (exact || !has_most || wanted->threads == 1) {
        return exact;
    }
    const Row *const most = find_row(other, wanted, ALL_THREADS);
    return most && most->threads > 1 ? most : NULL;
}

/* A row is matched with one of the same instruction set. The exception is that the two runs'
 * leading instruction sets are matched with each other, so that x86 can be compared with ARM. */
const Row *counterpart_of(const Row *row, const BenchRun *run, const BenchRun *other) {
    const bool has_most = find_row(run, row, ALL_THREADS) == row;
    const Row *const same_isa = nearest_in_threads(row, has_most, other);
    if (strcmp(row->isa, leading_isa(run)) != 0 || (same_isa && !row->is_default)) {
        return same_isa;
    }
    Row wanted = *row;
    snprintf(wanted.isa, sizeof wanted.isa, "%s", leading_isa(other));
    const Row *const leading = nearest_in_threads(&wanted, has_most, other);
    return leading ? leading : same_isa;
}

double speed_ratio(const Row *row, const Row *other) {
    const bool is_time = strcmp(row->unit, SECONDS_PER_GRID) == 0;
    return is_time ? other->median / row->median : row->median / other->median;
}

/* Quartiles show only the noise within one run. Between runs, memory placement and the machine's
 * other load change too, so a real difference also needs a gap between the interquartile ranges.
 * Several threads need a larger gap, since their share of a busy host varies more. */
bool is_within_noise(const Row *row, const Row *other) {
    const double least_gap = row->threads == 1 ? 1.1 : 1.3;
    return row->q1 <= other->q3 * least_gap && other->q1 <= row->q3 * least_gap;
}
