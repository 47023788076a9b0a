/* Records a failure, and prints it as plain text or JSON. */
#include "tool/stress/finding.h"

#include "tool/io/drawing.h"
#include "tool/stress/children.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

bool find_in_series(Runner *runner, Finding *finding, Series series, uint32_t verdicts) {
    const ProgramRun *const run = runner_find(runner, series, verdicts);
    if (run) {
        finding->run = *run;
        board_copy(&finding->board, runner->board);
    }
    return run;
}

void add_sentence(Finding *finding, const char *format, ...) {
    if (finding->sentence_count < COUNT_OF(finding->sentences)) {
        char *const sentence = finding->sentences[finding->sentence_count++];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(sentence, sizeof finding->sentences[0], format, arguments);
        va_end(arguments);
    }
}

Words list_orientations(OrientationSet listed, const char *separator) {
    Words names = {""};
    for (int index = 0; index < ORIENTATION_COUNT; index++) {
        add_to_list(&names, separator, listed >> index & 1 ? tetro_orientation_name(index) : "");
    }
    return names;
}

/* ---- What the failing run shows by itself ---- */

static void describe_slowness(const Runner *runner, Finding *finding) {
    const Evidence *const evidence = &runner->evidence;
    const BoardShape largest = evidence->largest_right;
    add_sentence(finding,
                 "It is slow, and not wrong so far: it was right on all %" PRIu64
                 " other grids, up to %" PRIu32 "x%" PRIu32 ".",
                 evidence->right_runs, largest.rows, largest.cols);
    const int64_t least = runner->limits.sides.least;
    /* Advise a square that is no larger than a grid that passed, and well short of the slow one. */
    const int64_t most = (int64_t)MAX(finding->run.rows, finding->run.cols) * 2 / 3;
    int64_t side = least;
    while (side < most && (side + 1) * (side + 1) <= (int64_t)largest.rows * largest.cols) {
        side++;
    }
    add_sentence(finding,
                 "Give it longer with --time-limit, or leave out large grids with --sides %" PRId64
                 "..%" PRId64 ".",
                 least, side);
}

void describe_failing_run(const Runner *runner, Finding *finding) {
    const ProgramRun *const run = &finding->run;
    if (run->verdict == VERDICT_TIMEOUT) {
        add_sentence(finding, "It was still running after %g s, and was killed.",
                     runner->time_limit);
    } else if (run->signal) {
        add_sentence(finding, "It was ended by signal %d (%s).", run->signal,
                     strsignal(run->signal));
    } else if (run->verdict == VERDICT_CRASH) {
        add_sentence(finding, "It exited with code %d.", run->exit_code);
    } else if (run->endless) {
        add_sentence(finding, "It printed far more than an answer, and was stopped.");
    } else if (run->output.words == 0) {
        add_sentence(finding, "It printed no answer.");
    } else if (run->output.words > 1) {
        add_sentence(finding, "It printed more than one word.");
    } else if (!run->answered) {
        add_sentence(finding, "That is not an integer as the judge writes one.");
    }
    if (run->signal == SIGSEGV && allowed_stack_bytes() < JUDGE_STACK_BYTES) {
        add_sentence(finding,
                     "The hard limit here gave it a stack of %zu KiB, where judges often give "
                     "256 MiB.",
                     allowed_stack_bytes() >> 10);
    }
    if (finding->only_slow) {
        describe_slowness(runner, finding);
    }
    if (finding->flaky) {
        add_sentence(finding, "It is flaky: a failure did not repeat, so the grid is not shrunk.");
    }
}

/* ---- Plain text ---- */

/* Line ends become `line_end`, tabs stay, and other control characters are escaped. */
static void print_escaped(Output *output, const Printed *printed, const char *line_end) {
    const uint8_t *const text = (const uint8_t *)printed->start;
    for (size_t at = 0; at < printed->start_size;) {
        char escaped[ESCAPED_CHARACTER_MAX];
        const uint8_t first = text[at];
        at += escape_character(text + at, printed->start_size - at, escaped);
        if (first == '\n') {
            output_text(output, line_end);
        } else {
            output_text(output, first == '\t' ? "\t" : escaped);
        }
    }
}

static void print_grid_and_answers(Output *output, const Finding *finding) {
    static const char *const verdicts[] = {"", "wrong answer", "crash", "timeout"};
    const Board *const board = &finding->board;
    const ProgramRun *const run = &finding->run;
    const Board *const original = &finding->original;
    output_printf(output, "%s on this %" PRIu32 "x%" PRIu32 " grid", verdicts[run->verdict],
                  board->rows, board->cols);
    if (board->rows != original->rows || board->cols != original->cols) {
        output_printf(output, ", shrunk from %" PRIu32 "x%" PRIu32, original->rows, original->cols);
    }
    output_text(output, ":\n");
    const tetro_grid view = board_view(board);
    const DrawnPart part = draw_grid(output, &view, &run->best, DRAWN_INDENTED, NO_COLOURS);
    if (part.is_cropped) {
        output_printf(output,
                      "  (cropped, from (%" PRIu64 ",%" PRIu64 "); --save FILE keeps it whole)\n",
                      part.top, part.left);
    }
    output_printf(output, "expected %" PRId64 ": piece %s at %s\ngot      ", run->best.sum,
                  tetro_orientation_name(tetro_orientation_of(&run->best)),
                  list_cells(run->best.cells).text);
    print_escaped(output, &run->output, "\\n");
    output_text(output, run->output.start_size > 0 ? "\n" : "nothing\n");
}

void print_sentences(Output *output, const Finding *finding, size_t first) {
    for (size_t i = first; i < finding->sentence_count; i++) {
        output_printf(output, "%s\n", finding->sentences[i]);
    }
}

void print_counter_example(Output *output, const Finding *finding) {
    const ProgramRun *const run = &finding->run;
    if (finding->only_slow) {
        output_printf(output, "timeout on a %" PRIu32 "x%" PRIu32 " grid\n", run->rows, run->cols);
    } else {
        print_grid_and_answers(output, finding);
    }
    print_sentences(output, finding, 0);
    if (run->verdict != VERDICT_WRONG && run->errors.start_size > 0) {
        output_text(output, "Its standard error starts:\n  ");
        print_escaped(output, &run->errors, "\n  ");
        output_text(output, "\n");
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

void print_finding_json(Output *output, const Finding *finding, uint64_t runs) {
    static const char *const verdicts[] = {"ok", "wrong", "crash", "timeout"};
    const ProgramRun *const run = &finding->run;
    output_printf(output, "{\"verdict\":\"%s\",\"runs\":%" PRIu64, verdicts[run->verdict], runs);
    if (run->verdict == VERDICT_OK) {
        output_text(output, "}\n");
        return;
    }
    print_input_json(output, &finding->board);
    output_printf(output, ",\"expected\":%" PRId64, run->best.sum);
    output_json_member(output, "got", run->output.start);
    output_printf(output, finding->missing ? ",\"missing\":[\"%s\"]" : ",\"missing\":[%s]",
                  list_orientations(finding->missing, "\",\"").text);
    if (run->verdict == VERDICT_CRASH) {
        output_printf(output, ",\"%s\":%d", run->signal ? "signal" : "exit",
                      run->signal ? run->signal : run->exit_code);
        output_json_member(output, "stderr", run->errors.start);
    }
    output_text(output, finding->flaky ? ",\"flaky\":true" : "");
    output_text(output, ",\"findings\":[");
    for (size_t i = 0; i < finding->sentence_count; i++) {
        output_text(output, i > 0 ? "," : "");
        output_json_string(output, finding->sentences[i]);
    }
    output_text(output, "]}\n");
}
