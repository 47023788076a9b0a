/* tetro_validate: each rule of a strict test, with the place and the message when it is broken. */
#include "support.h"

#define JUDGE_RULES ((tetro_limits)TETRO_LIMITS_INIT)

/* Returns "valid", or the place and the broken rule. Every instruction set must say the same. */
static const char *validate(tetro_limits limits, const char *bytes, size_t size) {
    static Text verdicts[2];
    FOR_EACH_ISA(isa) {
        Text *const verdict = &verdicts[isa != TETRO_ISA_SCALAR];
        tetro_solver *const solver = solver_for(&(Way){.options = {.isa = (int32_t)isa}});
        const tetro_input input = {.data = guarded_copy(bytes, size, draw(0, 1)), .size = size};
        const tetro_error *const error = tetro_solver_error(solver);
        text_clear(verdict);
        if (tetro_validate(solver, &input, &limits, NULL) == TETRO_OK) {
            text_printf(verdict, "valid");
        } else {
            text_printf(verdict, "%d:%d %s", (int)error->line, (int)error->column, error->message);
        }
        tetro_solver_free(solver);
        CHECK_TEXT(verdict->bytes, verdicts[0].bytes);
    }
    return verdicts[0].bytes;
}

#define ROW "1 20 300 1000\n"
#define WITH_ROW(row) BYTES("4 4\n" ROW row ROW ROW)

TEST(validator_names_the_rule_that_is_broken) {
    static const struct {
        const char *input;
        size_t size;
        const char *verdict;
    } cases[] = {
        {WITH_ROW(ROW), "valid"},
        {BYTES(""), "1:1 the test is empty"},
        {BYTES("\xEF\xBB\xBF"
               "4 4\n"),
         "1:1 a byte-order mark is not allowed"},
        {BYTES("3 4\n"), "1:1 the height \"3\" is outside the range 4..500"},
        {BYTES("4 501\n"), "1:3 the width \"501\" is outside the range 4..500"},
        {BYTES("1\n4 4\n"), "1:1 the height \"1\" is outside the range 4..500"},
        {BYTES("4\n"), "1:2 the line has 1 number, expected 2"},
        {BYTES("4 4\r\n"), "1:4 lines must end in LF, not CR or CRLF (but see --crlf)"},
        {BYTES("4 4\n" ROW), "3:1 the test ends after 1 of 4 rows"},
        {BYTES("4 4\n" ROW ROW ROW "1 1 1 1"), "5:8 the final newline is missing"},
        {WITH_ROW(ROW ROW), "6:1 an extra line after the grid is not allowed"},
        {BYTES("4 4\n" ROW ROW ROW ROW "\n"), "6:1 an extra line after the grid is not allowed"},
        {BYTES("4 4\n" ROW ROW ROW ROW "\x1A"), "6:1 an extra line after the grid is not allowed"},
        {WITH_ROW("\n"), "3:1 the line has 0 numbers, expected 4"},
        {WITH_ROW("1 2 3\n"), "3:6 the line has 3 numbers, expected 4"},
        {WITH_ROW("1 2 3 4 5\n"), "3:9 the line has too many numbers, expected 4"},
        {WITH_ROW("1 2 3 4 \n"), "3:8 a trailing space is not allowed"},
        {WITH_ROW(" 1 2 3 4\n"), "3:1 a leading space is not allowed"},
        {WITH_ROW("1  2 3 4\n"), "3:3 an extra space is not allowed"},
        {WITH_ROW("1\t2 3 4\n"), "3:2 expected a space, found a tab"},
        {WITH_ROW("1,2,3,4\n"), "3:2 expected a space, found \",\""},
        {WITH_ROW("1 2 3 4\r\n"), "3:8 lines must end in LF, not CR or CRLF (but see --crlf)"},
        {WITH_ROW("1 2 3 4\0\n"), "3:8 expected the end of the line, found a NUL byte"},
        {WITH_ROW("1 +2 3 4\n"), "3:3 a sign is not allowed"},
        {WITH_ROW("1 -2 3 4\n"), "3:3 a sign is not allowed"},
        {WITH_ROW("1 02 3 4\n"), "3:3 a leading zero is not allowed"},
        {WITH_ROW("1 x 3 4\n"), "3:3 expected a digit, found \"x\""},
        {WITH_ROW("1 0 3 4\n"), "3:3 the cell \"0\" is outside the range 1..1000"},
        {WITH_ROW("1 2 3 1001\n"), "3:7 the cell \"1001\" is outside the range 1..1000"},
        {WITH_ROW("1 2 3 18446744073709551617\n"),
         "3:7 the cell \"18446744073709551617\" is outside the range 1..1000"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_TEXT(validate(JUDGE_RULES, cases[i].input, cases[i].size), cases[i].verdict);
    }
}

TEST(validator_takes_other_limits) {
    const tetro_limits rules = {sizeof rules, TETRO_LIMITS_CRLF, 1, 2, -5, 70000};
    CHECK_TEXT(validate(rules, BYTES("2 2\r\n-5 70000\r\n0 1\r\n")), "valid");
    CHECK_TEXT(validate(rules, BYTES("2 2\r\n1 1\n0 1\r\n")), "2:4 lines must end in CRLF");
    CHECK_TEXT(validate(rules, BYTES("2 2\r\n1 1\r\n0 1\r")), "3:4 lines must end in CRLF");
    CHECK_TEXT(validate(rules, BYTES("2 2\r\n-0 1\r\n")), "2:1 a leading zero is not allowed");
    CHECK_CONTAINS(validate(rules, BYTES("1 2\r\n1 1\r\n")), "too small");
}

/* `validate` does the comparing. Most changes must break a rule, or this would test little. */
TEST(validator_vector_path_agrees_with_the_plain_one_on_damaged_tests) {
    static Text input;
    size_t refused = 0;
    for (size_t round = 0; round < 3000; round++) {
        const size_t rows = round % 300 ? draw_size(4, 8) : 500;
        text_clear(&input);
        write_grid(&input, random_grid(rows, draw_size(4, 70), 1, 1000));
        CHECK_TEXT(validate(JUDGE_RULES, input.bytes, input.size), "valid");
        for (int64_t changes = draw(1, 2); changes > 0; changes--) {
            input.bytes[draw_size(0, input.size - 1)] = "00019  \n\r\t,-"[draw(0, 12)];
        }
        refused += strcmp(validate(JUDGE_RULES, input.bytes, input.size), "valid") != 0;
    }
    CHECK(refused > 2000);
}
