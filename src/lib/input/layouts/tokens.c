/* The tokens layout: headers and cells as one run of numbers, with line breaks anywhere. */
#include "lib/input/chunk.h"
#include "lib/input/layouts/layouts.h"

#include <inttypes.h>

/* Moves to the line that holds this cell, or to the last one before `end`. */
static void seek_cell(LineCursor *cursor, size_t cell, size_t end) {
    while (cursor->index + 1 < end &&
           cursor->cell + (line_shape(cursor) & LINE_COUNT_MASK) <= cell) {
        next_line(cursor);
    }
}

/* Returns false if the number completes a header that no grid can have. */
static bool take_header_number(TokensLayout *tokens, Sink *sink, const LineCursor *cursor,
                               size_t cell, Fault *fault) {
    Header *const header = &tokens->header;
    const int32_t value = cell_at(cursor->lines, cell);
    tokens->inside_header = !tokens->inside_header;
    if (tokens->inside_header) {
        *header = (Header){.line = line_number(cursor), .rows = value};
        sink_open(sink, header->line, 0); /* the record starts here, though its width is to come */
        return true;
    }
    header->cols = value;
    if (!shape_is_valid(header->rows, header->cols)) {
        Lexer lexer = lexer_for_line(cursor);
        lexer_cells(&lexer, NULL, cell - cursor->cell);
        return check_shape(header->rows, value, line_number(cursor), lexer_column(&lexer), fault);
    }
    tokens->cells_left = (uint64_t)(header->rows * header->cols);
    sink_open(sink, header->line, (uint32_t)value);
    return true;
}

/* Takes the cells from `cell` on. Returns false, with the cursor on its line, at a fault. */
static bool take_numbers(TokensLayout *tokens, Sink *sink, LineCursor *cursor, size_t cell,
                         Fault *fault) {
    const Lines *const lines = cursor->lines;
    /* The numbers are good up to the first fault, even on that fault's own line. */
    size_t line_count = 0;
    size_t cell_count = 0;
    bool faulty = false;
    for (; line_count < lines->count && !faulty; line_count++) {
        cell_count += line_records(lines)[line_count].shape & LINE_COUNT_MASK;
        faulty = line_records(lines)[line_count].shape & LINE_MALFORMED;
    }
    while (cell < cell_count) {
        if (tokens->cells_left == 0) {
            seek_cell(cursor, cell, line_count);
            if (!take_header_number(tokens, sink, cursor, cell++, fault)) {
                return false;
            }
            continue;
        }
        const size_t taken = (size_t)MIN(cell_count - cell, tokens->cells_left);
        sink_add(sink, cells_between(lines, cell, cell + taken, lines->has_32_bit));
        cell += taken;
        tokens->cells_left -= taken;
        if (tokens->cells_left == 0) {
            sink_close(sink);
        }
    }
    if (!faulty) {
        return true;
    }
    seek_cell(cursor, SIZE_MAX, line_count);
    Lexer lexer = lexer_for_line(cursor);
    lexer_cells(&lexer, NULL, SIZE_MAX);
    return lexer_explain(&lexer, line_number(cursor), fault);
}

void tokens_feed(TokensLayout *tokens, Sink *sink, LineCursor *cursor, size_t line_offset) {
    Fault fault;
    if (!take_numbers(tokens, sink, cursor, line_offset > 0 ? SLICE_OVERLAP : 0, &fault)) {
        fault.column += cursor->index == 0 ? line_offset : 0;
        sink_give_up(sink, &fault);
    }
}

void tokens_finish(const TokensLayout *tokens, Sink *sink, uint64_t end_line) {
    const Header *const header = &tokens->header;
    const uint64_t cells = (uint64_t)(header->rows * header->cols);
    Fault fault;
    if (tokens->inside_header) {
        fault_at(&fault, end_line, 1, "the input is cut short: it ends inside a header");
        sink_error(sink, header->line, &fault);
    } else if (tokens->cells_left > 0) {
        fault_at(&fault, end_line, 1,
                 "the input is cut short: it ends after %" PRIu64 " of %" PRIu64 " cells",
                 cells - tokens->cells_left, cells);
        sink_error(sink, header->line, &fault);
    } else if (sink->grids == 0) {
        sink_lacks_grid(sink, 1);
    }
}
