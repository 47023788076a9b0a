/* Solvers that miss orientations or places, chosen at random from a seed, and a check by brute
 * force of what `tetro stress` says of them. The check shares no code with `tetro stress`. */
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
    BUG_KINDS
} BugKind;

typedef struct {
    BugKind kind;
    uint32_t affected; /* a bit for each index in `orientations` */
    uint32_t edges;
} Bug;

typedef struct {
    Bug list[3];
    size_t count;
} Bugs;

/* A placement, by its first cell. */
typedef struct {
    size_t index;
    int64_t row;
    int64_t col;
} PlacedPiece;

static uint32_t draw(uint64_t *state, uint32_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % bound;
}

static Bugs bugs_of(uint64_t seed) {
    static const uint32_t places[] = {TOP,        BOTTOM,      LEFT,          RIGHT,
                                      TOP | LEFT, TOP | RIGHT, BOTTOM | LEFT, BOTTOM | RIGHT};
    uint64_t state = seed * 0x9E3779B97F4A7C15;
    Bugs bugs = {.count = 1 + draw(&state, 3)};
    for (size_t i = 0; i < bugs.count; i++) {
        Bug *const bug = &bugs.list[i];
        /* Consecutive seeds start with consecutive kinds, so a few seeds cover them all. */
        bug->kind = (BugKind)(i == 0 ? seed % BUG_KINDS : draw(&state, BUG_KINDS));
        bug->edges = places[draw(&state, COUNT_OF(places))];
        for (uint32_t picks = 1 + draw(&state, 4); picks > 0; picks--) {
            bug->affected |= 1U << draw(&state, ORIENTATION_COUNT);
        }
        if (bug->kind != DROPS_ALL && bug->kind != REREADS && draw(&state, 2)) {
            bug->affected = UINT32_MAX;
        }
    }
    return bugs;
}

static bool fits(Puzzle puzzle, PlacedPiece placed) {
    const Orientation *const piece = &orientations[placed.index];
    return placed.row + piece->rows[3] < puzzle.rows && placed.col + piece->leftmost >= 0 &&
           placed.col + piece->rightmost < puzzle.cols;
}

/* Steps through every placement, from BEFORE_FIRST. Returns false after the last. */
static bool next_placement(Puzzle puzzle, PlacedPiece *placed) {
    do {
        placed->col = (placed->col + 1) % puzzle.cols;
        placed->row += placed->col == 0;
        if (placed->row == puzzle.rows) {
            placed->row = 0;
            placed->index++;
        }
    } while (placed->index < ORIENTATION_COUNT && !fits(puzzle, *placed));
    return placed->index < ORIENTATION_COUNT;
}

#define BEFORE_FIRST ((PlacedPiece){0, -1, -1})

static int64_t cell_index(Puzzle puzzle, PlacedPiece placed, size_t i) {
    const Orientation *const piece = &orientations[placed.index];
    return (placed.row + piece->rows[i]) * puzzle.cols + placed.col + piece->cols[i];
}

static uint32_t cell_edges(Puzzle puzzle, PlacedPiece placed, size_t i) {
    const int64_t at = cell_index(puzzle, placed, i);
    return edges_at(puzzle, at / puzzle.cols, at % puzzle.cols);
}

static uint32_t touched_edges(Puzzle puzzle, PlacedPiece placed) {
    uint32_t edges = 0;
    for (size_t i = 0; i < 4; i++) {
        edges |= cell_edges(puzzle, placed, i);
    }
    return edges;
}

static bool drops(const Bug *bug, Puzzle puzzle, PlacedPiece placed) {
    const uint32_t touched = touched_edges(puzzle, placed) & bug->edges;
    const bool ends_on_border = cell_edges(puzzle, placed, 0) && cell_edges(puzzle, placed, 3);
    switch (bug->kind) {
    case DROPS_ALL: return true;
    case DROPS_AT_ANY_EDGE: return touched != 0;
    case DROPS_AT_ALL_EDGES: return touched == bug->edges;
    case KEEPS_AT_ALL_EDGES: return touched != bug->edges;
    case STARTS_INSIDE:
        return ends_on_border && cell_edges(puzzle, placed, 1) && cell_edges(puzzle, placed, 2);
    case STARTS_AT_AN_INNER_END: return ends_on_border;
    case STOPS_TWO_SHORT: return placed.row + orientations[placed.index].rows[3] >= puzzle.rows - 2;
    case STEPS_BY_TWO: return placed.col % 2 == 1;
    default: return false;
    }
}

static int64_t solve_with(const Bugs *bugs, Puzzle puzzle) {
    int64_t best = 0;
    for (PlacedPiece placed = BEFORE_FIRST; next_placement(puzzle, &placed);) {
        bool dropped = false;
        size_t fourth = 3;
        for (const Bug *bug = bugs->list; bug < bugs->list + bugs->count; bug++) {
            if (bug->affected >> placed.index & 1) {
                dropped |= drops(bug, puzzle, placed);
                fourth = bug->kind == REREADS ? 2 : fourth;
            }
        }
        int64_t sum = 0;
        for (size_t i = 0; i < 4; i++) {
            sum += puzzle.cells[cell_index(puzzle, placed, i == 3 ? fourth : i)];
        }
        best = dropped ? best : MAX(best, sum);
    }
    return best;
}

int64_t solve_at_random(Puzzle puzzle, uint64_t seed) {
    const Bugs bugs = bugs_of(seed);
    return solve_with(&bugs, puzzle);
}

int64_t solve_from_inner_ends(Puzzle puzzle, const Faults *faults) {
    (void)faults;
    return solve_with(&(Bugs){{{STARTS_AT_AN_INNER_END, UINT32_MAX, 0}}, 1}, puzzle);
}

int64_t solve_at_the_left_edge(Puzzle puzzle, const Faults *faults) {
    (void)faults;
    return solve_with(&(Bugs){{{KEEPS_AT_ALL_EDGES, UINT32_MAX, LEFT}}, 1}, puzzle);
}

/* ---- Where a solver really finds and misses each orientation ---- */

enum { EDGE_SETS = 16, LEAST_SIDE = 4, GREATEST_SIDE = 9, SIDES = GREATEST_SIDE - LEAST_SIDE + 1 };

/* A placement touches some combination of the four edges, which is a number below EDGE_SETS. That
 * bit is set in `hit_at` if the solver found such a placement, and in `missed_at` if it missed one.
 */
typedef struct {
    uint32_t hit_at[ORIENTATION_COUNT];
    uint32_t missed_at[ORIENTATION_COUNT];
} Truth;

/* Whether the solver finds this piece in a grid that is otherwise zero. No other choice of four
 * cells has the same sum, even with repeats. The last cell is the largest, so a solver that reads
 * another in its place gets a lower sum. */
static bool finds_alone(const Bugs *bugs, Puzzle shape, PlacedPiece placed) {
    static const int32_t values[4] = {900, 901, 905, 921};
    int32_t cells[GREATEST_SIDE * GREATEST_SIDE] = {0};
    for (size_t i = 0; i < 4; i++) {
        cells[cell_index(shape, placed, i)] = values[i];
    }
    return solve_with(bugs, (Puzzle){shape.rows, shape.cols, cells}) == 900 + 901 + 905 + 921;
}

static void learn_truth(const Bugs *bugs, size_t index, Truth *truth) {
    for (int64_t i = 0; i < (int64_t)SIDES * SIDES; i++) {
        const Puzzle shape = {LEAST_SIDE + i / SIDES, LEAST_SIDE + i % SIDES, NULL};
        for (PlacedPiece placed = {index, -1, -1};
             next_placement(shape, &placed) && placed.index == index;) {
            uint32_t *const seen =
                finds_alone(bugs, shape, placed) ? truth->hit_at : truth->missed_at;
            seen[index] |= 1U << touched_edges(shape, placed);
        }
    }
}

/* ---- Checking a report's claims ---- */

/* Returns a bit for each combination of edges that fits a phrase such as "the first row or the last
 * row". */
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

/* Returns the kind of a true sentence about places, "false" for a false one, and null for a
 * sentence about anything else. */
static const char *audit_places(const Bugs *bugs, const char *sentence, size_t index) {
    char subject[32];
    snprintf(subject, sizeof subject, "places where %.2s stood alone", orientations[index].name);
    if (!strstr(sentence, subject)) {
        return NULL;
    }
    Truth truth = {{0}, {0}};
    learn_truth(bugs, index, &truth);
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

static bool is_never_found(const Bugs *bugs, size_t index) {
    Truth truth = {{0}, {0}};
    learn_truth(bugs, index, &truth);
    return !truth.hit_at[index];
}

/* The report must list each orientation that is never tried. It is excused if the solver also reads
 * a cell twice, because the wrong sums from that can hide the omission. */
static bool must_be_listed(const Bugs *bugs, size_t index) {
    bool dropped = false;
    bool rereads = false;
    for (const Bug *bug = bugs->list; bug < bugs->list + bugs->count; bug++) {
        dropped |= bug->kind == DROPS_ALL && bug->affected >> index & 1;
        rereads |= bug->kind == REREADS;
    }
    return dropped && !rereads;
}

bool audit_report(uint64_t seed, FILE *report) {
    const Bugs bugs = bugs_of(seed);
    bool is_true = true;
    bool finds_nothing = false;
    uint32_t listed = 0;
    for (char line[512]; fgets(line, sizeof line, report);) {
        finds_nothing |= strstr(line, "wrong on all") || strstr(line, "the same");
        for (size_t index = 0; index < ORIENTATION_COUNT; index++) {
            const char *kind = audit_places(&bugs, line, index);
            if (strstr(line, "never finds") && strstr(line, orientations[index].name)) {
                listed |= 1U << index;
                kind = is_never_found(&bugs, index) ? "never" : "false";
            }
            if (kind) {
                printf("%s %s\n", kind, orientations[index].name);
                is_true &= strcmp(kind, "false") != 0;
            }
        }
    }
    for (size_t index = 0; !finds_nothing && index < ORIENTATION_COUNT; index++) {
        if (must_be_listed(&bugs, index) && !(listed >> index & 1)) {
            printf("unlisted %s\n", orientations[index].name);
            is_true = false;
        }
    }
    return is_true;
}
