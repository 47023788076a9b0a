/* The bare layout. It passes the top of the table to plan.c, takes the rows as one grid, and lets
 * doubts.c refuse that grid at the end. */
#include "lib/input/layouts/table.h"

#include <inttypes.h>

void table_plan(TableLayout *table, Sink *sink, Chunk *chunk, uint64_t *lines_before) {
    TablePlan *const plan = &table->plan;
    const uint8_t *const text = chunk->bytes;
    const size_t size = chunk->size;
    size_t at = 0;
    while (at < size && plan->stage != PLAN_DONE && !sink->stopped) {
        const size_t end = find_line_end(text, at, size);
        plan_line(plan, sink, (Span){text + at, text + end}, ++*lines_before);
        at = plan->stage == PLAN_DONE ? at : next_line_start(text, size, end);
    }
    /* If reading failed, that failure is the error to report, and not the lack of rows. */
    const bool may_finish = chunk->fault.status == TETRO_OK || plan->stage != PLAN_IN_TITLES;
    if (chunk->last && may_finish && plan->stage != PLAN_DONE && !sink->stopped) {
        plan_finish(plan, sink);
    }
    chunk->size = 0;
    if (plan->stage == PLAN_DONE && !sink->stopped) {
        const Span rows = plan_rows(plan, sink, (Span){text + at, text + size});
        chunk->bytes = rows.start;
        chunk->size = span_size(rows);
        *lines_before = plan->first_row - 1;
        table->block = (RowBlock){.line = plan->first_row, .cols = (int64_t)plan->form.width};
        sink_open(sink, plan->first_row, (uint32_t)plan->form.width);
    }
}

static void refuse_row(const RowBlock *block, Sink *sink, const LineCursor *cursor, Fault *fault) {
    const Lexer row = read_row(line_text(cursor->lines, cursor->index), cursor->lines->form);
    if (block->gap_line == 0 && row.fault == LEX_OK && (int64_t)row.count != block->cols) {
        fault_append(fault, " as in the first row, on line %" PRIu64, block->line);
    }
    if (block->rows < 2) {
        fault_append(fault, SKIP_ADVICE);
    }
    sink_give_up(sink, fault);
}

void table_feed(TableLayout *table, Sink *sink, LineCursor *cursor) {
    while (has_line(cursor)) {
        const LineCursor start = *cursor;
        const int64_t rows_before = table->block.rows;
        Fault fault;
        if (!block_take_rows(&table->block, cursor, &fault)) {
            refuse_row(&table->block, sink, cursor, &fault);
            return;
        }
        watch_run(table, start, rows_before, cursor);
        if (has_line(cursor)) {
            next_line(cursor);
        }
    }
    watch_chunk(table, cursor);
    sink_add(sink, cells_between(cursor->lines, 0, cursor->cell, cursor->lines->has_32_bit));
}

void table_finish(const TableLayout *table, Sink *sink) {
    const RowBlock *const block = &table->block;
    Fault fault;
    if (table->plan.stage != PLAN_DONE) {
        sink_lacks_grid(sink, 1);
    } else if (!shape_is_valid(block->rows, block->cols) || check_doubts(table, &fault)) {
        block_close(block, sink);
    } else {
        sink_error(sink, block->line, &fault);
    }
}
