#include "input/lines.h"

#include "core/text.h"
#include "input/cutter.h"

static bool reserve_lines(Lines *lines, Scan *scan) {
    enum { SPARE_LINES = 4 * LINES_PAST_LIMIT };
    if (!buffer_reserve(&lines->lines, (lines->count + SPARE_LINES) * sizeof(Line))) {
        return false;
    }
    Line *const table = lines->lines.data;
    scan->lines = table + lines->count;
    scan->lines_limit = table + lines->lines.capacity / sizeof(Line) - LINES_PAST_LIMIT;
    return true;
}

/* A guess from what follows the line's first number. A wrong one only costs time. */
static uint8_t likely_delimiter(const Lines *lines, size_t at) {
    const size_t end = MIN(at + 4, lines->size - 1);
    while (at < end && is_digit(lines->text[at])) {
        at++;
    }
    const uint8_t byte = lines->text[at];
    return byte == ',' || (byte == '\t' && tab_delimits(lines->layout)) ? byte : 0;
}

/* With mixed separators, cells before the fault may be parts of numbers: only the last in
 * "5 6 1,000", but any in "1,000,000 5". */
static size_t count_sound_cells(const Lexer *lexer) {
    if (lexer->fault != LEX_MIXED_SEPARATORS) {
        return lexer->count;
    }
    return lexer->separator == ' ' ? lexer->count - 1 : 0;
}

static bool lex_line(Lines *lines, const Routines *routines, Scan *scan, size_t cell_limit) {
    const size_t end = find_line_end(scan->text, scan->at, scan->size);
    const size_t first = (size_t)(scan->cells - (uint16_t *)lines->narrow.data);
    const size_t most_cells = MIN((end - scan->at) / 2 + 1, cell_limit);
    if (!buffer_reserve(&lines->wide, (first + most_cells) * sizeof(int32_t))) {
        return false;
    }
    int32_t *const cells = (int32_t *)lines->wide.data + first;
    Lexer lexer = lexer_start(scan->text + scan->at, end - scan->at, lines->layout);
    const CellStore store = {cells, routines, scan->text + scan->size};
    const bool wide = lexer_cells(&lexer, &store, cell_limit) > NARROW_MAX;
    const size_t count = count_sound_cells(&lexer);
    for (size_t i = 0; !wide && i < count; i++) {
        scan->cells[i] = (uint16_t)cells[i];
    }
    const bool odd =
        lexer.fault != LEX_OK || (lexer.only_delimiters && tab_delimits(lines->layout));
    const uint32_t flags = (wide ? LINE_WIDE : 0U) | (odd ? LINE_ODD : 0U);
    *scan->lines++ = (Line){(uint32_t)end, (uint32_t)count | flags};
    lines->has_wide |= wide;
    scan->cells += count;
    scan->at = next_line_start(scan->text, scan->size, end);
    return true;
}

/* Copies the narrow lines among the wide ones, so that any run of lines has one type. */
static bool widen_narrow_lines(Lines *lines, size_t cell_count) {
    if (!buffer_reserve(&lines->wide, cell_count * sizeof(int32_t))) {
        return false;
    }
    const uint16_t *narrow = lines->narrow.data;
    int32_t *wide = lines->wide.data;
    for (size_t index = 0; index < lines->count; index++) {
        const uint32_t shape = line_table(lines)[index].shape;
        const size_t count = shape & LINE_COUNT_MASK;
        for (size_t i = 0; !(shape & LINE_WIDE) && i < count; i++) {
            wide[i] = narrow[i];
        }
        narrow += count;
        wide += count;
    }
    return true;
}

bool scan_text(Lines *lines, const Routines *routines, tetro_layout layout, const uint8_t *text,
               size_t size) {
    lines->text = text;
    lines->size = size;
    lines->layout = layout;
    lines->count = 0;
    lines->has_wide = false;
    if (!buffer_reserve(&lines->narrow, (size / 2 + 1) * sizeof(uint16_t))) {
        return false;
    }
    const size_t cell_limit = layout == TETRO_LAYOUT_TOKENS ? SIZE_MAX : TETRO_MAX_COLS;
    Scan scan = {.text = text, .size = size, .cells = lines->narrow.data};
    bool scanner_stopped_here = false;
    uint8_t delimiter = 0;
    while (scan.at < size) {
        if (!reserve_lines(lines, &scan)) {
            return false;
        }
        const uint8_t guess = likely_delimiter(lines, scan.at);
        if (routines->scan && (!scanner_stopped_here || guess != delimiter)) {
            delimiter = guess;
            routines->scan(&scan, (Dialect){delimiter, !tab_delimits(lines->layout)});
            scanner_stopped_here = true;
        } else if (lex_line(lines, routines, &scan, cell_limit)) {
            scanner_stopped_here = false;
        } else {
            return false;
        }
        lines->count = (size_t)(scan.lines - line_table(lines));
    }
    return !lines->has_wide ||
           widen_narrow_lines(lines, (size_t)(scan.cells - (uint16_t *)lines->narrow.data));
}

void lines_free(Lines *lines) {
    buffer_free(&lines->narrow);
    buffer_free(&lines->wide);
    buffer_free(&lines->lines);
}

Lexer lexer_for_line(const Lines *lines, size_t index) {
    const Line *const table = line_table(lines);
    const size_t end = table[index].end;
    const size_t start = index == 0 ? 0 : next_line_start(lines->text, end, table[index - 1].end);
    return lexer_start(lines->text + start, end - start, lines->layout);
}
