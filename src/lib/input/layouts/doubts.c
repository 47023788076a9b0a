#include "lib/input/layouts/doubts.h"

#include <inttypes.h>
#include <string.h>

enum { SHORTEST_COUNT = 4 };

static size_t count_quotes(const Lexer *lexer) {
    size_t count = 0;
    for (const uint8_t *at = lexer->at; (at = memchr(at, '"', (size_t)(lexer->end - at))); at++) {
        count++;
    }
    return count;
}

static void watch_first_row(const LineCursor *cursor, const Lexer *lexer, Suspicions *suspicions) {
    const size_t cols = (size_t)cursor->framer->header.cols;
    size_t counted = 0;
    while (counted < cols && cell_at(cursor->lines, cursor->cell + counted) == (int32_t)counted) {
        counted++;
    }
    const int32_t first_cell = cell_at(cursor->lines, cursor->cell);
    const Lexer whole = lexer_start((Span){lexer->line, lexer->end}, TETRO_LAYOUT_BARE);
    const Fields labels = split_fields((Span){whole.at, lexer->at}, lexer->separator);
    *suspicions = (Suspicions){
        .row_counts = counted == cols && cols >= SHORTEST_COUNT,
        .row_quoted = count_quotes(lexer) >= 2 * cols,
        .row_unlabelled = lexer->after_label && labels.filled == 0,
        .column_counts = first_cell == 0 || first_cell == 1,
        .column_quoted = true,
        .first_cell = first_cell,
    };
}

void watch_row(const LineCursor *cursor, int64_t row) {
    Suspicions *const suspicions = &cursor->framer->bare.suspicions;
    Lexer lexer = lexer_for_line(cursor->lines, cursor->index);
    if (row == 0) {
        watch_first_row(cursor, &lexer, suspicions);
    }
    const size_t quotes = count_quotes(&lexer);
    int64_t value = 0;
    lexer_next(&lexer, &value);
    const bool first_alone_quoted =
        *lexer.mark == '"' && quotes == 2 && cursor->framer->header.cols > 1;
    suspicions->column_counts &= value == suspicions->first_cell + row;
    suspicions->column_quoted &= first_alone_quoted || (row == 0 && suspicions->row_quoted);
    suspicions->row_quoted &= row == 0 || quotes == 0 || first_alone_quoted;
}

/* Only the table's last row matters, so this looks at each chunk's last. */
void watch_for_totals(const LineCursor *cursor) {
    static const char *const names[] = {"total", "totals", "grand total", "sum", "all"};
    size_t index = cursor->lines->count;
    while (index > 0 && (line_table(cursor->lines)[index - 1].shape & LINE_COUNT_MASK) == 0) {
        index--;
    }
    if (index == 0 || cursor->lines->form.labels == 0) {
        return;
    }
    const Lexer lexer = lexer_for_line(cursor->lines, index - 1);
    Span label = {lexer.line + (*lexer.line == '"'), lexer.at};
    while (label.end > label.start && strchr("\"" SEPARATORS, label.end[-1])) {
        label.end--;
    }
    uint64_t *const totals_line = &cursor->framer->bare.totals_line;
    *totals_line = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (spells_in_any_case(label, names[i])) {
            *totals_line = cursor->framer->lines_before + index;
        }
    }
}

static const char *doubt_about_first_row(const Suspicions *suspicions) {
    if (suspicions->row_counts) {
        return "counts up from 0";
    }
    if (suspicions->row_quoted) {
        return "alone is quoted";
    }
    return suspicions->row_unlabelled ? "has no label" : NULL;
}

static const char *doubt_about_first_column(const Framer *framer) {
    const Suspicions *const suspicions = &framer->bare.suspicions;
    if (framer->bare.preamble.corner > 0) {
        return "has no heading";
    }
    if (suspicions->column_counts && framer->header.rows >= SHORTEST_COUNT) {
        return "counts up by one";
    }
    return suspicions->column_quoted && framer->header.rows > 1 ? "alone is quoted" : NULL;
}

/* A warning names only a flag that would leave some cells. */
void warn_of_doubts(const Framer *framer, Items *items) {
    const Preamble *const preamble = &framer->bare.preamble;
    const Header *const header = &framer->header;
    const char *const row_doubt = doubt_about_first_row(&framer->bare.suspicions);
    const char *const column_doubt = doubt_about_first_column(framer);
    Fault warning;
    if (row_doubt && !preamble->skips.lines_given && header->rows > 1) {
        fault_at(&warning, header->line, 1,
                 "the first row %s, but is summed as cells; if it holds headings, use "
                 "--skip-lines %" PRIu64,
                 row_doubt, header->line);
        items_add_fault(items, ITEM_WARNING, header->line, &warning);
    }
    if (column_doubt && !preamble->skips.cols_given && preamble->form.labels == 0 &&
        header->cols > 1) {
        fault_at(&warning, header->line, 1,
                 "the first column %s, but is summed as cells; if it holds labels, use "
                 "--skip-cols %zu",
                 column_doubt, MAX(preamble->corner, 1));
        items_add_fault(items, ITEM_WARNING, header->line, &warning);
    }
    if (framer->bare.totals_line > 0) {
        fault_at(&warning, framer->bare.totals_line, 1,
                 "the last row is labelled like totals, but is summed as cells");
        items_add_fault(items, ITEM_WARNING, warning.line, &warning);
    }
}

void warn_of_commented_row(LineCursor *cursor) {
    Framer *const framer = cursor->framer;
    if (cursor->lines->commented_row > 0 && !framer->bare.warned_of_comment &&
        cursor->lines->commented_row <= cursor->index) {
        Fault warning;
        fault_at(&warning, framer->lines_before + cursor->lines->commented_row, 1,
                 "this line starts like a comment, but is read as a row with a label");
        items_add_fault(cursor->items, ITEM_WARNING, warning.line, &warning);
        framer->bare.warned_of_comment = true;
    }
}
