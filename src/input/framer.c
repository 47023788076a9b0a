#include "input/framer.h"

#include "input/damage.h"
#include "input/layouts.h"

RowForm frame_preamble(Framer *framer, Chunk *chunk, Items *items) {
    if (framer->layout != TETRO_LAYOUT_BARE) {
        return (RowForm){.layout = framer->layout};
    }
    if (framer->state != STOPPED) {
        const size_t skipped = skip_preamble(framer, chunk, items);
        chunk->bytes += skipped;
        chunk->size -= skipped;
    }
    const RowForm form = framer->bare.preamble.form;
    return (RowForm){TETRO_LAYOUT_BARE, form.labels, form.separator, form.width};
}

static void frame_fortran_array(Framer *framer, const Chunk *chunk, Items *items) {
    const NpyArray *const array = &chunk->array;
    const size_t size = type_size(array->format.type);
    tetro_grid grid = dense_grid(NULL, array->format, array->rows, array->cols);
    grid.row_stride = (int64_t)(array->grids * size);
    grid.col_stride = grid.row_stride * array->rows;
    for (uint64_t index = 0; index < array->grids; index++) {
        grid.data = chunk->bytes + index * size;
        add_whole_grid(items, 0, grid);
    }
    framer->grids += array->grids;
}

static void frame_array(Framer *framer, const Chunk *chunk, Items *items) {
    const NpyArray *const array = &chunk->array;
    const size_t size = type_size(array->format.type);
    for (size_t at = 0, count = chunk->size / size; at < count;) {
        if (framer->state != IN_GRID) {
            start_grid(framer, (Header){0, array->rows, array->cols});
        }
        const size_t taken = MIN(count - at, framer->cells_left);
        add_cells(framer, items, (Cells){chunk->bytes + at * size, taken, array->format});
        at += taken;
    }
}

/* The cutter knows what stopped it, but not on which line. */
static void end_with_fault(Framing *framing, const Chunk *chunk) {
    Framer *const framer = framing->framer;
    Fault fault = chunk->fault;
    if (chunk->format == FORMAT_TEXT && fault.status == TETRO_BAD_DATA) {
        fault.line = framer->lines_before + 1;
    }
    const bool open = framer->state == IN_GRID || framer->state == IN_HEADER;
    give_up(framer, framing->items, open ? framer->header.line : fault.line, &fault);
}

static void end_input(Framing *framing, const Chunk *chunk) {
    Framer *const framer = framing->framer;
    const bool text = chunk->format == FORMAT_TEXT;
    if (framer->state == PASSING_OVER) {
        end_damage(framing, chunk->fault.status == TETRO_OK);
    }
    if (chunk->fault.status != TETRO_OK) {
        end_with_fault(framing, chunk);
    } else if (framer->state == BEFORE_GRIDS && framer->grids == 0) {
        Fault fault;
        fault_at(&fault, 0, 0, "the input has no grid");
        if (text && framer->layout == TETRO_LAYOUT_ROWS) {
            append_hints(&framer->rows.hints, &fault);
        }
        items_add_fault(framing->items, ITEM_ERROR, text ? 1 : 0, &fault);
    } else if (text && framer->layout == TETRO_LAYOUT_ROWS) {
        end_rows(framing);
    } else if (text && framer->layout == TETRO_LAYOUT_TOKENS) {
        end_tokens(framer, framing->items);
    }
}

static void frame_text(Framing *framing, const Chunk *chunk) {
    switch (framing->framer->layout) {
    case TETRO_LAYOUT_ROWS: frame_rows(framing); break;
    case TETRO_LAYOUT_TOKENS: frame_tokens(framing); break;
    case TETRO_LAYOUT_BARE:
        frame_bare(framing, chunk->last && chunk->fault.status == TETRO_OK);
        break;
    }
    framing->framer->lines_before += framing->lines->count;
}

static bool drops_anything(const Framer *framer) {
    const Skips *const skips = &framer->bare.preamble.skips;
    return framer->layout == TETRO_LAYOUT_BARE && (skips->lines > 0 || skips->cols > 0);
}

void frame_chunk(Framer *framer, const Chunk *chunk, const Lines *lines, Items *items) {
    if (framer->state == STOPPED || items->out_of_memory) {
        framer->state = STOPPED;
        return;
    }
    Framing framing = {.framer = framer, .lines = lines, .items = items};
    if (chunk->format == FORMAT_TEXT) {
        frame_text(&framing, chunk);
    } else if (chunk->format == FORMAT_NPY && drops_anything(framer)) {
        Fault fault;
        fault_at(&fault, 0, 0, "lines and columns can be skipped only in text, and this is .npy");
        give_up(framer, items, 0, &fault);
    } else if (chunk->size > 0 && chunk->array.fortran_order) {
        frame_fortran_array(framer, chunk, items);
    } else if (chunk->size > 0) {
        frame_array(framer, chunk, items);
    }
    if (chunk->last && framer->state != STOPPED) {
        end_input(&framing, chunk);
    }
    if (items->out_of_memory) {
        framer->state = STOPPED;
    }
}
