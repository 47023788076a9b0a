/* The rows layout: a header line, then one row a line, with counts, answers and titles between. */
#include "lib/input/layouts/layouts.h"

#include <inttypes.h>

static LineFacts facts_of(const LineCursor *cursor) {
    LineFacts line = {.header = {.line = line_number(cursor)}, .count = row_width(cursor)};
    line.is_row = line.count >= 0;
    if (line.is_row) {
        line.header.rows = cell_at(cursor->lines, cursor->cell);
        line.header.cols = line.count > 1 ? cell_at(cursor->lines, cursor->cell + 1) : 0;
        return line;
    }
    const Lexer fresh = lexer_for_line(cursor);
    Lexer lexer = fresh;
    for (int64_t value = 0; lexer_next(&lexer, &value);) {
        line.header.rows = lexer.count == 1 ? value : line.header.rows;
        line.header.cols = lexer.count == 2 ? value : line.header.cols;
    }
    line.count = lexer.fault == LEX_OK ? (int64_t)lexer.count : -1;
    line.is_title = lexer.fault != LEX_OK && is_title(&fresh);
    return line;
}

static void open_grid(RowsLayout *rows, Sink *sink, Header header) {
    rows->header = header;
    rows->cells_left = (uint64_t)(header.rows * header.cols);
    sink_open(sink, header.line, (uint32_t)header.cols);
}

static void close_grid(RowsLayout *rows, Sink *sink) {
    sink_close(sink);
    rows->stage = ROWS_AFTER_GRID;
}

static int64_t rows_left(const RowsLayout *rows) {
    return (int64_t)rows->cells_left / rows->header.cols;
}

/* ---- Errors ---- */

#define BARE_ADVICE "; if the file is a table with no ROWS COLS line, use --layout bare"
#define TOKENS_ADVICE "; if line breaks mean nothing, use --layout tokens"

static bool is_first_grid(const RowsLayout *rows, const Sink *sink) {
    return sink->grids == 0 && !rows->has_failed;
}

/* Reports `rows->damage` and stops. With --keep-going, it looks for the next header instead. */
COLD static void refuse(RowsLayout *rows, Sink *sink, Recovery recovery) {
    if (!sink->keep_going) {
        sink_give_up(sink, &rows->damage);
        return;
    }
    sink_drop(sink);
    rows->stage = ROWS_RECOVERING;
    rows->recovery = recovery;
    rows->has_failed = true;
    rows->count_line = 0; /* the lines passed over may hide any number of grids */
}

static void report_damage(RowsLayout *rows, Sink *sink, uint64_t next_line) {
    const uint64_t first = rows->recovery.announced.line;
    if (next_line > first + 1) {
        fault_append(&rows->damage, "; lines %" PRIu64 " to %" PRIu64 " were passed over", first,
                     next_line - 1);
    } else {
        fault_append(&rows->damage, "; line %" PRIu64 " was passed over", first);
    }
    /* sink_error would discard the grid being read, which may be the next good one. */
    items_add_message(sink->items, TETRO_EVENT_ERROR, first, &rows->damage);
}

static void resume_at_line(RowsLayout *rows, Sink *sink, uint64_t line) {
    report_damage(rows, sink, line);
    sink_drop(sink);
    rows->stage = ROWS_BEFORE_HEADER;
}

static void resume_at_candidate(RowsLayout *rows, Sink *sink) {
    Header header = rows->recovery.candidate;
    report_damage(rows, sink, header.line);
    if (check_shape(header.rows, header.cols, header.line, 1, &rows->damage)) {
        rows->stage = ROWS_IN_GRID;
    } else {
        header.rows -= rows->candidate_rows_before;
        refuse(rows, sink, recover_from_header(header));
    }
}

/* Skips lines after an error, until the next grid. A line of two numbers is a candidate for its
 * header. The rows under it are passed on at once, and discarded if it proves not to be one. */
static void pass_over(RowsLayout *rows, Sink *sink, LineCursor *cursor) {
    const Header *const candidate = &rows->recovery.candidate;
    LineCursor first_row = *cursor; /* the candidate's first row in this chunk */
    while (has_line(cursor)) {
        RecoveryAction action = PASS_OVER;
        if (line_shape(cursor) != 0) {
            const LineFacts line = facts_of(cursor);
            action = recovery_step(&rows->recovery, &line);
        }
        if (action == RESUME_AT_LINE) {
            resume_at_line(rows, sink, line_number(cursor));
            return;
        }
        if (action == RESUME_AT_CANDIDATE) {
            resume_at_candidate(rows, sink);
            *cursor = first_row;
            return;
        }
        next_line(cursor);
        if (action == PROPOSE_LINE) {
            first_row = *cursor;
            rows->candidate_rows_before = 0;
            if (shape_is_valid(candidate->rows, candidate->cols)) {
                open_grid(rows, sink, *candidate);
            }
        }
    }
    rows->candidate_rows_before = rows->recovery.candidate_rows;
    if (candidate->line > 0 && shape_is_valid(candidate->rows, candidate->cols)) {
        const Lines *const lines = cursor->lines;
        sink_add(sink, cells_between(lines, first_row.cell, cursor->cell, lines->has_32_bit));
        rows->cells_left -= cursor->cell - first_row.cell;
    }
}

/* ---- Inside a grid ---- */

COLD static void refuse_row(RowsLayout *rows, Sink *sink, const LineCursor *cursor) {
    const Header header = rows->header;
    const int64_t row = header.rows - rows_left(rows) + 1;
    explain_bad_row(cursor, (uint64_t)row, (uint64_t)header.cols, &rows->damage);
    if (row == 1 && row_width(cursor) == header.rows) {
        fault_append(&rows->damage, "; the header's two numbers may be swapped");
    } else if (row == 1 && row_width(cursor) == HEADER_CELLS && is_first_grid(rows, sink) &&
               rows->count_line == 0) {
        fault_append(&rows->damage, BARE_ADVICE); /* the header may be a row of two cells too */
    }
    refuse(rows, sink, recover_from_row(header, rows_left(rows)));
}

ALWAYS_INLINE void take_rows(RowsLayout *rows, Sink *sink, LineCursor *cursor) {
    const Line *const records = line_records(cursor->lines);
    const size_t line_count = cursor->lines->count;
    const uint32_t cols = (uint32_t)rows->header.cols;
    const uint64_t grid_end = cursor->cell + rows->cells_left;
    size_t index = cursor->index;
    size_t cell = cursor->cell;
    uint32_t flags = 0;
    for (; cell < grid_end && index < line_count; index++) {
        const uint32_t shape = records[index].shape;
        if (LIKELY((shape & ~(uint32_t)LINE_32_BIT) == cols)) {
            cell += cols;
            flags |= shape;
        } else if ((shape & ~(uint32_t)LINE_32_BIT) != 0) {
            break;
        }
    }
    sink_add(sink, cells_between(cursor->lines, cursor->cell, cell, flags & LINE_32_BIT));
    rows->cells_left -= cell - cursor->cell;
    cursor->index = index;
    cursor->cell = cell;
    if (cell == grid_end) {
        close_grid(rows, sink);
    } else if (index < line_count) {
        refuse_row(rows, sink, cursor);
    }
}

/* ---- Between grids ---- */

static void explain_count(const RowsLayout *rows, uint64_t line, Fault *fault) {
    fault_at(fault, line, 1, "the count on line %" PRIu64 " says %" PRIu64 " grid%s, but ",
             rows->count_line, rows->count, plural(rows->count));
}

static void take_header(RowsLayout *rows, Sink *sink, Header header) {
    if (!check_shape(header.rows, header.cols, header.line, 1, &rows->damage)) {
        if (rows->stage == ROWS_AT_START) {
            fault_append(&rows->damage, BARE_ADVICE);
        }
        refuse(rows, sink, recover_from_header(header));
        return;
    }
    open_grid(rows, sink, header);
    rows->stage = ROWS_IN_GRID;
    /* With --keep-going, extra grids are solved, and rows_finish reports the wrong count. */
    if (rows->count_line && sink->grids >= rows->count && !sink->keep_going) {
        Fault fault;
        explain_count(rows, header.line, &fault);
        fault_append(&fault, "more follow");
        sink_give_up(sink, &fault);
    }
}

COLD static void note_title(RowsLayout *rows, Sink *sink, const LineCursor *cursor) {
    const Lexer lexer = lexer_for_line(cursor);
    Fault note;
    fault_at(&note, line_number(cursor), 1, "skipping the title %s, and any later titles",
             quote(lexer.at, (size_t)(lexer.end - lexer.at)).text);
    sink_remark(sink, TETRO_EVENT_NOTE, &note);
    rows->noted_title = true;
}

/* Returns false if the number can be neither the count of grids nor an answer. */
static bool take_lone_number(RowsLayout *rows, Sink *sink, uint64_t line, int64_t value) {
    if (value <= -LEX_HUGE || value >= LEX_HUGE) {
        return false;
    }
    if (rows->stage == ROWS_AT_START && value >= 0) {
        rows->count = (uint64_t)value;
        rows->count_line = line;
    } else if (rows->stage == ROWS_AFTER_GRID && rows->header.cols > 1) {
        Item *const item = items_add(sink->items, ITEM_ANSWER, line);
        if (item) {
            item->answer = value;
        }
    } else {
        return false;
    }
    rows->stage = ROWS_BEFORE_HEADER;
    return true;
}

COLD static void refuse_stray_line(RowsLayout *rows, Sink *sink, const LineCursor *cursor,
                                   const LineFacts *line) {
    Fault *const fault = &rows->damage;
    const Header header = line->header;
    if (line->count < 0) {
        Lexer lexer = lexer_for_line(cursor);
        for (int64_t value = 0; lexer_next(&lexer, &value);) {
        }
        lexer_explain(&lexer, header.line, fault);
        fault_append(fault, "; expected a header ROWS COLS");
    } else {
        fault_at(fault, header.line, 1, "expected a header ROWS COLS, found %" PRId64 " number%s",
                 line->count, plural((uint64_t)line->count));
    }
    const bool is_first = is_first_grid(rows, sink);
    const bool holds_whole_grid = shape_is_valid(header.rows, header.cols) &&
                                  line->count == HEADER_CELLS + header.rows * header.cols;
    if (rows->stage == ROWS_AFTER_GRID && line->count == rows->header.cols) {
        fault_append(fault, "; the grid on line %" PRIu64 " may have more rows than it says",
                     rows->header.line);
    } else if (holds_whole_grid || (is_first && rows->count_line > 0 && line->count == 1)) {
        fault_append(fault, TOKENS_ADVICE);
    } else if (is_first && line->count != 1 &&
               has_several_fields(line_text(cursor->lines, cursor->index))) {
        fault_append(fault, BARE_ADVICE);
    }
    refuse(rows, sink, recover_from_stray_line(header.line));
}

static void take_line_between_grids(RowsLayout *rows, Sink *sink, LineCursor *cursor) {
    const LineFacts line = facts_of(cursor);
    if (line.count == HEADER_CELLS) {
        take_header(rows, sink, line.header);
    } else if (line.is_title) {
        rows->title_has_fields |= rows->stage == ROWS_AT_START &&
                                  has_several_fields(line_text(cursor->lines, cursor->index));
        if (!rows->noted_title) {
            note_title(rows, sink, cursor);
        }
    } else if (line.count != 1 ||
               !take_lone_number(rows, sink, line.header.line, line.header.rows)) {
        refuse_stray_line(rows, sink, cursor, &line);
    }
    next_line(cursor);
}

/* Whether `line` has two numbers, and the `height` lines after it have `cols` each. */
ALWAYS_INLINE bool has_lines_of_grid(const Line *line, size_t height, uint32_t cols) {
    uint32_t differences = line[0].shape ^ HEADER_CELLS;
    for (size_t row = 1; row <= height; row++) {
        differences |= line[row].shape ^ cols;
    }
    return (differences & ~(uint32_t)LINE_32_BIT) == 0;
}

/* The fast path for small grids, where framing is much of the work. It passes on consecutive grids
 * of one shape as a single stack. They must have no blank lines, lie wholly in this chunk, and not
 * exceed the count at the top of the file. Returns false if it took none. */
static bool take_plain_grids(RowsLayout *rows, Sink *sink, LineCursor *cursor) {
    const Lines *const lines = cursor->lines;
    const Line *const records = line_records(lines);
    const uint64_t most = rows->count_line ? rows->count : UINT64_MAX;
    const CellFormat format = lines->has_32_bit ? INT32_CELLS : NARROW_CELLS;
    size_t index = cursor->index;
    size_t cell = cursor->cell;
    while (index < lines->count && has_lines_of_grid(&records[index], 0, 0)) {
        const int32_t height = cell_at(lines, cell);
        const int32_t cols = cell_at(lines, cell + 1);
        if (!shape_is_valid(height, cols)) {
            break;
        }
        const size_t lines_apart = (size_t)height + 1;
        const size_t cells_apart = HEADER_CELLS + (size_t)height * (size_t)cols;
        const uint64_t line = cursor->lines_before + index + 1;
        const uint64_t allowed = most - MIN(sink->grids, most);
        Stack run = {dense_grid(cells_at(lines, cell + HEADER_CELLS, lines->has_32_bit), format,
                                (uint64_t)height, (uint64_t)cols),
                     (int64_t)(cells_apart * type_size(format.type)), 0};
        while (lines_apart <= lines->count - index && run.count < allowed &&
               cell_at(lines, cell) == height && cell_at(lines, cell + 1) == cols &&
               has_lines_of_grid(&records[index], (size_t)height, (uint32_t)cols)) {
            index += lines_apart;
            cell += cells_apart;
            run.count++;
        }
        if (run.count == 0) {
            break;
        }
        rows->header = (Header){cursor->lines_before + index + 1 - lines_apart, height, cols};
        sink_add_grids(sink, line, (uint32_t)lines_apart, run);
    }
    if (index == cursor->index) {
        return false;
    }
    rows->stage = ROWS_AFTER_GRID;
    cursor->index = index;
    cursor->cell = cell;
    return true;
}

void rows_feed(RowsLayout *rows, Sink *sink, LineCursor *cursor) {
    while (has_line(cursor) && !sink->stopped) {
        if (rows->stage == ROWS_IN_GRID) {
            take_rows(rows, sink, cursor);
        } else if (rows->stage == ROWS_RECOVERING) {
            pass_over(rows, sink, cursor);
        } else if (line_shape(cursor) == 0) {
            next_line(cursor);
        } else if (!take_plain_grids(rows, sink, cursor)) {
            take_line_between_grids(rows, sink, cursor);
        }
    }
}

void rows_interrupt(RowsLayout *rows, Sink *sink, uint64_t end_line) {
    if (rows->stage == ROWS_RECOVERING) {
        resume_at_line(rows, sink, end_line);
    }
}

void rows_finish(RowsLayout *rows, Sink *sink, uint64_t end_line) {
    if (rows->stage == ROWS_RECOVERING && recovery_ends_with_grid(&rows->recovery)) {
        resume_at_candidate(rows, sink);
    }
    rows_interrupt(rows, sink, end_line);
    Fault fault;
    if (rows->stage == ROWS_IN_GRID && rows->cells_left == 0) {
        close_grid(rows, sink);
    } else if (rows->stage == ROWS_IN_GRID) {
        fault_at(&fault, end_line, 1,
                 "the input is cut short: it ends after %" PRId64 " of %" PRId64 " rows",
                 rows->header.rows - rows_left(rows), rows->header.rows);
        sink_error(sink, rows->header.line, &fault);
    } else if (rows->stage == ROWS_AT_START) {
        fault_at(&fault, 0, 0, NO_GRID "%s", rows->title_has_fields ? BARE_ADVICE : "");
        sink_error(sink, 1, &fault);
    } else if (rows->count_line && sink->grids != rows->count) {
        explain_count(rows, end_line, &fault);
        fault_append(&fault, "the input ends after %" PRIu64, sink->grids);
        sink_error(sink, end_line, &fault);
    } else if (sink->grids == 0 && !rows->has_failed) {
        fault_at(&fault, end_line, 1, NO_GRID);
        sink_error(sink, end_line, &fault);
    }
}
