/* The bare layout: the whole input is one grid, as wide as its first row. */
#include "input/doubts.h"
#include "input/layouts.h"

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

static bool has_only_delimiters(const Framing *framing) {
    Lexer lexer = lexer_for_line(framing->lines, framing->index);
    int64_t value = 0;
    return !lexer_next(&lexer, &value) && lexer.only_delimiters;
}

/* How many labels the line has, if the cells after them are as many as the first row's; or 0.
 * Numbers are taken for labels only if they could start an index. */
static uint32_t count_labels(const Framing *framing) {
    enum { MOST_LABELS = 4 };
    const Span line = line_text(framing->lines, framing->index);
    const Numbers numbers = numbers_on_line(framing);
    const size_t cols = (size_t)framing->framer->header.cols;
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

COLD static bool refuse_row(const Framing *framing, Fault *fault) {
    const Framer *const framer = framing->framer;
    const Header *const header = &framer->header;
    explain_bad_row(framing, (uint64_t)header->rows + 1, (uint64_t)header->cols, fault);
    if (header->rows > 1 || framer->bare.preamble.form.labels > 0) {
        return false;
    }
    const int64_t *const sides = framer->bare.first_cells;
    const uint32_t labels = count_labels(framing);
    if (header->cols == HEADER_CELLS && row_width(framing) == sides[1] &&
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

static void start_table(Framing *framing) {
    Framer *const framer = framing->framer;
    const int64_t cols = row_width(framing);
    start_grid(framer, (Header){line_number(framing), 0, cols});
    for (int64_t col = 0; col < MIN(cols, 2); col++) {
        framer->bare.first_cells[col] = cell_at(framing->lines, framing->cell + (size_t)col);
    }
}

static bool take_line(Framing *framing, Fault *fault) {
    Framer *const framer = framing->framer;
    Header *const header = &framer->header;
    uint64_t *const gap_line = &framer->bare.gap_line;
    if (line_shape(framing) & LINE_ODD && has_only_delimiters(framing)) {
        if (*gap_line == 0) {
            *gap_line = line_number(framing);
        }
        return true;
    }
    if (framer->state != IN_GRID) {
        start_table(framing);
        *gap_line = 0;
    }
    if (*gap_line) {
        return fault_at(fault, *gap_line, 1, "a row between others has only empty cells");
    }
    if (row_width(framing) != header->cols) {
        return refuse_row(framing, fault);
    }
    if (header->rows < ROWS_WATCHED) {
        watch_row(framing, header->rows);
    }
    return ++header->rows <= TETRO_MAX_ROWS ||
           check_shape(header->rows, header->cols, line_number(framing), 1, fault);
}

void frame_bare(Framing *framing, bool ends_input) {
    Framer *const framer = framing->framer;
    const Header *const header = &framer->header;
    const Lines *const lines = framing->lines;
    Fault fault;
    bool sound = true;
    for (; sound && framing->index < lines->count; next_line(framing)) {
        sound = line_shape(framing) == 0 || take_line(framing, &fault);
    }
    warn_of_commented_row(framing);
    if (!sound) {
        give_up(framer, framing->items, header->line, &fault);
        return;
    }
    if (framer->state != IN_GRID) {
        const Fault *const refusal = preamble_refusal(&framer->bare.preamble);
        if (ends_input && refusal) {
            fault = *refusal;
            give_up(framer, framing->items, fault.line, &fault);
        }
        return;
    }
    if (ends_input && !check_shape(header->rows, header->cols, header->line, 1, &fault)) {
        items_add_fault(framing->items, ITEM_ERROR, header->line, &fault);
        return;
    }
    watch_for_totals(framing);
    if (ends_input) {
        warn_of_doubts(framer, framing->items);
    }
    bander_add(&framer->bander, framing->items,
               cells_between(lines, 0, framing->cell, lines->has_wide), ends_input);
}
