/* tetro_check and tetro_compare, which judge a contestant's output as the stock checkers of testlib
 * and Kattis would. The first gets the right sums by solving the input, and the second reads them
 * from the jury's answer. Both compare one sum at a time, so neither holds a whole file. */
#include "lib/batch/solver.h"
#include "lib/judge/answers.h"
#include "lib/judge/words.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    tetro_check_options options;
    bool has_jury;
    tetro_answers jury;
    Words jury_words; /* read in place of `jury` with TETRO_CHECK_SPACES */
    Words output;
    uint64_t grids; /* so far */
    int64_t latest_sum;

    /* The verdict so far. The contestant may see `fault`, so it must never hold a right sum, a
     * placement, or text from the jury's files. Those go in `detail`, which is otherwise empty. */
    tetro_outcome outcome;
    tetro_role culprit;
    uint64_t grid;
    Fault fault;
    Fault detail;
} Checker;

static bool has_flag(const Checker *checker, uint32_t flag) {
    return checker->options.flags & flag;
}

/* Replaces the verdict. Returns its message, for the caller to fill in. */
static Fault *blame(Checker *checker, tetro_outcome outcome, tetro_role culprit) {
    checker->outcome = outcome;
    checker->culprit = culprit;
    checker->grid = 0;
    checker->detail.message[0] = '\0';
    return &checker->fault;
}

static Fault *blame_contestant(Checker *checker, tetro_outcome outcome) {
    return blame(checker, outcome, TETRO_ROLE_OUTPUT);
}

/* One of the jury's files is malformed. The cause may quote that file, so only the jury gets it. */
static void blame_file(Checker *checker, tetro_role file, const Fault *cause) {
    fault_at(blame(checker, TETRO_JURY_FAULT, file), cause->line, cause->column,
             "the jury's %s cannot be read", file == TETRO_ROLE_INPUT ? "input" : "answer");
    checker->fault.status = cause->status;
    checker->detail = *cause;
}

static Fault *start_detail(Checker *checker) {
    checker->detail = checker->fault;
    return &checker->detail;
}

/* ---- The contestant's output ---- */

/* Whether the word is `value` in plain decimal. As in Kattis, a NUL byte ends the word. */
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

/* Returns false at the output's end, or at a word that testlib's rules call a wrong format. */
static bool take_word(Checker *checker, Word *word) {
    if (!words_take(&checker->output, has_flag(checker, TETRO_CHECK_FLOATS), word)) {
        return false;
    }
    return checker->output.kattis ||
           (strlen(word->text) == word->size && spells(word, strtoll(word->text, NULL, 10))) ||
           fault_at(blame_contestant(checker, TETRO_WRONG_FORMAT), 0, 0,
                    "expected an integer, found %s", quote(word->text, word->size).text);
}

static void check_word(Checker *checker, const tetro_result *result) {
    Word word;
    const bool found = take_word(checker, &word);
    if (checker->outcome != TETRO_ACCEPTED || (found && is_right(checker, &word, result->sum))) {
        return;
    }
    const Quote quoted = quote(word.text, word.size);
    fault_at(blame_contestant(checker, TETRO_WRONG_ANSWER), 0, 0, "found %s",
             found ? quoted.text : "nothing");
    checker->grid = checker->grids;

    Fault *const detail = start_detail(checker);
    fault_append(detail, ", expected %" PRId64, result->sum);
    if (result->piece) {
        fault_append(detail, ": piece %s at", tetro_orientation_name(tetro_orientation_of(result)));
        for (size_t i = 0; i < 4; i++) {
            fault_append(detail, " (%u,%u)", result->cells[i].row, result->cells[i].col);
        }
        fault_append(detail, ", as (row,column) from 0");
    }
}

/* Any word after the last sum is a wrong answer. By testlib's rules the rest must still be read,
 * because a later word that is not an integer makes it a wrong format instead. */
static void check_surplus(Checker *checker) {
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

/* With TETRO_CHECK_SPACES, the blanks before the next word must equal the jury's. If there is no
 * jury's answer, each sum must be followed by one LF. */
static void check_blanks(Checker *checker) {
    if (!has_flag(checker, TETRO_CHECK_SPACES)) {
        return;
    }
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

/* The output may be TETRO_SPARE_OUTPUT_BYTES longer than the jury's answer so far. If there is no
 * jury's answer, each sum is taken to be as long as a sum can be. */
static void raise_limit(Checker *checker) {
    const uint64_t jury_bytes = checker->has_jury ? checker->jury.cutter.source.bytes_read +
                                                        checker->jury_words.source.bytes_read
                                                  : checker->grids * sizeof "-8589934592";
    checker->output.limit = jury_bytes + TETRO_SPARE_OUTPUT_BYTES;
}

/* Checks the output's next word against `result`. Null means that the output should end here. */
static void check_output(Checker *checker, const tetro_result *result) {
    raise_limit(checker);
    if (checker->outcome != TETRO_ACCEPTED) {
        return;
    }
    if (!result) {
        check_surplus(checker);
        return;
    }
    if (checker->grids == 1 && !checker->output.kattis) {
        words_skip_byte_order_mark(&checker->output);
    }
    check_word(checker, result);
    checker->latest_sum = result->sum;
}

/* ---- The jury's answer ---- */

static bool read_jury_word(const Word *word, int64_t *value, Fault *fault) {
    const uint8_t *const text = (const uint8_t *)word->text;
    Lexer lexer = lexer_start((Span){text, text + word->size}, TETRO_LAYOUT_ROWS);
    if (!lexer_next(&lexer, value) || lexer.at != lexer.end || word->size == WORD_BYTES_KEPT) {
        return fault_at(fault, 0, 0, "%s is not a number", quote(text, word->size).text);
    }
    return check_answer_size(*value, 0, 0, fault);
}

/* Returns false at the end of the jury's answer, or if that cannot be read. */
static bool take_jury_sum(Checker *checker, int64_t *value) {
    tetro_answers *const jury = &checker->jury;
    Word word;
    bool found = false;
    const bool reads_words = has_flag(checker, TETRO_CHECK_SPACES);
    if (!reads_words) {
        found = answers_next(jury) &&
                (jury->answer.label < 0 || fault_at(&jury->fault, jury->answer.line, 1,
                                                    "a checker's answers can have no labels"));
        *value = jury->answer.value;
    } else if (words_take(&checker->jury_words, false, &word)) {
        found = read_jury_word(&word, value, &jury->fault);
    }
    /* A read error may have cut the word short, so it replaces any complaint about the word. */
    if (checker->jury_words.source.failure != TETRO_OK) {
        fault_of(&jury->fault, checker->jury_words.source.failure);
    }
    /* Hide the error from the contestant if it may quote the file. One from answers_next that has
     * no line number only names the file's format, so it is safe to show. */
    if (jury->fault.status != TETRO_OK && (jury->fault.line > 0 || reads_words)) {
        blame_file(checker, TETRO_ROLE_ANSWER, &jury->fault);
    } else if (jury->fault.status != TETRO_OK) {
        *blame(checker, TETRO_JURY_FAULT, TETRO_ROLE_ANSWER) = jury->fault;
    }
    return found;
}

/* Checks the jury's next sum against `result`. Null means that the answer should end here. */
static void check_jury(Checker *checker, const tetro_result *result) {
    int64_t value = 0;
    const bool found = take_jury_sum(checker, &value);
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
    if (found) {
        fault_append(start_detail(checker), ": it is %" PRId64 ", not %" PRId64, result->sum,
                     value);
    }
}

/* ---- The two sources of right sums ---- */

/* Checking goes on after a wrong output, since an error in the jury's files takes priority. */
static bool must_stop(const Checker *checker) {
    return checker->outcome == TETRO_JURY_FAULT || checker->output.source.failure != TETRO_OK;
}

/* `result` is null after the last grid. */
static void take_result(Checker *checker, const tetro_result *result) {
    check_blanks(checker);
    checker->grids += result != NULL;
    if (checker->has_jury) {
        check_jury(checker, result);
    }
    check_output(checker, result);
}

static int take_event(void *context, const tetro_event *event) {
    Checker *const checker = context;
    if (event->kind == TETRO_EVENT_RESULT) {
        take_result(checker, &event->result);
    } else if (event->kind == TETRO_EVENT_ERROR) {
        Fault cause;
        fault_at(&cause, event->error->line, event->error->column, "%s", event->error->message);
        blame_file(checker, TETRO_ROLE_INPUT, &cause);
        checker->grid = event->error->grid;
    }
    return must_stop(checker);
}

static tetro_status judge_by_input(Checker *checker, tetro_solver *solver,
                                   const tetro_input *input) {
    const bool finds_place = solver->engine.find_place;
    solver->engine.find_place = true;
    const tetro_status status = solve_source(solver, source_of(input), NULL, take_event, checker);
    solver->engine.find_place = finds_place;
    if (status == TETRO_OK) {
        take_result(checker, NULL);
    }
    return status == TETRO_CANCELLED ? TETRO_OK : status;
}

static tetro_status judge_by_answer(Checker *checker) {
    for (bool found = true; found && !must_stop(checker);) {
        tetro_result result = {0};
        check_blanks(checker);
        found = take_jury_sum(checker, &result.sum);
        checker->grids += found;
        if (checker->grids == 0 && checker->outcome != TETRO_JURY_FAULT) {
            fault_at(blame(checker, TETRO_JURY_FAULT, TETRO_ROLE_ANSWER), 0, 0,
                     "the jury's answer has no number");
        }
        check_output(checker, found ? &result : NULL);
    }
    return TETRO_OK;
}

/* ---- The calls ---- */

/* Returns TETRO_OK if there is a verdict, and otherwise why a file could not be read. */
static tetro_status finish_verdict(Checker *checker) {
    if (checker->outcome == TETRO_JURY_FAULT) {
        return checker->fault.status == TETRO_BAD_DATA ? TETRO_OK : checker->fault.status;
    }
    if (checker->output.past_limit) {
        fault_at(blame_contestant(checker, TETRO_WRONG_ANSWER), 0, 0,
                 "the output is over 64 MiB longer than the jury's");
    } else if (checker->outcome == TETRO_ACCEPTED && checker->grids == 1) {
        /* With a tolerance, the contestant may not know the exact sum, so only the jury sees it. */
        fault_at(&checker->detail, 0, 0, "the sum is %" PRId64, checker->latest_sum);
        fault_at(&checker->fault, 0, 0, "%s",
                 has_flag(checker, TETRO_CHECK_FLOATS) ? "the sum is within the tolerance"
                                                       : checker->detail.message);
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
    /* A NaN fails every comparison below, so it is refused too. */
    const double absolute = options->absolute_tolerance;
    const double relative = options->relative_tolerance;
    const bool tolerances_fit =
        options->flags & TETRO_CHECK_FLOATS
            ? (absolute >= 0 && relative >= -DBL_MAX) || (absolute < 0 && relative >= 0)
            : absolute <= 0 && relative <= 0;
    return (uint32_t)options->rules <= TETRO_RULES_KATTIS && !(options->flags & ~allowed) &&
           options->reserved == 0 && tolerances_fit;
}

/* Either `input` or `answer` may be null. `sources_valid` is the result of checking those two. */
static tetro_status judge(tetro_solver *solver, bool sources_valid, const tetro_input *input,
                          const tetro_input *output, const tetro_input *answer,
                          const tetro_check_options *options, const tetro_verdict **verdict) {
    Checker checker = {.has_jury = answer, .outcome = TETRO_ACCEPTED};
    if (verdict) {
        *verdict = NULL;
    }
    if (!solver || !verdict || !sources_valid || !is_valid_input(output)) {
        return solver_refuse_argument(solver, "an input or the verdict pointer is null");
    }
    if (!read_options(options, &checker.options)) {
        return solver_refuse_argument(solver, "the options are unknown, or do not fit the rules");
    }
    const bool kattis = checker.options.rules == TETRO_RULES_KATTIS;
    checker.output = words_of(output, &solver->output_text, kattis, TETRO_SPARE_OUTPUT_BYTES);
    checker.jury.text = solver->jury_text;
    if (answer) {
        checker.jury.cutter.source = source_of(answer);
        checker.jury_words = words_of(answer, &checker.jury.text, kattis, UINT64_MAX);
    }
    tetro_status status =
        input ? judge_by_input(&checker, solver, input) : judge_by_answer(&checker);
    solver->jury_text = checker.jury.text;

    solver_begin(solver);
    status = status == TETRO_OK ? finish_verdict(&checker) : status;
    if (status != TETRO_OK) {
        return solver_fail_with(solver, status, 0);
    }
    const bool has_detail = checker.detail.message[0] && !has_flag(&checker, TETRO_CHECK_DISCREET);
    solver->fault = checker.fault;
    solver->verdict_detail = has_detail ? checker.detail : checker.fault;
    solver->verdict = (tetro_verdict){.outcome = (int32_t)checker.outcome,
                                      .culprit = (int32_t)checker.culprit,
                                      .grid = checker.grid,
                                      .line = checker.fault.line,
                                      .column = checker.fault.column,
                                      .message = solver->fault.message,
                                      .detail = solver->verdict_detail.message};
    *verdict = &solver->verdict;
    return TETRO_OK;
}

tetro_status tetro_check(tetro_solver *solver, const tetro_input *input, const tetro_input *output,
                         const tetro_input *answer, const tetro_check_options *options,
                         const tetro_verdict **verdict) {
    const bool valid = is_valid_input(input) && (!answer || is_valid_input(answer));
    return judge(solver, valid, input, output, answer, options, verdict);
}

tetro_status tetro_compare(tetro_solver *solver, const tetro_input *output,
                           const tetro_input *answer, const tetro_check_options *options,
                           const tetro_verdict **verdict) {
    return judge(solver, is_valid_input(answer), NULL, output, answer, options, verdict);
}
