#include "core/text.h"
#include "input/framing.h"

#include <inttypes.h>

void note_giving_up(bool keep_going, Fault *fault) {
    if (keep_going && fault->status == TETRO_BAD_DATA) {
        fault_append(fault, "; the rest of the input is given up");
    }
}

void give_up(Framer *framer, Items *items, uint64_t line, Fault *fault) {
    note_giving_up(framer->keep_going, fault);
    items_add_fault(items, ITEM_ERROR, line, fault);
    framer->state = STOPPED;
}

bool skip_title(Framing *framing) {
    Framer *const framer = framing->framer;
    const Lexer lexer = lexer_for_line(framing->lines, framing->index);
    /* After a bare grid's title, a line with no number may be a row, such as "NA,NA". */
    const bool only_one = framer->layout == TETRO_LAYOUT_BARE;
    if ((only_one && framer->noted_title) || !is_title(&lexer)) {
        return false;
    }
    if (!framer->noted_title) {
        Fault note;
        fault_at(&note, line_number(framing), 1, "skipping the title %s%s",
                 quote(lexer.at, (size_t)(lexer.end - lexer.at)).text,
                 only_one ? "" : ", and any later titles");
        items_add_fault(framing->items, ITEM_NOTE, note.line, &note);
        framer->noted_title = true;
    }
    return true;
}

void explain_bad_row(const Framing *framing, uint64_t row, uint64_t cols, Fault *fault) {
    const uint64_t line = line_number(framing);
    Lexer lexer = lexer_for_line(framing->lines, framing->index);
    Lexer first_extra = lexer;
    lexer_cells(&lexer, NULL, TETRO_MAX_COLS);
    if (lexer.fault != LEX_OK) {
        lexer_explain(&lexer, line, fault);
        return;
    }
    lexer_cells(&first_extra, NULL, cols);
    const uint64_t column =
        lexer.count > cols ? lexer_column(&first_extra) : (uint64_t)(lexer.at - lexer.line) + 1;
    fault_at(fault, line, column, "row %" PRIu64 " has %zu cell%s, expected %" PRIu64, row,
             lexer.count, plural(lexer.count), cols);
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
static void end_with_fault(Framer *framer, const Chunk *chunk, Items *items) {
    Fault fault = chunk->fault;
    if (framer->state == PASSING_OVER) {
        report_damage(framer, items, framer->lines_before);
    }
    if (chunk->format == FORMAT_TEXT && fault.status == TETRO_BAD_DATA) {
        fault.line = framer->lines_before + 1;
    }
    const bool open = framer->state == IN_GRID || framer->state == IN_HEADER;
    give_up(framer, items, open ? framer->header.line : fault.line, &fault);
}

static void end_input(Framer *framer, const Chunk *chunk, Items *items) {
    if (chunk->fault.status != TETRO_OK) {
        end_with_fault(framer, chunk, items);
    } else if (framer->state == BEFORE_GRIDS && framer->grids == 0) {
        Fault fault;
        fault_at(&fault, 0, 0, "the input has no grid");
        items_add_fault(items, ITEM_ERROR, chunk->format == FORMAT_TEXT ? 1 : 0, &fault);
    } else if (chunk->format == FORMAT_TEXT && framer->layout == TETRO_LAYOUT_ROWS) {
        end_rows(framer, items);
    } else if (chunk->format == FORMAT_TEXT && framer->layout == TETRO_LAYOUT_TOKENS) {
        end_tokens(framer, items);
    }
}

void frame_chunk(Framer *framer, const Chunk *chunk, const Lines *lines, Items *items) {
    if (framer->state == STOPPED || items->out_of_memory) {
        framer->state = STOPPED;
        return;
    }
    if (chunk->format == FORMAT_TEXT) {
        Framing framing = {.framer = framer, .lines = lines, .items = items};
        switch (framer->layout) {
        case TETRO_LAYOUT_ROWS: frame_rows(&framing); break;
        case TETRO_LAYOUT_TOKENS: frame_tokens(&framing); break;
        case TETRO_LAYOUT_BARE:
            frame_bare(&framing, chunk->last && chunk->fault.status == TETRO_OK);
            break;
        }
        framer->lines_before += lines->count;
    } else if (chunk->size > 0 && chunk->array.fortran_order) {
        frame_fortran_array(framer, chunk, items);
    } else if (chunk->size > 0) {
        frame_array(framer, chunk, items);
    }
    if (chunk->last && framer->state != STOPPED) {
        end_input(framer, chunk, items);
    }
    if (items->out_of_memory) {
        framer->state = STOPPED;
    }
}
