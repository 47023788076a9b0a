/* Solvers with seeded mistakes about orientations and places, and a check by brute force of what
 * `tetro stress` says of them. It shares no code with the diagnosis. */
#include "mistakes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The solvers ---- */

typedef enum {
    DROPS_ALL,
    DROPS_AT_ANY_EDGE,
    DROPS_AT_ALL_EDGES,
    KEEPS_AT_ALL_EDGES,
    STARTS_INSIDE,
    STARTS_AT_AN_INNER_END,
    STOPS_TWO_SHORT,
    STEPS_BY_TWO,
    REREADS,
    SLIP_KINDS
} SlipKind;

typedef struct {
    SlipKind kind;
    uint32_t affected; /* a bit for each index in `orientations` */
    uint32_t edges;
} Slip;

typedef struct {
    Slip slips[3];
    size_t count;
} Slips;

/* A placement, by its first cell. */
typedef struct {
    size_t index;
    int64_t row;
    int64_t col;
} Laid;

static uint32_t draw(uint64_t *state, uint32_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % bound;
}

static Slips slips_of(uint64_t seed) {
    static const uint32_t places[] = {TOP,        BOTTOM,      LEFT,          RIGHT,
                                      TOP | LEFT, TOP | RIGHT, BOTTOM | LEFT, BOTTOM | RIGHT};
    uint64_t state = seed * 0x9E3779B97F4A7C15;
    Slips slips = {.count = 1 + draw(&state, 3)};
    for (size_t i = 0; i < slips.count; i++) {
        Slip *const slip = &slips.slips[i];
        /* Consecutive seeds start with each kind in turn. */
        slip->kind = (SlipKind)(i == 0 ? seed % SLIP_KINDS : draw(&state, SLIP_KINDS));
        slip->edges = places[draw(&state, COUNT_OF(places))];
        for (uint32_t picks = 1 + draw(&state, 4); picks > 0; picks--) {
            slip->affected |= 1U << draw(&state, ORIENTATION_COUNT);
        }
        if (slip->kind != DROPS_ALL && slip->kind != REREADS && draw(&state, 2)) {
            slip->affected = UINT32_MAX;
        }
    }
    return slips;
}

static bool fits(Puzzle puzzle, Laid laid) {
    const Orientation *const piece = &orientations[laid.index];
    return laid.row + piece->rows[3] < puzzle.rows && laid.col + piece->leftmost >= 0 &&
           laid.col + piece->rightmost < puzzle.cols;
}

/* Steps through every placement, from BEFORE_FIRST. Returns false after the last. */
static bool next_laid(Puzzle puzzle, Laid *laid) {
    do {
        laid->col = (laid->col + 1) % puzzle.cols;
        laid->row += laid->col == 0;
        if (laid->row == puzzle.rows) {
            laid->row = 0;
            laid->index++;
        }
    } while (laid->index < ORIENTATION_COUNT && !fits(puzzle, *laid));
    return laid->index < ORIENTATION_COUNT;
}

#define BEFORE_FIRST ((Laid){0, -1, -1})

static int64_t cell_index(Puzzle puzzle, Laid laid, size_t i) {
    const Orientation *const piece = &orientations[laid.index];
    return (laid.row + piece->rows[i]) * puzzle.cols + laid.col + piece->cols[i];
}

static uint32_t cell_edges(Puzzle puzzle, Laid laid, size_t i) {
    const int64_t at = cell_index(puzzle, laid, i);
    return edges_at(puzzle, at / puzzle.cols, at % puzzle.cols);
}

static uint32_t laid_edges(Puzzle puzzle, Laid laid) {
    uint32_t edges = 0;
    for (size_t i = 0; i < 4; i++) {
        edges |= cell_edges(puzzle, laid, i);
    }
    return edges;
}

static bool drops(const Slip *slip, Puzzle puzzle, Laid laid) {
    const uint32_t touched = laid_edges(puzzle, laid) & slip->edges;
    const bool ends_on_border = cell_edges(puzzle, laid, 0) && cell_edges(puzzle, laid, 3);
    switch (slip->kind) {
    case DROPS_ALL: return true;
    case DROPS_AT_ANY_EDGE: return touched != 0;
    case DROPS_AT_ALL_EDGES: return touched == slip->edges;
    case KEEPS_AT_ALL_EDGES: return touched != slip->edges;
    case STARTS_INSIDE:
        return ends_on_border && cell_edges(puzzle, laid, 1) && cell_edges(puzzle, laid, 2);
    case STARTS_AT_AN_INNER_END: return ends_on_border;
    case STOPS_TWO_SHORT: return laid.row + orientations[laid.index].rows[3] >= puzzle.rows - 2;
    case STEPS_BY_TWO: return laid.col % 2 == 1;
    default: return false;
    }
}

static int64_t solve_with(const Slips *slips, Puzzle puzzle) {
    int64_t best = 0;
    for (Laid laid = BEFORE_FIRST; next_laid(puzzle, &laid);) {
        bool dropped = false;
        size_t fourth = 3;
        for (const Slip *slip = slips->slips; slip < slips->slips + slips->count; slip++) {
            if (slip->affected >> laid.index & 1) {
                dropped |= drops(slip, puzzle, laid);
                fourth = slip->kind == REREADS ? 2 : fourth;
            }
        }
        int64_t sum = 0;
        for (size_t i = 0; i < 4; i++) {
            sum += puzzle.cells[cell_index(puzzle, laid, i == 3 ? fourth : i)];
        }
        best = dropped ? best : MAX(best, sum);
    }
    return best;
}

int64_t solve_at_random(Puzzle puzzle, uint64_t seed) {
    const Slips slips = slips_of(seed);
    return solve_with(&slips, puzzle);
}

int64_t solve_from_inner_ends(Puzzle puzzle, const Faults *faults) {
    (void)faults;
    return solve_with(&(Slips){{{STARTS_AT_AN_INNER_END, UINT32_MAX, 0}}, 1}, puzzle);
}

int64_t solve_at_the_left_edge(Puzzle puzzle, const Faults *faults) {
    (void)faults;
    return solve_with(&(Slips){{{KEEPS_AT_ALL_EDGES, UINT32_MAX, LEFT}}, 1}, puzzle);
}

/* ---- The truth ---- */

enum { EDGE_SETS = 16, LEAST_SIDE = 4, GREATEST_SIDE = 9, SIDES = GREATEST_SIDE - LEAST_SIDE + 1 };

/* For each orientation, a bit for each set of edges at which it was seen to be so. */
typedef struct {
    uint32_t hit_at[ORIENTATION_COUNT];
    uint32_t missed_at[ORIENTATION_COUNT];
} Truth;

/* No other four cells give this sum, even with repeats. The last is the highest, so that reading
 * another in its place loses. */
static bool finds_alone(const Slips *slips, Puzzle shape, Laid laid) {
    static const int32_t values[4] = {900, 901, 905, 921};
    int32_t cells[GREATEST_SIDE * GREATEST_SIDE] = {0};
    for (size_t i = 0; i < 4; i++) {
        cells[cell_index(shape, laid, i)] = values[i];
    }
    return solve_with(slips, (Puzzle){shape.rows, shape.cols, cells}) == 900 + 901 + 905 + 921;
}

static void learn_truth(const Slips *slips, size_t index, Truth *truth) {
    for (int64_t i = 0; i < (int64_t)SIDES * SIDES; i++) {
        const Puzzle shape = {LEAST_SIDE + i / SIDES, LEAST_SIDE + i % SIDES, NULL};
        for (Laid laid = {index, -1, -1}; next_laid(shape, &laid) && laid.index == index;) {
            uint32_t *const seen =
                finds_alone(slips, shape, laid) ? truth->hit_at : truth->missed_at;
            seen[index] |= 1U << laid_edges(shape, laid);
        }
    }
}

/* ---- The claims ---- */

/* The sets of edges that a phrase such as "the first row or the last row" takes in. */
static uint32_t edge_sets_of(const char *phrase) {
    const uint32_t named =
        (strstr(phrase, "first row") ? TOP : 0U) | (strstr(phrase, "last row") ? BOTTOM : 0U) |
        (strstr(phrase, "first column") ? LEFT : 0U) | (strstr(phrase, "last column") ? RIGHT : 0U);
    uint32_t sets = 0;
    for (uint32_t edges = 0; edges < EDGE_SETS; edges++) {
        const uint32_t touched = edges & named;
        const bool taken = strstr(phrase, " and ") ? touched == named : touched != 0;
        sets |= (uint32_t)taken << edges;
    }
    return sets;
}

/* Returns the kind of a sentence about places, "false" if it is so, or null for any other. */
static const char *audit_places(const Slips *slips, const char *sentence, size_t index) {
    char subject[32];
    snprintf(subject, sizeof subject, "places where %.2s stood alone", orientations[index].name);
    if (!strstr(sentence, subject)) {
        return NULL;
    }
    Truth truth = {{0}, {0}};
    learn_truth(slips, index, &truth);
    if (!truth.hit_at[index] || !truth.missed_at[index]) {
        return "false";
    }
    if (strstr(sentence, "misses this piece only at")) {
        return truth.missed_at[index] & ~edge_sets_of(sentence) ? "false" : "misses";
    }
    if (strstr(sentence, "finds this piece only at")) {
        return truth.hit_at[index] & ~edge_sets_of(sentence) ? "false" : "finds";
    }
    return "counts";
}

static bool is_never_found(const Slips *slips, size_t index) {
    Truth truth = {{0}, {0}};
    learn_truth(slips, index, &truth);
    return !truth.hit_at[index];
}

/* An orientation that is never tried must be listed, unless the sums of a piece that rereads a cell
 * may hide that. */
static bool must_be_listed(const Slips *slips, size_t index) {
    bool dropped = false;
    bool rereads = false;
    for (const Slip *slip = slips->slips; slip < slips->slips + slips->count; slip++) {
        dropped |= slip->kind == DROPS_ALL && slip->affected >> index & 1;
        rereads |= slip->kind == REREADS;
    }
    return dropped && !rereads;
}

bool audit_report(uint64_t seed, FILE *report) {
    const Slips slips = slips_of(seed);
    bool is_true = true;
    bool finds_nothing = false;
    uint32_t listed = 0;
    for (char line[512]; fgets(line, sizeof line, report);) {
        finds_nothing |= strstr(line, "wrong on all") || strstr(line, "the same");
        for (size_t index = 0; index < ORIENTATION_COUNT; index++) {
            const char *kind = audit_places(&slips, line, index);
            if (strstr(line, "never finds") && strstr(line, orientations[index].name)) {
                listed |= 1U << index;
                kind = is_never_found(&slips, index) ? "never" : "false";
            }
            if (kind) {
                printf("%s %s\n", kind, orientations[index].name);
                is_true &= strcmp(kind, "false") != 0;
            }
        }
    }
    for (size_t index = 0; !finds_nothing && index < ORIENTATION_COUNT; index++) {
        if (must_be_listed(&slips, index) && !(listed >> index & 1)) {
            printf("unlisted %s\n", orientations[index].name);
            is_true = false;
        }
    }
    return is_true;
}
