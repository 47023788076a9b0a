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
static bool try_planning(Table *table, Plan *plan) {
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
static Span follow_plan(Table *table, Sink *sink, Plan *plan, Span rest) {
    Head *const head = &table->head;
    const Span nothing = {rest.end, rest.end};
    for (size_t i = 0; i < plan->remark_count; i++) {
        sink_remark(sink, plan->remarks[i].kind, &plan->remarks[i].fault);
    }
    if (plan->kind == PLAN_REFUSED) {
        suggest_skips(head, table->skips, plan, &plan->refusal);
        sink_give_up(sink, plan->refusal.line, &plan->refusal);
    }
    if (plan->kind != PLAN_ROWS) {
        return nothing;
    }
    table->planned = true;
    table->form = plan->form;
    table->corner = plan->corner;
    table->first_line = head_number(head, plan->at);
    sink_open(sink, table->first_line, (uint32_t)plan->form.width);
    if (plan->at >= head->kept) {
        return (Span){head_text(head, plan->at).start, rest.end};
    }
    sink->items->out_of_memory |= !head_join(head, plan->at, &rest);
    return sink->items->out_of_memory ? nothing : rest;
}

void table_take_head(Table *table, Sink *sink, Chunk *chunk, uint64_t *lines_before) {
    Head *const head = &table->head;
    const uint8_t *const text = head->chunk = chunk->bytes;
    const size_t size = chunk->size;
    Plan plan;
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
    *lines_before = table->planned ? table->first_line - 1 : *lines_before;
}

/* ---- The rows ---- */

static bool has_only_delimiters(const LineCursor *cursor) {
    Lexer lexer = lexer_for_line(cursor);
    int64_t value = 0;
    return !lexer_next(&lexer, &value) && lexer.only_delimiters;
}

COLD static bool refuse_row(const Table *table, const LineCursor *cursor, Fault *fault) {
    const Head *const head = &table->head;
    explain_bad_row(cursor, (uint64_t)table->rows + 1, table->form.width, fault);
    /* A line of the head is in the chunk that completed it, so the head's text is still there. */
    if (fault->line <= head_number(head, head->count - 1) && table->rows == 1 &&
        table->form.labels == 0) {
        suggest_for_second_row(head, table->first_line, fault);
    }
    return false;
}

static bool take_line(Table *table, const LineCursor *cursor, Fault *fault) {
    const int64_t cols = (int64_t)table->form.width;
    if (line_shape(cursor) & LINE_ODD && has_only_delimiters(cursor)) {
        table->gap_line = table->gap_line ? table->gap_line : line_number(cursor);
        return true;
    }
    if (table->gap_line) {
        return fault_at(fault, table->gap_line, 1, "a row between others has only empty cells");
    }
    if (row_width(cursor) != cols) {
        return refuse_row(table, cursor, fault);
    }
    if (table->rows < ROWS_WATCHED) {
        watch_row(&table->doubts, cursor, table->rows);
    }
    return ++table->rows <= TETRO_MAX_ROWS ||
           check_shape(table->rows, cols, line_number(cursor), 1, fault);
}

void table_feed(Table *table, Sink *sink, LineCursor *cursor) {
    Fault fault;
    bool sound = true;
    for (; sound && has_line(cursor); next_line(cursor)) {
        sound = line_shape(cursor) == 0 || take_line(table, cursor, &fault);
    }
    warn_of_commented_row(&table->doubts, cursor, sink);
    if (!sound) {
        sink_give_up(sink, table->first_line, &fault);
        return;
    }
    watch_for_totals(&table->doubts, cursor);
    sink_add(sink, cells_between(cursor->lines, 0, cursor->cell, cursor->lines->has_wide));
}

void table_finish(const Table *table, Sink *sink) {
    Fault fault;
    if (!table->planned) {
        sink_lacks_grid(sink, 1);
    } else if (check_shape(table->rows, (int64_t)table->form.width, table->first_line, 1, &fault)) {
        warn_of_doubts(table, sink);
        sink_close(sink);
    } else {
        sink_drop(sink);
        sink_error(sink, table->first_line, &fault);
    }
}
