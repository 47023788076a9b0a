/* Rows and columns of a table that only look like headings, labels, totals or another grid. They
 * are summed as cells, with a warning. */
#include "lib/input/layouts/table.h"

#include <inttypes.h>

/* Fewer cells than this count up, or end with their sum, too often by chance. */
enum { SHORTEST_PATTERN = 4 };

/* ---- The first rows ---- */

static void extend(Sequence *sequence, int64_t position, int64_t value) {
    if (position == 0) {
        *sequence = (Sequence){value, true, true};
    }
    sequence->rises &= value == sequence->first + position;
    sequence->falls &= value == sequence->first - position;
}

static size_t count_quotes(const Lexer *lexer) {
    size_t count = 0;
    for (const uint8_t *at = lexer->at; (at = memchr(at, '"', (size_t)(lexer->end - at))); at++) {
        count++;
    }
    return count;
}

static void watch_first_row(Doubts *doubts, const LineCursor *cursor, size_t cols) {
    Sequence *const row = &doubts->first_row;
    for (size_t col = 0; col < cols && (col == 0 || row->rises || row->falls); col++) {
        extend(row, (int64_t)col, cell_at(cursor->lines, cursor->cell + col));
    }
}

static void watch_last_column(Doubts *doubts, const LineCursor *cursor, size_t cols) {
    int64_t sum = 0;
    size_t nonzeros = 0;
    for (size_t col = 0; col + 1 < cols; col++) {
        const int32_t cell = cell_at(cursor->lines, cursor->cell + col);
        sum += cell;
        nonzeros += cell != 0;
    }
    doubts->last_column_differs = sum != cell_at(cursor->lines, cursor->cell + cols - 1);
    doubts->telling_rows += nonzeros >= 2;
}

static void watch_row(Doubts *doubts, const LineCursor *cursor, int64_t row) {
    const size_t cols = (size_t)row_width(cursor);
    Lexer lexer = lexer_for_line(cursor);
    const size_t quotes = count_quotes(&lexer);
    if (row == 0) {
        watch_first_row(doubts, cursor, cols);
        doubts->row_alone_quoted = quotes >= 2 * cols;
        doubts->column_alone_quoted = true;
    }
    if (lexer.after_label && (row == 0 || doubts->row_lacks_label)) {
        const bool has_label =
            split_fields((Span){lexer.line, lexer.at}, lexer.separator).filled > 0;
        doubts->row_lacks_label |= row == 0 && !has_label;
        doubts->later_row_has_label |= row > 0 && has_label;
    }
    if (!doubts->last_column_differs) {
        watch_last_column(doubts, cursor, cols);
    }
    int64_t value = 0;
    lexer_next(&lexer, &value);
    extend(&doubts->first_column, row, value);
    const bool first_alone_quoted = *lexer.mark == '"' && quotes == 2 && cols > 1;
    doubts->column_alone_quoted &= first_alone_quoted || (row == 0 && doubts->row_alone_quoted);
    doubts->row_alone_quoted &= row == 0 || quotes == 0 || first_alone_quoted;
}

void watch_run(TableLayout *table, LineCursor start, int64_t rows_before, const LineCursor *end) {
    Doubts *const doubts = &table->doubts;
    const int64_t rows = table->block.rows;
    for (int64_t row = rows_before; row < MIN(rows, CELLS_WATCHED); row++, next_line(&start)) {
        watch_row(doubts, &start, row);
    }
    if (has_line(end) && doubts->break_line == 0) {
        if (rows - doubts->rows_above_blank >= 2) {
            doubts->break_line = line_number(end);
        }
        doubts->rows_above_blank = rows;
    }
}

/* ---- The last row ---- */

/* It always takes CELLS_WATCHED cells, so that the compiler makes vectors of them. Those past the
 * end of a row are in the next or in the buffer's slack, and their sums are never looked at. */
ALWAYS_INLINE void add_columns(Doubts *doubts, const void *cells, bool wide, size_t count,
                               size_t cols) {
    uint32_t sums[CELLS_WATCHED] = {0};
    uint32_t nonzeros[CELLS_WATCHED] = {0};
    for (size_t start = 0; start < count; start += cols) {
        for (size_t col = 0; col < CELLS_WATCHED; col++) {
            const uint32_t cell = wide ? ((const uint32_t *)cells)[start + col]
                                       : ((const uint16_t *)cells)[start + col];
            sums[col] += cell;
            nonzeros[col] += cell != 0;
        }
    }
    for (size_t col = 0; col < CELLS_WATCHED; col++) {
        doubts->column_sums[col] += sums[col];
        doubts->column_nonzeros[col] += nonzeros[col];
    }
}

static bool says_total(const LineCursor *cursor) {
    static const char *const names[] = {"total", "totals", "grand total", "sum", "all"};
    const Lexer lexer = lexer_for_line(cursor);
    Span label = {lexer.line + (*lexer.line == '"'), lexer.at};
    while (label.end > label.start && strchr("\"" SEPARATORS, label.end[-1])) {
        label.end--;
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (spells_in_any_case(label, names[i])) {
            return true;
        }
    }
    return false;
}

/* Only the table's last row matters, so this looks at each chunk's last. */
void watch_chunk(TableLayout *table, const LineCursor *end) {
    Doubts *const doubts = &table->doubts;
    const Lines *const lines = end->lines;
    const size_t cols = table->form.width;
    if (end->cell == 0) {
        return;
    }
    if (lines->has_wide) {
        add_columns(doubts, lines->wide.data, true, end->cell, cols);
    } else {
        add_columns(doubts, lines->narrow.data, false, end->cell, cols);
    }
    LineCursor last = {lines, end->lines_before, end->index - 1, end->cell - cols};
    while (row_width(&last) <= 0) {
        last.index--;
    }
    for (size_t col = 0; col < MIN(cols, CELLS_WATCHED); col++) {
        doubts->last_row[col] = (uint32_t)cell_at(lines, last.cell + col);
    }
    doubts->last_line = line_number(&last);
    doubts->last_label_says_total = table->form.labels > 0 && says_total(&last);
}

static bool last_row_is_sum(const TableLayout *table) {
    const Doubts *const doubts = &table->doubts;
    size_t telling_columns = 0;
    for (size_t col = 0; col < MIN(table->form.width, CELLS_WATCHED); col++) {
        const uint32_t last = doubts->last_row[col];
        if (doubts->column_sums[col] - last != last) {
            return false;
        }
        telling_columns += doubts->column_nonzeros[col] - (last != 0) >= 2;
    }
    return table->block.rows >= SHORTEST_PATTERN && telling_columns >= 2;
}

/* ---- Warnings ---- */

static bool counts_like_years(Sequence sequence, int64_t length) {
    const int64_t least = sequence.rises ? sequence.first : sequence.first - (length - 1);
    return length >= SHORTEST_PATTERN && (sequence.rises || sequence.falls) && least >= 1000;
}

static bool counts_from_zero(Sequence sequence, int64_t length) {
    return length >= SHORTEST_PATTERN && sequence.rises && sequence.first == 0;
}

bool counts_like_headings(Span row, RowForm form) {
    Sequence cells = {0};
    Lexer lexer = lexer_for_row(row, form);
    for (int64_t value = 0; lexer_next(&lexer, &value);) {
        extend(&cells, (int64_t)lexer.count - 1, value);
    }
    return counts_from_zero(cells, (int64_t)lexer.count) ||
           counts_like_years(cells, (int64_t)lexer.count);
}

/* All that was dropped from the rows is empty, so any labels are still among the cells. */
static bool dropped_only_margin(const Doubts *doubts) {
    return doubts->row_lacks_label && !doubts->later_row_has_label;
}

static const char *doubt_about_first_row(const TableLayout *table) {
    const Doubts *const doubts = &table->doubts;
    const Sequence row = doubts->first_row;
    if (counts_from_zero(row, table->block.cols)) {
        return "counts up from 0";
    }
    if (doubts->row_alone_quoted) {
        return "alone is quoted";
    }
    if (doubts->row_lacks_label && doubts->later_row_has_label) {
        return "has no label";
    }
    return counts_like_years(row, table->block.cols) ? "counts like years" : NULL;
}

static const char *doubt_about_first_column(const TableLayout *table) {
    const Doubts *const doubts = &table->doubts;
    const Sequence column = doubts->first_column;
    const int64_t rows = table->block.rows;
    /* Where labels have been dropped, these signs of them count for little. */
    const bool unlabelled = table->form.labels == 0 || dropped_only_margin(doubts);
    if (doubts->clues.corner > 0) {
        return "has no heading";
    }
    if (doubts->clues.unnamed > 0) {
        return "is headed like a saved index";
    }
    if (unlabelled && column.rises && (column.first == 0 || column.first == 1) &&
        rows >= SHORTEST_PATTERN) {
        return "counts up by one";
    }
    if (unlabelled && doubts->column_alone_quoted && rows > 1) {
        return "alone is quoted";
    }
    return counts_like_years(column, MIN(rows, CELLS_WATCHED)) ? "counts like years" : NULL;
}

/* A warning names only a flag that would leave some cells. */
static void warn_of_headings_and_labels(const TableLayout *table, Sink *sink) {
    const Doubts *const doubts = &table->doubts;
    const RowBlock *const block = &table->block;
    const char *const row_doubt = doubt_about_first_row(table);
    const char *const column_doubt = doubt_about_first_column(table);
    Fault warning;
    if (row_doubt && !table->skips.lines_given && block->rows > 1) {
        fault_at(&warning, block->line, 1,
                 "the first row %s, but is summed as cells; if it holds headings, use", row_doubt);
        append_skips(&warning, skipping_lines(block->line, table->form));
        sink_remark(sink, ITEM_WARNING, &warning);
    }
    if (doubts->clues.numeric_headings > 0 && dropped_only_margin(doubts) &&
        block->cols < SHORTEST_PATTERN) {
        const uint64_t line = doubts->clues.numeric_headings;
        fault_at(&warning, line, 1,
                 "this line is skipped as headings, but no row has a label; if it is a row, use");
        append_skips(&warning, skipping_lines(line - 1, table->form));
        sink_remark(sink, ITEM_WARNING, &warning);
    }
    const bool labels_are_settled = table->skips.cols_given && !dropped_only_margin(doubts);
    if (column_doubt && !labels_are_settled && block->cols > 1) {
        /* With --skip-cols alone, a title such as "Table 1" would read as a labelled row. */
        Skips skips =
            doubts->clues.has_titles ? skipping_lines(block->line - 1, table->form) : table->skips;
        skips.cols_given = true;
        skips.cols =
            table->form.labels + (uint32_t)MAX(MAX(doubts->clues.corner, doubts->clues.unnamed), 1);
        fault_at(&warning, block->line, 1,
                 "the first column %s, but is summed as cells; if it holds labels, use",
                 column_doubt);
        append_skips(&warning, skips);
        sink_remark(sink, ITEM_WARNING, &warning);
    }
}

void warn_of_doubts(const TableLayout *table, Sink *sink) {
    const Doubts *const doubts = &table->doubts;
    const RowBlock *const block = &table->block;
    Fault warning;
    warn_of_headings_and_labels(table, sink);
    if (!doubts->last_column_differs && doubts->telling_rows >= 2 &&
        block->cols >= SHORTEST_PATTERN) {
        fault_at(&warning, block->line, 1,
                 "the last column adds up like totals, but is summed as cells");
        sink_remark(sink, ITEM_WARNING, &warning);
    }
    if (doubts->last_label_says_total || last_row_is_sum(table)) {
        fault_at(&warning, doubts->last_line, 1,
                 "the last row %s like totals, but is summed as cells",
                 doubts->last_label_says_total ? "is labelled" : "adds up");
        sink_remark(sink, ITEM_WARNING, &warning);
    }
    if (doubts->break_line > 0 && doubts->last_line > doubts->break_line) {
        fault_at(&warning, doubts->break_line, 1,
                 "the rows above and below this line are read as one grid; if it parts grids, use "
                 "--layout blocks");
        if (doubts->clues.skips_lines || table->skips.lines > 0 || table->form.labels > 0) {
            fault_append(&warning, ", once all but their cells is removed");
        }
        sink_remark(sink, ITEM_WARNING, &warning);
    }
}

void warn_of_commented_row(Doubts *doubts, const LineCursor *cursor, Sink *sink) {
    const size_t row = cursor->lines->commented_row;
    if (row > 0 && row <= cursor->index + 1 && !doubts->warned_of_comment) {
        Fault warning;
        fault_at(&warning, cursor->lines_before + row, 1,
                 "this line starts like a comment, but is read as a row with a label");
        sink_remark(sink, ITEM_WARNING, &warning);
        doubts->warned_of_comment = true;
    }
}
