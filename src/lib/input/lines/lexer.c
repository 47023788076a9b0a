/* Reads the numbers on a line one at a time, and reports anything else that it finds there. */
#include "lib/input/lines/lexer.h"

#include <string.h>

/* ---- Separators ---- */

/* The length of the blank at `at`, or 0. A no-break space is C2 A0 in UTF-8, and A0 in Latin-1. */
static size_t blank_length(const Lexer *lexer, const uint8_t *at) {
    if (*at == ' ' || *at == 0xA0 || (*at == '\t' && !tab_delimits(lexer->layout))) {
        return 1;
    }
    if (*at == '\f' || *at == '\v') {
        return lexer->layout == TETRO_LAYOUT_TOKENS; /* as for scanf */
    }
    return *at == 0xC2 && at + 1 < lexer->end && at[1] == 0xA0 ? 2 : 0;
}

static bool is_delimiter(const Lexer *lexer, uint8_t byte) {
    return byte == ',' || byte == ';' || (byte == '\t' && tab_delimits(lexer->layout));
}

static bool ends_cell(const Lexer *lexer, const uint8_t *at) {
    return at == lexer->end || blank_length(lexer, at) > 0 || is_delimiter(lexer, *at);
}

static const uint8_t *skip_blanks(const Lexer *lexer, const uint8_t *at) {
    size_t length = 0;
    while (at < lexer->end && (length = blank_length(lexer, at)) > 0) {
        at += length;
    }
    return at;
}

static bool starts_comment(const Lexer *lexer, const uint8_t *at) {
    return *at == '#' && (at + 1 == lexer->end || at[1] == '\t' || blank_length(lexer, at + 1) > 0);
}

/* Skips to the next cell that holds something, or to the end. It counts the delimiters on the way,
 * and sets `*empty` to the first empty cell. A cell of just "" is empty too. */
static const uint8_t *skip_gap(const Lexer *lexer, const uint8_t *at, size_t *delimiters,
                               const uint8_t **empty) {
    const uint8_t *const start = at;
    for (;;) {
        const uint8_t *const before_blanks = at;
        at = skip_blanks(lexer, at);
        const bool set_apart = at > before_blanks || (at == start && lexer->count == 0);
        if (at == lexer->end || (set_apart && starts_comment(lexer, at))) {
            return lexer->end;
        }
        const bool quotes = lexer->end - at >= 2 && at[0] == '"' && at[1] == '"';
        if (!quotes && !is_delimiter(lexer, *at)) {
            return at;
        }
        if (!*empty && (quotes || *delimiters > 0 || lexer->count == 0)) {
            *empty = at;
        }
        ++*delimiters;
        at += quotes ? 2 : 1;
    }
}

/* ---- Numbers ---- */

static const uint8_t *skip_digits(const uint8_t *at, const uint8_t *end) {
    while (at < end && is_digit(*at)) {
        at++;
    }
    return at;
}

static int64_t append_digit(int64_t value, int32_t digit) {
    return value >= LEX_HUGE / 10 ? LEX_HUGE : value * 10 + digit;
}

static bool take(const uint8_t **at, const uint8_t *end, uint8_t wanted) {
    const bool found = *at < end && **at == wanted;
    *at += found;
    return found;
}

/* Takes a sign, if there is one. Returns whether it is a minus. */
static bool take_sign(const uint8_t **at, const uint8_t *end) {
    return !take(at, end, '+') && take(at, end, '-');
}

/* Finds the value of a run of digits, of which the first `whole_digits` are the integer part. For
 * 1.25e2, the run is "1.25" and `whole_digits` is 3. It uses no floating point, so it is exact. */
static LexFault evaluate(const uint8_t *at, const uint8_t *end, int64_t whole_digits,
                         int64_t *value) {
    *value = 0;
    for (; at < end; at++) {
        if (*at == '.') {
            continue;
        }
        if (whole_digits > 0) {
            *value = append_digit(*value, *at - '0');
            whole_digits--;
        } else if (*at != '0') {
            return LEX_FRACTION;
        }
    }
    for (; whole_digits > 0 && *value != 0 && *value != LEX_HUGE; whole_digits--) {
        *value = append_digit(*value, 0);
    }
    return LEX_OK;
}

static LexFault read_number(Lexer *lexer, int64_t *value) {
    const uint8_t *const end = lexer->end;
    const uint8_t *at = lexer->at;
    const bool quoted = take(&at, end, '"');
    const bool negative = take_sign(&at, end);

    const uint8_t *const digits = at;
    at = skip_digits(at, end);
    const ptrdiff_t whole_digits = at - digits;
    ptrdiff_t decimals = 0;
    if (take(&at, end, '.')) {
        decimals = skip_digits(at, end) - at;
        at += decimals;
    }
    const uint8_t *const digits_end = at;

    int64_t exponent = 0;
    const bool has_exponent = take(&at, end, 'e') || take(&at, end, 'E');
    if (has_exponent) {
        const bool shrinks = take_sign(&at, end);
        if (at == end || !is_digit(*at)) {
            return LEX_NOT_A_NUMBER;
        }
        for (; at < end && is_digit(*at); at++) {
            exponent = append_digit(exponent, *at - '0');
        }
        exponent = shrinks ? -exponent : exponent;
    }
    if (whole_digits + decimals == 0 || (quoted && !take(&at, end, '"')) || !ends_cell(lexer, at)) {
        return LEX_NOT_A_NUMBER;
    }
    if (decimals == 3 && !has_exponent) {
        return LEX_THREE_DECIMALS;
    }
    const LexFault fault = evaluate(digits, digits_end, whole_digits + exponent, value);
    *value = negative ? -*value : *value;
    lexer->at = at;
    return fault;
}

/* ---- Lines ---- */

Lexer lexer_start(Span line, tetro_layout layout) {
    const uint8_t *const at = without_mark(line).start;
    return (Lexer){.line = line.start, .at = at, .end = line.end, .mark = at, .layout = layout};
}

bool holds_no_cell(Lexer fresh) {
    int64_t value = 0;
    return !lexer_next(&fresh, &value) && fresh.fault == LEX_OK;
}

static bool fail(Lexer *lexer, LexFault fault, const uint8_t *where) {
    lexer->fault = fault;
    lexer->mark = where;
    return false;
}

bool lexer_next(Lexer *lexer, int64_t *value) {
    size_t delimiters = 0;
    const uint8_t *empty = NULL;
    const uint8_t *const gap = lexer->at;
    const uint8_t *const cell = skip_gap(lexer, gap, &delimiters, &empty);
    if (cell == lexer->end) {
        lexer->only_delimiters = lexer->count == 0 && delimiters > 0 && !lexer->after_label;
        return false;
    }
    if (empty) {
        return fail(lexer, LEX_EMPTY_CELL, empty);
    }
    if (lexer->count > 0) {
        const uint8_t *const separator = delimiters > 0 ? skip_blanks(lexer, gap) : gap;
        const uint8_t kind = delimiters > 0 ? *separator : ' ';
        if (lexer->separator && lexer->separator != kind) {
            return fail(lexer, LEX_MIXED_SEPARATORS, separator);
        }
        lexer->separator = kind;
    }
    lexer->at = lexer->mark = cell;
    lexer->fault = read_number(lexer, value);
    lexer->count += lexer->fault == LEX_OK;
    return lexer->fault == LEX_OK;
}

/* ---- The fast path for plain cells ---- */

/* A whole number as numpy.savetxt writes it, such as 4.660000000000000000e+02. */
ALWAYS_INLINE bool read_saved_float(const uint8_t **cell, const uint8_t *end, uint64_t *value) {
    static const uint32_t divisors[] = {1000000000, 100000000, 10000000, 1000000, 100000,
                                        10000,      1000,      100,      10,      1};
    enum { LENGTH = 24, ZEROS_AT = 11 };
    const uint8_t *const at = *cell;
    if (end - at < LENGTH || memcmp(at + ZEROS_AT, "000000000e+0", LENGTH - ZEROS_AT - 1) != 0) {
        return false;
    }
    bool digits_only = is_digit(at[0]) && is_digit(at[LENGTH - 1]);
    uint64_t digits = (uint8_t)(at[0] - '0');
    for (size_t i = 2; i < ZEROS_AT; i++) {
        digits_only &= is_digit(at[i]);
        digits = digits * 10 + (uint8_t)(at[i] - '0');
    }
    if (!digits_only) {
        return false;
    }
    *value = digits / divisors[at[LENGTH - 1] - '0'];
    *cell += LENGTH;
    return digits % divisors[at[LENGTH - 1] - '0'] == 0;
}

ALWAYS_INLINE bool read_plain_cell(const uint8_t **cell, const uint8_t *end, int32_t *value) {
    enum { MOST_DIGITS = 10 };
    const uint32_t negative = *cell < end && **cell == '-';
    const uint8_t *const start = *cell + negative;
    const uint8_t *at = start;
    uint64_t magnitude = 0;
    for (; at < end && is_digit(*at); at++) {
        magnitude = magnitude * 10 + (uint8_t)(*at - '0');
    }
    bool plain = at > start && at - start <= MOST_DIGITS;
    if (at == start + 1 && at < end && *at == '.') {
        at = start;
        plain = read_saved_float(&at, end, &magnitude);
    }
    *cell = at;
    *value = (int32_t)(((uint32_t)magnitude ^ -negative) + negative);
    return plain && magnitude <= INT32_MAX;
}

/* Returns the byte if it is a delimiter, ' ' for any other space or tab, and otherwise 0. */
ALWAYS_INLINE uint8_t separator_kind(const Lexer *lexer, uint8_t byte) {
    if (is_delimiter(lexer, byte)) {
        return byte;
    }
    return byte == ' ' || byte == '\t' ? ' ' : 0;
}

uint32_t lexer_plain_run(Lexer *shared, int32_t *cells, size_t limit) {
    Lexer lexer = *shared;
    uint32_t all_bits = 0;
    while (lexer.at < lexer.end && lexer.count < limit) {
        const uint8_t kind = lexer.count > 0 ? separator_kind(&lexer, *lexer.at) : lexer.separator;
        const uint8_t *at = lexer.at + (lexer.count > 0);
        int32_t value = 0;
        if ((lexer.count > 0 && (!kind || (lexer.separator && lexer.separator != kind))) ||
            !read_plain_cell(&at, lexer.end, &value) ||
            (at < lexer.end && !separator_kind(&lexer, *at))) {
            break;
        }
        lexer.separator = kind;
        lexer.at = at;
        cells[lexer.count++] = value;
        all_bits |= (uint32_t)value;
    }
    *shared = lexer;
    return all_bits;
}

uint32_t lexer_cells(Lexer *lexer, int32_t *cells, size_t limit) {
    uint32_t all_bits = cells ? lexer_plain_run(lexer, cells, limit) : 0;
    for (int64_t value = 0; lexer->at < lexer->end && lexer_next(lexer, &value);) {
        if (lexer->count > limit || value != (int32_t)value) {
            lexer->fault = lexer->count > limit ? LEX_TOO_MANY : LEX_OUT_OF_RANGE;
            lexer->count--;
            break;
        }
        all_bits |= (uint32_t)value;
        if (cells) {
            cells[lexer->count - 1] = (int32_t)value;
            all_bits |= lexer_plain_run(lexer, cells, limit);
        }
    }
    return all_bits;
}

/* ---- What is wrong with a line ---- */

static const char *separator_name(uint8_t separator) {
    switch (separator) {
    case ',': return "commas";
    case ';': return "semicolons";
    case '\t': return "tabs";
    default: return "blanks";
    }
}

/* The end of the cell at `at`; separators inside quotes are part of it. */
static const uint8_t *cell_end(const Lexer *lexer, const uint8_t *at) {
    if (at < lexer->end && *at == '"') {
        const uint8_t *const close = memchr(at + 1, '"', (size_t)(lexer->end - at - 1));
        at = close ? close : at;
    }
    while (!ends_cell(lexer, at)) {
        uint32_t code_point = 0;
        const size_t length = utf8_decode(at, (size_t)(lexer->end - at), &code_point);
        at += MAX(length, 1);
    }
    return at;
}

static bool starts_like_nested_list(Span text) {
    const uint8_t *at = text.start;
    size_t brackets = 0;
    for (; at < text.end && (*at == '[' || *at == ' '); at++) {
        brackets += *at == '[';
    }
    return brackets > 0 && starts_like_number((Span){at, text.end});
}

bool lexer_explain(const Lexer *lexer, uint64_t line, Fault *fault) {
    const uint8_t *const mark = lexer->mark;
    const uint64_t column = lexer_column(lexer);
    const size_t size = (size_t)(cell_end(lexer, mark) - mark);
    const Quote cell = quote(mark, size);
    switch (lexer->fault) {
    case LEX_FRACTION: return fault_at(fault, line, column, "%s is not a whole number", cell.text);
    case LEX_THREE_DECIMALS:
        return fault_at(fault, line, column,
                        "%s is ambiguous: the point may separate thousands, or start a fraction",
                        cell.text);
    case LEX_EMPTY_CELL: return fault_at(fault, line, column, "a cell is empty");
    case LEX_MIXED_SEPARATORS:
        return fault_at(fault, line, column,
                        "the line mixes %s and %s as separators; write numbers with no thousands "
                        "separator or decimal comma",
                        separator_name(lexer->separator),
                        separator_name(is_delimiter(lexer, *mark) ? *mark : ' '));
    case LEX_OUT_OF_RANGE:
        return fault_at(fault, line, column, "%s is out of the 32-bit range", cell.text);
    case LEX_TOO_MANY:
        return fault_at(fault, line, column, "more cells than the limit of %d columns",
                        TETRO_MAX_COLS);
    default: break;
    }
    fault_at(fault, line, column, "%s is not a number", cell.text);
    if (memchr(mark, '\0', size) && line == 1) {
        fault_append(fault,
                     "; if this is UTF-16 with no byte-order mark, or UTF-32, save it as UTF-8");
    } else if (starts_like_nested_list((Span){mark, lexer->end})) {
        fault_append(fault, "; this is a nested list: write one row a line, with no brackets");
    } else if (starts_with((Span){mark + (size > 0 && *mark == '"'), lexer->end}, "\xE2\x88\x92")) {
        fault_append(fault, "; write a plain minus, \"-\", in place of U+2212");
    } else if (size > 0 && *mark == '|') {
        fault_append(fault, "; separate cells with commas, semicolons, tabs or blanks");
    } else if (size > 0 && *mark == '"' && memchr(mark, ',', size) &&
               starts_like_number((Span){mark, lexer->end})) {
        fault_append(fault, "; write it with no thousands separator or decimal comma");
    }
    return false;
}

bool starts_like_number(Span text) {
    const uint8_t *at = text.start;
    const uint8_t *const end = text.end;
    take(&at, end, '"');
    take_sign(&at, end);
    take(&at, end, '.');
    return at < end && is_digit(*at);
}

/* Delimiters at the end of the line, or in a comment, do not count. */
static bool has_delimited_cells(const Lexer *lexer) {
    const uint8_t *at = lexer->at;
    while (at < lexer->end && !is_delimiter(lexer, *at) && !starts_comment(lexer, at)) {
        at++;
    }
    size_t delimiters = 0;
    const uint8_t *empty = NULL;
    return skip_gap(lexer, at, &delimiters, &empty) < lexer->end;
}

/* Whether any cell starts like a number. "Col 1,Col 2" has two cells, and neither does. */
static bool has_number_cell(const Lexer *lexer) {
    const bool delimited = has_delimited_cells(lexer);
    for (const uint8_t *at = lexer->at; at < lexer->end; at += at < lexer->end) {
        at = skip_blanks(lexer, at);
        if (starts_like_number((Span){at, lexer->end})) {
            return true;
        }
        while (at < lexer->end && !(delimited ? is_delimiter(lexer, *at) : ends_cell(lexer, at))) {
            at++;
        }
    }
    return false;
}

/* Outside a table, a title such as "Test 3 of 10" may have a few numbers. A line with four or more
 * is too likely to be a damaged row. */
bool is_title(const Lexer *fresh) {
    if (fresh->layout == TETRO_LAYOUT_BARE) {
        return !has_number_cell(fresh);
    }
    size_t delimiters = 0;
    const uint8_t *empty = NULL;
    size_t digit_runs = 0;
    for (const uint8_t *at = fresh->at; at < fresh->end; at++) {
        digit_runs += is_digit(*at) && (at == fresh->at || !is_digit(at[-1]));
    }
    return digit_runs < 4 &&
           !starts_like_number((Span){skip_gap(fresh, fresh->at, &delimiters, &empty), fresh->end});
}
