/* The tokens layout: headers and cells as one run of numbers, with line breaks anywhere. */
#include "lib/input/layouts/layouts.h"

#include <inttypes.h>

/* Moves to the line that holds this cell, or to the last one before `end`. */
static void seek_cell(LineCursor *cursor, size_t cell, size_t end) {
    while (cursor->index + 1 < end &&
           cursor->cell + (line_shape(cursor) & LINE_COUNT_MASK) <= cell) {
        next_line(cursor);
    }
}

COLD static void refuse_header(LineCursor *cursor, const Chunk *chunk, size_t cell) {
    Framer *const framer = cursor->framer;
    Lexer lexer = lexer_for_line(cursor->lines, cursor->index);
    lexer_cells(&lexer, NULL, cell - cursor->cell);
    Fault fault;
    check_shape(framer->header.rows, framer->header.cols, line_number(cursor), lexer_column(&lexer),
                &fault);
    fault.column += cursor->index == 0 ? chunk->line_offset : 0;
    give_up(framer, cursor->items, framer->header.line, &fault);
}

static void take_header_number(LineCursor *cursor, const Chunk *chunk, size_t cell) {
    Framer *const framer = cursor->framer;
    const int32_t value = cell_at(cursor->lines, cell);
    if (framer->state != IN_HEADER) {
        framer->header = (Header){.line = line_number(cursor), .rows = value};
        framer->state = IN_HEADER;
        return;
    }
    framer->header.cols = value;
    if (shape_is_valid(framer->header.rows, value)) {
        start_grid(framer, framer->header);
    } else {
        refuse_header(cursor, chunk, cell);
    }
}

COLD static void refuse_line(LineCursor *cursor, const Chunk *chunk) {
    Framer *const framer = cursor->framer;
    Lexer lexer = lexer_for_line(cursor->lines, cursor->index);
    lexer_cells(&lexer, NULL, SIZE_MAX);
    Fault fault;
    lexer_explain(&lexer, line_number(cursor), &fault);
    fault.column += cursor->index == 0 ? chunk->line_offset : 0;
    const bool open = framer->state == IN_GRID || framer->state == IN_HEADER;
    give_up(framer, cursor->items, open ? framer->header.line : fault.line, &fault);
}

void frame_tokens(LineCursor *cursor, const Chunk *chunk) {
    Framer *const framer = cursor->framer;
    const Lines *const lines = cursor->lines;
    /* The numbers are good up to the first fault, even on that fault's own line. */
    size_t line_count = 0;
    size_t cell_count = 0;
    bool faulty = false;
    for (; line_count < lines->count && !faulty; line_count++) {
        cell_count += line_table(lines)[line_count].shape & LINE_COUNT_MASK;
        faulty = line_table(lines)[line_count].shape & LINE_ODD;
    }

    for (size_t cell = chunk->line_offset > 0 ? SLICE_OVERLAP : 0;
         cell < cell_count && framer->state != STOPPED;) {
        if (framer->state == IN_GRID) {
            const size_t end = cell + (size_t)MIN(cell_count - cell, framer->cells_left);
            add_cells(framer, cursor->items, cells_between(lines, cell, end, lines->has_wide));
            cell = end;
        } else {
            seek_cell(cursor, cell, line_count);
            take_header_number(cursor, chunk, cell++);
        }
    }
    if (faulty && framer->state != STOPPED) {
        seek_cell(cursor, SIZE_MAX, line_count);
        refuse_line(cursor, chunk);
    }
}

void end_tokens(Framer *framer, Items *items) {
    const Header *const header = &framer->header;
    if (framer->state != IN_HEADER && framer->state != IN_GRID) {
        return;
    }
    Fault fault;
    fault_at(&fault, framer->lines_before + 1, 1, "the input is cut short: it ends ");
    if (framer->state == IN_HEADER) {
        fault_append(&fault, "inside a header");
    } else {
        const uint64_t cells = (uint64_t)(header->rows * header->cols);
        fault_append(&fault, "after %" PRIu64 " of %" PRIu64 " cells", cells - framer->cells_left,
                     cells);
    }
    items_add_fault(items, ITEM_ERROR, header->line, &fault);
}
