/* What the framer's layouts share. */
#ifndef INPUT_FRAMING_H
#define INPUT_FRAMING_H

#include "input/framer.h"

/* A position in the chunk being framed. */
typedef struct {
    Framer *framer;
    const Lines *lines;
    Items *items;
    size_t index; /* of a line */
    size_t cell;  /* of that line's first cell */
} Framing;

ALWAYS_INLINE uint64_t line_number(const Framing *framing) {
    return framing->framer->lines_before + framing->index + 1;
}

ALWAYS_INLINE uint32_t line_shape(const Framing *framing) {
    return line_table(framing->lines)[framing->index].shape;
}

ALWAYS_INLINE void next_line(Framing *framing) {
    framing->cell += line_shape(framing) & LINE_COUNT_MASK;
    framing->index++;
}

ALWAYS_INLINE Cells cells_between(const Lines *lines, size_t start, size_t end, bool wide) {
    return (Cells){cells_at(lines, start, wide), end - start, wide ? WIDE_CELLS : NARROW_CELLS};
}

ALWAYS_INLINE void start_grid(Framer *framer, Header header) {
    framer->state = IN_GRID;
    framer->grids++;
    framer->header = header;
    framer->cells_left = (uint64_t)(header.rows * header.cols);
    bander_start_grid(&framer->bander, header.line, (uint32_t)header.cols);
}

/* Gives the open grid its next cells, which are no more than it has left. */
ALWAYS_INLINE void add_cells(Framer *framer, Items *items, Cells cells) {
    const Header *const header = &framer->header;
    if (cells.count == (uint64_t)(header->rows * header->cols)) {
        add_whole_grid(
            items, header->line,
            dense_grid(cells.first, cells.format, (uint64_t)header->rows, (uint64_t)header->cols));
    } else {
        bander_add(&framer->bander, items, cells, cells.count == framer->cells_left);
    }
    framer->cells_left -= cells.count;
    framer->state = framer->cells_left == 0 ? AFTER_GRID : IN_GRID;
}

/* Reports an error that nothing can be read after. `line` is where its record starts. */
void give_up(Framer *framer, Items *items, uint64_t line, Fault *fault);

/* Skips the line if it is a title, with a note if it is the first. */
bool skip_title(Framing *framing);

/* Says why the line is not row number `row`, of `cols` cells. */
void explain_bad_row(const Framing *framing, uint64_t row, uint64_t cols, Fault *fault);

/* Each layout takes a chunk's lines, and later learns that the input ended without a fault. */
void frame_rows(Framing *framing);
void end_rows(Framer *framer, Items *items);
void frame_tokens(Framing *framing);
void end_tokens(Framer *framer, Items *items);
void frame_bare(Framing *framing, bool ends_input);

/* Reports the damage that is being passed over, up to `last_line`. */
void report_damage(Framer *framer, Items *items, uint64_t last_line);

#endif
