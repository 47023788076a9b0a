#include "tool/stress/finding.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void add_reason(Finding *finding, const char *format, ...) {
    char sentence[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    const size_t length = strlen(finding->reasons);
    snprintf(finding->reasons + length, sizeof finding->reasons - length, "%s\n", sentence);
}

CellList list_quad(const Board *board, const Quad *quad) {
    CellList list = {""};
    for (size_t i = 0; i < 4; i++) {
        const size_t length = strlen(list.text);
        snprintf(list.text + length, sizeof list.text - length, "%s(%" PRIu32 ",%" PRIu32 ")",
                 i ? " " : "", (uint32_t)(quad->at[i] / board->cols),
                 (uint32_t)(quad->at[i] % board->cols));
    }
    return list;
}

/* ---- Plain ---- */

/* Line ends become `line_end`, and other control characters escapes. */
static void print_escaped(Output *output, const Printed *printed, const char *line_end) {
    const uint8_t *const text = (const uint8_t *)printed->start;
    for (size_t at = 0; at < printed->start_size;) {
        char escaped[ESCAPED_CHARACTER_MAX];
        const bool ends_line = text[at] == '\n';
        at += escape_character(text + at, printed->start_size - at, escaped);
        output_text(output, ends_line ? line_end : escaped);
    }
}

/* The grid as it was given, but in columns, and cropped round the winner if it is large. */
static void draw_board(Output *output, const Board *board, const tetro_result *best) {
    enum { MOST_LINES = 20 };
    const Quad winner = result_cells(board, best);
    const uint32_t rows = MIN(board->rows, MOST_LINES);
    const uint32_t cols = MIN(board->cols, MOST_LINES);
    const size_t top = (size_t)nearest_within((Range){0, (int32_t)(board->rows - rows)},
                                              (int64_t)best->cells[0].row - rows / 2);
    const size_t left = (size_t)nearest_within((Range){0, (int32_t)(board->cols - cols)},
                                               (int64_t)best->cells[0].col - cols / 2);
    int width = 1;
    for (size_t i = 0; i < board_size(board); i++) {
        char digits[INTEGER_TEXT_MAX];
        const int length = (int)(format_integer(digits, board->cells[i]) - digits);
        width = MAX(width, length);
    }
    for (size_t i = 0; i < (size_t)rows * cols; i++) {
        const size_t at = (top + i / cols) * board->cols + left + i % cols;
        const bool wins = quad_has(&winner, at);
        const bool ends_row = i % cols == cols - 1;
        const char *const gap = ends_row ? "" : " ";
        output_printf(output, "%s%s%*" PRId32 "%s%s", i % cols == 0 ? "  " : "", wins ? "[" : " ",
                      width, board->cells[at], wins ? "]" : gap, ends_row ? "\n" : "");
    }
    if (rows < board->rows || cols < board->cols) {
        output_printf(output, "  (cropped, from (%zu,%zu); --save FILE keeps it whole)\n", top,
                      left);
    }
}

static void print_behaviour(Output *output, const Run *run, double time_limit) {
    int64_t number = 0;
    const bool starts_right = printed_number(&run->output, &number) && number == run->best.sum;
    if (run->verdict == VERDICT_TIMEOUT) {
        output_printf(output, "It was still running after %g s, and was killed.\n", time_limit);
    } else if (run->signal) {
        output_printf(output, "It was ended by signal %d (%s).\n", run->signal,
                      strsignal(run->signal));
    } else if (run->verdict == VERDICT_CRASH) {
        output_printf(output, "It exited with code %d.\n", run->exit_code);
    } else if (run->endless) {
        output_text(output, "It printed far more than an answer, and was stopped.\n");
    } else if (run->output.words == 0) {
        output_text(output, "It printed no answer.\n");
    } else if (run->output.words > 1) {
        output_text(output, starts_right ? "It printed the right sum, and then more.\n"
                                         : "It printed more than one word.\n");
    } else if (!run->answered) {
        output_text(output, "That is not an integer as the judge writes one.\n");
    }
    if (run->verdict != VERDICT_WRONG && run->errors.start_size > 0) {
        output_text(output, "Its standard error starts:\n  ");
        print_escaped(output, &run->errors, "\n  ");
        output_text(output, "\n");
    }
}

void print_finding(Output *output, const Finding *finding, const Runner *runner) {
    static const char *const verdicts[] = {"", "wrong answer", "crash", "timeout"};
    const Board *const board = &finding->board;
    const Run *const run = &finding->run;
    if (run->verdict == VERDICT_OK) {
        output_printf(output, "ok: no failure in %" PRIu64 " runs\n", runner->runs);
        return;
    }
    output_printf(output, "%s on this %" PRIu32 "x%" PRIu32 " grid", verdicts[run->verdict],
                  board->rows, board->cols);
    if (board->rows != finding->first_rows || board->cols != finding->first_cols) {
        output_printf(output, ", shrunk from %" PRIu32 "x%" PRIu32, finding->first_rows,
                      finding->first_cols);
    }
    output_text(output, ":\n");
    draw_board(output, board, &run->best);
    const Quad winner = result_cells(board, &run->best);
    output_printf(output, "expected %" PRId64 ": piece %s at %s\ngot      ", run->best.sum,
                  tetro_orientation_name(tetro_orientation_of(&run->best)),
                  list_quad(board, &winner).text);
    print_escaped(output, &run->output, "\\n");
    output_text(output, run->output.start_size > 0 ? "\n" : "nothing\n");
    print_behaviour(output, run, runner->time_limit);
    output_text(output, finding->reasons);
    if (finding->flaky) {
        output_text(output, "It is flaky: a failure did not repeat, so the grid is not shrunk.\n");
    }
}

/* ---- JSON ---- */

static void print_input_json(Output *output, const Board *board) {
    output_printf(output, ",\"input\":\"%" PRIu32 " %" PRIu32 "\\n", board->rows, board->cols);
    for (size_t i = 0; i < board_size(board); i++) {
        output_printf(output, "%" PRId32 "%s", board->cells[i],
                      (i + 1) % board->cols ? " " : "\\n");
    }
    output_text(output, "\"");
}

void print_finding_json(Output *output, const Finding *finding, const Runner *runner) {
    static const char *const verdicts[] = {"ok", "wrong", "crash", "timeout"};
    const Run *const run = &finding->run;
    output_printf(output, "{\"verdict\":\"%s\",\"runs\":%" PRIu64, verdicts[run->verdict],
                  runner->runs);
    if (run->verdict != VERDICT_OK) {
        print_input_json(output, &finding->board);
        output_printf(output, ",\"expected\":%" PRId64 ",\"got\":", run->best.sum);
        output_json_string(output, run->output.start);
        output_text(output, ",\"missing\":[");
        const char *separator = "";
        for (int index = 0; index < ORIENTATION_COUNT; index++) {
            if (finding->missing >> index & 1) {
                output_printf(output, "%s\"%s\"", separator, tetro_orientation_name(index));
                separator = ",";
            }
        }
        output_text(output, "]");
    }
    if (run->verdict == VERDICT_CRASH) {
        output_printf(output, ",\"%s\":%d,\"stderr\":", run->signal ? "signal" : "exit",
                      run->signal ? run->signal : run->exit_code);
        output_json_string(output, run->errors.start);
    }
    output_text(output, finding->flaky ? ",\"flaky\":true}\n" : "}\n");
}
