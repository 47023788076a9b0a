/* TETRO_KEEP_GOING after bad input: each good grid keeps its number, and no grid is invented. */
#include "support.h"

#include <inttypes.h>

/* The transcript as the tool would print it, on one line. */
static const char *records_of(const char *transcript) {
    static Text records;
    text_clear(&records);
    for (const char *line = transcript; *line; line = strchr(line, '\n') + 1) {
        const char *const kind = strchr(line, ' ') + 1;
        if (is_digit((uint8_t)line[0]) && kind[0] == 'e') {
            text_printf(&records, "error ");
        } else if (is_digit((uint8_t)line[0]) && is_digit((uint8_t)kind[0])) {
            const char *const sum = strchr(kind, '=') + 2;
            text_printf(&records, "%.*s ", (int)strcspn(sum, "\n"), sum);
        }
    }
    return records.bytes;
}

#define ONES "1 1 1\n"
#define NINES "1 4\n9 9 9 9\n"
#define NARROW "3 2\n1 2\n3 4\n5 6\n"

TEST(damage_has_the_reading_that_fits) {
    static const char *const cases[][3] = {
        {"a short row like a header", "3 3\n2 3\n" ONES ONES NINES, "error 36 "},
        {"the same at the end", "3 3\n2 3\n" ONES ONES, "error "},
        {"the same before an answer", "3 3\n2 3\n" ONES ONES "4\nCase 2:\n" NARROW, "error 18 "},
        {"a header of fewer rows", "4 3\n2 3\n" ONES ONES ONES NINES, "error 36 "},
        {"a header of more rows", "3 3\n5 3\n" ONES ONES NINES, "error 36 "},
        {"a short last row", "2 3\n" ONES "1 4\n" NINES, "error 36 "},
        {"missing rows, then a short grid", "5 3\n2 3\n" ONES ONES NINES, "error 4 36 "},
        {"the same at the end", "5 3\n2 3\n" ONES ONES, "error 4 "},
        {"missing rows, then a long grid", "2 3\n5 3\n" ONES ONES ONES ONES ONES, "error 4 "},
        {"missing rows, then a cut", "9 3\n4 3\n" ONES, "error error "},
        {"missing rows, then too small", "5 3\n1 3\n" ONES NARROW, "error error 18 "},
        {"a missing row, then a narrow grid", "2 3\n" ONES "3 2\n2 2\n1 2\n3 4\n" NINES,
         "error 36 "},
        {"two damaged rows", "4 3\n1 x 1\n2 3\n" ONES ONES NINES, "error 36 "},
        {"two damaged grids", "2 3\n" ONES "1\n2 3\n1 x\n" ONES NINES, "error error 36 "},
        {"too small", "1 1\n7\n" NARROW NINES, "error 18 36 "},
        {"too small, with a row like a header", "1 2\n2 3\n" NARROW, "error 18 "},
        {"no rows", "0 5\n4 1\n1\n2\n3\n4\n", "error 10 "},
        {"too small and incomplete", "3 1\n7\n" NARROW NINES, "error 36 "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const records = records_of(solve_every_split(
            TETRO_LAYOUT_ROWS, TETRO_KEEP_GOING, cases[i][1], strlen(cases[i][1])));
        CHECK_THAT(strcmp(records, cases[i][2]) == 0, "%s: %s", cases[i][0], records);
    }
}

typedef enum { UNHARMED, CELL_MISSING, CELL_ADDED, CELL_GARBLED } Harm;

static void write_row(Text *text, const int32_t *cells, size_t count, Harm harm) {
    const size_t harmed = harm == UNHARMED ? count : draw_size(0, count - 1);
    for (size_t col = 0; col < count; col++) {
        if (col != harmed || harm == CELL_ADDED) {
            text_printf(text, "%d ", cells[col]);
        }
        if (col == harmed && harm != CELL_MISSING) {
            text_printf(text, harm == CELL_ADDED ? "3 " : "x ");
        }
    }
    text_printf(text, "\n");
}

/* With three columns and small cells, a short row looks most like a header. */
TEST(damage_to_one_row_costs_exactly_one_record) {
    static Text input;
    static Text expected;
    for (size_t round = 0; round < 3000; round++) {
        const size_t damaged = draw_size(0, 3);
        const bool with_answers = draw(0, 3) == 0;
        text_clear(&input);
        text_clear(&expected);
        for (size_t index = 0; index < 4; index++) {
            const TestGrid grid =
                random_grid(draw_size(2, 5), draw(0, 2) ? 3 : draw_size(4, 5), 1, 4);
            const size_t harmed_row = index == damaged ? draw_size(0, grid.rows - 1) : grid.rows;
            text_printf(&input, "%zu %zu\n", grid.rows, grid.cols);
            for (size_t row = 0; row < grid.rows; row++) {
                const Harm harm = draw(0, 1) ? CELL_MISSING : (Harm)draw(CELL_ADDED, CELL_GARBLED);
                write_row(&input, grid.cells + row * grid.cols, grid.cols,
                          row == harmed_row ? harm : UNHARMED);
            }
            text_printf(&input, "%s", with_answers ? "9\n" : "");
            if (index == damaged) {
                text_printf(&expected, "error ");
            } else {
                text_printf(&expected, "%" PRId64 " ", reference_result(grid).sum);
            }
        }
        const char *const records = records_of((round % 50 ? solve_every_way : solve_every_split)(
            TETRO_LAYOUT_ROWS, TETRO_KEEP_GOING, input.bytes, input.size));
        CHECK_THAT(strcmp(records, expected.bytes) == 0, "%s, not %s, from:\n%s", records,
                   expected.bytes, input.bytes);
    }
}

TEST(damage_and_then_a_cell_out_of_range_give_no_answer) {
    static const char input[] = "3 4\n1 2 3 4\n2 4\n1 3000000000 1 1\n5 5 5 5\n1 4\n1 2 3 4\n";
    const char *const transcript =
        solve_every_split(TETRO_LAYOUT_ROWS, TETRO_KEEP_GOING, BYTES(input));
    CHECK(!strstr(transcript, "2x4"));
    CHECK_CONTAINS(transcript, "@6 1x4 = 10");
}
