#include "lib/input/layouts/table.h"

#include "lib/input/layouts/hints.h"

/* In the units of head_weight. */
enum {
    LOOK_AHEAD = 16 << 10, /* past the first row or the refused line, for hints to be tried on */
    HEAVIEST_TITLES = 16 << 20
};

/* ---- The head ---- */

/* Returns false if more lines could change the plan, or its hints. Where this is asked depends on
 * the lines alone, and never on where chunks end. */
static bool try_planning(TableLayout *table, TablePlan *plan) {
    Head *const head = &table->head;
    plan_table(head, table->skips, false, plan);
    const bool waits_for_next = plan->kind == PLAN_REFUSED || plan->may_be_headings;
    if (plan->kind != PLAN_NO_ROWS && head_weight(head, plan->at + waits_for_next) >= LOOK_AHEAD) {
        return true;
    }
    /* Growing by a share keeps all the planning linear in the size of the titles. */
    head_drop_comments(head, plan->at);
    table->next_planning = head->weight + MAX(head->weight / 4, LOOK_AHEAD);
    if (plan->kind != PLAN_NO_ROWS || head->count == 0 ||
        head->weight - head_weight(head, head->count - 1) <= HEAVIEST_TITLES) {
        return false;
    }
    plan->kind = PLAN_REFUSED;
    fault_at(&plan->refusal, head_number(head, head->count - 1), 1,
             "no row has come yet, and so much text is not taken for titles");
    return true;
}

/* Returns the text to scan. `rest` is what the chunk has after the head. */
static Span follow_plan(TableLayout *table, Sink *sink, TablePlan *plan, Span rest) {
    Head *const head = &table->head;
    const Span nothing = {rest.end, rest.end};
    for (size_t i = 0; i < plan->remark_count; i++) {
        sink_remark(sink, plan->remarks[i].kind, &plan->remarks[i].fault);
    }
    if (plan->kind == PLAN_REFUSED) {
        suggest_for_table(head, table->skips, &plan->refusal);
        sink_give_up(sink, plan->refusal.line, &plan->refusal);
    }
    if (plan->kind != PLAN_ROWS) {
        return nothing;
    }
    table->planned = true;
    table->form = plan->form;
    table->doubts.clues = plan->clues;
    table->block =
        (RowBlock){.line = head_number(head, plan->at), .cols = (int64_t)plan->form.width};
    sink_open(sink, table->block.line, (uint32_t)plan->form.width);
    if (plan->at >= head->kept) {
        return (Span){head_text(head, plan->at).start, rest.end};
    }
    sink->items->out_of_memory |= !head_join(head, plan->at, &rest);
    return sink->items->out_of_memory ? nothing : rest;
}

void table_take_head(TableLayout *table, Sink *sink, Chunk *chunk, uint64_t *lines_before) {
    Head *const head = &table->head;
    const uint8_t *const text = head->chunk = chunk->bytes;
    const size_t size = chunk->size;
    TablePlan plan;
    bool decided = false;
    bool has_room = true;
    size_t at = 0;
    while (at < size && !decided && has_room) {
        const size_t end = find_line_end(text, at, size);
        if (++*lines_before > table->skips.lines) {
            has_room = head_add(head, (Span){text + at, text + end}, *lines_before);
            decided = head->weight >= MAX(table->next_planning, 2 * LOOK_AHEAD) &&
                      try_planning(table, &plan);
        }
        at = next_line_start(text, size, end);
    }
    chunk->size = 0;
    if (!has_room || (!decided && !chunk->last)) {
        sink->items->out_of_memory |= !has_room || !head_keep(head);
        return;
    }
    if (!decided) {
        plan_table(head, table->skips, chunk->fault.status == TETRO_OK, &plan);
    }
    const Span rows = follow_plan(table, sink, &plan, (Span){text + at, text + size});
    chunk->bytes = rows.start;
    chunk->size = span_size(rows);
    *lines_before = table->planned ? table->block.line - 1 : *lines_before;
}

/* ---- The rows ---- */

void table_feed(TableLayout *table, Sink *sink, LineCursor *cursor) {
    const Head *const head = &table->head;
    Fault fault;
    bool sound = true;
    while (sound && has_line(cursor)) {
        const LineCursor start = *cursor;
        const int64_t rows_before = table->block.rows;
        sound = block_take_rows(&table->block, cursor, &fault);
        watch_run(table, start, rows_before, cursor);
        if (sound && has_line(cursor)) {
            next_line(cursor);
        }
    }
    warn_of_commented_row(&table->doubts, cursor, sink);
    if (sound) {
        watch_chunk(table, cursor);
        sink_add(sink, cells_between(cursor->lines, 0, cursor->cell, cursor->lines->has_wide));
        return;
    }
    /* The head's rows are all in one chunk, so if this is one of them, its text is still there. */
    if (line_number(cursor) <= head_number(head, head->count - 1)) {
        suggest_for_table(head, table->skips, &fault);
    }
    sink_give_up(sink, table->block.line, &fault);
}

void table_finish(const TableLayout *table, Sink *sink) {
    if (!table->planned) {
        sink_lacks_grid(sink, 1);
        return;
    }
    if (shape_is_valid(table->block.rows, table->block.cols)) {
        warn_of_doubts(table, sink);
    }
    block_close(&table->block, sink);
}
