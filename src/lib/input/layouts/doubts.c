/* Rows and columns of a table that only look like headings, labels or totals. They are summed as
 * cells, with a warning. */
#include "lib/input/layouts/table.h"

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

static void watch_first_row(const LineCursor *cursor, const Lexer *lexer, size_t cols,
                            Doubts *doubts) {
    size_t counted = 0;
    while (counted < cols && cell_at(cursor->lines, cursor->cell + counted) == (int32_t)counted) {
        counted++;
    }
    const int32_t first_cell = cell_at(cursor->lines, cursor->cell);
    const Lexer whole = lexer_start((Span){lexer->line, lexer->end}, TETRO_LAYOUT_BARE);
    const Fields labels = split_fields((Span){whole.at, lexer->at}, lexer->separator);
    *doubts = (Doubts){
        .row_counts = counted == cols && cols >= SHORTEST_COUNT,
        .row_quoted = count_quotes(lexer) >= 2 * cols,
        .row_unlabelled = lexer->after_label && labels.filled == 0,
        .column_counts = first_cell == 0 || first_cell == 1,
        .column_quoted = true,
        .first_cell = first_cell,
    };
}

void watch_row(Doubts *doubts, const LineCursor *cursor, int64_t row) {
    const size_t cols = (size_t)row_width(cursor);
    Lexer lexer = lexer_for_line(cursor);
    if (row == 0) {
        watch_first_row(cursor, &lexer, cols, doubts);
    }
    const size_t quotes = count_quotes(&lexer);
    int64_t value = 0;
    lexer_next(&lexer, &value);
    const bool first_alone_quoted = *lexer.mark == '"' && quotes == 2 && cols > 1;
    doubts->column_counts &= value == doubts->first_cell + row;
    doubts->column_quoted &= first_alone_quoted || (row == 0 && doubts->row_quoted);
    doubts->row_quoted &= row == 0 || quotes == 0 || first_alone_quoted;
}

/* Only the table's last row matters, so this looks at each chunk's last. */
void watch_for_totals(Doubts *doubts, const LineCursor *cursor) {
    static const char *const names[] = {"total", "totals", "grand total", "sum", "all"};
    size_t index = cursor->lines->count;
    while (index > 0 && (line_table(cursor->lines)[index - 1].shape & LINE_COUNT_MASK) == 0) {
        index--;
    }
    if (index == 0 || cursor->lines->form.labels == 0) {
        return;
    }
    const Lexer lexer = lexer_for_row(line_text(cursor->lines, index - 1), cursor->lines->form);
    Span label = {lexer.line + (*lexer.line == '"'), lexer.at};
    while (label.end > label.start && strchr("\"" SEPARATORS, label.end[-1])) {
        label.end--;
    }
    doubts->totals_line = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (spells_in_any_case(label, names[i])) {
            doubts->totals_line = cursor->lines_before + index;
        }
    }
}

static const char *doubt_about_first_row(const Doubts *doubts) {
    if (doubts->row_counts) {
        return "counts up from 0";
    }
    if (doubts->row_quoted) {
        return "alone is quoted";
    }
    return doubts->row_unlabelled ? "has no label" : NULL;
}

static const char *doubt_about_first_column(const Table *table) {
    const Doubts *const doubts = &table->doubts;
    if (table->corner > 0) {
        return "has no heading";
    }
    if (doubts->column_counts && table->rows >= SHORTEST_COUNT) {
        return "counts up by one";
    }
    return doubts->column_quoted && table->rows > 1 ? "alone is quoted" : NULL;
}

/* A warning names only a flag that would leave some cells. */
void warn_of_doubts(const Table *table, Sink *sink) {
    const char *const row_doubt = doubt_about_first_row(&table->doubts);
    const char *const column_doubt = doubt_about_first_column(table);
    Fault warning;
    if (row_doubt && !table->skips.lines_given && table->rows > 1) {
        fault_at(&warning, table->first_line, 1,
                 "the first row %s, but is summed as cells; if it holds headings, use "
                 "--skip-lines %" PRIu64,
                 row_doubt, table->first_line);
        sink_remark(sink, ITEM_WARNING, &warning);
    }
    if (column_doubt && !table->skips.cols_given && table->form.labels == 0 &&
        table->form.width > 1) {
        fault_at(&warning, table->first_line, 1,
                 "the first column %s, but is summed as cells; if it holds labels, use "
                 "--skip-cols %zu",
                 column_doubt, MAX(table->corner, 1));
        sink_remark(sink, ITEM_WARNING, &warning);
    }
    if (table->doubts.totals_line > 0) {
        fault_at(&warning, table->doubts.totals_line, 1,
                 "the last row is labelled like totals, but is summed as cells");
        sink_remark(sink, ITEM_WARNING, &warning);
    }
}

void warn_of_commented_row(Doubts *doubts, const LineCursor *cursor, Sink *sink) {
    if (cursor->lines->commented_row > 0 && !doubts->warned_of_comment &&
        cursor->lines->commented_row <= cursor->index) {
        Fault warning;
        fault_at(&warning, cursor->lines_before + cursor->lines->commented_row, 1,
                 "this line starts like a comment, but is read as a row with a label");
        sink_remark(sink, ITEM_WARNING, &warning);
        doubts->warned_of_comment = true;
    }
}
