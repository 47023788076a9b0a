/* tetro_check: judges a contestant's output as the stock checkers would, grid by grid as the input
 * is solved. */
#include "lib/batch/solver.h"
#include "lib/judge/answers.h"
#include "lib/judge/words.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SPARE_OUTPUT_BYTES = 64 << 20 };

typedef struct {
    tetro_check_options options;
    bool has_jury;
    tetro_answers jury;
    Words jury_words; /* in place of `jury`, when its blanks matter */
    Words output;
    uint64_t grids;
    int64_t latest_sum;

    tetro_outcome outcome;
    tetro_role culprit;
    uint64_t grid;
    Fault fault;
} Checker;

static bool has_flag(const Checker *checker, uint32_t flag) {
    return checker->options.flags & flag;
}

/* Returns the fault, for the caller to fill in. */
static Fault *blame(Checker *checker, tetro_outcome outcome, tetro_role culprit) {
    checker->outcome = outcome;
    checker->culprit = culprit;
    checker->grid = 0;
    return &checker->fault;
}

static Fault *blame_contestant(Checker *checker, tetro_outcome outcome) {
    return blame(checker, outcome, TETRO_ROLE_OUTPUT);
}

/* ---- The contestant ---- */

/* Like Kattis's own comparison of C strings, this ends the word at a NUL. */
static bool spells(const Word *word, int64_t value) {
    char canonical[INTEGER_TEXT_MAX + 1];
    *format_integer(canonical, value) = '\0';
    return strcmp(word->text, canonical) == 0;
}

static bool is_right(const Checker *checker, const Word *word, int64_t sum) {
    double value = 0;
    if (!has_flag(checker, TETRO_CHECK_FLOATS)) {
        return spells(word, sum);
    }
    if (!real_value(&word->real, &value)) {
        return false;
    }
    const double error = MAX(value - (double)sum, (double)sum - value);
    return error <= checker->options.absolute_tolerance ||
           error <= checker->options.relative_tolerance * (double)MAX(sum, -sum);
}

/* Returns false at the output's end, or if the word settles the verdict. */
static bool take_word(Checker *checker, Word *word) {
    if (!words_take(&checker->output, has_flag(checker, TETRO_CHECK_FLOATS), word)) {
        return false;
    }
    return checker->output.kattis ||
           (strlen(word->text) == word->size && spells(word, strtoll(word->text, NULL, 10))) ||
           fault_at(blame_contestant(checker, TETRO_WRONG_FORMAT), 0, 0,
                    "expected an integer, found %s", quote(word->text, word->size).text);
}

static void compare_answer(Checker *checker, const tetro_result *result) {
    Word word;
    const bool found = take_word(checker, &word);
    if (checker->outcome != TETRO_ACCEPTED || (found && is_right(checker, &word, result->sum))) {
        return;
    }
    const Quote quoted = quote(word.text, word.size);
    Fault *const fault = blame_contestant(checker, TETRO_WRONG_ANSWER);
    fault_at(fault, 0, 0, "found %s", found ? quoted.text : "nothing");
    checker->grid = checker->grids;
    if (has_flag(checker, TETRO_CHECK_DISCREET)) {
        return;
    }
    fault_append(fault, ", expected %" PRId64 ": piece %s at", result->sum,
                 tetro_orientation_name(tetro_orientation_of(result)));
    for (size_t i = 0; i < 4; i++) {
        fault_append(fault, " (%u,%u)", result->cells[i].row, result->cells[i].col);
    }
    fault_append(fault, ", as (row,column) from 0");
}

/* testlib reads on, since a later word that is no number changes the verdict. */
static void compare_surplus(Checker *checker) {
    uint64_t surplus = 0;
    for (Word word; (surplus == 0 || !checker->output.kattis) && take_word(checker, &word);) {
        surplus++;
    }
    if (surplus > 0 && checker->outcome == TETRO_ACCEPTED) {
        fault_at(blame_contestant(checker, TETRO_WRONG_ANSWER), 0, 0,
                 "found more than the %" PRIu64 " answer%s expected", checker->grids,
                 plural(checker->grids));
    }
}

/* With no jury's answer, each sum is to have a line of its own. */
static void compare_blanks(Checker *checker) {
    int32_t expected = checker->grids > 0 ? '\n' : NO_BLANK;
    for (int32_t found = 0; checker->outcome == TETRO_ACCEPTED && found != NO_BLANK;
         expected = NO_BLANK) {
        if (checker->has_jury) {
            expected = words_take_blank(&checker->jury_words);
        }
        found = words_take_blank(&checker->output);
        if (found != expected) {
            fault_at(blame_contestant(checker, TETRO_WRONG_ANSWER), 0, 0,
                     "the blanks after %" PRIu64 " answer%s differ from the jury's", checker->grids,
                     plural(checker->grids));
        }
    }
}

static void raise_limit(Checker *checker) {
    const uint64_t jury_bytes =
        checker->has_jury ? checker->jury.cutter.source.pulled + checker->jury_words.source.pulled
                          : checker->grids * sizeof "-8589934592";
    checker->output.limit = jury_bytes + SPARE_OUTPUT_BYTES;
}

/* ---- The jury ---- */

/* Returns false at the end of its answers, or at a fault. */
static bool take_jury_answer(Checker *checker, int64_t *value) {
    tetro_answers *const jury = &checker->jury;
    Word word;
    bool found = false;
    if (!has_flag(checker, TETRO_CHECK_SPACES)) {
        found = answers_next(jury) &&
                (jury->answer.label < 0 || fault_at(&jury->fault, jury->answer.line, 1,
                                                    "a checker's answers can have no labels"));
        *value = jury->answer.value;
    } else if (words_take(&checker->jury_words, false, &word)) {
        const uint8_t *const text = (const uint8_t *)word.text;
        Lexer lexer = lexer_start((Span){text, text + word.size}, TETRO_LAYOUT_ROWS);
        found = (lexer_next(&lexer, value) && lexer.at == lexer.end) ||
                fault_at(&jury->fault, 0, 0, "%s is not a number", quote(text, word.size).text);
    }
    /* A word that a failed read cut short says nothing about the jury. */
    if (checker->jury_words.source.failure != TETRO_OK) {
        fault_of(&jury->fault, checker->jury_words.source.failure);
    }
    if (jury->fault.status != TETRO_OK) {
        *blame(checker, TETRO_JURY_FAULT, TETRO_ROLE_ANSWER) = jury->fault;
    }
    return found;
}

/* `result` is null after the last grid. */
static void compare_jury(Checker *checker, const tetro_result *result) {
    int64_t value = 0;
    const bool found = take_jury_answer(checker, &value);
    if (checker->outcome == TETRO_JURY_FAULT || (result ? found && value == result->sum : !found)) {
        return;
    }
    Fault *const fault = blame(checker, TETRO_JURY_FAULT, TETRO_ROLE_ANSWER);
    if (!result) {
        fault_at(fault, 0, 0, "the jury has more answers than the input's %" PRIu64 " grid%s",
                 checker->grids, plural(checker->grids));
        return;
    }
    fault_at(fault, 0, 0, "the jury's answer for grid %" PRIu64 " is %s", checker->grids,
             found ? "wrong" : "missing");
    if (found && !has_flag(checker, TETRO_CHECK_DISCREET)) {
        fault_append(fault, ": it is %" PRId64 ", not %" PRId64, result->sum, value);
    }
}

/* ---- Both ---- */

/* The jury's fault outranks the contestant's, so only the output is left unread after a wrong
 * answer. `result` is null after the last grid. */
static void compare(Checker *checker, const tetro_result *result) {
    if (has_flag(checker, TETRO_CHECK_SPACES)) {
        compare_blanks(checker);
    }
    checker->grids += result != NULL;
    if (checker->has_jury) {
        compare_jury(checker, result);
    }
    raise_limit(checker);
    if (checker->outcome != TETRO_ACCEPTED) {
        return;
    }
    if (!result) {
        compare_surplus(checker);
        return;
    }
    if (checker->grids == 1 && !checker->output.kattis) {
        words_skip_mark(&checker->output);
    }
    compare_answer(checker, result);
    checker->latest_sum = result->sum;
}

static int take_event(void *context, const tetro_event *event) {
    Checker *const checker = context;
    if (event->kind == TETRO_EVENT_RESULT) {
        compare(checker, &event->result);
    } else if (event->kind == TETRO_EVENT_ERROR) {
        const tetro_error *const error = event->error;
        fault_at(blame(checker, TETRO_JURY_FAULT, TETRO_ROLE_INPUT), error->line, error->column,
                 "%s", error->message);
        checker->grid = error->grid;
    }
    return checker->outcome == TETRO_JURY_FAULT || checker->output.source.failure != TETRO_OK;
}

/* Returns TETRO_OK if there is a verdict. */
static tetro_status judge(tetro_solver *solver, Checker *checker, const tetro_input *input) {
    const bool finds_place = solver->engine.find_place;
    solver->engine.find_place = true;
    const tetro_status status = solve_source(solver, source_of(input), NULL, take_event, checker);
    solver->engine.find_place = finds_place;
    if (status == TETRO_OK) {
        compare(checker, NULL);
    } else if (status != TETRO_CANCELLED) {
        return status;
    }
    if (checker->outcome == TETRO_JURY_FAULT) {
        return checker->fault.status == TETRO_BAD_DATA ? TETRO_OK : checker->fault.status;
    }
    if (checker->output.past_limit) {
        fault_at(blame_contestant(checker, TETRO_WRONG_ANSWER), 0, 0,
                 "the output is over 64 MiB longer than the jury's");
    } else if (checker->outcome == TETRO_ACCEPTED && checker->grids == 1) {
        fault_at(&checker->fault, 0, 0, "the sum is %" PRId64, checker->latest_sum);
    } else if (checker->outcome == TETRO_ACCEPTED) {
        fault_at(&checker->fault, 0, 0, "%" PRIu64 " sums", checker->grids);
    }
    return checker->output.source.failure;
}

static bool read_options(const tetro_check_options *given, tetro_check_options *options) {
    enum { FIRST_RELEASE_SIZE = 32 };
    const uint32_t kattis_flags = TETRO_CHECK_SPACES | TETRO_CHECK_FLOATS;
    if (!read_sized_struct(given, FIRST_RELEASE_SIZE, options, sizeof *options)) {
        return false;
    }
    const uint32_t allowed =
        TETRO_CHECK_DISCREET | (options->rules == TETRO_RULES_KATTIS ? kattis_flags : 0);
    /* Each comparison is false of a NaN. */
    const double absolute = options->absolute_tolerance;
    const double relative = options->relative_tolerance;
    const bool tolerances_fit =
        options->flags & TETRO_CHECK_FLOATS
            ? (absolute >= 0 && relative >= -DBL_MAX) || (absolute < 0 && relative >= 0)
            : absolute <= 0 && relative <= 0;
    return (uint32_t)options->rules <= TETRO_RULES_KATTIS && !(options->flags & ~allowed) &&
           options->reserved == 0 && tolerances_fit;
}

tetro_status tetro_check(tetro_solver *solver, const tetro_input *input, const tetro_input *output,
                         const tetro_input *answer, const tetro_check_options *options,
                         const tetro_verdict **verdict) {
    Checker checker = {.has_jury = answer, .outcome = TETRO_ACCEPTED};
    if (verdict) {
        *verdict = NULL;
    }
    if (!solver || !verdict || !is_valid_input(input) || !is_valid_input(output) ||
        (answer && !is_valid_input(answer))) {
        return solver_refuse_argument(solver, "an input or the verdict pointer is null");
    }
    if (!read_options(options, &checker.options)) {
        return solver_refuse_argument(solver, "the options are unknown, or do not fit the rules");
    }
    const bool kattis = checker.options.rules == TETRO_RULES_KATTIS;
    checker.output = words_of(output, &solver->output_text, kattis, SPARE_OUTPUT_BYTES);
    checker.jury.text = solver->jury_text;
    if (answer) {
        answers_start(&checker.jury, source_of(answer));
        checker.jury_words = words_of(answer, &checker.jury.text, kattis, UINT64_MAX);
    }
    const tetro_status status = judge(solver, &checker, input);
    solver->jury_text = checker.jury.text;
    buffer_free(&checker.jury.utf16_staging);

    solver_begin(solver);
    if (status != TETRO_OK) {
        fault_of(&checker.fault, status);
        return solver_fail(solver, &checker.fault, 0);
    }
    solver->fault = checker.fault;
    solver->verdict =
        (tetro_verdict){(int32_t)checker.outcome, (int32_t)checker.culprit, checker.grid,
                        checker.fault.line,       checker.fault.column,     solver->fault.message};
    *verdict = &solver->verdict;
    return TETRO_OK;
}
