/* The rows layout: a header line, then one row a line, with counts, answers and titles between. */
#include "lib/core/text.h"
#include "lib/input/layouts/damage.h"
#include "lib/input/layouts/layouts.h"

#include <inttypes.h>

/* Another layout is suggested only until the first grid has a row. */
static bool may_hint(const Framer *framer) {
    const bool no_row_yet =
        framer->grids == 0 ||
        (framer->grids == 1 &&
         framer->cells_left == (uint64_t)(framer->header.rows * framer->header.cols));
    return no_row_yet && !framer->rows.has_failed;
}

static void show_line_to_hints(const LineCursor *cursor) {
    if (may_hint(cursor->framer)) {
        hints_take_line(&cursor->framer->rows.hints, line_text(cursor->lines, cursor->index),
                        line_number(cursor));
    }
}

static void add_hints(Framer *framer) {
    if (may_hint(framer)) {
        append_hints(&framer->rows.hints, &framer->rows.damage.fault);
    }
}

static void explain_count(const Framer *framer, uint64_t line, Fault *fault) {
    const RowsState *const rows = &framer->rows;
    fault_at(fault, line, 1, "the count on line %" PRIu64 " says %" PRIu64 " grid%s, but ",
             rows->count_line, rows->count, plural(rows->count));
}

/* ---- Inside a grid ---- */

static uint64_t rows_left(const Framer *framer) {
    return framer->cells_left / (uint64_t)framer->header.cols;
}

COLD static void take_bad_row(LineCursor *cursor) {
    Framer *const framer = cursor->framer;
    const uint64_t row = (uint64_t)framer->header.rows - rows_left(framer) + 1;
    explain_bad_row(cursor, row, (uint64_t)framer->header.cols, &framer->rows.damage.fault);
    show_line_to_hints(cursor);
    add_hints(framer);
    refuse_row(cursor, rows_left(framer));
}

ALWAYS_INLINE void take_rows(LineCursor *cursor) {
    Framer *const framer = cursor->framer;
    const Line *const table = line_table(cursor->lines);
    const size_t line_count = cursor->lines->count;
    const uint32_t cols = (uint32_t)framer->header.cols;
    const uint64_t grid_end = cursor->cell + framer->cells_left;
    size_t index = cursor->index;
    size_t cell = cursor->cell;
    uint32_t flags = 0;
    for (; cell < grid_end && index < line_count; index++) {
        const uint32_t shape = table[index].shape;
        if (LIKELY((shape & ~(uint32_t)LINE_WIDE) == cols)) {
            cell += cols;
            flags |= shape;
        } else if ((shape & ~(uint32_t)LINE_WIDE) != 0) {
            break;
        }
    }
    add_cells(framer, cursor->items,
              cells_between(cursor->lines, cursor->cell, cell, flags & LINE_WIDE));
    cursor->index = index;
    cursor->cell = cell;
    if (cell < grid_end && index < line_count) {
        take_bad_row(cursor);
    }
}

/* ---- Between grids ---- */

static void take_header(LineCursor *cursor, Header header) {
    Framer *const framer = cursor->framer;
    Fault *const fault = &framer->rows.damage.fault;
    if (!check_shape(header.rows, header.cols, header.line, 1, fault)) {
        add_hints(framer);
        refuse_header(cursor, header);
        return;
    }
    start_grid(framer, header);
    /* When going on, surplus grids are solved too, and the error comes last: no answer moves. */
    if (framer->rows.count_line && framer->grids > framer->rows.count && !framer->keep_going) {
        explain_count(framer, header.line, fault);
        fault_append(fault, "more follow");
        give_up(framer, cursor->items, header.line, fault);
    }
}

/* Skips the line if it is a title, with a note if it is the first. */
static bool skip_title(LineCursor *cursor) {
    const Lexer lexer = lexer_for_line(cursor->lines, cursor->index);
    if (!is_title(&lexer)) {
        return false;
    }
    if (!cursor->framer->rows.noted_title) {
        Fault note;
        fault_at(&note, line_number(cursor), 1, "skipping the title %s, and any later titles",
                 quote(lexer.at, (size_t)(lexer.end - lexer.at)).text);
        items_add_fault(cursor->items, ITEM_NOTE, note.line, &note);
        cursor->framer->rows.noted_title = true;
    }
    return true;
}

static bool take_lone_number(LineCursor *cursor, int64_t value) {
    Framer *const framer = cursor->framer;
    if (value <= -LEX_HUGE || value >= LEX_HUGE) {
        return false;
    }
    if (framer->state == BEFORE_GRIDS && value >= 0) {
        framer->rows.count = (uint64_t)value;
        framer->rows.count_line = line_number(cursor);
        framer->state = AFTER_COUNT;
        return true;
    }
    if (framer->state != AFTER_GRID || framer->header.cols == 1) {
        return false;
    }
    Item *const item = items_add(cursor->items, ITEM_ANSWER, line_number(cursor));
    if (item) {
        item->answer = value;
    }
    framer->state = AFTER_ANSWER;
    return true;
}

COLD static void explain_stray_line(const LineCursor *cursor, Fault *fault) {
    const Framer *const framer = cursor->framer;
    const uint64_t line = line_number(cursor);
    Lexer lexer = lexer_for_line(cursor->lines, cursor->index);
    const Numbers numbers = lex_numbers(&lexer);
    if (numbers.faulty) {
        lexer_explain(&lexer, line, fault);
        fault_append(fault, "; expected a header ROWS COLS");
        return;
    }
    fault_at(fault, line, 1, "expected a header ROWS COLS, found %zu number%s", numbers.count,
             plural(numbers.count));
    if (framer->state == AFTER_GRID && (int64_t)numbers.count == framer->header.cols) {
        fault_append(fault, "; the grid on line %" PRIu64 " may have more rows than it says",
                     framer->header.line);
    }
}

static void take_line_between_grids(LineCursor *cursor) {
    const Numbers numbers = numbers_on_line(cursor);
    bool taken = false;
    show_line_to_hints(cursor);
    if (numbers.faulty) {
        taken = skip_title(cursor);
    } else if (numbers.count == 1) {
        taken = take_lone_number(cursor, numbers.values[0]);
    } else if (numbers.count == HEADER_CELLS) {
        take_header(cursor, (Header){line_number(cursor), numbers.values[0], numbers.values[1]});
        taken = true;
    }
    if (!taken) {
        explain_stray_line(cursor, &cursor->framer->rows.damage.fault);
        add_hints(cursor->framer);
        refuse_stray_line(cursor);
    }
    next_line(cursor);
}

/* Whether a header and so many rows of this width start at `line`. */
ALWAYS_INLINE bool has_lines_of_grid(const Line *line, size_t rows, uint32_t cols) {
    uint32_t differences = line[0].shape ^ HEADER_CELLS;
    for (size_t row = 1; row <= rows; row++) {
        differences |= line[row].shape ^ cols;
    }
    return (differences & ~(uint32_t)LINE_WIDE) == 0;
}

/* A short cut for small grids, where framing is much of the work: takes runs of grids for as long
 * as they are plain, whole and within the count. Returns false if it took none. */
static bool take_plain_grids(LineCursor *cursor) {
    Framer *const framer = cursor->framer;
    const Lines *const lines = cursor->lines;
    const Line *const table = line_table(lines);
    const uint64_t most = framer->rows.count_line ? framer->rows.count : UINT64_MAX;
    const CellFormat format = lines->has_wide ? WIDE_CELLS : NARROW_CELLS;
    size_t index = cursor->index;
    size_t cell = cursor->cell;
    uint64_t grids = framer->grids;
    while (index < lines->count && has_lines_of_grid(&table[index], 0, 0)) {
        const int32_t rows = cell_at(lines, cell);
        const int32_t cols = cell_at(lines, cell + 1);
        if (!shape_is_valid(rows, cols)) {
            break;
        }
        const size_t lines_apart = (size_t)rows + 1;
        const size_t cells_apart = HEADER_CELLS + (size_t)rows * (size_t)cols;
        const uint64_t line = framer->lines_before + index + 1;
        Stack run = {dense_grid(cells_at(lines, cell + HEADER_CELLS, lines->has_wide), format,
                                (uint64_t)rows, (uint64_t)cols),
                     (int64_t)(cells_apart * type_size(format.type)), 0};
        while (lines_apart <= lines->count - index && grids < most &&
               cell_at(lines, cell) == rows && cell_at(lines, cell + 1) == cols &&
               has_lines_of_grid(&table[index], (size_t)rows, (uint32_t)cols)) {
            index += lines_apart;
            cell += cells_apart;
            grids++;
            run.count++;
        }
        if (run.count == 0) {
            break;
        }
        framer->header = (Header){framer->lines_before + index + 1 - lines_apart, rows, cols};
        items_add_grids(cursor->items, line, (uint32_t)lines_apart, run);
    }
    if (grids == framer->grids) {
        return false;
    }
    framer->grids = grids;
    framer->cells_left = 0;
    framer->state = AFTER_GRID;
    cursor->index = index;
    cursor->cell = cell;
    return true;
}

void frame_rows(LineCursor *cursor) {
    Framer *const framer = cursor->framer;
    while (cursor->index < cursor->lines->count && framer->state != STOPPED) {
        if (framer->state == IN_GRID) {
            take_rows(cursor);
        } else if (framer->state == PASSING_OVER) {
            pass_over(cursor);
        } else if (line_shape(cursor) == 0) {
            show_line_to_hints(cursor);
            next_line(cursor);
        } else if (!take_plain_grids(cursor)) {
            take_line_between_grids(cursor);
        }
    }
}

void end_rows(LineCursor *cursor) {
    Framer *const framer = cursor->framer;
    Items *const items = cursor->items;
    const uint64_t end_line = framer->lines_before + 1;
    Fault *const fault = &framer->rows.damage.fault;
    if (framer->state == IN_GRID) {
        fault_at(fault, end_line, 1,
                 "the input is cut short: it ends after %" PRIu64 " of %" PRId64 " rows",
                 (uint64_t)framer->header.rows - rows_left(framer), framer->header.rows);
        items_add_fault(items, ITEM_ERROR, framer->header.line, fault);
    } else if (framer->rows.count_line && framer->grids != framer->rows.count) {
        explain_count(framer, end_line, fault);
        fault_append(fault, "the input ends after %" PRIu64, framer->grids);
        items_add_fault(items, ITEM_ERROR, end_line, fault);
    } else if (framer->grids == 0 && !framer->rows.has_failed) {
        fault_at(fault, end_line, 1, "the input has no grid");
        items_add_fault(items, ITEM_ERROR, end_line, fault);
    }
}
