#include "lib/input/layouts/hints.h"

#include <inttypes.h>
#include <string.h>

static bool starts_with(Span line, const char *start) {
    return span_size(line) >= strlen(start) && memcmp(line.start, start, strlen(start)) == 0;
}

static void try_as_bare(Hints *hints, Span line, uint64_t number) {
    Preamble *const preamble = &hints->preamble;
    Fault fault;
    const LineRole role = preamble->stage == AMONG_ROWS
                              ? LINE_IS_SECOND_ROW
                              : preamble_take_line(preamble, line, number, NULL, &fault);
    if (role == LINE_IS_SECOND_ROW) {
        Lexer lexer = lexer_for_row(line, preamble->form);
        lexer_cells(&lexer, NULL, TETRO_MAX_COLS);
        hints->not_bare = lexer.fault != LEX_OK || lexer.count != preamble->form.width;
    } else {
        hints->not_bare = role == LINE_REFUSED;
    }
}

static void try_as_token(Hints *hints, int64_t value) {
    hints->not_tokens |= value != (int32_t)value;
    if (hints->cells_left > 0) {
        hints->cells_left--;
        return;
    }
    hints->header[hints->header_size++] = value;
    if (hints->header_size == 2) {
        hints->not_tokens |= !shape_is_valid(hints->header[0], hints->header[1]);
        hints->cells_left = hints->not_tokens ? 0 : hints->header[0] * hints->header[1];
        hints->header_size = 0;
    }
}

void hints_take_line(Hints *hints, Span line, uint64_t number) {
    Lexer lexer = lexer_start(line, TETRO_LAYOUT_ROWS);
    if (holds_no_cell(lexer)) {
        hints->by_columns |= starts_with(line, "# ndims:");
        return;
    }
    hints->nested_list |= starts_like_nested_list((Span){lexer.at, lexer.end});
    if (!hints->not_bare) {
        try_as_bare(hints, line, number);
    }
    for (int64_t value = 0; lexer_next(&lexer, &value);) {
        try_as_token(hints, value);
    }
    if (lexer.fault != LEX_OK) {
        hints->not_tokens = true;
        hints->last_title_line = number;
    } else if (hints->first_numbers_line == 0) {
        hints->first_numbers_line = number;
        hints->width = lexer.count;
    } else {
        /* As tokens, a count and the header after it would be taken for a header and a cell. */
        hints->not_tokens |= !hints->widths_differ && hints->width == 1 && lexer.count == 2;
        hints->widths_differ |= lexer.count != hints->width;
    }
}

void append_hints(const Hints *hints, Fault *fault) {
    if (hints->nested_list) {
        if (!strstr(fault->message, NESTED_LIST_HINT)) {
            fault_append(fault, NESTED_LIST_HINT);
        }
        return;
    }
    if (hints->by_columns) {
        fault_append(fault,
                     "; Octave wrote this matrix by columns: write it with dlmwrite instead");
        return;
    }
    const bool reads_as_bare = !hints->not_bare && (hints->preamble.stage != ABOVE_ROWS ||
                                                    (fault->line > 0 && hints->preamble.skipped));
    if (reads_as_bare) {
        fault_append(fault, "; if the file is one grid with no header, use --layout bare");
    } else if (hints->last_title_line > 0 && hints->last_title_line < hints->first_numbers_line &&
               !hints->widths_differ && hints->width > 2) {
        fault_append(fault,
                     "; if the rest is one grid with no header, use --layout bare --skip-lines "
                     "%" PRIu64,
                     hints->last_title_line);
    }
    if (!hints->not_tokens && hints->first_numbers_line > 0) {
        fault_append(fault, "; if line breaks mean nothing, use --layout tokens");
    }
}
