/* The bare layout: the whole input is one grid, as wide as its first row. */
#include "input/framing.h"

static bool has_only_delimiters(const Framing *framing) {
    Lexer lexer = lexer_for_line(framing->lines, framing->index);
    int64_t value = 0;
    return !lexer_next(&lexer, &value) && lexer.only_delimiters;
}

static bool is_row(const Framing *framing) {
    const Framer *const framer = framing->framer;
    const uint32_t shape = line_shape(framing) & ~(uint32_t)LINE_WIDE;
    return framer->state == IN_GRID ? shape == framer->header.cols : shape <= TETRO_MAX_COLS;
}

static bool take_line(Framing *framing, Fault *fault) {
    Framer *const framer = framing->framer;
    Header *const header = &framer->header;
    const bool started = framer->state == IN_GRID;
    if (line_shape(framing) & LINE_ODD) {
        if (has_only_delimiters(framing)) {
            framer->gap_line =
                started && !framer->gap_line ? line_number(framing) : framer->gap_line;
            return true;
        }
        if (!started && skip_title(framing)) {
            return true;
        }
    }
    if (framer->gap_line) {
        return fault_at(fault, framer->gap_line, 1, "a row between others has only empty cells");
    }
    if (!is_row(framing)) {
        explain_bad_row(framing, (uint64_t)header->rows + 1, (uint64_t)header->cols, fault);
        if (header->rows == 1 && header->cols == 2) {
            fault_append(fault, "; if the first line is a header, use --layout rows");
        } else if (!started && framer->noted_title) {
            fault_append(fault, "; only one title line may come before the rows");
        }
        return false;
    }
    if (!started) {
        start_grid(framer,
                   (Header){line_number(framing), 0, line_shape(framing) & LINE_COUNT_MASK});
    }
    return ++header->rows <= TETRO_MAX_ROWS ||
           check_shape(header->rows, header->cols, line_number(framing), 1, fault);
}

void frame_bare(Framing *framing, bool ends_input) {
    Framer *const framer = framing->framer;
    const Header *const header = &framer->header;
    Fault fault;
    size_t first_cell = 0;
    for (; framing->index < framing->lines->count; next_line(framing)) {
        first_cell = framer->state == IN_GRID ? first_cell : framing->cell;
        if (line_shape(framing) != 0 && !take_line(framing, &fault)) {
            give_up(framer, framing->items, header->line ? header->line : fault.line, &fault);
            return;
        }
    }
    if (framer->state != IN_GRID) {
        return;
    }
    if (ends_input && !check_shape(header->rows, header->cols, header->line, 1, &fault)) {
        items_add_fault(framing->items, ITEM_ERROR, header->line, &fault);
        return;
    }
    const Lines *const lines = framing->lines;
    bander_add(&framer->bander, framing->items,
               cells_between(lines, first_cell, framing->cell, lines->has_wide), ends_input);
}
