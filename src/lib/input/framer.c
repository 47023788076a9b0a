/* Passes each chunk of text to its layout, and divides the cells of a .npy array into grids. */
#include "lib/input/framer.h"

#include <inttypes.h>

void framer_start(Framer *framer, const tetro_options *options) {
    const uint32_t flags = options->flags;
    const Sink sink = {.keep_going = flags & TETRO_KEEP_GOING,
                       .whole_grids =
                           flags & TETRO_WHOLE_GRIDS || options->engine != TETRO_ENGINE_SIMD,
                       .tail = framer->sink.tail};
    const Buffer held_lines = framer->table.plan.held_lines;
    const Buffer held_text = framer->table.plan.held_text;
    const Skips skips = {flags & TETRO_SKIP_LINES || options->skip_lines > 0,
                         flags & TETRO_SKIP_COLS || options->skip_cols > 0, options->skip_lines,
                         options->skip_cols, flags & TETRO_ALL_CELLS};
    *framer = (Framer){(tetro_layout)options->layout, sink,
                       .table.plan = {skips, .held_lines = held_lines, .held_text = held_text}};
}

void framer_free(Framer *framer) {
    buffer_free(&framer->sink.tail);
    buffer_free(&framer->table.plan.held_lines);
    buffer_free(&framer->table.plan.held_text);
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

/* In C order a chunk holds the rest of any open grid, then whole grids, then the start of another.
 */
static void feed_c_array(Sink *sink, const Chunk *chunk) {
    const NpyArray *const array = &chunk->array;
    const size_t size = type_size(array->format.type);
    const uint64_t area = (uint64_t)array->rows * array->cols;
    const uint64_t missing = chunk->array_left / size % area;
    const size_t count = chunk->size / size;
    const size_t rest = (size_t)MIN(missing, count);
    const size_t whole = (size_t)((count - rest) / area);
    const size_t taken = rest + whole * (size_t)area;
    if (rest > 0) {
        sink_add(sink, (Cells){chunk->bytes, rest, array->format});
    }
    if (rest > 0 && rest == missing) {
        sink_close(sink);
    }
    if (whole > 0) {
        const Grid grid =
            dense_grid(chunk->bytes + rest * size, array->format, array->rows, array->cols);
        sink_add_grids(sink, 0, 0, (Stack){grid, (int64_t)(area * size), whole});
    }
    if (taken < count) {
        sink_open(sink, 0, array->cols);
        sink_add(sink, (Cells){chunk->bytes + taken * size, count - taken, array->format});
    }
}

static void feed_array(Framer *framer, const Chunk *chunk) {
    Sink *const sink = &framer->sink;
    const Skips *const skips = &framer->table.plan.skips;
    Fault fault;
    if (skips->lines > 0 || skips->cols > 0) {
        fault_at(&fault, 0, 0, "lines and columns can be skipped only in text, and this is .npy");
        sink_give_up(sink, &fault);
        return;
    }
    if (chunk->size == 0) {
        return;
    }
    const NpyArray *const array = &chunk->array;
    const bool starts_array = chunk->first_grid == 0 && chunk->array_left == array->data_size;
    if (starts_array && array->is_stack && array->cols == 1) {
        fault_at(&fault, 0, 0,
                 "the array is read as %" PRIu64 " grid%s of one column; if it is one grid with a "
                 "channel axis, save array[:, :, 0]",
                 array->grids, plural(array->grids));
        sink_remark(sink, TETRO_EVENT_WARNING, &fault);
    }
    if (array->fortran_order) {
        feed_fortran_array(sink, chunk);
    } else {
        feed_c_array(sink, chunk);
    }
}

/* ---- Any chunk ---- */

/* Reports the fault that stopped the cutter. Only the framer counts lines, so it adds the line. */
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
    sink_give_up(sink, &fault);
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
