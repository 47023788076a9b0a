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
    LEX_OUT_OF_RANGE, /* only lexer_cells reports this fault and the next */
    LEX_TOO_MANY
} LexFault;

/* A number of 19 digits or more, which no sum can have, is read as this value with its sign. */
#define LEX_HUGE INT64_C(1000000000000000000)

typedef struct {
    const uint8_t *line;
    const uint8_t *at;
    const uint8_t *end;
    const uint8_t *mark; /* where the last number, or the fault, starts */
    size_t count;        /* of the numbers so far */
    uint8_t separator;   /* the line's delimiter (comma, semicolon or tab), ' ' for blanks, or 0 */
    tetro_layout layout;
    bool after_label;     /* a label was skipped, so the line is a row even if no cell follows */
    bool only_delimiters; /* the line had delimiters but no number */
    LexFault fault;
} Lexer;

/* Whether a tab is a delimiter, like a comma, so that two tabs enclose an empty cell. */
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

/* Whether the line has only separators and a comment. The lexer must not have read anything. */
bool holds_no_cell(Lexer fresh);

/* The same, for a line of a table. */
ALWAYS_INLINE bool is_blank_or_comment(Span line) {
    return holds_no_cell(lexer_start(line, TETRO_LAYOUT_BARE));
}

/* Returns false at the end of the line or at a fault. */
bool lexer_next(Lexer *lexer, int64_t *value);

/* Reads cells until the line ends or has a fault. More than `limit` cells is a fault. They are
 * stored in `cells` unless it is null, and the caller must make room for them. Returns the bitwise
 * OR of the cells, and leaves their number in `lexer->count`. */
uint32_t lexer_cells(Lexer *lexer, int32_t *cells, size_t limit);

/* The fast path of lexer_cells, for cells such as 12 or -7 with one separator byte between. */
uint32_t lexer_plain_run(Lexer *shared, int32_t *cells, size_t limit);

ALWAYS_INLINE uint64_t lexer_column(const Lexer *lexer) {
    return (uint64_t)(lexer->mark - lexer->line) + 1;
}

/* Writes the error message for `lexer->fault` to `fault`. Always returns false. */
bool lexer_explain(const Lexer *lexer, uint64_t line, Fault *fault);

bool starts_like_number(Span text);

/* Whether a line that is not all numbers may be skipped as a title, outside a grid. */
bool is_title(const Lexer *fresh);

#endif
