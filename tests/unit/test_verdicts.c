/* tetro_compare must agree with tetro_check, and neither may put the jury's data in the message
 * that a contestant sees. */
#include "support.h"

#include <inttypes.h>
#include <stdio.h>

#define KATTIS(flag)                                                                               \
    { .flags = (flag), .rules = TETRO_RULES_KATTIS }

static tetro_input bytes_of(const char *bytes, size_t size) {
    return (tetro_input){.data = bytes, .size = size};
}

TEST(judge_compares_with_the_answer_alone) {
    static const struct {
        const char *name;
        tetro_check_options options;
        const char *output;
        const char *answer;
        tetro_outcome outcome;
        const char *message;
        const char *detail;
    } cases[] = {
        {"right", {0}, "7 -8", "7\n-8\n", TETRO_ACCEPTED, "2 sums", "2 sums"},
        {"wrong", {0}, "7 9", "7 8", TETRO_WRONG_ANSWER, "found \"9\"", "found \"9\", expected 8"},
        {"the jury's spelling", {0}, "7", "+7.0", TETRO_ACCEPTED, "the sum is 7", "the sum is 7"},
        {"within a tolerance",
         {0, TETRO_CHECK_FLOATS, TETRO_RULES_KATTIS, 0, 1, 0},
         "6.5",
         "7",
         TETRO_ACCEPTED,
         "the sum is within the tolerance",
         "the sum is 7"},
        {"an empty answer", {0}, "", "", TETRO_JURY_FAULT, "has no number", "has no number"},
        {"only blanks", KATTIS(TETRO_CHECK_SPACES), "x", " \n", TETRO_JURY_FAULT, "has no number",
         "has no number"},
        {"a fault after a wrong sum", {0}, "1", "7 8x", TETRO_JURY_FAULT, "cannot be read", "8x"},
        {"a malformed word", KATTIS(TETRO_CHECK_SPACES), "1", "8x", TETRO_JURY_FAULT,
         "cannot be read", "8x"},
        {"a label", {0}, "7", "#1 7", TETRO_JURY_FAULT, "cannot be read", "no labels"},
        {"a huge number", KATTIS(TETRO_CHECK_SPACES), "1000000000000000000", "99999999999999999999",
         TETRO_JURY_FAULT, "cannot be read", "too large"},
        {"a long word", KATTIS(TETRO_CHECK_SPACES), "0",
         "000000000000000000000000000000000000000000000000007", TETRO_JURY_FAULT, "cannot be read",
         "not a number"},
    };
    tetro_solver *const solver = solver_for(&(Way){0});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const tetro_input output = bytes_of(cases[i].output, strlen(cases[i].output));
        const tetro_input answer = bytes_of(cases[i].answer, strlen(cases[i].answer));
        const tetro_verdict *verdict = NULL;
        CHECK(tetro_compare(solver, &output, &answer, &cases[i].options, &verdict) == TETRO_OK);
        CHECK_THAT(verdict->outcome == (int32_t)cases[i].outcome &&
                       strstr(verdict->message, cases[i].message) &&
                       strstr(verdict->detail, cases[i].detail),
                   "%s: outcome %d; %s; %s", cases[i].name, verdict->outcome, verdict->message,
                   verdict->detail);
    }
    tetro_solver_free(solver);
}

static ptrdiff_t fail_to_read(void *context, void *buffer, size_t capacity, int may_wait) {
    (void)context, (void)buffer, (void)capacity, (void)may_wait;
    return TETRO_READ_ERROR;
}

TEST(judge_compare_gives_no_verdict_after_a_bad_argument_or_a_failed_read) {
    tetro_solver *const solver = solver_for(&(Way){0});
    const tetro_input seven = bytes_of(BYTES("7"));
    const tetro_input failing = {.read = fail_to_read};
    const tetro_check_options spaces = KATTIS(TETRO_CHECK_SPACES);
    const tetro_verdict *verdict = NULL;
    CHECK(tetro_compare(NULL, &seven, &seven, NULL, &verdict) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_compare(solver, NULL, &seven, NULL, &verdict) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_compare(solver, &seven, NULL, NULL, &verdict) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_compare(solver, &seven, &seven, NULL, NULL) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_compare(solver, &failing, &seven, NULL, &verdict) == TETRO_READ_FAILED);
    CHECK(tetro_compare(solver, &seven, &failing, NULL, &verdict) == TETRO_READ_FAILED);
    CHECK(tetro_compare(solver, &seven, &failing, &spaces, &verdict) == TETRO_READ_FAILED);
    CHECK(!verdict);
    tetro_solver_free(solver);
}

/* ---- Random tests and outputs ---- */

enum { MOST_GRIDS = 3 };

typedef struct {
    size_t grids;
    int64_t sums[MOST_GRIDS];
    Text input;
    Text answer;
    Text output;
} Submission;

#define PICK(choices) (choices)[draw_size(0, COUNT_OF(choices) - 1)]

/* Every cell has at least six digits, so no count in a message can be mistaken for a sum. */
static void make_test(Submission *submission) {
    text_clear(&submission->input);
    text_clear(&submission->answer);
    submission->grids = draw_size(1, MOST_GRIDS);
    for (size_t i = 0; i < submission->grids; i++) {
        const int32_t least = draw(0, 3) ? 100000 : -999999;
        const TestGrid grid = random_grid(draw_size(2, 4), draw_size(2, 4), least, least + 899999);
        submission->sums[i] = reference_result(grid).sum;
        write_grid(&submission->input, grid);
        text_printf(&submission->answer, "%" PRId64 "%s", submission->sums[i],
                    draw(0, 5) ? "\n" : " \r\n");
    }
}

/* Each part of the output is usually right, so that mistakes are also met late in it. */
static void make_output(Submission *submission) {
    static const char *const prefixes[] = {" ", "\n", "0", "+", "-", "x ", "\xEF\xBB\xBF"};
    static const char *const suffixes[] = {".0", ".25", "e0", "x", "\f", "99999999999999999999"};
    static const char *const gaps[] = {"", " ", "\t", "\r\n", " \r\n", "\n\n", ","};
    Text *const output = &submission->output;
    text_clear(output);
    const size_t words = draw(0, 5) ? submission->grids : draw_size(0, MOST_GRIDS + 1);
    for (size_t i = 0; i < words; i++) {
        const int64_t sum = i < submission->grids ? submission->sums[i] : 7;
        text_printf(output, "%s", draw(0, 11) ? "" : PICK(prefixes));
        text_printf(output, "%" PRId64, sum + (draw(0, 5) ? 0 : draw(-2, 2)));
        text_printf(output, "%s", draw(0, 11) ? "" : PICK(suffixes));
        text_append(output, "", draw(0, 30) == 0); /* a NUL */
        text_printf(output, "%s", draw(0, 5) ? "\n" : PICK(gaps));
    }
}

static bool contains(const Text *text, const char *part) {
    for (size_t at = 0; at + strlen(part) <= text->size; at++) {
        if (memcmp(text->bytes + at, part, strlen(part)) == 0) {
            return true;
        }
    }
    return false;
}

static void check_secrecy(const Submission *submission, const tetro_check_options *options,
                          const tetro_verdict *verdict) {
    for (size_t i = 0; i < submission->grids; i++) {
        char digits[INTEGER_TEXT_MAX + 1];
        snprintf(digits, sizeof digits, "%" PRId64, MAX(submission->sums[i], -submission->sums[i]));
        CHECK_THAT(!strstr(verdict->message, digits) || contains(&submission->output, digits),
                   "a sum is given away: %s", verdict->message);
    }
    CHECK_THAT(!strstr(verdict->message, "piece") && !strchr(verdict->message, '('),
               "a placement is given away: %s", verdict->message);
    CHECK_THAT(verdict->outcome != TETRO_JURY_FAULT || !strchr(verdict->message, '"'),
               "the jury's file is quoted: %s", verdict->message);
    if (options->flags & TETRO_CHECK_DISCREET) {
        CHECK_TEXT(verdict->detail, verdict->message);
    }
}

/* Judges the submission both ways, with a solver for each so that both verdicts stay valid. */
static void judge_both_ways(tetro_solver *const solvers[2], const Submission *submission,
                            const tetro_check_options *options, const tetro_verdict **checked,
                            const tetro_verdict **compared) {
    const tetro_input input = bytes_of(submission->input.bytes, submission->input.size);
    const tetro_input output = bytes_of(submission->output.bytes, submission->output.size);
    const tetro_input answer = bytes_of(submission->answer.bytes, submission->answer.size);
    CHECK(tetro_check(solvers[0], &input, &output, &answer, options, checked) == TETRO_OK);
    CHECK(tetro_compare(solvers[1], &output, &answer, options, compared) == TETRO_OK);
    check_secrecy(submission, options, *checked);
    check_secrecy(submission, options, *compared);
}

static const tetro_check_options every_rule[] = {
    {.rules = TETRO_RULES_TESTLIB},
    KATTIS(0),
    KATTIS(TETRO_CHECK_SPACES),
    {0, TETRO_CHECK_FLOATS, TETRO_RULES_KATTIS, 0, 1.5, 0},
    {0, TETRO_CHECK_FLOATS | TETRO_CHECK_SPACES, TETRO_RULES_KATTIS, 0, 0, 1e-6},
};

TEST(judge_compare_agrees_with_check_on_random_outputs) {
    static Submission submission;
    const Way way = {0};
    tetro_solver *const solvers[] = {solver_for(&way), solver_for(&way)};
    for (size_t rule = 0; rule < COUNT_OF(every_rule); rule++) {
        size_t seen[TETRO_JURY_FAULT + 1] = {0};
        for (size_t round = 0; round < 3000; round++) {
            tetro_check_options options = every_rule[rule];
            options.flags |= draw(0, 3) ? 0 : TETRO_CHECK_DISCREET;
            make_test(&submission);
            make_output(&submission);
            const tetro_verdict *checked = NULL;
            const tetro_verdict *compared = NULL;
            judge_both_ways(solvers, &submission, &options, &checked, &compared);
            CHECK(compared->outcome == checked->outcome && compared->culprit == checked->culprit);
            CHECK(compared->grid == checked->grid);
            CHECK_TEXT(compared->message, checked->message);
            CHECK(strncmp(checked->detail, compared->detail, strlen(compared->detail)) == 0);
            seen[checked->outcome]++;
        }
        CHECK(seen[TETRO_ACCEPTED] > 100 && seen[TETRO_WRONG_ANSWER] > 100);
        CHECK((seen[TETRO_WRONG_FORMAT] > 100) == (every_rule[rule].rules == TETRO_RULES_TESTLIB));
        CHECK(seen[TETRO_JURY_FAULT] == 0);
    }
    tetro_solver_free(solvers[0]);
    tetro_solver_free(solvers[1]);
}

TEST(judge_keeps_damaged_jury_files_out_of_the_message) {
    static Submission submission;
    const Way way = {0};
    tetro_solver *const solvers[] = {solver_for(&way), solver_for(&way)};
    size_t faults = 0;
    for (size_t round = 0; round < 3000; round++) {
        make_test(&submission);
        text_clear(&submission.output);
        text_printf(&submission.output, "1\n");
        Text *const damaged = draw(0, 2) ? &submission.answer : &submission.input;
        const char junk = "x.,#7 "[draw(0, 5)];
        damaged->bytes[draw_size(0, damaged->size - 1)] = junk;
        const tetro_verdict *checked = NULL;
        const tetro_verdict *compared = NULL;
        judge_both_ways(solvers, &submission, &PICK(every_rule), &checked, &compared);
        CHECK(checked->outcome == TETRO_JURY_FAULT || compared->outcome != TETRO_JURY_FAULT);
        CHECK(junk != 'x' || damaged != &submission.answer ||
              compared->outcome == TETRO_JURY_FAULT);
        faults += checked->outcome == TETRO_JURY_FAULT;
    }
    CHECK(faults > 1000);
    tetro_solver_free(solvers[0]);
    tetro_solver_free(solvers[1]);
}
