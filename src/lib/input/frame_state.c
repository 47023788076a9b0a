#include "lib/input/frame_state.h"

#include "lib/core/text.h"

#include <inttypes.h>

Numbers lex_numbers(Lexer *lexer) {
    Numbers numbers = {0};
    for (int64_t value = 0; lexer_next(lexer, &value);) {
        if (lexer->count <= 2) {
            numbers.values[lexer->count - 1] = value;
        }
    }
    numbers.count = lexer->count;
    numbers.faulty = lexer->fault != LEX_OK;
    return numbers;
}

Numbers numbers_on_line(const LineCursor *cursor) {
    if (line_shape(cursor) & LINE_ODD) {
        Lexer lexer = lexer_for_line(cursor->lines, cursor->index);
        return lex_numbers(&lexer);
    }
    Numbers numbers = {.count = line_shape(cursor) & LINE_COUNT_MASK};
    for (size_t i = 0; i < MIN(numbers.count, 2); i++) {
        numbers.values[i] = cell_at(cursor->lines, cursor->cell + i);
    }
    return numbers;
}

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

void explain_bad_row(const LineCursor *cursor, uint64_t row, uint64_t cols, Fault *fault) {
    const uint64_t line = line_number(cursor);
    Lexer lexer = lexer_for_line(cursor->lines, cursor->index);
    Lexer first_extra = lexer;
    lexer_cells(&lexer, NULL, TETRO_MAX_COLS);
    if (lexer.fault != LEX_OK) {
        lexer_explain(&lexer, line, fault);
        return;
    }
    lexer_cells(&first_extra, NULL, (size_t)cols);
    const uint64_t column =
        lexer.count > cols ? lexer_column(&first_extra) : (uint64_t)(lexer.at - lexer.line) + 1;
    fault_at(fault, line, column, "row %" PRIu64 " has %zu cell%s, expected %" PRIu64, row,
             lexer.count, plural(lexer.count), cols);
}
