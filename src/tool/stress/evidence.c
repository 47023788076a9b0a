/* Works out what each run shows about the orientations, places and shapes that a program gets
 * right. */
#include "tool/stress/evidence.h"

#include <string.h>

/* ---- Places ---- */

Region region_at(size_t index) {
    if (index >= CORNER_COUNT) {
        return (Region){(uint32_t)(index - CORNER_COUNT + 1), false};
    }
    const uint32_t row = index / 2 ? LAST_ROW : FIRST_ROW;
    return (Region){row | (index % 2 ? LAST_COLUMN : FIRST_COLUMN), true};
}

RegionSet regions_holding(Site site, uint32_t rows, uint32_t cols) {
    const uint32_t edges = (site.top == 0 ? FIRST_ROW : 0U) | (site.left == 0 ? FIRST_COLUMN : 0U) |
                           (site.top + box_height(site.piece) == rows ? LAST_ROW : 0U) |
                           (site.left + box_width(site.piece) == cols ? LAST_COLUMN : 0U);
    RegionSet regions = 0;
    for (size_t index = 0; index < REGION_COUNT; index++) {
        const Region region = region_at(index);
        const uint32_t touched = edges & region.edges;
        const bool holds = region.is_corner ? touched == region.edges : touched != 0;
        regions |= (RegionSet)holds << index;
    }
    return regions;
}

/* Whether the four cells' sum can also be had by taking some of them more than once. */
static bool has_sum_with_repeats(const Board *board, const Quad *quad) {
    const int64_t sum = quad_sum(board, quad);
    for (uint32_t picks = 0; picks < 4 * 4 * 4 * 4; picks++) {
        Quad picked;
        uint32_t used = 0;
        for (size_t i = 0; i < 4; i++) {
            const uint32_t pick = picks >> 2 * i & 3;
            picked.at[i] = quad->at[pick];
            used |= 1U << pick;
        }
        if (used != 0xF && quad_sum(board, &picked) == sum) {
            return true;
        }
    }
    return false;
}

/* Goes through every placement that is worth as much as the answer, or more. */
static void examine_placements(Evidence *evidence, const ProgramRun *run, const Board *board) {
    const size_t winner = (size_t)tetro_orientation_of(&run->best);
    RegionSet winning_regions = 0;
    bool has_other_orientation = false;
    for (size_t i = 0; i < board_size(board) * ORIENTATION_COUNT; i++) {
        const size_t orientation = i % ORIENTATION_COUNT;
        const size_t corner = i / ORIENTATION_COUNT;
        const Site site = {named_orientation(orientation), (int64_t)(corner / board->cols),
                           (int64_t)(corner % board->cols)};
        Quad quad;
        if (!site_cells(board, site, &quad) || quad_sum(board, &quad) < run->answer) {
            continue;
        }
        const RegionSet regions = regions_holding(site, board->rows, board->cols);
        if (quad_sum(board, &quad) > run->answer) {
            evidence->missed_outside[orientation] |= ~regions;
        }
        winning_regions |= regions;
        has_other_orientation |= orientation != winner;
    }
    if (run->verdict == VERDICT_OK && !has_other_orientation) {
        const Quad cells = result_cells(board, &run->best);
        evidence->found |= 1U << winner;
        evidence->surely_found |= (OrientationSet)!has_sum_with_repeats(board, &cells) << winner;
        evidence->found_outside[winner] |= ~winning_regions;
    }
}

/* This assumes that nothing ties with the winner. If something does, the worst that can happen is
 * that a true sentence is left out of the report. */
static void examine_winner(Evidence *evidence, const ProgramRun *run) {
    const size_t winner = (size_t)tetro_orientation_of(&run->best);
    const Orientation *const piece = named_orientation(winner);
    const tetro_cell first = run->best.cells[0];
    const Site site = {piece, first.row, (int64_t)first.col + piece->leftmost};
    const RegionSet outside = ~regions_holding(site, run->rows, run->cols);
    if (run->verdict == VERDICT_OK) {
        evidence->found |= 1U << winner;
        evidence->surely_found |= 1U << winner;
        evidence->found_outside[winner] |= outside;
    } else {
        evidence->missed_outside[winner] |= outside;
    }
}

/* ---- Shapes ---- */

bool has_failed_within(const Evidence *evidence, BoardShape shape) {
    bool failed = false;
    for (size_t i = 0; i < evidence->failed_count; i++) {
        failed |= evidence->failed[i].rows <= shape.rows && evidence->failed[i].cols <= shape.cols;
    }
    return failed;
}

static void add_failed_shape(Evidence *evidence, BoardShape shape) {
    if (has_failed_within(evidence, shape)) {
        return;
    }
    /* With no room left, a shape that fits within this one and the last stands for them both. */
    if (evidence->failed_count == COUNT_OF(evidence->failed)) {
        const BoardShape last = evidence->failed[--evidence->failed_count];
        shape = (BoardShape){MIN(shape.rows, last.rows), MIN(shape.cols, last.cols)};
    }
    evidence->failed[evidence->failed_count++] = shape;
}

/* ---- A run ---- */

static bool have_same_outcome(const ProgramRun *a, const ProgramRun *b) {
    return a->exit_code == b->exit_code && a->signal == b->signal &&
           a->out_of_time == b->out_of_time && a->output.total == b->output.total &&
           strcmp(a->output.start, b->output.start) == 0 &&
           strcmp(a->output.last_word.text, b->output.last_word.text) == 0;
}

void evidence_add(Evidence *evidence, const ProgramRun *run, const Board *board) {
    const BoardShape shape = {run->rows, run->cols};
    const BoardShape largest = evidence->largest_right;
    if (evidence->first.rows == 0) {
        evidence->first = *run;
    }
    evidence->output_varies |= !have_same_outcome(run, &evidence->first);
    evidence->sum_varies |= run->best.sum != evidence->first.best.sum;
    evidence->read_input |= run->read_input;
    evidence->right_runs += run->verdict == VERDICT_OK;
    if (run->verdict != VERDICT_OK) {
        add_failed_shape(evidence, shape);
    } else if ((uint64_t)shape.rows * shape.cols > (uint64_t)largest.rows * largest.cols) {
        evidence->largest_right = shape;
    }
    if (run->verdict != VERDICT_OK && !is_too_low(run)) {
        return;
    }
    if (board) {
        examine_placements(evidence, run, board);
    } else {
        examine_winner(evidence, run);
    }
}
