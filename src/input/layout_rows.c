/* The rows layout: a header line, then one row a line, with counts, answers and titles between. */
#include "core/text.h"
#include "input/framing.h"

#include <inttypes.h>

#define TRY_TOKENS "; if line breaks mean nothing, use --layout tokens"
#define TRY_BARE "; if the file is one grid with no header, use --layout bare"

/* A line's first two numbers. Unlike cells, they may be past 32 bits. */
typedef struct {
    size_t count;
    int64_t values[2];
    bool faulty;
} Numbers;

static Numbers lex_numbers(Lexer *lexer) {
    Numbers numbers = {0};
    for (int64_t value = 0; lexer_next(lexer, &value);) {
        if (lexer->count <= 2) {
            numbers.values[lexer->count - 1] = value;
        }
    }
    numbers.count = lexer->count;
    numbers.faulty = lexer->fault != LEX_OK;
    return numbers;
}

static Numbers numbers_on_line(const Framing *framing) {
    if (line_shape(framing) & LINE_ODD) {
        Lexer lexer = lexer_for_line(framing->lines, framing->index);
        return lex_numbers(&lexer);
    }
    Numbers numbers = {.count = line_shape(framing) & LINE_COUNT_MASK};
    for (size_t i = 0; i < MIN(numbers.count, 2); i++) {
        numbers.values[i] = cell_at(framing->lines, framing->cell + i);
    }
    return numbers;
}

/* ---- Errors, and going on after them ---- */

/* `framer->damage` says what is wrong with the record that starts on `line`. */
static void start_passing_over(Framer *framer, Items *items, uint64_t line) {
    if (!framer->keep_going) {
        give_up(framer, items, line, &framer->damage);
        return;
    }
    framer->state = PASSING_OVER;
    framer->damage_line = line;
    framer->candidate.line = 0;
    framer->count_line = 0; /* the lines passed over may hide any number of grids */
}

void report_damage(Framer *framer, Items *items, uint64_t last_line) {
    const uint64_t first_line = framer->damage_line;
    if (last_line > first_line) {
        fault_append(&framer->damage, "; lines %" PRIu64 " to %" PRIu64 " were passed over",
                     first_line, last_line);
    } else {
        fault_append(&framer->damage, "; line %" PRIu64 " was passed over", first_line);
    }
    items_add_fault(items, ITEM_ERROR, first_line, &framer->damage);
}

static void explain_count(const Framer *framer, uint64_t line, Fault *fault) {
    fault_at(fault, line, 1, "the count on line %" PRIu64 " says %" PRIu64 " grid%s, but ",
             framer->count_line, framer->count, plural(framer->count));
}

COLD static void refuse_header(Framer *framer, Items *items, Header header) {
    check_shape(header.rows, header.cols, header.line, 1, &framer->damage);
    if (framer->state == BEFORE_GRIDS) {
        fault_append(&framer->damage, TRY_BARE);
    }
    start_passing_over(framer, items, header.line);
}

COLD static void refuse_surplus(Framer *framer, Items *items) {
    explain_count(framer, framer->header.line, &framer->damage);
    fault_append(&framer->damage, "more follow");
    give_up(framer, items, framer->header.line, &framer->damage);
}

ALWAYS_INLINE void take_header(Framer *framer, Items *items, Header header) {
    if (!shape_is_valid(header.rows, header.cols)) {
        refuse_header(framer, items, header);
        return;
    }
    start_grid(framer, header);
    /* When going on, surplus grids are solved too, and the error comes last: no answer moves. */
    if (framer->count_line && framer->grids > framer->count && !framer->keep_going) {
        refuse_surplus(framer, items);
    }
}

/* Under three columns, a damaged grid's own rows would look like headers. */
static void pass_over_line(Framing *framing) {
    Framer *const framer = framing->framer;
    const Header candidate = framer->candidate;
    const Numbers numbers = numbers_on_line(framing);
    framer->candidate.line = 0;
    if (candidate.line && !numbers.faulty && (int64_t)numbers.count == candidate.cols) {
        report_damage(framer, framing->items, candidate.line - 1);
        take_header(framer, framing->items, candidate);
        return;
    }
    if (!numbers.faulty && numbers.count == 2 && numbers.values[1] >= 3) {
        framer->candidate = (Header){line_number(framing), numbers.values[0], numbers.values[1]};
    }
    next_line(framing);
}

/* ---- Inside a grid ---- */

static uint64_t rows_so_far(const Framer *framer) {
    return (uint64_t)framer->header.rows - framer->cells_left / (uint64_t)framer->header.cols;
}

/* The line stays, since it may be the header of the next grid. */
COLD static void refuse_row(Framing *framing) {
    Framer *const framer = framing->framer;
    const uint64_t row = rows_so_far(framer) + 1;
    explain_bad_row(framing, row, (uint64_t)framer->header.cols, &framer->damage);
    const uint32_t cells = line_shape(framing) & ~(uint32_t)LINE_WIDE; /* huge if the line is odd */
    if (framer->grids == 1 && row == 1 && cells <= TETRO_MAX_COLS) {
        fault_append(&framer->damage, "%s%s", TRY_TOKENS, cells == 2 ? TRY_BARE : "");
    }
    start_passing_over(framer, framing->items, framer->header.line);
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
        refuse_row(framing);
    }
}

/* ---- Between grids ---- */

static bool take_lone_number(Framing *framing, int64_t value) {
    Framer *const framer = framing->framer;
    if (value <= -LEX_HUGE || value >= LEX_HUGE) {
        return false;
    }
    if (framer->state == BEFORE_GRIDS && value >= 0) {
        framer->count = (uint64_t)value;
        framer->count_line = line_number(framing);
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
    if (framer->grids == 0) {
        const bool may_be_header =
            numbers.count == 1 || shape_is_valid(numbers.values[0], numbers.values[1]);
        fault_append(fault, "%s%s", TRY_BARE, may_be_header ? TRY_TOKENS : "");
    } else if (framer->state == AFTER_GRID && (int64_t)numbers.count == framer->header.cols) {
        fault_append(fault, "; the grid on line %" PRIu64 " may have more rows than it says",
                     framer->header.line);
    }
}

static void take_line_between_grids(Framing *framing) {
    Framer *const framer = framing->framer;
    const Numbers numbers = numbers_on_line(framing);
    if (!numbers.faulty && numbers.count == 2) {
        take_header(framer, framing->items,
                    (Header){line_number(framing), numbers.values[0], numbers.values[1]});
    } else if (numbers.faulty
                   ? !skip_title(framing)
                   : numbers.count != 1 || !take_lone_number(framing, numbers.values[0])) {
        explain_stray_line(framing, &framer->damage);
        start_passing_over(framer, framing->items, line_number(framing));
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
    const uint64_t most = framer->count_line ? framer->count : UINT64_MAX;
    size_t index = framing->index;
    size_t cell = framing->cell;
    uint64_t grids = framer->grids;
    for (; index < line_count && table[index].shape == 2 && grids < most; grids++) {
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
                       dense_grid(cells + cell + 2, NARROW_CELLS, rows, cols));
        index += 1 + rows;
        cell += 2 + rows * cols;
    }
    if (grids == framer->grids) {
        return false;
    }
    framer->grids = grids;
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
        } else if (line_shape(framing) == 0) {
            next_line(framing);
        } else if (framer->state == PASSING_OVER) {
            pass_over_line(framing);
        } else if (!take_plain_grids(framing)) {
            take_line_between_grids(framing);
        }
    }
}

void end_rows(Framer *framer, Items *items) {
    const uint64_t end_line = framer->lines_before + 1;
    Fault *const fault = &framer->damage;
    if (framer->state == PASSING_OVER) {
        report_damage(framer, items, framer->lines_before);
    } else if (framer->state == IN_GRID) {
        fault_at(fault, end_line, 1,
                 "the input is cut short: it ends after %" PRIu64 " of %" PRId64 " rows",
                 rows_so_far(framer), framer->header.rows);
        items_add_fault(items, ITEM_ERROR, framer->header.line, fault);
    } else if (framer->count_line && framer->grids != framer->count) {
        explain_count(framer, end_line, fault);
        fault_append(fault, "the input ends after %" PRIu64, framer->grids);
        items_add_fault(items, ITEM_ERROR, end_line, fault);
    } else if (framer->grids == 0) {
        fault_at(fault, end_line, 1, "the input has no grid");
        items_add_fault(items, ITEM_ERROR, end_line, fault);
    }
}
