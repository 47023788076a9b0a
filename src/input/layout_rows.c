/* The rows layout: a header line, then one row a line, with counts, answers and titles between. */
#include "core/text.h"
#include "input/damage.h"
#include "input/layouts.h"

#include <inttypes.h>

/* Another layout is suggested only until the first grid has a row. */
static bool may_hint(const Framer *framer) {
    const bool no_row_yet =
        framer->grids == 0 ||
        (framer->grids == 1 &&
         framer->cells_left == (uint64_t)(framer->header.rows * framer->header.cols));
    return no_row_yet && !framer->rows.has_failed;
}

static void show_line_to_hints(const Framing *framing) {
    if (may_hint(framing->framer)) {
        hints_take_line(&framing->framer->rows.hints, line_text(framing->lines, framing->index),
                        line_number(framing));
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

COLD static void take_bad_row(Framing *framing) {
    Framer *const framer = framing->framer;
    const uint64_t row = (uint64_t)framer->header.rows - rows_left(framer) + 1;
    explain_bad_row(framing, row, (uint64_t)framer->header.cols, &framer->rows.damage.fault);
    show_line_to_hints(framing);
    add_hints(framer);
    refuse_row(framing, rows_left(framer));
}

ALWAYS_INLINE void take_rows(Framing *framing) {
    Framer *const framer = framing->framer;
    const Line *const table = line_table(framing->lines);
    const size_t line_count = framing->lines->count;
    const uint32_t cols = (uint32_t)framer->header.cols;
    const size_t grid_end = framing->cell + framer->cells_left;
    size_t index = framing->index;
    size_t cell = framing->cell;
    uint32_t flags = 0;
    for (; cell < grid_end && index < line_count; index++) {
        const uint32_t shape = table[index].shape;
        if (LIKELY((shape & ~(uint32_t)LINE_WIDE) == cols)) {
            cell += cols;
            flags |= shape;
        } else if (shape != 0) {
            break;
        }
    }
    add_cells(framer, framing->items,
              cells_between(framing->lines, framing->cell, cell, flags & LINE_WIDE));
    framing->index = index;
    framing->cell = cell;
    if (cell < grid_end && index < line_count) {
        take_bad_row(framing);
    }
}

/* ---- Between grids ---- */

static void take_header(Framing *framing, Header header) {
    Framer *const framer = framing->framer;
    Fault *const fault = &framer->rows.damage.fault;
    if (!check_shape(header.rows, header.cols, header.line, 1, fault)) {
        add_hints(framer);
        refuse_header(framing, header);
        return;
    }
    start_grid(framer, header);
    /* When going on, surplus grids are solved too, and the error comes last: no answer moves. */
    if (framer->rows.count_line && framer->grids > framer->rows.count && !framer->keep_going) {
        explain_count(framer, header.line, fault);
        fault_append(fault, "more follow");
        give_up(framer, framing->items, header.line, fault);
    }
}

/* Skips the line if it is a title, with a note if it is the first. */
static bool skip_title(Framing *framing) {
    const Lexer lexer = lexer_for_line(framing->lines, framing->index);
    if (!is_title(&lexer)) {
        return false;
    }
    if (!framing->framer->rows.noted_title) {
        Fault note;
        fault_at(&note, line_number(framing), 1, "skipping the title %s, and any later titles",
                 quote(lexer.at, (size_t)(lexer.end - lexer.at)).text);
        items_add_fault(framing->items, ITEM_NOTE, note.line, &note);
        framing->framer->rows.noted_title = true;
    }
    return true;
}

static bool take_lone_number(Framing *framing, int64_t value) {
    Framer *const framer = framing->framer;
    if (value <= -LEX_HUGE || value >= LEX_HUGE) {
        return false;
    }
    if (framer->state == BEFORE_GRIDS && value >= 0) {
        framer->rows.count = (uint64_t)value;
        framer->rows.count_line = line_number(framing);
        framer->state = AFTER_COUNT;
        return true;
    }
    if (framer->state != AFTER_GRID || framer->header.cols == 1) {
        return false;
    }
    Item *const item = items_add(framing->items, ITEM_ANSWER, line_number(framing));
    if (item) {
        item->answer = value;
    }
    framer->state = AFTER_ANSWER;
    return true;
}

COLD static void explain_stray_line(const Framing *framing, Fault *fault) {
    const Framer *const framer = framing->framer;
    const uint64_t line = line_number(framing);
    Lexer lexer = lexer_for_line(framing->lines, framing->index);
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

static void take_line_between_grids(Framing *framing) {
    const Numbers numbers = numbers_on_line(framing);
    bool taken = false;
    show_line_to_hints(framing);
    if (numbers.faulty) {
        taken = skip_title(framing);
    } else if (numbers.count == 1) {
        taken = take_lone_number(framing, numbers.values[0]);
    } else if (numbers.count == HEADER_CELLS) {
        take_header(framing, (Header){line_number(framing), numbers.values[0], numbers.values[1]});
        taken = true;
    }
    if (!taken) {
        explain_stray_line(framing, &framing->framer->rows.damage.fault);
        add_hints(framing->framer);
        refuse_stray_line(framing);
    }
    next_line(framing);
}

/* A short cut for tiny grids, where framing is most of the work: takes grids for as long as they
 * are plain, whole and within the count. Returns false if it took none. */
static bool take_plain_grids(Framing *framing) {
    Framer *const framer = framing->framer;
    const Line *const table = line_table(framing->lines);
    const size_t line_count = framing->lines->count;
    const uint16_t *const cells = framing->lines->narrow.data;
    const uint64_t most = framer->rows.count_line ? framer->rows.count : UINT64_MAX;
    size_t index = framing->index;
    size_t cell = framing->cell;
    uint64_t grids = framer->grids;
    for (; index < line_count && table[index].shape == HEADER_CELLS && grids < most; grids++) {
        const uint32_t rows = cells[cell];
        const uint32_t cols = cells[cell + 1];
        if (rows * cols < 4 || index + rows >= line_count) {
            break;
        }
        uint32_t differences = 0;
        for (size_t row = 1; row <= rows; row++) {
            differences |= table[index + row].shape ^ cols;
        }
        if (differences) {
            break;
        }
        framer->header = (Header){framer->lines_before + index + 1, rows, cols};
        add_whole_grid(framing->items, framer->header.line,
                       dense_grid(cells + cell + HEADER_CELLS, NARROW_CELLS, rows, cols));
        index += 1 + rows;
        cell += HEADER_CELLS + rows * cols;
    }
    if (grids == framer->grids) {
        return false;
    }
    framer->grids = grids;
    framer->cells_left = 0;
    framer->state = AFTER_GRID;
    framing->index = index;
    framing->cell = cell;
    return true;
}

void frame_rows(Framing *framing) {
    Framer *const framer = framing->framer;
    while (framing->index < framing->lines->count && framer->state != STOPPED) {
        if (framer->state == IN_GRID) {
            take_rows(framing);
        } else if (framer->state == PASSING_OVER) {
            pass_over(framing);
        } else if (line_shape(framing) == 0) {
            show_line_to_hints(framing);
            next_line(framing);
        } else if (!take_plain_grids(framing)) {
            take_line_between_grids(framing);
        }
    }
}

void end_rows(Framing *framing) {
    Framer *const framer = framing->framer;
    Items *const items = framing->items;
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
