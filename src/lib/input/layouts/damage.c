/* A two-number line among a damaged grid's announced rows may be a short row, or the header of the
 * next grid after missing rows. It is a candidate until later lines tell. Its rows are solved
 * meanwhile, so memory stays flat, but its last band waits for the verdict. */
#include "lib/input/layouts/damage.h"

#include <inttypes.h>

/* Under this many columns, a damaged grid's own rows would look like headers. */
enum { LEAST_SURE_COLS = 3 };

static void start_passing_over(LineCursor *cursor, Header announced, uint64_t bad_rows_allowed) {
    Framer *const framer = cursor->framer;
    Damage *const damage = &framer->rows.damage;
    if (!framer->keep_going) {
        give_up(framer, cursor->items, announced.line, &damage->fault);
        return;
    }
    framer->state = PASSING_OVER;
    framer->rows.has_failed = true;
    framer->rows.count_line = 0; /* the lines passed over may hide any number of grids */
    damage->announced = announced;
    damage->bad_rows_allowed = bad_rows_allowed;
    damage->as_announced = announced.rows >= 0 && announced.cols >= 0;
    damage->narrow_rows = 0;
    damage->candidate.line = 0;
}

void refuse_stray_line(LineCursor *cursor) {
    start_passing_over(cursor, (Header){line_number(cursor), -1, -1}, 0);
}

void refuse_header(LineCursor *cursor, Header header) {
    const bool too_small = header.rows <= TETRO_MAX_ROWS && header.cols <= TETRO_MAX_COLS;
    if (!too_small) {
        header.rows = -1;
    } else if (header.cols == 0) {
        header.rows = MIN(header.rows, 0); /* its rows are blank lines */
    }
    start_passing_over(cursor, header, 0);
}

void refuse_row(LineCursor *cursor, uint64_t rows_left) {
    Header announced = cursor->framer->header;
    announced.rows = (int64_t)rows_left;
    start_passing_over(cursor, announced, announced.cols >= LEAST_SURE_COLS);
}

static void report(LineCursor *cursor, uint64_t last_line) {
    Damage *const damage = &cursor->framer->rows.damage;
    const uint64_t first_line = damage->announced.line;
    if (last_line > first_line) {
        fault_append(&damage->fault, "; lines %" PRIu64 " to %" PRIu64 " were passed over",
                     first_line, last_line);
    } else {
        fault_append(&damage->fault, "; line %" PRIu64 " was passed over", first_line);
    }
    items_add_fault(cursor->items, ITEM_ERROR, first_line, &damage->fault);
}

/* The framer goes on from `first_row`, the first of the candidate's rows in this chunk. */
static void accept_candidate(LineCursor *cursor, const LineCursor *first_row) {
    Framer *const framer = cursor->framer;
    Damage *const damage = &framer->rows.damage;
    Header header = damage->candidate;
    report(cursor, header.line - 1);
    *cursor = *first_row;
    if (check_shape(header.rows, header.cols, header.line, 1, &damage->fault)) {
        framer->state = IN_GRID;
    } else {
        header.rows -= damage->rows_in_earlier_chunks;
        refuse_header(cursor, header);
    }
}

static bool may_stand_between_grids(const LineCursor *cursor, Numbers numbers) {
    if (!numbers.faulty) {
        return numbers.count <= 2;
    }
    const Lexer lexer = lexer_for_line(cursor->lines, cursor->index);
    return is_title(&lexer);
}

typedef enum { UNDECIDED, STARTS_A_GRID, IS_A_ROW } Verdict;

/* What the next line, or the end of the input, says of the candidate. */
static Verdict weigh(const Damage *damage, int64_t width, bool between_grids) {
    const Header *const candidate = &damage->candidate;
    const bool rows_announced = damage->announced.rows > 0;
    const bool complete = damage->candidate_rows > 0 && damage->candidate_rows >= candidate->rows;
    if (width == candidate->cols) {
        if (complete) {
            return IS_A_ROW;
        }
        return rows_announced && width == damage->announced.cols ? UNDECIDED : STARTS_A_GRID;
    }
    if (damage->candidate_rows == 0 || (between_grids && !rows_announced)) {
        return IS_A_ROW;
    }
    return between_grids || !complete ? STARTS_A_GRID : IS_A_ROW;
}

static void propose(LineCursor *cursor, Header header) {
    Damage *const damage = &cursor->framer->rows.damage;
    damage->candidate = header;
    damage->candidate_rows = damage->rows_in_earlier_chunks = 0;
    if (shape_is_valid(header.rows, header.cols)) {
        start_grid(cursor->framer, header);
        cursor->framer->state = PASSING_OVER;
    }
}

/* Counts the line against what the damaged grid announced. Returns true if that grid is over, all
 * there, and this line is the next header. */
static bool follows_announced_rows(const LineCursor *cursor, Numbers numbers) {
    Damage *const damage = &cursor->framer->rows.damage;
    const bool two_numbers = !numbers.faulty && numbers.count == 2;
    if (damage->announced.rows <= 0) {
        /* The last row may be the header of a two-column grid, and this line its first row. */
        const bool narrow_row =
            two_numbers && numbers.values[1] == 2 && numbers.values[0] < damage->narrow_rows;
        damage->as_announced &= !narrow_row && may_stand_between_grids(cursor, numbers);
        damage->narrow_rows = 0;
        return damage->as_announced && two_numbers;
    }
    damage->announced.rows--;
    damage->narrow_rows = 0;
    if (numbers.faulty || (int64_t)numbers.count != damage->announced.cols) {
        damage->as_announced &= damage->bad_rows_allowed > 0;
        damage->bad_rows_allowed = 0;
        damage->narrow_rows = two_numbers && numbers.values[1] == 2 ? numbers.values[0] : 0;
    }
    return false;
}

/* Gives the bander the candidate's rows in this chunk, with no word that they end the grid. */
static void hold_candidate_rows(LineCursor *cursor, const LineCursor *first_row) {
    Framer *const framer = cursor->framer;
    Damage *const damage = &framer->rows.damage;
    damage->rows_in_earlier_chunks = damage->candidate_rows;
    if (shape_is_valid(damage->candidate.rows, damage->candidate.cols)) {
        const Lines *const lines = cursor->lines;
        const Cells cells = cells_between(lines, first_row->cell, cursor->cell, lines->has_wide);
        bander_add(&framer->bander, cursor->items, cells, false);
        framer->cells_left -= cells.count;
    }
}

void pass_over(LineCursor *cursor) {
    Framer *const framer = cursor->framer;
    Damage *const damage = &framer->rows.damage;
    LineCursor first_row = *cursor;
    while (cursor->index < cursor->lines->count) {
        if (line_shape(cursor) == 0) {
            next_line(cursor);
            continue;
        }
        const Numbers numbers = numbers_on_line(cursor);
        if (damage->candidate.line) {
            const Verdict verdict =
                weigh(damage, row_width(cursor), may_stand_between_grids(cursor, numbers));
            if (verdict == STARTS_A_GRID) {
                accept_candidate(cursor, &first_row);
                return;
            }
            damage->candidate_rows++;
            if (verdict == IS_A_ROW) {
                damage->candidate.line = 0;
            }
        }
        if (follows_announced_rows(cursor, numbers)) {
            report(cursor, line_number(cursor) - 1);
            framer->state = AFTER_ANSWER;
            return;
        }
        const Header header = {line_number(cursor), numbers.values[0], numbers.values[1]};
        next_line(cursor);
        if (!numbers.faulty && numbers.count == 2 && header.cols >= LEAST_SURE_COLS) {
            propose(cursor, header);
            first_row = *cursor;
        }
    }
    if (damage->candidate.line) {
        hold_candidate_rows(cursor, &first_row);
    }
}

void end_damage(LineCursor *cursor, bool at_end) {
    Framer *const framer = cursor->framer;
    Damage *const damage = &framer->rows.damage;
    if (at_end && damage->candidate.line && weigh(damage, 0, true) == STARTS_A_GRID) {
        accept_candidate(cursor, cursor);
    }
    if (framer->state == PASSING_OVER) {
        report(cursor, framer->lines_before);
        framer->state = AFTER_ANSWER;
    } else if (framer->cells_left == 0) {
        add_cells(framer, cursor->items, (Cells){"", 0, NARROW_CELLS});
    }
}
