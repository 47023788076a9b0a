/* The library's calls for judges: the validator, the checker and the reader of answer files.
 * test_verdicts.c tests tetro_compare, and what a verdict's message may say. */
#include "support.h"

#include <inttypes.h>

/* ---- Struct layouts and constants, which programs that are already compiled rely on ---- */

#define PINNED(type, field, offset)                                                                \
    _Static_assert(offsetof(type, field) == (offset), #field " moved")
#define POINTER sizeof(void *)

PINNED(tetro_options, skip_lines, 24);
PINNED(tetro_options, skip_cols, 28);
PINNED(tetro_event, view, offsetof(tetro_event, error) + POINTER);
PINNED(tetro_input, data, 0);
PINNED(tetro_input, size, POINTER);
PINNED(tetro_input, read, 2 * POINTER);
PINNED(tetro_input, context, 3 * POINTER);
_Static_assert(sizeof(tetro_input) == 4 * POINTER, "it has no size field, so it cannot grow");
PINNED(tetro_limits, size, 0);
PINNED(tetro_limits, flags, 4);
PINNED(tetro_limits, min_side, 8);
PINNED(tetro_limits, max_side, 12);
PINNED(tetro_limits, min_cell, 16);
PINNED(tetro_limits, max_cell, 20);
PINNED(tetro_check_options, size, 0);
PINNED(tetro_check_options, flags, 4);
PINNED(tetro_check_options, rules, 8);
PINNED(tetro_check_options, reserved, 12);
PINNED(tetro_check_options, absolute_tolerance, 16);
PINNED(tetro_check_options, relative_tolerance, 24);
PINNED(tetro_verdict, outcome, 0);
PINNED(tetro_verdict, culprit, 4);
PINNED(tetro_verdict, grid, 8);
PINNED(tetro_verdict, line, 16);
PINNED(tetro_verdict, column, 24);
PINNED(tetro_verdict, message, 32);
PINNED(tetro_verdict, detail, 32 + POINTER);
PINNED(tetro_answer, value, 0);
PINNED(tetro_answer, label, 8);
PINNED(tetro_answer, line, 16);
PINNED(tetro_answer, column, 24);

TEST(judge_values_are_pinned) {
    static const int64_t values[][2] = {
        {TETRO_SKIP_LINES, 4},    {TETRO_SKIP_COLS, 8},     {TETRO_WHOLE_GRIDS, 16},
        {TETRO_FLOAT32, 16},      {TETRO_FLOAT64, 17},      {TETRO_BOOL, 18},
        {TETRO_ORIENTATIONS, 19}, {TETRO_EVENT_WARNING, 6}, {TETRO_LIMITS_CRLF, 1},
        {TETRO_RULES_TESTLIB, 0}, {TETRO_RULES_KATTIS, 1},  {TETRO_CHECK_DISCREET, 1},
        {TETRO_CHECK_SPACES, 2},  {TETRO_CHECK_FLOATS, 4},  {TETRO_ACCEPTED, 0},
        {TETRO_WRONG_ANSWER, 1},  {TETRO_WRONG_FORMAT, 2},  {TETRO_JURY_FAULT, 3},
        {TETRO_ROLE_NONE, 0},     {TETRO_ROLE_INPUT, 1},    {TETRO_ROLE_OUTPUT, 2},
        {TETRO_ROLE_ANSWER, 3}};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        CHECK_THAT(values[i][0] == values[i][1], "value %zu has changed", i);
    }
}

/* ---- Inputs ---- */

/* What a stream does after its text. */
typedef enum { THEN_END, THEN_FAILURE, THEN_ENDLESS_SEVENS } Sequel;

/* Gives its text a byte at a time. */
typedef struct {
    const char *text;
    Sequel sequel;
    uint64_t given;
} Stream;

static ptrdiff_t read_stream(void *context, void *buffer, size_t capacity, int may_wait) {
    (void)may_wait;
    Stream *const stream = context;
    if (*stream->text) {
        *(char *)buffer = *stream->text++;
        return 1;
    }
    if (stream->sequel != THEN_ENDLESS_SEVENS) {
        return stream->sequel == THEN_END ? 0 : TETRO_READ_ERROR;
    }
    stream->given += capacity;
    memset(buffer, '7', capacity);
    /* A caller that never stops reading gets an error, so that the test fails and does not hang. */
    return stream->given < 1 << 20 ? (ptrdiff_t)capacity : TETRO_READ_ERROR;
}

static tetro_input input_of(Stream *stream, bool streamed) {
    if (streamed) {
        return (tetro_input){.read = read_stream, .context = stream};
    }
    return (tetro_input){.data = stream->text, .size = strlen(stream->text)};
}

#define IN_MEMORY(text) (&(tetro_input){.data = (text), .size = strlen(text)})
#define STREAMED(text, sequel)                                                                     \
    (&(tetro_input){.read = read_stream, .context = &(Stream){text, sequel, 0}})

static const tetro_input null_data = {.size = 1};

/* ---- The validator, whose rules are in test_validator.c ---- */

#define ROW "1 2 3 4 1000\n"
#define VALID "4 5\n" ROW ROW ROW ROW

TEST(judge_validates_bytes_and_streams) {
    tetro_solver *const solver = solver_for(&(Way){0});
    const tetro_error *const error = tetro_solver_error(solver);
    const tetro_limits own = {sizeof own, TETRO_LIMITS_CRLF, 2, 3, -5, 5};
    for (size_t streamed = 0; streamed < 2; streamed++) {
        uint64_t shape[2] = {0};
        tetro_input input = input_of(&(Stream){.text = "2 3\r\n-5 0 5\r\n1 2 3\r\n"}, streamed);
        CHECK(tetro_validate(solver, &input, &own, shape) == TETRO_OK);
        CHECK(shape[0] == 2 && shape[1] == 3);
        input = input_of(&(Stream){.text = "4 5\n" ROW "1 2 3 4 1001\n"}, streamed);
        CHECK(tetro_validate(solver, &input, NULL, NULL) == TETRO_BAD_DATA);
        CHECK(error->line == 3 && error->column == 9);
        CHECK_CONTAINS(error->message, "1..1000");
        input = input_of(&(Stream){.text = VALID}, streamed);
        CHECK(tetro_validate(solver, &input, NULL, shape) == TETRO_OK);
        CHECK(shape[0] == 4 && shape[1] == 5 && error->line == 0 && !*error->message);
    }
    CHECK(tetro_validate(solver, &(tetro_input){0}, NULL, NULL) == TETRO_BAD_DATA);
    CHECK(tetro_validate(solver, STREAMED(VALID, THEN_FAILURE), NULL, NULL) == TETRO_READ_FAILED);
    CHECK(tetro_validate(solver, STREAMED(VALID, THEN_ENDLESS_SEVENS), NULL, NULL) ==
          TETRO_BAD_DATA);
    tetro_solver_free(solver);
}

TEST(judge_validator_checks_its_arguments) {
    static const tetro_limits refused[] = {{20, 0, 4, 500, 1, 1000}, {24, 2, 4, 500, 1, 1000},
                                           {24, 0, 0, 500, 1, 1000}, {24, 0, 5, 4, 1, 1000},
                                           {24, 0, 4, 500, 2, 1},    {0}};
    tetro_solver *const solver = solver_for(&(Way){0});
    const tetro_input *const valid = IN_MEMORY(VALID);
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        CHECK_THAT(tetro_validate(solver, valid, &refused[i], NULL) == TETRO_BAD_ARGUMENT,
                   "limits %zu were taken", i);
    }
    CHECK(tetro_validate(NULL, valid, NULL, NULL) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_validate(solver, NULL, NULL, NULL) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_validate(solver, &null_data, NULL, NULL) == TETRO_BAD_ARGUMENT);

    struct {
        tetro_limits known;
        uint32_t added;
    } later = {TETRO_LIMITS_INIT, 0};
    later.known.size = sizeof later;
    CHECK(tetro_validate(solver, valid, &later.known, NULL) == TETRO_OK);
    later.added = 1;
    CHECK(tetro_validate(solver, valid, &later.known, NULL) == TETRO_BAD_ARGUMENT);
    tetro_solver_free(solver);
}

/* ---- The checker ---- */

#define ONE "2 2\n1 2\n3 4\n"
#define TWO ONE "1 5\n-9 -1 -2 -3 -4\n"
#define TESTLIB(flag)                                                                              \
    { .flags = (flag), .rules = TETRO_RULES_TESTLIB }
#define KATTIS(flag)                                                                               \
    { .flags = (flag), .rules = TETRO_RULES_KATTIS }
#define WITHIN(absolute, relative)                                                                 \
    { 0, TETRO_CHECK_FLOATS, TETRO_RULES_KATTIS, 0, absolute, relative }

/* A verdict reads: outcome, culprit, grid@line:column, and the start of the detail. */
static const struct {
    tetro_check_options options;
    const char *input;
    const char *output;
    const char *answer;
    const char *verdict;
} checks[] = {
    {TESTLIB(0), ONE, "10", NULL, "accepted none 0@0:0 the sum is 10\n"},
    {TESTLIB(0), TWO, "\xEF\xBB\xBF 10\r\n-10\n\n", "10 -10", "accepted none 0@0:0 2 sums\n"},
    {TESTLIB(0), TWO, "10 -11", NULL,
     "wrong output 2@0:0 found \"-11\", expected -10: piece I1 at (0,1) (0,2) (0,3) (0,4)"},
    {TESTLIB(TETRO_CHECK_DISCREET), ONE, "9", NULL, "wrong output 1@0:0 found \"9\"\n"},
    {TESTLIB(0), TWO, "10", NULL, "wrong output 2@0:0 found nothing"},
    {TESTLIB(0), ONE, "10 10", NULL, "wrong output 0@0:0 found more than the 1 answer expected"},
    {TESTLIB(0), ONE, "010", NULL, "format output 0@0:0 expected an integer"},
    {TESTLIB(0), ONE, "10 10 x", NULL, "format output"},
    {TESTLIB(0), ONE, "18446744073709551626", NULL, "format output"},
    {KATTIS(0), ONE, "\f10\v", NULL, "accepted"},
    {KATTIS(0), ONE, "10.0", NULL, "wrong output 1@"},
    {KATTIS(TETRO_CHECK_SPACES), TWO, "10\n-10\n", NULL, "accepted"},
    {KATTIS(TETRO_CHECK_SPACES), TWO, "10\n-10", NULL, "wrong output 0@0:0 the blanks after 2"},
    {KATTIS(TETRO_CHECK_SPACES), TWO, " 10  -10", " 10  -10", "accepted"},
    {KATTIS(TETRO_CHECK_SPACES), TWO, "10 -10", "10  -10", "wrong output 0@0:0 the blanks after 1"},
    {WITHIN(0, 0), TWO, "1e1 -0xAp0", NULL, "accepted"},
    {WITHIN(0.5, 0), TWO, "10.5 -10.75", NULL, "wrong output 2@"},
    {WITHIN(0, 0.25), TWO, "7.5 -12.5", NULL, "accepted"},
    {WITHIN(1e9, 1e9), ONE, "nan", NULL, "wrong output 1@"},
    {TESTLIB(0), TWO, "x", "10 -9",
     "fault answer 0@0:0 the jury's answer for grid 2 is wrong: it is -10, not -9"},
    {TESTLIB(TETRO_CHECK_DISCREET), ONE, "9", "9",
     "fault answer 0@0:0 the jury's answer for grid 1 is wrong\n"},
    {TESTLIB(0), TWO, "10 -10", "10", "fault answer 0@0:0 the jury's answer for grid 2 is missing"},
    {TESTLIB(0), ONE, "10", "10 10", "fault answer 0@0:0 the jury has more answers"},
    {TESTLIB(0), ONE, "10", "\n x", "fault answer 0@2:2"},
    {TESTLIB(0), ONE, "10", "#1 10", "fault answer 0@1:1"},
    {TESTLIB(0), ONE "2 2\n1 x\n3 4\n", "9", NULL, "fault input 2@5:3"},
    {TESTLIB(0), "", "", NULL, "fault input"},
};

static const char *describe(const tetro_verdict *verdict) {
    static const char *const outcomes[] = {"accepted", "wrong", "format", "fault"};
    static const char *const roles[] = {"none", "input", "output", "answer"};
    static Text text;
    text_clear(&text);
    text_printf(&text, "%s %s %" PRIu64 "@%" PRIu64 ":%" PRIu64 " %s\n", outcomes[verdict->outcome],
                roles[verdict->culprit], verdict->grid, verdict->line, verdict->column,
                verdict->detail);
    return text.bytes;
}

TEST(judge_gives_each_verdict) {
    static const Way ways[] = {{.chunk_bytes = 0},
                               {{.flags = TETRO_KEEP_GOING, .threads = 2}, .chunk_bytes = 5}};
    for (size_t way = 0; way < COUNT_OF(ways); way++) {
        tetro_solver *const solver = solver_for(&ways[way]);
        for (size_t i = 0; i < 2 * COUNT_OF(checks); i++) {
            const size_t index = i % COUNT_OF(checks);
            const bool streamed = i >= COUNT_OF(checks);
            const char *const jury = checks[index].answer;
            const tetro_input input = input_of(&(Stream){.text = checks[index].input}, streamed);
            const tetro_input output = input_of(&(Stream){.text = checks[index].output}, streamed);
            const tetro_input answer = input_of(&(Stream){.text = jury ? jury : ""}, streamed);
            const tetro_verdict *verdict = NULL;
            CHECK(tetro_check(solver, &input, &output, jury ? &answer : NULL,
                              &checks[index].options, &verdict) == TETRO_OK);
            CHECK_CONTAINS(describe(verdict), checks[index].verdict);
            CHECK_TEXT(tetro_solver_error(solver)->message, "");
        }
        /* The checker finds places, and must not leave the solver doing so. */
        const tetro_grid grid = tetro_dense_grid("\1\2\3\4", TETRO_UINT8, 2, 2);
        tetro_result result;
        CHECK(tetro_solve_grid(solver, &grid, &result) == TETRO_OK && result.piece == 0);
        tetro_solver_free(solver);
    }
}

static tetro_status try_check(const tetro_input *input, const tetro_input *output,
                              const tetro_input *answer, const tetro_check_options *options) {
    tetro_solver *const solver = solver_for(&(Way){0});
    const tetro_verdict *verdict = &(tetro_verdict){0};
    const tetro_status status = tetro_check(solver, input, output, answer, options, &verdict);
    CHECK((status == TETRO_OK) == (verdict != NULL));
    CHECK((status == TETRO_OK) == (*tetro_solver_error(solver)->message == '\0'));
    CHECK(tetro_check(solver, input, output, answer, options, NULL) == TETRO_BAD_ARGUMENT);
    tetro_solver_free(solver);
    return status;
}

TEST(judge_gives_no_verdict_after_a_bad_argument_or_a_failed_read) {
    static const tetro_check_options refused[] = {{.size = 16},
                                                  {.rules = 2},
                                                  {.rules = -1},
                                                  {.reserved = 1},
                                                  KATTIS(8),
                                                  TESTLIB(TETRO_CHECK_SPACES),
                                                  TESTLIB(TETRO_CHECK_FLOATS)};
    const tetro_input *const one = IN_MEMORY(ONE);
    const tetro_input *const ten = IN_MEMORY("10");
    const tetro_check_options spaces = KATTIS(TETRO_CHECK_SPACES);
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        CHECK_THAT(try_check(one, ten, NULL, &refused[i]) == TETRO_BAD_ARGUMENT,
                   "options %zu were taken", i);
    }
    CHECK(try_check(one, ten, ten, &(tetro_check_options)TETRO_CHECK_OPTIONS_INIT) == TETRO_OK);
    CHECK(try_check(NULL, ten, NULL, NULL) == TETRO_BAD_ARGUMENT);
    CHECK(try_check(one, NULL, NULL, NULL) == TETRO_BAD_ARGUMENT);
    CHECK(try_check(one, ten, &null_data, NULL) == TETRO_BAD_ARGUMENT);
    CHECK(try_check(STREAMED(ONE, THEN_FAILURE), ten, NULL, NULL) == TETRO_READ_FAILED);
    CHECK(try_check(one, STREAMED("10", THEN_FAILURE), NULL, NULL) == TETRO_READ_FAILED);
    CHECK(try_check(one, ten, STREAMED("10\n", THEN_FAILURE), NULL) == TETRO_READ_FAILED);
    CHECK(try_check(one, ten, STREAMED("10", THEN_FAILURE), &spaces) == TETRO_READ_FAILED);
    CHECK(try_check(one, ten, STREAMED("1", THEN_FAILURE), &spaces) == TETRO_READ_FAILED);
    CHECK(try_check(one, ten, STREAMED("1", THEN_FAILURE), NULL) == TETRO_READ_FAILED);
    CHECK(try_check(one, STREAMED("", THEN_ENDLESS_SEVENS), NULL, NULL) == TETRO_OK);
}

/* ---- Answer files ---- */

/* Each answer as label=value@line:column, and then the error, if there is one. */
static const char *read_answers(const tetro_input *input, tetro_status ending) {
    static Text text;
    text_clear(&text);
    tetro_answers *answers = NULL;
    CHECK(tetro_answers_new(input, &answers) == TETRO_OK);
    const tetro_answer *answer = NULL;
    while (tetro_answers_next(answers, &answer) == TETRO_OK && answer) {
        text_printf(&text, "%" PRId64 "=%" PRId64 "@%" PRIu64 ":%" PRIu64 " ", answer->label,
                    answer->value, answer->line, answer->column);
    }
    CHECK(tetro_answers_next(answers, &answer) == ending && !answer);
    const tetro_error *const error = tetro_answers_error(answers);
    if (*error->message) {
        text_printf(&text, "%" PRIu64 ":%" PRIu64 " %s", error->line, error->column,
                    error->message);
    }
    tetro_answers_free(answers);
    return text.bytes;
}

TEST(judge_reads_answer_files) {
    static const struct {
        const char *file;
        tetro_status ending;
        const char *answers;
    } cases[] = {
        {"", TETRO_OK, ""},
        {"7 -8589934592\r\n\n 9.0", TETRO_OK, "-1=7@1:1 -1=-8589934592@1:3 -1=9@3:2 "},
        {"#1 143\nCase #2: 30 31\ncase 7:\n5\n", TETRO_OK,
         "1=143@1:4 2=30@2:10 -1=31@2:13 7=5@4:1 "},
        {"#1\n#2 5\n", TETRO_BAD_DATA, "1:1 a label has no answer after it"},
        {"5\nCase 2:", TETRO_BAD_DATA, "-1=5@1:1 2:1 a label has no answer after it"},
        {"5 x 6", TETRO_BAD_DATA, "-1=5@1:1 1:3 \"x\" is not a number"},
        {"18446744073709551626", TETRO_BAD_DATA, "1:1 the number is too large to be an answer"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_TEXT(read_answers(IN_MEMORY(cases[i].file), cases[i].ending), cases[i].answers);
        CHECK_TEXT(read_answers(STREAMED(cases[i].file, THEN_END), cases[i].ending),
                   cases[i].answers);
    }
    /* The failure may have cut the last number short. */
    CHECK_CONTAINS(read_answers(STREAMED("5\n6", THEN_FAILURE), TETRO_READ_FAILED), "=5@1:1 0:0");
}

TEST(judge_answer_reader_checks_its_arguments) {
    tetro_answers *first = NULL;
    CHECK(tetro_answers_new(IN_MEMORY("1"), NULL) == TETRO_BAD_ARGUMENT);
    CHECK(tetro_answers_new(IN_MEMORY("1"), &first) == TETRO_OK);
    CHECK(tetro_answers_next(first, NULL) == TETRO_BAD_ARGUMENT);
    tetro_answers *second = first;
    CHECK(tetro_answers_new(&null_data, &second) == TETRO_BAD_ARGUMENT && !second);
    fail_allocation(1);
    CHECK(tetro_answers_new(IN_MEMORY("1"), &second) == TETRO_NO_MEMORY && !second);
    const tetro_answer *answer = &(tetro_answer){0};
    CHECK(tetro_answers_next(NULL, &answer) == TETRO_BAD_ARGUMENT && !answer);
    CHECK_TEXT(tetro_answers_error(NULL)->message, "");
    tetro_answers_free(first);
    tetro_answers_free(NULL);
}
