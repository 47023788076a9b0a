#include "tool/bench/figures.h"

#include "tetro.h"

#include <stdio.h>
#include <string.h>

bool add_row(Figures *figures, const Row *row) {
    if (!buffer_reserve(&figures->rows, (figures->count + 1) * sizeof *row)) {
        return false;
    }
    *row_at(figures, figures->count++) = *row;
    return true;
}

bool is_same_work(const Row *a, const Row *b) {
    return a->rows == b->rows && a->cols == b->cols && strcmp(a->work, b->work) == 0 &&
           strcmp(a->unit, b->unit) == 0;
}

bool is_same_curve(const Row *a, const Row *b) {
    return is_same_work(a, b) && strcmp(a->isa, b->isa) == 0;
}

const Row *find_row(const Figures *figures, const Row *like) {
    for (size_t i = 0; i < figures->count; i++) {
        const Row *const row = row_at(figures, i);
        if (row->threads == like->threads && is_same_curve(row, like)) {
            return row;
        }
    }
    return NULL;
}

uint32_t most_threads(const Figures *figures, const Row *like) {
    uint32_t most = 0;
    for (size_t i = 0; i < figures->count; i++) {
        if (is_same_curve(row_at(figures, i), like)) {
            most = MAX(most, row_at(figures, i)->threads);
        }
    }
    return most;
}

/* Sets are numbered from narrow to wide. One that only a later release knows comes last. */
static uint32_t rank_of(const char *name) {
    tetro_isa isa = TETRO_ISA_SCALAR;
    while (tetro_isa_name(isa) && strcmp(tetro_isa_name(isa), name) != 0) {
        isa++;
    }
    return strcmp(name, NO_ISA) == 0 ? 0 : (uint32_t)isa;
}

const char *leading_isa(const Figures *figures) {
    const char *widest = NO_ISA;
    for (size_t i = 0; i < figures->count; i++) {
        const Row *const row = row_at(figures, i);
        if (row->is_default) {
            return row->isa;
        }
        if (rank_of(row->isa) > rank_of(widest)) {
            widest = row->isa;
        }
    }
    return widest;
}

bool stands_for_run(const Row *row, const char *leading) {
    return strcmp(row->isa, leading) == 0 || strcmp(row->isa, NO_ISA) == 0;
}

bool is_headline_work(const Row *row) {
    return strcmp(row->unit, BYTES_A_SECOND) == 0 &&
           (strcmp(row->work, "files") == 0 ||
            (strcmp(row->work, "both") == 0 && row->rows == 500 && row->cols == 500));
}

const Row *headline_row(const Figures *figures) {
    const char *const leading = leading_isa(figures);
    for (size_t i = 0; i < figures->count; i++) {
        const Row *const row = row_at(figures, i);
        if (is_headline_work(row) && row->threads == 1 && strcmp(row->isa, leading) == 0) {
            return row;
        }
    }
    return NULL;
}

const Row *reading_row(const Figures *figures) {
    return find_row(figures, &(Row){"memory", 500, 500, NO_ISA, 1, .unit = BYTES_A_SECOND});
}

/* ---- Beside another run ---- */

/* Machines differ in their number of CPUs. So the row with a run's most threads, if it has no
 * exact match, is set beside the row with the other run's most threads. */
static const Row *nearest_in_threads(Row wanted, bool has_most, const Figures *other) {
    const Row *const exact = find_row(other, &wanted);
    if (exact || !has_most || wanted.threads == 1) {
        return exact;
    }
    wanted.threads = most_threads(other, &wanted);
    return wanted.threads > 1 ? find_row(other, &wanted) : NULL;
}

const Row *counterpart_of(const Row *row, const Figures *run, const Figures *other) {
    const bool has_most = row->threads == most_threads(run, row);
    const Row *const same_set = nearest_in_threads(*row, has_most, other);
    if (strcmp(row->isa, leading_isa(run)) != 0 || (same_set && !row->is_default)) {
        return same_set;
    }
    Row wanted = *row;
    snprintf(wanted.isa, sizeof wanted.isa, "%s", leading_isa(other));
    const Row *const leading = nearest_in_threads(wanted, has_most, other);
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
