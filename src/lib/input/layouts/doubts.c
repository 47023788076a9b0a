/* Looks for rows and columns of numbers that may be headings, labels, totals or a second grid. Each
 * such sign is a "doubt". A table with any is refused, and the error names the flags to use. */
#include "lib/input/layouts/table.h"

#include <inttypes.h>

/* ---- The first rows ---- */

static size_t count_quotes(const Lexer *lexer) {
    size_t count = 0;
    for (const uint8_t *at = lexer->at; (at = memchr(at, '"', (size_t)(lexer->end - at))); at++) {
        count++;
    }
    return count;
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
    doubts->adding_rows += nonzeros >= 2;
}

static void watch_row(Doubts *doubts, const LineCursor *cursor, int64_t row) {
    FirstRow *const first = &doubts->first_row;
    const size_t cols = (size_t)row_width(cursor);
    Lexer lexer = lexer_for_line(cursor);
    const size_t quotes = count_quotes(&lexer);
    if (row == 0) {
        for (size_t col = 0; col < cols; col++) {
            sequence_add(&first->cells, cell_at(cursor->lines, cursor->cell + col));
        }
        first->alone_quoted = quotes >= 2 * cols;
        doubts->column_alone_quoted = true;
    }
    if (lexer.after_label && (row == 0 || first->lacks_label)) {
        const bool has_label =
            split_fields((Span){lexer.line, lexer.at}, lexer.separator).filled > 0;
        first->lacks_label |= row == 0 && !has_label;
        first->others_have_labels |= row > 0 && has_label;
    }
    if (!doubts->last_column_differs) {
        watch_last_column(doubts, cursor, cols);
    }
    int64_t value = 0;
    lexer_next(&lexer, &value);
    sequence_add(&doubts->first_column, value);
    const bool only_first_quoted = *lexer.mark == '"' && quotes == 2 && cols > 1;
    doubts->column_alone_quoted &= only_first_quoted || (row == 0 && first->alone_quoted);
    first->alone_quoted &= row == 0 || quotes == 0 || only_first_quoted;
}

void watch_run(TableLayout *table, LineCursor start, int64_t rows_before, const LineCursor *end) {
    Doubts *const doubts = &table->doubts;
    const int64_t rows = table->block.rows;
    for (int64_t row = rows_before; row < MIN(rows, CELLS_WATCHED); row++, next_line(&start)) {
        watch_row(doubts, &start, row);
    }
    if (has_line(end)) {
        if (rows - doubts->rows_above_blank >= 2 && doubts->tall_blocks++ == 0) {
            doubts->break_line = line_number(end);
        }
        doubts->rows_above_blank = rows;
    }
}

/* ---- The last row ---- */

/* The inner loop has a fixed length so that the compiler vectorizes it. In a shorter row it reads
 * on into the next row, or the buffer's padding, and those sums are never used. */
ALWAYS_INLINE void add_columns(Doubts *doubts, const void *cells, bool in_32_bits, size_t count,
                               size_t cols) {
    uint32_t sums[CELLS_WATCHED] = {0};
    uint32_t nonzeros[CELLS_WATCHED] = {0};
    for (size_t start = 0; start < count; start += cols) {
        for (size_t col = 0; col < CELLS_WATCHED; col++) {
            const uint32_t cell = in_32_bits ? ((const uint32_t *)cells)[start + col]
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
    const size_t cols = table->plan.form.width;
    if (end->cell == 0) {
        return;
    }
    if (doubts->commented_row == 0 && lines->commented_row > 0) {
        doubts->commented_row = end->lines_before + lines->commented_row;
    }
    if (lines->has_32_bit) {
        add_columns(doubts, lines->cells32.data, true, end->cell, cols);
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
    doubts->last_label_says_total = table->plan.form.labels > 0 && says_total(&last);
}

static bool last_row_is_sum(const TableLayout *table) {
    const Doubts *const doubts = &table->doubts;
    size_t adding_columns = 0;
    for (size_t col = 0; col < MIN(table->plan.form.width, CELLS_WATCHED); col++) {
        const uint32_t last = doubts->last_row[col];
        if (doubts->column_sums[col] - last != last) {
            return false;
        }
        adding_columns += doubts->column_nonzeros[col] - (last != 0) >= 2;
    }
    return table->block.rows >= SHORTEST_PATTERN && adding_columns >= 2;
}

/* ---- The refusal ---- */

#define ALL_CELLS_ADVICE "; if the table holds only cells, use --all-cells"

/* Adds a doubt to the error message, unless it does not fit. All doubts are reported together,
 * because the flag that settles one may stop tetro from noticing another. */
static void add_doubt(Fault *fault, uint64_t line, const char *seen, const char *advice,
                      Skips flags) {
    Fault doubt;
    fault_at(&doubt, line, 1, "%s: %s", seen, advice);
    if (flags.lines_given) {
        fault_append(&doubt, " --skip-lines %" PRIu32, flags.lines);
    }
    if (flags.cols_given) {
        fault_append(&doubt, " --skip-cols %" PRIu32, flags.cols);
    }
    if (fault->line == 0) {
        *fault = doubt;
    } else if (strlen(fault->message) + strlen(doubt.message) + sizeof "; " ALL_CELLS_ADVICE <=
               sizeof fault->message) {
        fault_append(fault, "; %s", doubt.message);
    }
}

/* The flags to suggest. --skip-lines turns off the detection of labels, so add --skip-cols. */
static Skips skipping_lines(const TablePlan *plan, uint64_t lines) {
    return (Skips){.lines_given = true,
                   .cols_given = plan->form.labels > 0,
                   .lines = (uint32_t)MIN(lines, UINT32_MAX),
                   .cols = plan->form.labels};
}

/* Whether the dropped columns were empty, in which case the next column may hold the labels. */
static bool dropped_only_margin(const Doubts *doubts) {
    return doubts->first_row.lacks_label && !doubts->first_row.others_have_labels;
}

/* Completes the sentence "the first column ...", or returns null if it looks like cells. */
static const char *likeness_to_labels(const TableLayout *table) {
    const Sequence column = table->doubts.first_column;
    /* After labels have been dropped, 0, 1, 2 or quotes are not enough to suspect more labels. */
    const bool unlabelled = table->plan.form.labels == 0 || dropped_only_margin(&table->doubts);
    if (table->plan.empty_headings > 0) {
        return "has no heading";
    }
    if (table->plan.unnamed_headings > 0) {
        return "is headed like a saved index";
    }
    if (unlabelled && (counts_up_from(column, 0) || counts_up_from(column, 1))) {
        return "counts up by one";
    }
    if (unlabelled && table->doubts.column_alone_quoted && column.length > 1) {
        return "alone is quoted";
    }
    return counts_like_years(column) ? "counts like years" : NULL;
}

static void doubt_skipped_lines(const TableLayout *table, Fault *fault) {
    const TablePlan *const plan = &table->plan;
    const uint64_t numbered = plan->numbered_line;
    if (numbered > 0 && dropped_only_margin(&table->doubts) &&
        table->block.cols < SHORTEST_PATTERN) {
        add_doubt(fault, numbered, "this line counts from 0, but no row has a label",
                  "if it holds headings, use", skipping_lines(plan, numbered));
        add_doubt(fault, numbered, "it may be a row", "if so, use",
                  skipping_lines(plan, numbered - 1));
    }
    if (plan->skipped_row.line > 0) {
        add_doubt(fault, plan->skipped_row.line, plan->skipped_row.message,
                  "if so, mend it, and if not, use", skipping_lines(plan, plan->first_row - 1));
    }
}

/* A flag is suggested only if it would leave some cells. */
static void doubt_headings_and_labels(const TableLayout *table, Fault *fault) {
    const TablePlan *const plan = &table->plan;
    const char *const like_headings = likeness_to_headings(&table->doubts.first_row);
    const char *const like_labels = likeness_to_labels(table);
    /* Always report this: with --skip-lines, a first row like this would be read as a comment. */
    if (table->doubts.commented_row > 0) {
        add_doubt(fault, table->doubts.commented_row, "a line that starts with # reads as a row",
                  "if it is a comment, remove it, and if not, quote its label", (Skips){0});
    }
    Fault seen;
    if (like_headings && !plan->skips.lines_given && table->block.rows > 1) {
        fault_at(&seen, 0, 0, "the first row %s", like_headings);
        add_doubt(fault, plan->first_row, seen.message, "if it holds headings, use",
                  skipping_lines(plan, plan->first_row));
    }
    const bool labels_settled = plan->skips.cols_given && !dropped_only_margin(&table->doubts);
    if (like_labels && !labels_settled && table->block.cols > 1) {
        /* With --skip-cols alone, a title such as "Table 1" would read as a labelled row. */
        Skips flags = skipping_lines(plan, plan->first_row - 1);
        flags.lines_given =
            fault->line == 0 && (plan->skips.lines_given || plan->above > plan->has_headings);
        flags.cols_given = true;
        flags.cols += (uint32_t)MAX(MAX(plan->empty_headings, plan->unnamed_headings), 1);
        fault_at(&seen, 0, 0, "the first column %s", like_labels);
        add_doubt(fault, plan->first_row, seen.message, "if it holds labels, use", flags);
    }
}

static void doubt_totals_and_blocks(const TableLayout *table, Fault *fault) {
    const Doubts *const doubts = &table->doubts;
    const RowBlock *const block = &table->block;
    const Skips none = {0};
    if (!doubts->last_column_differs && doubts->adding_rows >= 2 &&
        block->cols >= SHORTEST_PATTERN) {
        add_doubt(fault, block->line, "the last column looks like totals", "if so, remove it",
                  none);
    }
    if (doubts->last_label_says_total || last_row_is_sum(table)) {
        add_doubt(fault, doubts->last_line, "the last row looks like totals", "if so, remove it",
                  none);
    }
    const bool last_is_tall = block->rows - doubts->rows_above_blank >= 2;
    if (doubts->tall_blocks + last_is_tall >= 2 && !table->plan.has_headings) {
        const bool drops_text = table->plan.above > 0 || table->plan.form.labels > 0;
        add_doubt(fault, doubts->break_line, "blank lines or comments part the rows into blocks",
                  drops_text ? "if each is a grid, keep only their cells and use --layout blocks"
                             : "if each is a grid, use --layout blocks",
                  none);
    }
}

bool check_doubts(const TableLayout *table, Fault *fault) {
    fault->line = 0;
    /* --all-cells applies only to the rows, so it does not settle doubts about skipped lines. */
    doubt_skipped_lines(table, fault);
    const bool doubts_skipped_line = fault->line > 0;
    if (!table->plan.skips.all_cells) {
        doubt_headings_and_labels(table, fault);
        doubt_totals_and_blocks(table, fault);
    }
    if (fault->line > 0 && !doubts_skipped_line) {
        fault_append(fault, ALL_CELLS_ADVICE);
    }
    return fault->line == 0;
}
