/* Looks for mistakes in how a program reads its input and prints its answer. */
#include "tool/stress/finding.h"

#include <inttypes.h>

/* On how many of RANDOM_GRIDS small grids each thing was right. The search may have mistakes too,
 * so an explanation needs to hold on only half of them. */
typedef struct {
    uint32_t right;
    uint32_t first_word_right;
    uint32_t last_word_right;
} WordTally;

static bool ends_in_the_sum(const ProgramRun *run) {
    return (run->verdict == VERDICT_OK || run->verdict == VERDICT_WRONG) && !run->endless &&
           word_ends_in_sum(&run->output.last_word, run->best.sum);
}

/* What to call the sum that ends the output: the 19 of "max=19" is a number, but not a word. */
static const char *word_or_number(const ProgramRun *run) {
    return text_is_sum(run->output.last_word.text, run->best.sum) ? "word" : "number";
}

static bool make_small_random(const void *context, uint64_t index, Board *board) {
    const Limits *const limits = context;
    const int64_t side = small_side(*limits);
    board_set_shape(board, limits->sides, side + (int64_t)index % 3, side + (int64_t)index / 3 % 3);
    board_generate(board, FAMILY_UNIFORM, limits->cells, &(Random){~index}, 0);
    return true;
}

static WordTally tally_words(Runner *runner) {
    WordTally tally = {0};
    runner_start(runner, (Series){make_small_random, &runner->limits, .end = RANDOM_GRIDS});
    for (const ProgramRun *run = NULL; (run = runner_next(runner));) {
        tally.right += run->verdict == VERDICT_OK;
        tally.first_word_right += text_is_sum(run->output.first_word.text, run->best.sum);
        tally.last_word_right += ends_in_the_sum(run);
        if (run->out_of_time) {
            break;
        }
    }
    runner_stop(runner);
    return tally;
}

/* Finds out whether the program expects a count of tests before the grid. Such programs often print
 * a label too, so only their last word is judged. */
static bool explain_count(Runner *runner, Finding *finding) {
    runner->adds_count = true;
    board_copy(runner->board, &finding->board);
    const ProgramRun *const run = runner_run(runner);
    const bool ends_right = run && ends_in_the_sum(run);
    const bool is_right = run && run->verdict == VERDICT_OK;
    const char *const noun = ends_right && !is_right ? word_or_number(run) : "";
    const uint32_t others_right = ends_right ? tally_words(runner).last_word_right : 0;
    runner->adds_count = false;
    if (others_right < RANDOM_GRIDS / 2) {
        return false;
    }
    add_sentence(finding,
                 "Once a line \"1\" comes first, %s%s is right here and on %" PRIu32
                 " of %d random grids: it reads a count of tests, which this problem has not.",
                 is_right ? "it" : "its last ", noun, others_right, RANDOM_GRIDS);
    return true;
}

static bool explain_constant_output(const Evidence *evidence, Finding *finding) {
    const ProgramRun *const run = &finding->run;
    if (evidence->output_varies || !evidence->sum_varies) {
        return false;
    }
    if (!evidence->read_input) {
        add_sentence(finding,
                     "%s may not read standard input, as after freopen or with a file that it "
                     "opens by name.",
                     run->verdict == VERDICT_CRASH
                         ? "It fails in the same way whatever the input: it may fail to start, or"
                         : "Its output is the same whatever the input: it");
    } else if (run->verdict == VERDICT_WRONG) {
        add_sentence(finding,
                     "Its output is the same whatever the input, though it reads from "
                     "standard input%s.",
                     run->output.words == 0 ? ": it may write to a file, as after freopen" : "");
    }
    return true;
}

bool explain_io_mistakes(Runner *runner, Finding *finding) {
    const ProgramRun *const run = &finding->run;
    /* Each further run of a program that hangs would cost a whole time limit. */
    if (run->out_of_time) {
        return runner->evidence.right_runs == 0 && explain_count(runner, finding);
    }
    const WordTally tally = tally_words(runner);
    const bool is_wrong = run->verdict == VERDICT_WRONG;
    if (runner->exit_code != EXIT_OK) {
        return false;
    }
    if (is_wrong && ends_in_the_sum(run) && tally.last_word_right >= RANDOM_GRIDS / 2) {
        add_sentence(finding,
                     "The last %s is right, here and on %" PRIu32
                     " of %d random grids: the rest may be debug output or a label.",
                     word_or_number(run), tally.last_word_right, RANDOM_GRIDS);
        return true;
    }
    /* A program that misreads its input is right only by chance. */
    if (tally.right < RANDOM_GRIDS / 4 && explain_count(runner, finding)) {
        return true;
    }
    if (is_wrong && run->output.words > 1 && tally.first_word_right >= RANDOM_GRIDS / 2 &&
        text_is_sum(run->output.first_word.text, run->best.sum)) {
        add_sentence(finding, "It printed the right sum, and then more.");
        return true;
    }
    return explain_constant_output(&runner->evidence, finding);
}
