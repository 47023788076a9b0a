/* The scalar lexer. It reads a line of numbers in any spelling that tetro accepts, and says what is
 * wrong with any other line. */
#ifndef LIB_INPUT_LINES_LEXER_H
#define LIB_INPUT_LINES_LEXER_H

#include "lib/core/fault.h"
#include "lib/core/text.h"

typedef enum {
    LEX_OK,
    LEX_NOT_A_NUMBER,
    LEX_FRACTION,
    LEX_THREE_DECIMALS,
    LEX_EMPTY_CELL,
    LEX_MIXED_SEPARATORS,
    LEX_OUT_OF_RANGE, /* these two only from lexer_cells */
    LEX_TOO_MANY
} LexFault;

/* A number with more digits than any sum can have reads as this, with its sign. */
#define LEX_HUGE INT64_C(1000000000000000000)

typedef struct {
    const uint8_t *line;
    const uint8_t *at;
    const uint8_t *end;
    const uint8_t *mark; /* where the last number, or the fault, starts */
    size_t count;        /* of the numbers so far */
    uint8_t separator;   /* the line's kind: a delimiter, ' ' for blanks, or 0 while unknown */
    tetro_layout layout;
    bool after_label;     /* so the line is a row, even if no cell follows */
    bool only_delimiters; /* the line had delimiters but no number */
    LexFault fault;
} Lexer;

/* Whether a tab is like a comma, and not a blank. */
ALWAYS_INLINE bool tab_delimits(tetro_layout layout) {
    return layout == TETRO_LAYOUT_BARE || layout == TETRO_LAYOUT_BLOCKS;
}

/* Skips byte-order marks. Any line may start with one, since users concatenate files. */
ALWAYS_INLINE Span without_mark(Span line) {
    while (starts_with(line, "\xEF\xBB\xBF")) {
        line.start += 3;
    }
    return line;
}

/* `line` excludes its terminator. */
Lexer lexer_start(Span line, tetro_layout layout);

/* Whether the line has only blanks, separators and a comment. `fresh` has read nothing yet. */
bool holds_no_cell(Lexer fresh);

/* The same, for a line of a table. */
ALWAYS_INLINE bool is_blank_or_comment(Span line) {
    return holds_no_cell(lexer_start(line, TETRO_LAYOUT_BARE));
}

/* Returns false at the end of the line or at a fault. */
bool lexer_next(Lexer *lexer, int64_t *value);

/* Reads the line's cells up to a fault. A cell after the first `limit` is a fault. `cells` is null,
 * or has room for all that the line can hold, or for the limit. Returns the OR of the cells;
 * `lexer->count` is then their number. */
uint32_t lexer_cells(Lexer *lexer, int32_t *cells, size_t limit);

/* The fast path of lexer_cells. It takes plain cells for as long as they are one byte apart. */
uint32_t lexer_plain_run(Lexer *shared, int32_t *cells, size_t limit);

ALWAYS_INLINE uint64_t lexer_column(const Lexer *lexer) {
    return (uint64_t)(lexer->mark - lexer->line) + 1;
}

/* Says what the lexer's fault is. Returns false. */
bool lexer_explain(const Lexer *lexer, uint64_t line, Fault *fault);

bool starts_like_number(Span text);

/* Whether a line that is not all numbers may be skipped as a title, outside a grid. */
bool is_title(const Lexer *fresh);

#endif
