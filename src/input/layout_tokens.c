/* The tokens layout: headers and cells as one run of numbers, with line breaks anywhere. */
#include "input/layouts.h"

#include <inttypes.h>

/* Moves to the line that holds this cell, or to the last one before `end`. */
static void seek_cell(Framing *framing, size_t cell, size_t end) {
    while (framing->index + 1 < end &&
           framing->cell + (line_shape(framing) & LINE_COUNT_MASK) <= cell) {
        next_line(framing);
    }
}

COLD static void refuse_header(Framing *framing, size_t cell) {
    Framer *const framer = framing->framer;
    Lexer lexer = lexer_for_line(framing->lines, framing->index);
    lexer_cells(&lexer, NULL, cell - framing->cell);
    Fault fault;
    check_shape(framer->header.rows, framer->header.cols, line_number(framing),
                lexer_column(&lexer), &fault);
    give_up(framer, framing->items, framer->header.line, &fault);
}

static void take_header_number(Framing *framing, size_t cell) {
    Framer *const framer = framing->framer;
    const int32_t value = cell_at(framing->lines, cell);
    if (framer->state != IN_HEADER) {
        framer->header = (Header){.line = line_number(framing), .rows = value};
        framer->state = IN_HEADER;
        return;
    }
    framer->header.cols = value;
    if (shape_is_valid(framer->header.rows, value)) {
        start_grid(framer, framer->header);
    } else {
        refuse_header(framing, cell);
    }
}

COLD static void refuse_line(Framing *framing) {
    Framer *const framer = framing->framer;
    Lexer lexer = lexer_for_line(framing->lines, framing->index);
    lexer_cells(&lexer, NULL, SIZE_MAX);
    Fault fault;
    lexer_explain(&lexer, line_number(framing), &fault);
    const bool open = framer->state == IN_GRID || framer->state == IN_HEADER;
    give_up(framer, framing->items, open ? framer->header.line : fault.line, &fault);
}

void frame_tokens(Framing *framing) {
    Framer *const framer = framing->framer;
    const Lines *const lines = framing->lines;
    /* The numbers are good up to the first fault, even on that fault's own line. */
    size_t line_count = 0;
    size_t cell_count = 0;
    bool faulty = false;
    for (; line_count < lines->count && !faulty; line_count++) {
        cell_count += line_table(lines)[line_count].shape & LINE_COUNT_MASK;
        faulty = line_table(lines)[line_count].shape & LINE_ODD;
    }

    for (size_t cell = 0; cell < cell_count && framer->state != STOPPED;) {
        if (framer->state == IN_GRID) {
            const size_t end = cell + MIN(cell_count - cell, framer->cells_left);
            add_cells(framer, framing->items, cells_between(lines, cell, end, lines->has_wide));
            cell = end;
        } else {
            seek_cell(framing, cell, line_count);
            take_header_number(framing, cell++);
        }
    }
    if (faulty && framer->state != STOPPED) {
        seek_cell(framing, SIZE_MAX, line_count);
        refuse_line(framing);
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
