/* Builds the traps that suite.h lists. */
#include "tool/gen/suite.h"

#include <stdlib.h>

/* The code works in heights above the least value, from 0 to `span`, so that a trap suits any
 * bounds. */
typedef struct {
    Board *board;
    Bounds cells;
    int64_t span;
    Random *random;
} Canvas;

static int32_t random_cell(const Canvas *canvas, int64_t lowest, int64_t highest) {
    return nearest_within(canvas->cells,
                          canvas->cells.least + random_between(canvas->random, lowest, highest));
}

static void fill_background(const Canvas *canvas, int64_t highest) {
    for (size_t i = 0; i < board_size(canvas->board); i++) {
        canvas->board->cells[i] = random_cell(canvas, 0, highest);
    }
}

/* Picks one value from each quarter of these heights, so that the four differ and ascend. */
static void random_unequal(const Canvas *canvas, int64_t lowest, int64_t highest,
                           int32_t values[4]) {
    const int64_t count = highest - lowest + 1;
    for (int64_t i = 0; i < 4; i++) {
        values[i] = random_cell(canvas, lowest + count * i / 4, lowest + count * (i + 1) / 4 - 1);
    }
}

static void plant_shuffled(const Canvas *canvas, const Quad *quad, int32_t values[4]) {
    for (size_t left = 4; left > 0; left--) {
        const size_t pick = (size_t)random_below(canvas->random, left);
        const int32_t value = values[pick];
        values[pick] = values[left - 1];
        values[left - 1] = value;
        canvas->board->cells[quad->at[left - 1]] = value;
    }
}

/* The ends of the piece get the lowest values, so a search that starts at an end and prunes too
 * eagerly gives up on it. */
static void plant_with_low_ends(Board *board, const Orientation *piece, const Quad *quad,
                                const int32_t ascending[4]) {
    size_t low = 0;
    size_t high = 3;
    for (size_t i = 0; i < 4; i++) {
        size_t neighbours = 0;
        for (size_t j = 0; j < 4; j++) {
            neighbours +=
                abs(piece->rows[i] - piece->rows[j]) + abs(piece->cols[i] - piece->cols[j]) == 1;
        }
        board->cells[quad->at[i]] = ascending[neighbours == 1 ? low++ : high--];
    }
}

/* Puts the piece in the top left corner if `halves` is 0, in the centre if it is 1, and in the
 * bottom right corner if it is 2. Returns false if it does not fit. */
static bool place_on_diagonal(const Board *board, const Orientation *piece, int64_t halves,
                              Quad *quad) {
    const Site site = {piece, ((int64_t)board->rows - box_height(piece)) * halves / 2,
                       ((int64_t)board->cols - box_width(piece)) * halves / 2};
    return site_cells(board, site, quad);
}

/* ---- A winner that leads by 1 ---- */

/* The winner and its near misses, whose cells must stay as they are. */
typedef struct {
    Quad quads[3];
    size_t count;
} KeptPieces;

static bool is_kept(const KeptPieces *kept, size_t index) {
    bool found = false;
    for (size_t i = 0; i < kept->count; i++) {
        found |= quad_has(&kept->quads[i], index);
    }
    return found;
}

/* Lowers cells that are not kept, until no placement with such a cell is above the ceiling. One
 * pass is enough, as no sum ever rises. */
static void cap_other_sums(const Canvas *canvas, const KeptPieces *kept, int64_t ceiling) {
    Board *const board = canvas->board;
    for (size_t i = 0; i < board_size(board) * ORIENTATION_COUNT; i++) {
        const size_t corner = i / ORIENTATION_COUNT;
        const Site site = {&orientations[i % ORIENTATION_COUNT], (int64_t)(corner / board->cols),
                           (int64_t)(corner % board->cols)};
        Quad quad;
        if (!site_cells(board, site, &quad) || quad_sum(board, &quad) <= ceiling) {
            continue;
        }
        const size_t first = (size_t)random_below(canvas->random, 4);
        for (size_t step = 0; step < 4; step++) {
            const size_t index = quad.at[(first + step) % 4];
            const int64_t surplus = quad_sum(board, &quad) - ceiling;
            if (surplus > 0 && !is_kept(kept, index)) {
                board->cells[index] = nearest_within(canvas->cells, board->cells[index] - surplus);
            }
        }
    }
}

/* The near misses have the winner's orientation and lie in opposite corners, so one comes first
 * whether a search goes by rows, by columns or by orientations, forwards or backwards. */
static void lay_near_misses(const Canvas *canvas, const Orientation *piece, bool low_ends) {
    Board *const board = canvas->board;
    const int64_t span = canvas->span;
    const int32_t greatest = canvas->cells.greatest;
    int32_t values[4] = {greatest, greatest, greatest, greatest};
    /* The winner's cells are neither the lowest nor the highest, so those give no hint of it. */
    if (span > 1) {
        const int64_t lowest = random_between(canvas->random, span / 20 + 2, span * 7 / 10);
        random_unequal(canvas, lowest, span * 19 / 20, values);
    }
    fill_background(canvas, span);
    KeptPieces kept = {.count = 1};
    if (!place_on_diagonal(board, piece, 1, &kept.quads[0])) {
        return;
    }
    if (low_ends) {
        plant_with_low_ends(board, piece, &kept.quads[0], values);
    } else {
        plant_shuffled(canvas, &kept.quads[0], values);
    }
    const bool roomy = board->rows >= near_miss_side(box_height(piece)) &&
                       board->cols >= near_miss_side(box_width(piece));
    for (int64_t halves = 0; roomy && halves <= 2; halves += 2) {
        Quad *const miss = &kept.quads[kept.count++];
        place_on_diagonal(board, piece, halves, miss);
        plant_shuffled(canvas, miss, values);
        int32_t *const lowered = &board->cells[miss->at[random_below(canvas->random, 4)]];
        *lowered = nearest_within(canvas->cells, (int64_t)*lowered - 1);
    }
    cap_other_sums(canvas, &kept, quad_sum(board, &kept.quads[0]) - 1);
}

/* ---- Clumps: as many high cells as can be, with no four joined ---- */

/* Counts the cells above `low` that are joined to this one, itself included, up to four. */
static size_t clump_size(const Board *board, size_t start, int32_t low) {
    Quad clump = {{start, start, start, start}};
    size_t size = 1;
    for (size_t next = 0; next < size; next++) {
        const size_t at = clump.at[next];
        const size_t col = at % board->cols;
        const size_t beside[4] = {at >= board->cols ? at - board->cols : at, col > 0 ? at - 1 : at,
                                  col + 1 < board->cols ? at + 1 : at,
                                  at + board->cols < board_size(board) ? at + board->cols : at};
        for (size_t i = 0; i < 4 && size < 4; i++) {
            if (board->cells[beside[i]] > low && !quad_has(&clump, beside[i])) {
                clump.at[size++] = beside[i];
            }
        }
    }
    return size;
}

/* A height within a twelfth of `top`. Four of these beat any three with a cell up to half of it. */
static int32_t random_high(const Canvas *canvas, int64_t top) {
    return random_cell(canvas, top - top / 12, top);
}

static void fill_with_clumps(const Canvas *canvas, int64_t low, int64_t top) {
    Board *const board = canvas->board;
    fill_background(canvas, low);
    for (size_t tries = 0; tries < 4 * board_size(board); tries++) {
        const size_t at = (size_t)random_below(canvas->random, board_size(board));
        if (clump_size(board, at, nearest_within(canvas->cells, canvas->cells.least + low)) < 4) {
            board->cells[at] = random_high(canvas, top);
        }
    }
}

/* ---- A winner far from the largest cells ---- */

/* The opposite corner has the one largest cell, in a piece that loses by one. */
static void lay_lone_peak(const Canvas *canvas, const Orientation *piece, int64_t corner) {
    Board *const board = canvas->board;
    fill_background(canvas, canvas->span / 10);
    Quad winner;
    Quad miss;
    if (!place_on_diagonal(board, piece, corner, &winner) ||
        !place_on_diagonal(board, piece, 2 - corner, &miss)) {
        return;
    }
    int32_t values[4];
    random_unequal(canvas, canvas->span / 2, canvas->span * 7 / 10, values);
    plant_shuffled(canvas, &winner, values);
    int64_t rest = quad_sum(board, &winner) - 1 - canvas->cells.greatest;
    values[0] = canvas->cells.greatest;
    for (int64_t i = 3; i > 0; i--) {
        values[i] = nearest_within(canvas->cells, rest / i);
        rest -= values[i];
    }
    plant_shuffled(canvas, &miss, values);
}

/* Over a hundred cells are larger than any of the winner's, and none is near it. A piece among them
 * is worth at most 3.1 spans, and the winner over 3.2. */
static void lay_many_peaks(const Canvas *canvas, const Orientation *piece, int64_t corner) {
    Board *const board = canvas->board;
    fill_with_clumps(canvas, canvas->span / 10, canvas->span);
    for (size_t i = 0; i < board_size(board); i++) {
        if (i / board->cols <= board->rows / 2 && i % board->cols <= board->cols / 2) {
            board->cells[corner == 0 ? i : board_size(board) - 1 - i] =
                random_cell(canvas, 0, canvas->span / 10);
        }
    }
    Quad winner;
    if (place_on_diagonal(board, piece, corner, &winner)) {
        int32_t values[4];
        random_unequal(canvas, canvas->span * 8 / 10, canvas->span * 9 / 10, values);
        plant_shuffled(canvas, &winner, values);
    }
}

/* ---- Decoys: four high cells that are no piece, and that touch no other decoy ---- */

static void plant_decoy(const Canvas *canvas, const Quad *quad, int64_t top) {
    for (size_t i = 0; i < 4; i++) {
        canvas->board->cells[quad->at[i]] = random_high(canvas, top);
    }
}

/* The decoys are every orientation, cut by the edge in every way. They are laid along the edge,
 * one part after another, and only those of the wanted part are planted. */
static void lay_wrapped(const Canvas *canvas, Trap trap, uint64_t wanted_part, int64_t top) {
    const bool over_top = trap == TRAP_TOP_BOTTOM;
    /* A piece that wraps into the row before cannot start in the first. */
    const int64_t first = trap == TRAP_ROW_ENDS;
    uint64_t part = 0;
    int64_t along = first;
    fill_background(canvas, top / 2);
    for (size_t index = 0; index < ORIENTATION_COUNT; index++) {
        const Orientation *const piece = &orientations[index];
        const int64_t length = over_top ? box_width(piece) : box_height(piece);
        const int64_t depth = over_top ? box_height(piece) : box_width(piece);
        for (int64_t overhang = 1; overhang < depth; overhang++) {
            if (along + length > WRAP_LENGTH) {
                part++;
                along = first;
            }
            const Site site = {piece, over_top ? -overhang : along, over_top ? along : -overhang};
            Quad quad;
            if (part == wanted_part &&
                wrapped_site_cells(canvas->board, site, trap == TRAP_ROW_ENDS, &quad)) {
                plant_decoy(canvas, &quad, top);
            }
            along += length + 1;
        }
    }
}

static void lay_windows(const Canvas *canvas, bool upright, int64_t top) {
    /* The five ways to take four cells of a 2x3 window that are not joined, row by row. */
    static const uint8_t apart[][4] = {
        {0, 2, 3, 5}, {0, 2, 4, 5}, {0, 2, 3, 4}, {1, 2, 3, 5}, {0, 1, 3, 5}};
    const Board *const board = canvas->board;
    const size_t length = upright ? board->rows : board->cols;
    const size_t depth = upright ? board->cols : board->rows;
    fill_background(canvas, top / 2);
    for (size_t index = 0; index < COUNT_OF(apart) && 4 * index + 3 <= length && depth > 1;
         index++) {
        const size_t offset = (size_t)random_below(canvas->random, depth - 1);
        Quad quad;
        for (size_t i = 0; i < 4; i++) {
            const size_t along = 4 * index + apart[index][i] % 3U;
            const size_t across = offset + apart[index][i] / 3U;
            quad.at[i] = upright ? along * board->cols + across : across * board->cols + along;
        }
        plant_decoy(canvas, &quad, top);
    }
}

void lay_trap(Board *board, Trap trap, Bounds cells, Random *random, uint64_t variant) {
    const Canvas canvas = {board, cells, bounds_span(cells), random};
    const Orientation *const piece = named_orientation((size_t)(variant % ORIENTATION_COUNT));
    const int64_t corner = variant % 2 == 0 ? 0 : 2;
    /* Decoys differ in height from grid to grid, so that each has an answer of its own. */
    const int64_t top = random_between(random, canvas.span - canvas.span / 4, canvas.span);
    switch (trap) {
    case TRAP_NEAR_MISS: lay_near_misses(&canvas, piece, variant % 3 == 0); break;
    case TRAP_LONE_PEAK: lay_lone_peak(&canvas, piece, corner); break;
    case TRAP_MANY_PEAKS: lay_many_peaks(&canvas, piece, corner); break;
    case TRAP_TOP_BOTTOM:
    case TRAP_LEFT_RIGHT:
    case TRAP_ROW_ENDS: lay_wrapped(&canvas, trap, variant % WRAP_PARTS, top); break;
    case TRAP_WINDOWS: lay_windows(&canvas, variant % 2 == 1, top); break;
    default: fill_with_clumps(&canvas, top / 2, top); break;
    }
}
