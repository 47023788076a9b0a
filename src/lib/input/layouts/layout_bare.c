/* The bare layout: the whole input is one grid, as wide as its first row. */
#include "lib/input/layouts/doubts.h"
#include "lib/input/layouts/layouts.h"

#include <inttypes.h>

size_t skip_preamble(Framer *framer, const Chunk *chunk, Items *items) {
    Preamble *const preamble = &framer->bare.preamble;
    size_t rows_start = 0;
    uint64_t number = framer->lines_before;
    for (size_t at = 0; at < chunk->size && preamble->stage != AMONG_ROWS;) {
        const size_t end = find_line_end(chunk->bytes, at, chunk->size);
        const Span line = {chunk->bytes + at, chunk->bytes + end};
        Fault fault;
        const LineRole role = preamble_take_line(preamble, line, ++number, items, &fault);
        if (role == LINE_REFUSED) {
            give_up(framer, items, fault.line, &fault);
            return chunk->size;
        }
        if (role == LINE_IS_FIRST_ROW) {
            rows_start = at;
            framer->lines_before = number - 1;
            framer->state = BEFORE_GRIDS;
            framer->grids = 0;
        }
        at = next_line_start(chunk->bytes, chunk->size, end);
    }
    if (preamble->stage == ABOVE_ROWS) {
        framer->lines_before = number;
        return chunk->size;
    }
    return rows_start;
}

static bool has_only_delimiters(const LineCursor *cursor) {
    Lexer lexer = lexer_for_line(cursor->lines, cursor->index);
    int64_t value = 0;
    return !lexer_next(&lexer, &value) && lexer.only_delimiters;
}

/* How many labels the line has, if the cells after them are as many as the first row's; or 0.
 * Numbers are taken for labels only if they could start an index. */
static uint32_t count_labels(const LineCursor *cursor) {
    enum { MOST_LABELS = 4 };
    const Span line = line_text(cursor->lines, cursor->index);
    const Numbers numbers = numbers_on_line(cursor);
    const size_t cols = (size_t)cursor->framer->header.cols;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        const size_t labels = split_fields(line, (uint8_t)*separator).count - cols;
        if (labels - 1 < MOST_LABELS && (numbers.faulty || (uint64_t)numbers.values[0] <= 1)) {
            const RowForm form = {TETRO_LAYOUT_BARE, (uint32_t)labels, (uint8_t)*separator, cols};
            Lexer lexer = lexer_for_row(line, form);
            lexer_cells(&lexer, NULL, cols);
            if (lexer.fault == LEX_OK && lexer.count == cols) {
                return form.labels;
            }
        }
    }
    return 0;
}

COLD static bool refuse_row(const LineCursor *cursor, Fault *fault) {
    const Framer *const framer = cursor->framer;
    const Header *const header = &framer->header;
    explain_bad_row(cursor, (uint64_t)header->rows + 1, (uint64_t)header->cols, fault);
    if (header->rows > 1 || framer->bare.preamble.form.labels > 0) {
        return false;
    }
    const int64_t *const sides = framer->bare.first_cells;
    const uint32_t labels = count_labels(cursor);
    if (header->cols == HEADER_CELLS && row_width(cursor) == sides[1] &&
        shape_is_valid(sides[0], sides[1])) {
        fault_append(fault, "; if the first line is a header, use --layout rows");
    } else if (labels > 0) {
        fault_append(fault,
                     "; if the first line holds headings over labels, use --skip-lines %" PRIu64
                     " --skip-cols %" PRIu32,
                     header->line, labels);
    }
    return false;
}

static void start_table(LineCursor *cursor) {
    Framer *const framer = cursor->framer;
    const int64_t cols = row_width(cursor);
    start_grid(framer, (Header){line_number(cursor), 0, cols});
    for (int64_t col = 0; col < MIN(cols, 2); col++) {
        framer->bare.first_cells[col] = cell_at(cursor->lines, cursor->cell + (size_t)col);
    }
}

static bool take_line(LineCursor *cursor, Fault *fault) {
    Framer *const framer = cursor->framer;
    Header *const header = &framer->header;
    uint64_t *const gap_line = &framer->bare.gap_line;
    if (line_shape(cursor) & LINE_ODD && has_only_delimiters(cursor)) {
        if (*gap_line == 0) {
            *gap_line = line_number(cursor);
        }
        return true;
    }
    if (framer->state != IN_GRID) {
        start_table(cursor);
        *gap_line = 0;
    }
    if (*gap_line) {
        return fault_at(fault, *gap_line, 1, "a row between others has only empty cells");
    }
    if (row_width(cursor) != header->cols) {
        return refuse_row(cursor, fault);
    }
    if (header->rows < ROWS_WATCHED) {
        watch_row(cursor, header->rows);
    }
    return ++header->rows <= TETRO_MAX_ROWS ||
           check_shape(header->rows, header->cols, line_number(cursor), 1, fault);
}

void frame_bare(LineCursor *cursor, bool ends_input) {
    Framer *const framer = cursor->framer;
    const Header *const header = &framer->header;
    const Lines *const lines = cursor->lines;
    Fault fault;
    bool sound = true;
    for (; sound && cursor->index < lines->count; next_line(cursor)) {
        sound = line_shape(cursor) == 0 || take_line(cursor, &fault);
    }
    warn_of_commented_row(cursor);
    if (!sound) {
        give_up(framer, cursor->items, header->line, &fault);
        return;
    }
    if (framer->state != IN_GRID) {
        const Fault *const refusal = preamble_refusal(&framer->bare.preamble);
        if (ends_input && refusal) {
            fault = *refusal;
            give_up(framer, cursor->items, fault.line, &fault);
        }
        return;
    }
    if (ends_input && !check_shape(header->rows, header->cols, header->line, 1, &fault)) {
        items_add_fault(cursor->items, ITEM_ERROR, header->line, &fault);
        return;
    }
    watch_for_totals(cursor);
    if (ends_input) {
        warn_of_doubts(framer, cursor->items);
    }
    bander_add(&framer->bander, cursor->items,
               cells_between(lines, 0, cursor->cell, lines->has_wide), ends_input);
}
