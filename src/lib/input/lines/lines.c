/* Converts a chunk of text to cells, line by line. Each line goes to the fastest scanner that takes
 * it, or else to the lexer. */
#include "lib/input/lines/lines.h"

#include <inttypes.h>
#include <string.h>

static bool reserve_lines(Lines *lines, Scan *scan) {
    enum { SPARE_LINES = 4 * LINES_PAST_LIMIT };
    if (!buffer_reserve(&lines->lines, (lines->count + SPARE_LINES) * sizeof(Line))) {
        return false;
    }
    Line *const records = lines->lines.data;
    scan->lines = records + lines->count;
    scan->lines_limit = records + lines->lines.capacity / sizeof(Line) - LINES_PAST_LIMIT;
    return true;
}

/* Guesses the delimiter from the byte after the first number. A wrong guess only costs time. */
static uint8_t likely_delimiter(const Lines *lines, const Scan *scan) {
    if (lines->form.labels > 0) {
        return lines->form.separator == ' ' ? 0 : lines->form.separator;
    }
    size_t at = scan->at;
    const size_t end = MIN(at + sizeof "-2147483648.000000", scan->size - 1);
    while (at < end &&
           (is_digit(scan->text[at]) || scan->text[at] == '-' || scan->text[at] == '.')) {
        at++;
    }
    const uint8_t byte = scan->text[at];
    return byte == ',' || byte == ';' || (byte == '\t' && tab_delimits(lines->form.layout)) ? byte
                                                                                            : 0;
}

/* Whether the line is certainly not a comment, and has a number after its labels. */
static bool is_plain_labelled_row(Span line, const uint8_t *cells) {
    const uint8_t *const number = cells + (cells < line.end && *cells == ' ');
    return number < line.end && (is_digit(*number) || *number == '-') &&
           (*line.start == '"' ||
            (*line.start >= '0' && *line.start != ';' && *line.start < 0x80) ||
            !is_blank_or_comment(line));
}

/* Makes the scan read a copy of the text that has no labels. A line that needs the lexer is copied
 * as "?", which stops the scanners. */
static bool drop_labels(Lines *lines, Scan *scan) {
    if (!buffer_reserve(&lines->unlabelled, lines->size + 1)) {
        return false;
    }
    const uint8_t *const text = lines->text;
    const bool has_returns = memchr(text, '\r', lines->size);
    uint8_t *copy = lines->unlabelled.data;
    for (size_t at = 0, count = 0; at < lines->size; count++) {
        const uint8_t *const lf = has_returns ? NULL : memchr(text + at, '\n', lines->size - at);
        const size_t end = lf ? (size_t)(lf - text) : find_line_end(text, at, lines->size);
        if (!buffer_reserve(&lines->ends, (count + 1) * sizeof(uint32_t))) {
            return false;
        }
        ((uint32_t *)lines->ends.data)[count] = (uint32_t)end;
        const Span line = without_mark((Span){text + at, text + end});
        const uint8_t *const cells = skip_fields(line, lines->form.separator, lines->form.labels);
        if (is_plain_labelled_row(line, cells)) {
            memcpy(copy, cells, (size_t)(line.end - cells));
            copy += line.end - cells;
        } else if (end > at) {
            *copy++ = '?';
        }
        *copy++ = '\n';
        at = next_line_start(text, lines->size, end);
    }
    scan->text = lines->unlabelled.data;
    scan->size = (size_t)(copy - scan->text);
    return true;
}

/* How many cells before a fault can be trusted. Mixed separators may be thousands separators, so in
 * "5 6 1,000" only 5 and 6 count, and in "1,000,000 5" nothing does. */
static size_t count_trusted_cells(const Lexer *lexer) {
    if (lexer->fault != LEX_MIXED_SEPARATORS) {
        return lexer->count;
    }
    return lexer->separator == ' ' ? lexer->count - 1 : 0;
}

static bool lex_line(Lines *lines, Scan *scan) {
    const size_t cell_limit = lines->form.layout == TETRO_LAYOUT_TOKENS ? SIZE_MAX : TETRO_MAX_COLS;
    const size_t end = find_line_end(scan->text, scan->at, scan->size);
    const size_t first = scan->cell_count;
    const bool labelled = lines->form.labels > 0;
    const Span line =
        labelled ? line_text(lines, lines->count) : (Span){scan->text + scan->at, scan->text + end};
    const size_t most_cells = MIN(span_size(line) / 2 + 1, cell_limit);
    if (!buffer_reserve(&lines->cells32, (first + most_cells) * sizeof(int32_t))) {
        return false;
    }
    int32_t *const cells = (int32_t *)lines->cells32.data + first;
    Lexer lexer = lexer_for_row(line, lines->form);
    const bool needs_32_bits = lexer_cells(&lexer, cells, cell_limit) > NARROW_MAX;
    const size_t count = count_trusted_cells(&lexer);
    for (size_t i = 0; !needs_32_bits && i < count; i++) {
        scan->narrow[first + i] = (uint16_t)cells[i];
    }
    const bool malformed = lexer.fault != LEX_OK || (lexer.after_label && count == 0) ||
                           (lexer.only_delimiters && tab_delimits(lines->form.layout));
    if (lexer.after_label && !lines->commented_row && is_blank_or_comment(line)) {
        lines->commented_row = lines->count + 1;
    }
    const uint32_t flags = (needs_32_bits ? LINE_32_BIT : 0U) | (malformed ? LINE_MALFORMED : 0U);
    *scan->lines++ = (Line){(uint32_t)end, (uint32_t)count | flags};
    lines->has_32_bit |= needs_32_bits;
    scan->cell_count += count;
    scan->at = next_line_start(scan->text, scan->size, end);
    return true;
}

/* Copies the narrow lines' cells to the 32-bit array, so that it holds those of every line. */
static bool widen_narrow_lines(Lines *lines, size_t cell_count) {
    if (!buffer_reserve(&lines->cells32, cell_count * sizeof(int32_t))) {
        return false;
    }
    const uint16_t *narrow = lines->narrow.data;
    int32_t *cells32 = lines->cells32.data;
    for (size_t index = 0; index < lines->count; index++) {
        const uint32_t shape = line_records(lines)[index].shape;
        const size_t count = shape & LINE_COUNT_MASK;
        for (size_t i = 0; !(shape & LINE_32_BIT) && i < count; i++) {
            cells32[i] = narrow[i];
        }
        narrow += count;
        cells32 += count;
    }
    return true;
}

/* The scanner that took the last line is tried first. While all of them fail, they are tried less
 * and less often. */
typedef struct {
    size_t first_scanner;
    size_t lines_to_lex; /* before the scanners are tried again */
    size_t back_off;     /* the next `lines_to_lex`, if they all fail again */
} ScannerChoice;

/* Returns false if memory ran out. If no scanner takes the line, `scan->at` stays where it is. */
static bool try_scanners(Lines *lines, const Routines *routines, Scan *scan,
                         ScannerChoice *choice) {
    /* The 32-bit scanners need a buffer twice the size of the text. To save that memory, they are
     * not used on a text larger than this. */
    enum { LARGEST_32_BIT_TEXT = 32 << 20 };
    const size_t end = scan->size <= LARGEST_32_BIT_TEXT ? SCANNER_COUNT : NARROW_SCANNER + 1;
    const Dialect dialect = {likely_delimiter(lines, scan), !tab_delimits(lines->form.layout)};
    const size_t start = scan->at;
    for (size_t index = choice->first_scanner; index < end; index++) {
        if (index != NARROW_SCANNER &&
            !buffer_reserve(&lines->cells32, (scan->size / 2 + 1) * sizeof(int32_t))) {
            return false;
        }
        scan->cells32 = lines->cells32.data;
        routines->scanners[index](scan, dialect);
        if (scan->at > start) {
            lines->has_32_bit |= index != NARROW_SCANNER;
            *choice = (ScannerChoice){.first_scanner = index};
            return true;
        }
    }
    /* A longer back-off wastes fewer tries, but lexes more lines that a scanner could take. */
    enum { LONGEST_BACK_OFF = 32 };
    choice->lines_to_lex = choice->back_off;
    choice->back_off = MIN(2 * choice->back_off + 1, LONGEST_BACK_OFF);
    return true;
}

bool scan_text(Lines *lines, const Routines *routines, RowForm form, const uint8_t *text,
               size_t size) {
    lines->text = text;
    lines->size = size;
    lines->form = form;
    lines->commented_row = 0;
    lines->count = 0;
    lines->has_32_bit = false;
    if (!buffer_reserve(&lines->narrow, (size / 2 + 1) * sizeof(uint16_t))) {
        return false;
    }
    Scan scan = {.text = text, .size = size, .narrow = lines->narrow.data};
    if (form.labels > 0 && !drop_labels(lines, &scan)) {
        return false;
    }
    ScannerChoice choice = {.lines_to_lex = routines->scanners[0] ? 0 : SIZE_MAX};
    while (scan.at < scan.size) {
        const size_t start = scan.at;
        if (!reserve_lines(lines, &scan)) {
            return false;
        }
        if (choice.lines_to_lex > 0) {
            choice.lines_to_lex--;
        } else if (!try_scanners(lines, routines, &scan, &choice)) {
            return false;
        }
        if (scan.at == start && !lex_line(lines, &scan)) {
            return false;
        }
        lines->count = (size_t)(scan.lines - line_records(lines));
    }
    return !lines->has_32_bit || widen_narrow_lines(lines, scan.cell_count);
}

void lines_free(Lines *lines) {
    buffer_free(&lines->narrow);
    buffer_free(&lines->cells32);
    buffer_free(&lines->lines);
    buffer_free(&lines->unlabelled);
    buffer_free(&lines->ends);
}

static size_t line_end(const Lines *lines, size_t index) {
    return lines->form.labels > 0 ? ((const uint32_t *)lines->ends.data)[index]
                                  : line_records(lines)[index].end;
}

Span line_text(const Lines *lines, size_t index) {
    const size_t end = line_end(lines, index);
    const size_t start =
        index == 0 ? 0 : next_line_start(lines->text, end, line_end(lines, index - 1));
    return (Span){lines->text + start, lines->text + end};
}

Lexer lexer_for_line(const LineCursor *cursor) {
    return lexer_for_row(line_text(cursor->lines, cursor->index), cursor->lines->form);
}

bool explain_bad_row(const LineCursor *cursor, uint64_t row, uint64_t cols, Fault *fault) {
    const uint64_t line = line_number(cursor);
    Lexer lexer = lexer_for_line(cursor);
    Lexer first_extra = lexer;
    lexer_cells(&lexer, NULL, TETRO_MAX_COLS);
    if (lexer.fault != LEX_OK) {
        return lexer_explain(&lexer, line, fault);
    }
    lexer_cells(&first_extra, NULL, (size_t)cols);
    const uint64_t column =
        lexer.count > cols ? lexer_column(&first_extra) : (uint64_t)(lexer.at - lexer.line) + 1;
    return fault_at(fault, line, column, "row %" PRIu64 " has %zu cell%s, expected %" PRIu64, row,
                    lexer.count, plural(lexer.count), cols);
}
