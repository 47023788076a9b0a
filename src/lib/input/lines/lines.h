/* A chunk of text as cells, and a count for each line. This needs nothing from other chunks, and
 * reports nothing: only a framer knows whether an odd line is a title or a bad row. */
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
    bool has_wide;
    size_t commented_row; /* the first, from 1, whose label starts like a comment; or 0 */
    /* The lines' cells follow each other, at the same index in both arrays. */
    Buffer narrow; /* uint16_t; rubbish for wide lines */
    Buffer wide;   /* int32_t; only if `has_wide` */
    Buffer lines;  /* Line */
    /* Only with labels. The scanner then reads a copy of the text that has none. */
    Buffer unlabelled;
    Buffer ends; /* uint32_t: where each line ends in the text itself */
} Lines;

/* Returns false if memory ran out. */
bool scan_text(Lines *lines, const Routines *routines, RowForm form, const uint8_t *text,
               size_t size);

void lines_free(Lines *lines);

ALWAYS_INLINE const Line *line_table(const Lines *lines) {
    return lines->lines.data;
}

Span line_text(const Lines *lines, size_t index);

/* A fresh lexer on a line, for the details that the table does not hold. */
Lexer lexer_for_line(const Lines *lines, size_t index);

ALWAYS_INLINE const void *cells_at(const Lines *lines, size_t index, bool wide) {
    return wide ? (const void *)((const int32_t *)lines->wide.data + index)
                : (const void *)((const uint16_t *)lines->narrow.data + index);
}

ALWAYS_INLINE int32_t cell_at(const Lines *lines, size_t index) {
    return lines->has_wide ? ((const int32_t *)lines->wide.data)[index]
                           : ((const uint16_t *)lines->narrow.data)[index];
}

#endif
