/* The cells of a chunk of text, and how many are on each line. Scanning needs nothing from other
 * chunks, and reports no errors: only the framer knows whether a line that is not all numbers is a
 * title or a bad row. */
#ifndef LIB_INPUT_LINES_LINES_H
#define LIB_INPUT_LINES_LINES_H

#include "lib/core/buffer.h"
#include "lib/input/lines/fields.h"
#include "lib/simd/routines.h"

typedef struct {
    const uint8_t *text;
    size_t size;
    RowForm form;
    size_t count;
    bool has_32_bit;      /* some line needs 32-bit cells */
    size_t commented_row; /* the first line, from 1, whose label looks like a comment; or 0 */
    /* Both arrays hold the cells of all lines end to end. A cell has the same index in each. */
    Buffer narrow;  /* uint16_t; garbage for lines with LINE_32_BIT */
    Buffer cells32; /* int32_t; only if `has_32_bit` */
    Buffer lines;   /* Line */
    /* These two are used only if rows have labels. The scanners read a copy without the labels. */
    Buffer unlabelled;
    Buffer ends; /* uint32_t: where each line ends in the text itself */
} Lines;

/* Returns false if memory ran out. */
bool scan_text(Lines *lines, const Routines *routines, RowForm form, const uint8_t *text,
               size_t size);

void lines_free(Lines *lines);

ALWAYS_INLINE const Line *line_records(const Lines *lines) {
    return lines->lines.data;
}

Span line_text(const Lines *lines, size_t index);

ALWAYS_INLINE const void *cells_at(const Lines *lines, size_t index, bool in_32_bits) {
    return in_32_bits ? (const void *)((const int32_t *)lines->cells32.data + index)
                      : (const void *)((const uint16_t *)lines->narrow.data + index);
}

ALWAYS_INLINE int32_t cell_at(const Lines *lines, size_t index) {
    return lines->has_32_bit ? ((const int32_t *)lines->cells32.data)[index]
                             : ((const uint16_t *)lines->narrow.data)[index];
}

ALWAYS_INLINE Cells cells_between(const Lines *lines, size_t start, size_t end, bool in_32_bits) {
    return (Cells){cells_at(lines, start, in_32_bits), end - start,
                   in_32_bits ? INT32_CELLS : NARROW_CELLS};
}

/* A position among the lines of a chunk. */
typedef struct {
    const Lines *lines;
    uint64_t lines_before; /* in earlier chunks */
    size_t index;          /* of a line */
    size_t cell;           /* of that line's first cell */
} LineCursor;

ALWAYS_INLINE bool has_line(const LineCursor *cursor) {
    return cursor->index < cursor->lines->count;
}

ALWAYS_INLINE uint64_t line_number(const LineCursor *cursor) {
    return cursor->lines_before + cursor->index + 1;
}

/* The number of cells, with the flag LINE_MALFORMED. A blank line or a comment gives 0. */
ALWAYS_INLINE uint32_t line_shape(const LineCursor *cursor) {
    return line_records(cursor->lines)[cursor->index].shape & ~(uint32_t)LINE_32_BIT;
}

/* The number of cells on the line, or -1 if it has a fault. */
ALWAYS_INLINE int64_t row_width(const LineCursor *cursor) {
    return line_shape(cursor) & LINE_MALFORMED ? -1
                                               : (int64_t)(line_shape(cursor) & LINE_COUNT_MASK);
}

ALWAYS_INLINE void next_line(LineCursor *cursor) {
    cursor->cell += line_shape(cursor) & LINE_COUNT_MASK;
    cursor->index++;
}

/* A new lexer at the start of the line, for details that a Line does not hold. */
Lexer lexer_for_line(const LineCursor *cursor);

/* Says why the line is not row number `row`, of `cols` cells. Returns false. */
bool explain_bad_row(const LineCursor *cursor, uint64_t row, uint64_t cols, Fault *fault);

#endif
