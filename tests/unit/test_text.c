/* Each form of text that is read, and each that is refused, split at every byte. */
#include "support.h"

#include <stdlib.h>

typedef struct {
    const char *input;
    size_t size;
    const char *expected;
} Case;

#define OK "end: no error\n"
#define BAD "end: bad data\n"

static void check_cases(tetro_layout layout, uint32_t flags, const Case *cases, size_t count) {
    for (const Case *c = cases; c < cases + count; c++) {
        CHECK_TEXT(solve_every_split(layout, flags, c->input, c->size), c->expected);
    }
}

#define CHECK_CASES(layout, flags, ...)                                                            \
    do {                                                                                           \
        static const Case cases[] = {__VA_ARGS__};                                                 \
        check_cases(layout, flags, cases, COUNT_OF(cases));                                        \
    } while (0)

TEST(text_line_ends_and_separators) {
    static const char *const inputs[] = {
        "2 2\n1 20\n300 4000\n",
        "2 2\n1 20\n300 4000",
        "2 2\r\n1 20\r\n300 4000\r\n",
        "2 2\r1 20\r300 4000\r",
        "2 2\r\r\n1 20\n\r300 4000\r",
        "2 2\n1 20\n300 4000\n\x1A",
        "2 2\n1 20\n300 4000\x1A",
        "\uFEFF2 2\n\uFEFF1 20\n300 4000\n",
        "  2  2 \n\n \t\n  1   20 \n,,\n; ;\n300 4000  \n\n",
        "2\t2\n1\t20\t\n300 \t4000\n",
        "2\302\2402\n1\302\240 20\n300\2404000\n",
        "2,2,,,\n1, 20,\n300 , 4000\n",
        "2;2\n1; 20;;\n300,4000;\n",
        "2 2,\n1 20 ,\n300 4000\n",
        "\"2\",\"2\",\"\"\n\"1\",20\n\"300\" \"+4000\"\n",
        "+2 02\n000000000000000000000001 +20\n0300 04000\n",
        "2.0 2.\n1.00 2e1\n3.000e+02 40000.0E-1\n",
        "2 2\n#\n# 1 2 3 4 5\n1 20 # one\n\t#\ttwo\n300 4000\n",
    };
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        CHECK_TEXT(solve_every_split(TETRO_LAYOUT_ROWS, 0, inputs[i], strlen(inputs[i])),
                   "1@1 2x2 = 4321\n" OK);
    }
}

TEST(text_values) {
    CHECK_CASES(TETRO_LAYOUT_ROWS, 0,
                {BYTES("1 4\n0 -0 0.0 0e999999999999999999999"), "1@1 1x4 = 0\n" OK},
                {BYTES("1 4\n9999 10000 16383 16384"), "1@1 1x4 = 52766\n" OK},
                {BYTES("2 2\n2147483647 2147483647\n2.147483647e9 2147483647\n8589934588"),
                 "1@1 2x2 = 8589934588\n1@4 answer 8589934588\n" OK},
                {BYTES("1 4\n-2147483648 -2147483648 -2147483648 -2147483648"),
                 "1@1 1x4 = -8589934592\n" OK},
                {BYTES("4 1\n-1\n-2\n-3\n-4\n"), "1@1 4x1 = -10\n" OK});
}

#define GRID "2 3\n1 2 3\n4 5 6\n"

TEST(text_counts_answers_and_titles) {
    CHECK_CASES(
        TETRO_LAYOUT_ROWS, 0,
        {BYTES("2\n" GRID "18\n\n" GRID "-7\n"),
         "1@2 2x3 = 18\n1@5 answer 18\n2@7 2x3 = 18\n2@10 answer -7\n" OK},
        {BYTES("Week 3\n1\nCase 1 of 2, 3:\n" GRID "-> 18\n\xEC\x98\x88 1\n18"),
         "note 1:1 skipping the title \"Week 3\", and any later titles\n1@4 2x3 = 18\n"
         "1@9 answer 18\n" OK},
        {BYTES("3\n" GRID), "1@2 2x3 = 18\n2@5 error 5:1 the count on line 1 says 3 grids, but the "
                            "input ends after 1\n" BAD},
        {BYTES("1\n" GRID GRID),
         "1@2 2x3 = 18\n2@5 error 5:1 the count on line 1 says 1 grid, but more follow\n" BAD},
        {BYTES(GRID "18\n18\n"),
         "1@1 2x3 = 18\n1@4 answer 18\n2@5 error 5:1 expected a header ROWS "
         "COLS, found 1 number\n" BAD},
        {BYTES("4 1\n1\n2\n3\n4\n10\n"), "1@1 4x1 = 10\n2@6 error 6:1 expected a header ROWS COLS, "
                                         "found 1 number; the grid on line "
                                         "1 may have more rows than it says\n" BAD},
        {BYTES(GRID "x1 2 3 4\n"), "1@1 2x3 = 18\n2@4 error 4:1 \"x1\" is not a number; expected a "
                                   "header ROWS COLS\n" BAD});
}

static void check_refused(tetro_layout layout, const char *input, size_t size, const char *part) {
    const char *const transcript = solve_every_split(layout, 0, input, size);
    CHECK_CONTAINS(transcript, part);
    CHECK_CONTAINS(transcript, BAD);
    CHECK_THAT(!strstr(transcript, " = "), "there is an answer in:\n%s", transcript);
}

TEST(text_bad_rows_name_their_place_and_cause) {
    static const Case rows[] = {
        {BYTES("1 2 3"), "3:6 row 2 has 3 cells, expected 4"},
        {BYTES("1 2 3 4  5 6"), "3:10 row 2 has 6 cells, expected 4"},
        {BYTES("1 2O 3 4"), "3:3 \"2O\" is not a number"},
        {BYTES("1 2\0003 4"), "3:3 \"2\\x003\" is not a number"},
        // NOLINTNEXTLINE(misc-misleading-bidirectional): the message must escape it
        {BYTES("1 \x1B[2J\xC2\x9B\xE2\x80\xAE\xFF 4"),
         "3:3 \"\\x1b[2J\\xc2\\x9b\\xe2\\x80\\xae\\xff\" is not"},
        {BYTES("1 2 3 xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"), "xx...\" is not"},
        {BYTES("1 - 3 4"), "3:3 \"-\" is not a number"},
        {BYTES("1 2-3 4 5"), "3:3 \"2-3\" is not a number"},
        {BYTES("1 +-2 3 4"), "3:3 \"+-2\" is not a number"},
        {BYTES("1 2e 3 4"), "3:3 \"2e\" is not a number"},
        {BYTES("1 0x10 3 4"), "3:3 \"0x10\" is not a number"},
        {BYTES("1 nan 3 4"), "3:3 \"nan\" is not a number"},
        {BYTES("1 \"2 3 4"), "3:3 \"\"2\" is not a number"},
        {BYTES("1 2 3 4#"), "3:7 \"4#\" is not a number"},
        {BYTES("#N/A 2 3 4"), "3:1 \"#N/A\" is not a number"},
        {BYTES("Case 2:"), "3:1 \"Case\" is not a number"},
        {BYTES("1 2\x1A 3 4"), "3:3 \"2\\x1a\" is not a number"},
        {BYTES("1 2.5 3 4"), "3:3 \"2.5\" is not a whole number"},
        {BYTES("1 2.0000000000000000000001 3 4"),
         "3:3 \"2.0000000000000000000001\" is not a whole"},
        {BYTES("1 1e-99999999999999999999 3 4"), "3:3 \"1e-99999999999999999999\" is not a whole"},
        {BYTES("1.000 2 3 4"), "3:1 \"1.000\" is ambiguous: the point may separate thousands"},
        {BYTES("1,000 2 3"), "3:6 the line mixes commas and blanks"},
        {BYTES("2 3 1,000"), "3:6 the line mixes blanks and commas"},
        {BYTES("1,2;3,4"), "3:4 the line mixes commas and semicolons"},
        {BYTES("1,2,3 4,"), "3:6 the line mixes commas and blanks"},
        {BYTES("\"1,000\",2,3,4"), "3:1 \"\"1,000\"\" is not a number; write it with no thousands"},
        {BYTES("1,,2,3,4"), "3:3 a cell is empty"},
        {BYTES("1, ,2,3,4"), "3:4 a cell is empty"},
        {BYTES(",1,2,3,4"), "3:1 a cell is empty"},
        {BYTES("1,\"\",2,3,4"), "3:3 a cell is empty"},
        {BYTES("1 2 3 2147483648"), "3:7 \"2147483648\" is out of the 32-bit range"},
        {BYTES("1 2 -2147483649 4"), "3:5 \"-2147483649\" is out of the 32-bit range"},
        {BYTES("1 2 18446744073709551617 4"), "3:5 \"18446744073709551617\" is out of the 32-bit"},
        {BYTES("1 2 1e400 4"), "3:5 \"1e400\" is out of the 32-bit range"},
    };
    static Text input;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        text_clear(&input);
        text_printf(&input, "3 4\n1 1 1 1\n");
        text_append(&input, rows[i].input, rows[i].size);
        text_printf(&input, "\n1 1 1 1\n");
        check_refused(TETRO_LAYOUT_ROWS, input.bytes, input.size, rows[i].expected);
    }
}

TEST(text_bad_files_name_their_cause) {
    static const Case files[] = {
        {BYTES(""), "the input has no grid"},
        {BYTES("\n# nothing\nTitle\n"), "the input has no grid"},
        {BYTES("0\n"), "the input has no grid"},
        {BYTES("3 4\n1 2 3 4\n"),
         "1@1 error 3:1 the input is cut short: it ends after 1 of 3 rows"},
        {BYTES("1 3\n1 2 3\n"), "1:1 a 1 by 3 grid is too small"},
        {BYTES("-2 -2\n"), "1:1 a -2 by -2 grid is too small"},
        {BYTES("4 1048577\n"), "1:1 more columns than the limit of 1048576"},
        {BYTES("2147483648 4\n"), "1:1 more rows than the limit of 2147483647"},
        {BYTES("99999999999999999999999 99999999999999999999999\n"), "than the limit"},
        {BYTES("2147483647 1048576\n"), "it ends after 0 of 2147483647 rows"},
        {BYTES(",2,2\n,1,2\n,3,4\n"), "1:1 a cell is empty"},
        {BYTES("1 2 3\n4 5 6\n"), "--layout bare"},
        {BYTES("5 6\n7 8\n9 1\n"), "--layout bare"},
        {BYTES("2 2 1 2 3 4\n"), "--layout tokens"},
        {BYTES("2\n2\n1\n2\n3\n4\n"), "--layout tokens"},
        {BYTES("2\0 \0002\0\n\0"), "UTF-16 with no byte-order mark"},
        {BYTES("\xFF\xFE"
               "1\0 \0004\0\n\0001\0 \0002\0 \0003\0 \0004\0005"),
         "2:8 the input is cut short inside a UTF-16 character"},
        {BYTES("\x1F\x8B\x08\0"), "gzip data; decompress it first, or if it holds grids, name the"},
        {BYTES("\x28\xB5\x2F\xFD\0"), "zstd data"},
        {BYTES("\xFD"
               "7zXZ\0"),
         "xz data"},
        {BYTES("PK\3\4\x14\0"), "unzip -p FILE | tetro (if it is an xlsx"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        check_refused(TETRO_LAYOUT_ROWS, files[i].input, files[i].size, files[i].expected);
    }
}

TEST(text_that_only_starts_like_a_magic_number) {
    CHECK_CONTAINS(solve_every_split(TETRO_LAYOUT_ROWS, 0, BYTES("PK\n" GRID)),
                   "1@2 2x3 = 18\n" OK);
    CHECK_CONTAINS(solve_every_split(TETRO_LAYOUT_ROWS, 0, BYTES("(\r\n" GRID)),
                   "1@2 2x3 = 18\n" OK);
}

TEST(text_in_utf16) {
    static const uint16_t units[] = {0xFEFF, 0xC608, 0xD83D, 0xDE00, 0xD800, 'x',  '\r', '\n',
                                     0xFEFF, '1',    ' ',    '4',    '\r',   '\n', '1',  0xA0,
                                     '2',    ' ',    '3',    ' ',    '4',    '0',  '\r', '\n'};
    for (size_t big_endian = 0; big_endian < 2; big_endian++) {
        uint8_t bytes[sizeof units];
        for (size_t i = 0; i < sizeof bytes; i++) {
            bytes[i] = (uint8_t)(units[i / 2] >> (i % 2 == big_endian ? 0 : 8));
        }
        CHECK_TEXT(solve_every_split(TETRO_LAYOUT_ROWS, 0, bytes, sizeof bytes),
                   "note 1:1 skipping the title \"\xEC\x98\x88\xF0\x9F\x98\x80\xEF\xBF\xBDx\", and "
                   "any later titles\n1@2 1x4 = 46\n" OK);
    }
}

TEST(text_keeps_going_at_the_next_header) {
    CHECK_CASES(
        TETRO_LAYOUT_ROWS, TETRO_KEEP_GOING,
        {BYTES(GRID "3 3\n1 2 3\n4 5\n7 8 9\n" GRID),
         "1@1 2x3 = 18\n2@4 error 6:4 row 2 has 2 cells, expected 3; lines 4 to 7 were passed "
         "over\n3@8 2x3 = 18\n" BAD},
        {BYTES("3 3\n1 2 3\n2 3\n\n# note\n1 2 3\n4 5 6\n18\n"),
         "1@1 error 3:4 row 2 has 2 cells, expected 3; lines 1 to 2 were passed over\n"
         "2@3 2x3 = 18\n2@8 answer 18\n" BAD},
        {BYTES("2\n" GRID "1x\n" GRID),
         "1@2 2x3 = 18\n2@5 error 5:1 \"1x\" is not a number; expected a header ROWS COLS; line 5 "
         "was passed over\n3@6 2x3 = 18\n" BAD},
        {BYTES("1 3\n1 2 3\n1 3\n1 2 3\n" GRID),
         "1@1 error 1:1 a 1 by 3 grid is too small: a piece needs 4 cells; if the file is a table "
         "with no ROWS COLS line, use --layout bare; lines 1 to 2 were passed "
         "over\n2@3 error 3:1 a 1 by 3 grid is too small: a piece needs 4 cells; lines 3 to 4 were "
         "passed over\n3@5 2x3 = 18\n" BAD},
        {BYTES("2 2\nx\n2 2\n1 2\n3 4\n"),
         "1@1 error 2:1 \"x\" is not a number; lines 1 to 5 were passed over\n" BAD},
        {BYTES("1\n" GRID GRID), "1@2 2x3 = 18\n2@5 2x3 = 18\n3@8 error 8:1 the count on line 1 "
                                 "says 1 grid, but the input ends after 2\n" BAD});
}

TEST(text_as_tokens) {
    CHECK_CASES(
        TETRO_LAYOUT_TOKENS, 0,
        {BYTES("2 2 1 2 3 4 1\n4\n\n# c\n5,6\n-7 80000"), "1@1 2x2 = 10\n2@1 1x4 = 80004\n" OK},
        {BYTES("2 2\f1 2\v3 4\n"), "1@1 2x2 = 10\n" OK},
        {BYTES("2 2 1 2 3 4 2 2 5 6 7 1,000"),
         "1@1 2x2 = 10\n2@1 error 1:24 the line mixes blanks and commas as separators; write "
         "numbers with no thousands separator or decimal comma\n" BAD},
        {BYTES("2 2 1 2 3 4 2 2 1 x 3 4"),
         "1@1 2x2 = 10\n2@1 error 1:19 \"x\" is not a number\n" BAD},
        {BYTES("2 2 1 2 3 4\n 1 3 1 2 3"),
         "1@1 2x2 = 10\n2@2 error 2:4 a 1 by 3 grid is too small: a piece needs 4 cells\n" BAD},
        {BYTES("2 2 1 2 3 4\n10\n"),
         "1@1 2x2 = 10\n2@2 error 3:1 the input is cut short: it ends inside a header\n" BAD});
    check_refused(TETRO_LAYOUT_TOKENS, BYTES("2 2 1 2 3"), "ends after 3 of 4 cells");
    check_refused(TETRO_LAYOUT_TOKENS, BYTES("2 2 1 2 3 4,000"), "mixes blanks and commas");
    check_refused(TETRO_LAYOUT_TOKENS, BYTES("2 2 1 2 3\n4,000,000 5"), "mixes commas and blanks");
    check_refused(TETRO_LAYOUT_TOKENS, BYTES("Case 1\n2 2 1 2 3 4"), "\"Case\" is not a number");
    CHECK_CASES(TETRO_LAYOUT_TOKENS, TETRO_KEEP_GOING,
                {BYTES("2 2 1 x 3 4\n" GRID),
                 "1@1 error 1:7 \"x\" is not a number; the rest of the input is given up\n" BAD});
}

TEST(text_as_a_bare_grid) {
    CHECK_CASES(TETRO_LAYOUT_BARE, 0, {BYTES("1 2 3\n\n4 5 6"), "1@1 2x3 = 18\n" OK},
                {BYTES(",,\n1\t2\t3\t\n4\t 5 \t-6\n\t\t\n"), "1@2 2x3 = 14\n" OK},
                {BYTES("5\n1\n2\n3\n4\n"), "1@1 5x1 = 11\n" OK},
                {BYTES("Col 1,Col 2\n1,2\n3,4\n"), "note 1:1 skipping the title \"Col 1,Col 2\"\n"
                                                   "1@2 2x2 = 10\n" OK});
    static const Case files[] = {
        {BYTES("1\t\t9\n1\t\t9\n"), "1:3 a cell is empty"},
        {BYTES("\t1\t9\n\t1\t9\n"), "1:1 a cell is empty"},
        {BYTES("1\t2 3\n1\t2 3\n"), "1:4 the line mixes tabs and blanks"},
        {BYTES("1,2\n,\n3,4\n"), "2:1 a row between others has only empty cells"},
        {BYTES("1\t2\n\t\n3\t4\n"), "2:1 a row between others has only empty cells"},
        {BYTES("x,2\n1,2\n3,4\n"), "1:1 \"x\" is not a number"},
        {BYTES("NA 9 9\t\n1 2 3\t\n4 5 6\t\n"), "1:1 \"NA\" is not a number"},
        {BYTES("NA 9 9 ,;\n1 2 3\n4 5 6\n"), "1:1 \"NA\" is not a number"},
        {BYTES("NA 9 9 # a, b\n1 2 3\n4 5 6\n"), "1:1 \"NA\" is not a number"},
        {BYTES("a,b\nNA,NA\n1,2\n3,4\n"), "2:1 \"NA\" is not a number"},
        {BYTES("1.5,2.5\n1,2\n3,4\n"), "1:1 \"1.5\" is not a whole number"},
        {BYTES("1,2\n3,4\ntotal\n"), "3:1 \"total\" is not a number"},
        {BYTES("1 2 3\n4 5\n"), "2:4 row 2 has 2 cells, expected 3"},
        {BYTES("1 2 3\n"), "1:1 a 1 by 3 grid is too small"},
        {BYTES("a,b\n"), "the input has no grid"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        check_refused(TETRO_LAYOUT_BARE, files[i].input, files[i].size, files[i].expected);
    }
}

TEST(text_as_blocks) {
    CHECK_CASES(
        TETRO_LAYOUT_BLOCKS, 0,
        {BYTES("# a\n1 2\n3 4\n\n \n# b\n1\t2\t3\t-70000\n#\n,,\n1\n2\n3\n4\n,,"),
         "1@2 2x2 = 10\n2@7 1x4 = -69994\n3@10 4x1 = 10\n" OK},
        {BYTES("a,b\n1,2\n3,4\n"), "1@1 error 1:1 \"a\" is not a number\n" BAD},
        {BYTES("1\t\t2\t3\t4\n"), "1@1 error 1:3 a cell is empty\n" BAD},
        {BYTES("1,2\n,\n3,4\n"), "1@1 error 2:1 a row between others has only empty cells\n" BAD},
        {BYTES("1 2\n\n1 2 3 4\n"),
         "1@1 error 1:1 a 1 by 2 grid is too small: a piece needs 4 cells\n" BAD},
        {BYTES("\n# nothing\n"), "1@1 error 0:0 the input has no grid\n" BAD});
    CHECK_CASES(
        TETRO_LAYOUT_BLOCKS, TETRO_KEEP_GOING,
        {BYTES("1 2\n1 2\n1 2\n1 2\n3\nx\n1 2\n\n7\n\n1 2 3 4"),
         "1@1 error 5:2 row 5 has 1 cell, expected 2; the rest of this block is passed over\n"
         "2@9 error 9:1 a 1 by 1 grid is too small: a piece needs 4 cells\n"
         "3@11 1x4 = 10\n" BAD});
}

TEST(text_as_blocks_of_any_size) {
    static Text input;
    static Text expected;
    for (size_t round = 0; round < 20; round++) {
        text_clear(&input);
        text_clear(&expected);
        for (size_t number = 1, line = 2; number <= 8; number++) {
            const TestGrid grid =
                random_grid(draw_size(2, 30), draw_size(2, 30), draw(0, 3) ? 0 : -99999, 999);
            text_printf(&input, "# "); /* which makes a comment of the header */
            write_grid(&input, grid);
            write_expected(&expected, number, line, grid);
            line += grid.rows + 1;
        }
        text_printf(&expected, OK);
        CHECK_TEXT(solve_every_way(TETRO_LAYOUT_BLOCKS, TETRO_FIND_PLACE, input.bytes, input.size),
                   expected.bytes);
    }
}

TEST(text_at_the_limit_of_columns) {
    static Text input;
    text_clear(&input);
    text_printf(&input, "1 %d\n", TETRO_MAX_COLS);
    const size_t header = input.size;
    for (size_t col = 0; col < TETRO_MAX_COLS; col++) {
        text_append(&input, col + 1 < TETRO_MAX_COLS ? "1 " : "9 ", 2);
    }
    CHECK_TEXT(solve_every_way(TETRO_LAYOUT_ROWS, 0, input.bytes, input.size),
               "1@1 1x1048576 = 12\n" OK);
    text_printf(&input, "1");
    CHECK_TEXT(solve_every_way(TETRO_LAYOUT_ROWS, 0, input.bytes, input.size),
               "1@1 error 2:2097153 more cells than the limit of 1048576 columns\n" BAD);
    CHECK_TEXT(solve_every_way(TETRO_LAYOUT_BARE, 0, input.bytes + header, input.size - header),
               "1@1 error 1:2097153 more cells than the limit of 1048576 columns" SKIP_ADVICE
               "\n" BAD);
}

TEST(text_at_the_limit_of_a_line) {
    static const char rest[] = "\n1 4\n1 2 3 4\n";
    static Text transcript;
    char *const input = malloc(TETRO_MAX_LINE_BYTES + sizeof rest);
    memset(input, ' ', TETRO_MAX_LINE_BYTES + 1);
    memcpy(input + TETRO_MAX_LINE_BYTES + 1, rest, sizeof rest - 1);
    for (size_t read_bytes = 0; read_bytes <= 99991; read_bytes += 99991) {
        const Way way = {{.threads = 2}, .read_bytes = read_bytes};
        transcribe(&way, input + 1, TETRO_MAX_LINE_BYTES + sizeof rest - 1, &transcript);
        CHECK_TEXT(transcript.bytes, "1@2 1x4 = 10\n" OK);
        transcribe(&way, input, TETRO_MAX_LINE_BYTES + sizeof rest, &transcript);
        CHECK_TEXT(transcript.bytes,
                   "1@1 error 1:67108865 the line is longer than the limit of 64 MiB\n" BAD);
    }
    free(input);
}

/* Such a line is read in slices, so that its grids are not all held at once. */
TEST(text_as_tokens_on_one_long_line) {
    static const char *const endings[][2] = {
        {"", OK},
        {" # 2 2 1 1 1 1 2 2 1 1 1 1\n2 2 1 1 1 1", "\n201@2 2x2 = 4\n" OK},
        {" 2 2 1 1 1 1,000 1 1 1", "\n201@1 error 1:2613 the line mixes blanks and commas"},
        {" 2 2 \"1 1 1 1\" 1 1 1", "\n201@1 error 1:2606 \"\"1 1 1 1\"\" is not a number"},
        {" 1 3 1 1 1 1 1 1", "\n201@1 error 1:2604 a 1 by 3 grid is too small"},
        {" 2 2 1 1 1", "\n201@1 error 2:1 the input is cut short"},
    };
    static Text input;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        text_clear(&input);
        for (size_t grid = 0; grid < 200; grid++) {
            text_printf(&input, " 2 2 1 -2 3 4");
        }
        text_printf(&input, "%s", endings[i][0]);
        const char *const transcript =
            solve_every_way(TETRO_LAYOUT_TOKENS, 0, input.bytes, input.size);
        CHECK_CONTAINS(transcript, "\n200@1 2x2 = 6\n");
        CHECK_CONTAINS(transcript, endings[i][1]);
        solve_every_split(TETRO_LAYOUT_TOKENS, 0, input.bytes + 2574, input.size - 2574);
    }
}

/* A few bytes of input can make an error, so the errors of one chunk must take little memory. */
TEST(text_of_a_repeated_error_is_stored_once) {
    enum { ERRORS = 1000 };
    static Text blocks;
    static Text events;
    text_clear(&blocks);
    for (size_t i = 0; i < ERRORS; i++) {
        text_printf(&blocks, "x\n\n");
    }
    const Way way = {.options = {.flags = TETRO_KEEP_GOING, .layout = TETRO_LAYOUT_BLOCKS}};
    tetro_solver *const solver = solver_for(&way);
    CHECK(transcribe_with(solver, &way, blocks.bytes, blocks.size, &events) == TETRO_BAD_DATA);
    const Items items = solver->slots[0].items;
    tetro_solver_free(solver);
    CHECK(strstr(events.bytes, "1000@1999 error 1999:1 \"x\" is not a number"));
    CHECK(items.items.capacity >= ERRORS * sizeof(Item) && items.texts.capacity < ERRORS * 10);
}
