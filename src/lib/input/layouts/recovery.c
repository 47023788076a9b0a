/* Looks for the next header after an error. A line of two numbers among a damaged grid's rows may
 * be a short row or, if rows are missing, the next grid's header. So it is only a candidate until
 * later lines show which. */
#include "lib/input/layouts/recovery.h"

#include "tetro.h"

/* Under this many columns, a damaged grid's own rows would look like headers. */
enum { LEAST_SURE_COLS = 3 };

Recovery recover_from_stray_line(uint64_t line) {
    return (Recovery){.announced = {line, -1, -1}};
}

Recovery recover_from_header(Header header) {
    if (header.rows > TETRO_MAX_ROWS || header.cols > TETRO_MAX_COLS) {
        header.rows = -1;
    } else if (header.cols == 0) {
        header.rows = MIN(header.rows, 0); /* its rows are blank lines */
    }
    return (Recovery){.announced = header, .as_announced = header.rows >= 0 && header.cols >= 0};
}

Recovery recover_from_row(Header header, int64_t rows_left) {
    return (Recovery){.announced = {header.line, rows_left, header.cols},
                      .allows_bad_row = header.cols >= LEAST_SURE_COLS,
                      .as_announced = true};
}

static bool may_stand_between_grids(const LineFacts *line) {
    return line->is_title || (line->count >= 0 && line->count <= HEADER_CELLS);
}

typedef enum { UNDECIDED, STARTS_A_GRID, IS_A_ROW } CandidateRole;

/* Decides what the candidate is, if the line after its rows so far shows that. */
static CandidateRole role_of_candidate(const Recovery *state, const LineFacts *line) {
    const Header *const candidate = &state->candidate;
    const bool rows_announced = state->announced.rows > 0;
    const bool complete = state->candidate_rows > 0 && state->candidate_rows >= candidate->rows;
    if (line->is_row && line->count == candidate->cols) {
        if (complete) {
            return IS_A_ROW;
        }
        return rows_announced && line->count == state->announced.cols ? UNDECIDED : STARTS_A_GRID;
    }
    const bool between_grids = may_stand_between_grids(line);
    if (state->candidate_rows == 0 || (between_grids && !rows_announced)) {
        return IS_A_ROW;
    }
    return between_grids || !complete ? STARTS_A_GRID : IS_A_ROW;
}

/* Counts the line as one of the damaged grid's rows. Returns true if all the rows that its header
 * announced have already passed, and this line is the next header. */
static bool follows_announced_rows(Recovery *state, const LineFacts *line) {
    const bool two_numbers = line->count == HEADER_CELLS;
    const bool two_columns = two_numbers && line->header.cols == 2;
    const int64_t two_column_rows = state->two_column_rows;
    state->two_column_rows = 0;
    if (state->announced.rows <= 0) {
        /* The last row may be the header of a two-column grid, and this line its first row. */
        const bool may_be_row = two_columns && line->header.rows < two_column_rows;
        state->as_announced &= !may_be_row && may_stand_between_grids(line);
        return state->as_announced && two_numbers;
    }
    state->announced.rows--;
    if (line->count < 0 || line->count != state->announced.cols) {
        state->as_announced &= state->allows_bad_row;
        state->allows_bad_row = false;
        state->two_column_rows = two_columns ? line->header.rows : 0;
    }
    return false;
}

RecoveryAction recovery_step(Recovery *state, const LineFacts *line) {
    if (state->candidate.line > 0) {
        const CandidateRole role = role_of_candidate(state, line);
        if (role == STARTS_A_GRID) {
            return RESUME_AT_CANDIDATE;
        }
        state->candidate_rows++;
        if (role == IS_A_ROW) {
            state->candidate.line = 0;
        }
    }
    if (follows_announced_rows(state, line)) {
        return RESUME_AT_LINE;
    }
    if (line->count != HEADER_CELLS || line->header.cols < LEAST_SURE_COLS) {
        return PASS_OVER;
    }
    state->candidate = line->header;
    state->candidate_rows = 0;
    return PROPOSE_LINE;
}

bool recovery_ends_with_grid(const Recovery *state) {
    const LineFacts nothing = {0};
    return state->candidate.line > 0 && role_of_candidate(state, &nothing) == STARTS_A_GRID;
}
