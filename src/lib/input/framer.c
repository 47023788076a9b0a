#include "lib/input/framer.h"

#include <inttypes.h>

void framer_memory_free(FramerMemory *memory) {
    buffer_free(&memory->tail);
    buffer_free(&memory->held.lines);
    buffer_free(&memory->held.text);
}

void framer_start(Framer *framer, const FramerSettings *settings, FramerMemory *memory) {
    *framer = (Framer){.layout = settings->layout,
                       .sink = {.keep_going = settings->keep_going,
                                .whole_grids = settings->whole_grids,
                                .tail = &memory->tail}};
    switch (settings->layout) {
    case TETRO_LAYOUT_BLOCKS: framer->blocks = (BlocksLayout){0}; break;
    case TETRO_LAYOUT_ROWS: framer->rows = (RowsLayout){0}; break;
    case TETRO_LAYOUT_TOKENS: framer->tokens = (TokensLayout){0}; break;
    case TETRO_LAYOUT_BARE:
        framer->table = (TableLayout){.plan = {.skips = settings->skips, .held = &memory->held}};
        break;
    }
}

/* ---- Text ---- */

RowForm frame_preamble(Framer *framer, Chunk *chunk, Items *items) {
    if (framer->layout != TETRO_LAYOUT_BARE) {
        return (RowForm){.layout = framer->layout};
    }
    framer->sink.items = items;
    if (!framer_knows_form(framer) && !framer->sink.stopped) {
        table_plan(&framer->table, &framer->sink, chunk, &framer->lines_before);
    }
    return framer_knows_form(framer) ? framer->table.plan.form : UNLABELLED;
}

static void feed_text(Framer *framer, const Chunk *chunk, const Lines *lines) {
    Sink *const sink = &framer->sink;
    LineCursor cursor = {.lines = lines, .lines_before = framer->lines_before};
    switch (framer->layout) {
    case TETRO_LAYOUT_BLOCKS: blocks_feed(&framer->blocks, sink, &cursor); break;
    case TETRO_LAYOUT_ROWS: rows_feed(&framer->rows, sink, &cursor); break;
    case TETRO_LAYOUT_TOKENS:
        tokens_feed(&framer->tokens, sink, &cursor, chunk->line_offset);
        break;
    case TETRO_LAYOUT_BARE: table_feed(&framer->table, sink, &cursor); break;
    }
    framer->lines_before += lines->count - chunk->line_goes_on;
}

static void finish_text(Framer *framer) {
    Sink *const sink = &framer->sink;
    const uint64_t end_line = framer->lines_before + 1;
    switch (framer->layout) {
    case TETRO_LAYOUT_BLOCKS: blocks_finish(&framer->blocks, sink); break;
    case TETRO_LAYOUT_ROWS: rows_finish(&framer->rows, sink, end_line); break;
    case TETRO_LAYOUT_TOKENS: tokens_finish(&framer->tokens, sink, end_line); break;
    case TETRO_LAYOUT_BARE: table_finish(&framer->table, sink); break;
    }
}

/* ---- .npy ---- */

static void feed_fortran_array(Sink *sink, const Chunk *chunk) {
    const NpyArray *const array = &chunk->array;
    const size_t size = type_size(array->format.type);
    Grid grid = dense_grid(NULL, array->format, array->rows, array->cols);
    grid.row_stride = (int64_t)(array->grids * size);
    grid.col_stride = grid.row_stride * array->rows;
    grid.data = chunk->bytes + chunk->first_grid * size;
    sink_add_grids(sink, 0, 0, (Stack){grid, (int64_t)size, (size_t)chunk->grid_count});
}

static void feed_c_array(Sink *sink, const Chunk *chunk, uint64_t *cells_left) {
    const NpyArray *const array = &chunk->array;
    const size_t size = type_size(array->format.type);
    const uint64_t area = (uint64_t)array->rows * array->cols;
    for (size_t at = 0, count = chunk->size / size; at < count;) {
        const uint8_t *const first = chunk->bytes + at * size;
        if (*cells_left == 0 && count - at >= area) {
            const Grid grid = dense_grid(first, array->format, array->rows, array->cols);
            const size_t whole = (size_t)((count - at) / area);
            sink_add_grids(sink, 0, 0, (Stack){grid, (int64_t)(area * size), whole});
            at += whole * (size_t)area;
            continue;
        }
        if (*cells_left == 0) {
            sink_open(sink, 0, array->cols);
            *cells_left = area;
        }
        const size_t taken = (size_t)MIN(count - at, *cells_left);
        sink_add(sink, (Cells){first, taken, array->format});
        at += taken;
        *cells_left -= taken;
        if (*cells_left == 0) {
            sink_close(sink);
        }
    }
}

static void feed_array(Framer *framer, const Chunk *chunk) {
    Sink *const sink = &framer->sink;
    const Skips *const skips = &framer->table.plan.skips;
    Fault fault;
    if (framer->layout == TETRO_LAYOUT_BARE && (skips->lines > 0 || skips->cols > 0)) {
        fault_at(&fault, 0, 0, "lines and columns can be skipped only in text, and this is .npy");
        sink_give_up(sink, 0, &fault);
        return;
    }
    if (chunk->size == 0) {
        return;
    }
    const NpyArray *const array = &chunk->array;
    const bool starts_array = chunk->first_grid == 0 && framer->array_cells_left == 0;
    if (starts_array && array->is_stack && array->cols == 1) {
        fault_at(&fault, 0, 0,
                 "the array is read as %" PRIu64 " grid%s of one column; if it is one grid with a "
                 "channel axis, save array[:, :, 0]",
                 array->grids, plural(array->grids));
        sink_remark(sink, ITEM_WARNING, &fault);
    }
    if (array->fortran_order) {
        feed_fortran_array(sink, chunk);
    } else {
        feed_c_array(sink, chunk, &framer->array_cells_left);
    }
}

/* ---- Any chunk ---- */

/* The cutter knows what stopped it, but not on which line. */
static void end_with_fault(Framer *framer, const Chunk *chunk) {
    Sink *const sink = &framer->sink;
    Fault fault = chunk->fault;
    if (chunk->format == FORMAT_TEXT && fault.status == TETRO_BAD_DATA) {
        fault.line = framer->lines_before + 1;
    }
    sink_flush(sink);
    if (framer->layout == TETRO_LAYOUT_ROWS) {
        rows_interrupt(&framer->rows, sink, framer->lines_before + 1);
    }
    sink_give_up(sink, sink->line > 0 ? sink->line : fault.line, &fault);
}

static void end_input(Framer *framer, const Chunk *chunk) {
    if (chunk->fault.status != TETRO_OK) {
        end_with_fault(framer, chunk);
    } else if (chunk->format == FORMAT_TEXT) {
        finish_text(framer);
    } else if (framer->sink.grids == 0) {
        sink_lacks_grid(&framer->sink, 0);
    }
}

void frame_chunk(Framer *framer, const Chunk *chunk, const Lines *lines, Items *items) {
    Sink *const sink = &framer->sink;
    sink->items = items;
    sink->stopped |= items->out_of_memory;
    if (sink->stopped) {
        return;
    }
    if (chunk->format == FORMAT_TEXT) {
        feed_text(framer, chunk, lines);
    } else if (chunk->format == FORMAT_NPY) {
        feed_array(framer, chunk);
    }
    if (chunk->last && !sink->stopped) {
        end_input(framer, chunk);
    }
    sink_flush(sink);
    sink->stopped |= items->out_of_memory;
}
