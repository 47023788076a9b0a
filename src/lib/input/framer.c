#include "lib/input/framer.h"

#include "lib/input/layouts/arrays.h"
#include "lib/input/layouts/damage.h"
#include "lib/input/layouts/layouts.h"

void framer_memory_free(FramerMemory *memory) {
    buffer_free(&memory->tail);
}

void framer_start(Framer *framer, const FramerSettings *settings, FramerMemory *memory) {
    *framer = (Framer){.layout = settings->layout,
                       .keep_going = settings->keep_going,
                       .bander = {.tail = &memory->tail, .whole_grids = settings->whole_grids}};
    if (settings->layout == TETRO_LAYOUT_BARE) {
        framer->bare.preamble.skips = settings->skips;
    }
}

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

/* The cutter knows what stopped it, but not on which line. */
static void end_with_fault(LineCursor *cursor, const Chunk *chunk) {
    Framer *const framer = cursor->framer;
    Fault fault = chunk->fault;
    if (chunk->format == FORMAT_TEXT && fault.status == TETRO_BAD_DATA) {
        fault.line = framer->lines_before + 1;
    }
    const bool open = framer->state == IN_GRID || framer->state == IN_HEADER;
    give_up(framer, cursor->items, open ? framer->header.line : fault.line, &fault);
}

static void end_input(LineCursor *cursor, const Chunk *chunk) {
    Framer *const framer = cursor->framer;
    const bool text = chunk->format == FORMAT_TEXT;
    if (framer->state == PASSING_OVER) {
        end_damage(cursor, chunk->fault.status == TETRO_OK);
    }
    if (chunk->fault.status != TETRO_OK) {
        end_with_fault(cursor, chunk);
    } else if (framer->state == BEFORE_GRIDS && framer->grids == 0) {
        Fault fault;
        fault_at(&fault, 0, 0, "the input has no grid");
        if (text && framer->layout == TETRO_LAYOUT_ROWS) {
            append_hints(&framer->rows.hints, &fault);
        }
        items_add_fault(cursor->items, ITEM_ERROR, text ? 1 : 0, &fault);
    } else if (text && framer->layout == TETRO_LAYOUT_ROWS) {
        end_rows(cursor);
    } else if (text && framer->layout == TETRO_LAYOUT_TOKENS) {
        end_tokens(framer, cursor->items);
    }
}

static void frame_text(LineCursor *cursor, const Chunk *chunk) {
    switch (cursor->framer->layout) {
    case TETRO_LAYOUT_BLOCKS:
    case TETRO_LAYOUT_ROWS: frame_rows(cursor); break;
    case TETRO_LAYOUT_TOKENS: frame_tokens(cursor, chunk); break;
    case TETRO_LAYOUT_BARE:
        frame_bare(cursor, chunk->last && chunk->fault.status == TETRO_OK);
        break;
    }
    cursor->framer->lines_before += cursor->lines->count - chunk->line_goes_on;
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
    LineCursor cursor = {.framer = framer, .lines = lines, .items = items};
    if (chunk->format == FORMAT_TEXT) {
        frame_text(&cursor, chunk);
    } else if (chunk->format == FORMAT_NPY && drops_anything(framer)) {
        Fault fault;
        fault_at(&fault, 0, 0, "lines and columns can be skipped only in text, and this is .npy");
        give_up(framer, items, 0, &fault);
    } else if (chunk->size > 0) {
        frame_array(framer, chunk, items);
    }
    if (chunk->last && framer->state != STOPPED) {
        end_input(&cursor, chunk);
    }
    if (items->out_of_memory) {
        framer->state = STOPPED;
    }
}
