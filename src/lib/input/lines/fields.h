/* Reads a line of a table as fields of any text, such as headings and labels. The lexer, in
 * contrast, reads only numbers. */
#ifndef LIB_INPUT_LINES_FIELDS_H
#define LIB_INPUT_LINES_FIELDS_H

#include "lib/input/lines/lexer.h"

/* The separators that a table may use, starting with the least likely to occur inside a field. The
 * space stands for any run of blanks. */
#define SEPARATORS "\t;, "
enum { SEPARATOR_COUNT = 4, BLANK_SEPARATOR = 3 };

/* The position of `separator` in SEPARATORS. For 0, which means none, it is BLANK_SEPARATOR. */
ALWAYS_INLINE size_t separator_index(uint8_t separator) {
    size_t index = 0;
    while (index < BLANK_SEPARATOR && (uint8_t)SEPARATORS[index] != separator) {
        index++;
    }
    return index;
}

/* What a line holds, if it is split at one separator. Empty fields at its end do not count. */
typedef struct {
    size_t count;
    size_t leading_empty;
    size_t filled;
    size_t quoted; /* this and the next three counts leave out empty fields */
    size_t numbers;
    size_t bare_numbers; /* with no quotes */
    size_t missing;      /* marks such as NA */
    bool first_quoted;
    bool trailing_empty;
    bool counts_up; /* the fields that are not empty are exactly 0, 1, 2 and so on */
} Fields;

Fields split_fields(Span line, uint8_t separator);

/* Whether the first `empty` fields are empty, and no later one is. */
ALWAYS_INLINE bool is_full_after(const Fields *fields, size_t empty) {
    return fields->filled > 0 && fields->leading_empty == empty &&
           fields->count == empty + fields->filled;
}

/* Whether the line has more than one field, with any of the separators. */
bool has_several_fields(Span line);

typedef struct {
    size_t fields;       /* up to the last that is not empty */
    size_t plain;        /* numbers such as 12, 1.5 or "1,200" */
    size_t with_symbols; /* numbers with a sign or symbol attached, such as $9 */
} NumberCounts;

typedef enum { HEED_QUOTES, IGNORE_QUOTES } Quoting;

/* Counts the fields that a person would read as numbers, after the first `dropped`. */
NumberCounts count_numbers(Span line, uint8_t separator, size_t dropped, Quoting quoting);

/* Counts the consecutive fields, after the first `dropped`, that start with "Unnamed: 0". */
size_t count_unnamed(Span line, uint8_t separator, size_t dropped);

ALWAYS_INLINE Quote quote_line(Span line) {
    const Span text = without_mark(line);
    return quote(text.start, span_size(text));
}

/* Where the field after the first `count` starts, or the line's end if there is none. */
const uint8_t *skip_fields(Span line, uint8_t separator, size_t count);

/* How each row of a text is written. */
typedef struct {
    tetro_layout layout;
    uint32_t labels;   /* the fields to drop from the start of each row */
    uint8_t separator; /* this and `width` affect scanning only if there are labels */
    size_t width;      /* the cells that follow the labels, or 0 if that is not known yet */
} RowForm;

#define UNLABELLED ((RowForm){.layout = TETRO_LAYOUT_BARE})

ALWAYS_INLINE RowForm labelled_form(uint32_t labels, size_t separator_index) {
    return (RowForm){TETRO_LAYOUT_BARE, labels, (uint8_t)SEPARATORS[separator_index], 0};
}

/* Returns a lexer that starts after the line's labels. A line such as "# 1,5,6" may be a comment or
 * a row labelled "# 1". It counts as a row only if exactly `form.width` cells follow the label. */
Lexer lexer_for_row(Span line, RowForm form);

/* Reads the line with lexer_for_row, and returns the lexer with its count and any fault. */
Lexer read_row(Span line, RowForm form);

ALWAYS_INLINE bool found_row(Lexer finished) {
    return finished.fault == LEX_OK && finished.count > 0;
}

#endif
