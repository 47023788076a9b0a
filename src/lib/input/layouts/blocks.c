/* The blocks layout: grids with no headers, and blank lines or comments between them. */
#include "lib/input/layouts/layouts.h"

static bool has_only_delimiters(const LineCursor *cursor) {
    Lexer lexer = lexer_for_line(cursor);
    int64_t value = 0;
    return !lexer_next(&lexer, &value) && lexer.only_delimiters;
}

ALWAYS_INLINE void take_plain_rows(RowBlock *block, LineCursor *cursor) {
    const Line *const records = line_records(cursor->lines);
    const uint64_t room = (uint64_t)(TETRO_MAX_ROWS - block->rows);
    const size_t end = cursor->index + (size_t)MIN(cursor->lines->count - cursor->index, room);
    size_t index = cursor->index;
    while (index < end && (records[index].shape & ~(uint32_t)LINE_32_BIT) == block->cols) {
        index++;
    }
    block->rows += (int64_t)(index - cursor->index);
    cursor->cell += (index - cursor->index) * (size_t)block->cols;
    cursor->index = index;
}

bool block_take_rows(RowBlock *block, LineCursor *cursor, Fault *fault) {
    if (block->gap_line == 0) {
        take_plain_rows(block, cursor);
    }
    for (; has_line(cursor) && line_shape(cursor) != 0; next_line(cursor)) {
        if (row_width(cursor) < 0 && has_only_delimiters(cursor)) {
            block->gap_line = block->gap_line ? block->gap_line : line_number(cursor);
        } else if (block->gap_line) {
            return fault_at(fault, block->gap_line, 1, "a row between others has only empty cells");
        } else if (row_width(cursor) == block->cols) {
            return check_shape(block->rows + 1, block->cols, line_number(cursor), 1, fault);
        } else {
            return explain_bad_row(cursor, (uint64_t)block->rows + 1, (uint64_t)block->cols, fault);
        }
    }
    return true;
}

void block_close(const RowBlock *block, Sink *sink) {
    Fault fault;
    if (check_shape(block->rows, block->cols, block->line, 1, &fault)) {
        sink_close(sink);
        return;
    }
    sink_error(sink, block->line, &fault);
    sink->stopped = !sink->keep_going;
}

static void open_block(BlocksLayout *blocks, Sink *sink, const LineCursor *cursor) {
    /* A line with a fault has no width. With any width, take_block will report that fault. */
    blocks->block = (RowBlock){.line = line_number(cursor), .cols = MAX(row_width(cursor), 1)};
    blocks->stage = BLOCKS_IN_GRID;
    sink_open(sink, blocks->block.line, (uint32_t)blocks->block.cols);
}

static void take_block(BlocksLayout *blocks, Sink *sink, LineCursor *cursor) {
    const size_t first_cell = cursor->cell;
    Fault fault;
    if (block_take_rows(&blocks->block, cursor, &fault)) {
        const Lines *const lines = cursor->lines;
        sink_add(sink, cells_between(lines, first_cell, cursor->cell, lines->has_32_bit));
        return;
    }
    if (sink->keep_going) {
        fault_append(&fault, "; the rest of this block is passed over");
    }
    sink_error(sink, blocks->block.line, &fault);
    sink->stopped = !sink->keep_going;
    blocks->stage = BLOCKS_IN_DAMAGE;
}

static void end_block(BlocksLayout *blocks, Sink *sink) {
    if (blocks->stage == BLOCKS_IN_GRID) {
        block_close(&blocks->block, sink);
    }
    blocks->stage = BLOCKS_BETWEEN;
}

void blocks_feed(BlocksLayout *blocks, Sink *sink, LineCursor *cursor) {
    while (has_line(cursor) && !sink->stopped) {
        if (line_shape(cursor) == 0) {
            end_block(blocks, sink);
            next_line(cursor);
        } else if (blocks->stage == BLOCKS_IN_GRID) {
            take_block(blocks, sink, cursor);
        } else if (blocks->stage == BLOCKS_IN_DAMAGE ||
                   (row_width(cursor) < 0 && has_only_delimiters(cursor))) {
            next_line(cursor);
        } else {
            open_block(blocks, sink, cursor);
        }
    }
}

void blocks_finish(BlocksLayout *blocks, Sink *sink) {
    end_block(blocks, sink);
    if (blocks->block.line == 0) {
        sink_lacks_grid(sink, 1);
    }
}
