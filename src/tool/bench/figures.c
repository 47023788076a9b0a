#include "tool/bench/figures.h"

#include "tetro.h"

#include <string.h>

bool add_row(Figures *figures, const Row *row) {
    if (!buffer_reserve(&figures->rows, (figures->count + 1) * sizeof *row)) {
        return false;
    }
    *row_at(figures, figures->count++) = *row;
    return true;
}

static bool same_but_for_threads(const Row *a, const Row *b) {
    return a->rows == b->rows && a->cols == b->cols && strcmp(a->work, b->work) == 0 &&
           strcmp(a->unit, b->unit) == 0 && strcmp(a->isa, b->isa) == 0;
}

const Row *find_row(const Figures *figures, const Row *like) {
    for (size_t i = 0; i < figures->count; i++) {
        const Row *const row = row_at(figures, i);
        if (row->threads == like->threads && same_but_for_threads(row, like)) {
            return row;
        }
    }
    return NULL;
}

uint32_t most_threads(const Figures *figures, const Row *like) {
    uint32_t most = 0;
    for (size_t i = 0; i < figures->count; i++) {
        if (same_but_for_threads(row_at(figures, i), like)) {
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
