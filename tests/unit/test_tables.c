/* Tables as people export them, read with the bare layout, and the advice in its errors. */
#include "support.h"

enum { GUESS = -1 };

typedef struct {
    const char *name;
    const char *input;
    int64_t skip_lines;
    int64_t skip_cols;
    const char *wanted; /* text that the transcript must have; | separates several parts */
    const char *unwanted;
} TableCase;

static void check_parts(const char *name, const char *transcript, const char *parts, bool wanted) {
    for (const char *at = parts; at && *at;) {
        char part[200] = "";
        const size_t length = strcspn(at, "|");
        memcpy(part, at, length);
        CHECK_THAT((strstr(transcript, part) != NULL) == wanted, "%s: %s \"%s\" in:\n%s", name,
                   wanted ? "no" : "there is", part, transcript);
        at += length + (at[length] != '\0');
    }
}

static tetro_options options_of(tetro_layout layout, int64_t skip_lines, int64_t skip_cols) {
    return (tetro_options){sizeof(tetro_options), .layout = (int32_t)layout,
                           .flags = (skip_lines == GUESS ? 0 : TETRO_SKIP_LINES) |
                                    (skip_cols == GUESS ? 0 : TETRO_SKIP_COLS),
                           .skip_lines = (uint32_t)MAX(skip_lines, 0),
                           .skip_cols = (uint32_t)MAX(skip_cols, 0)};
}

static void check_tables(tetro_layout layout, const TableCase *tables, size_t count) {
    static Text windows;
    for (const TableCase *table = tables; table < tables + count; table++) {
        const tetro_options options = options_of(layout, table->skip_lines, table->skip_cols);
        text_clear(&windows);
        for (const char *at = table->input; *at; at++) {
            text_append(&windows, *at == '\n' ? "\r\n" : at, *at == '\n' ? 2 : 1);
        }
        const char *const forms[] = {table->input, windows.bytes};
        for (size_t i = 0; i < COUNT_OF(forms); i++) {
            const char *const transcript =
                solve_every_split_with(options, forms[i], strlen(forms[i]));
            check_parts(table->name, transcript, table->wanted, true);
            check_parts(table->name, transcript, table->unwanted, false);
        }
    }
}

#define CHECK_TABLES(layout, ...)                                                                  \
    do {                                                                                           \
        static const TableCase tables[] = {__VA_ARGS__};                                           \
        check_tables(layout, tables, COUNT_OF(tables));                                            \
    } while (0)

#define PLAIN GUESS, GUESS
#define LABELLED "labels|2x2 = 10\n", ""
#define SKIPPED "note|2x2 = 10\n", "label"
#define ADVICE "--skip-lines drops lines at the top, and --skip-cols drops labels\n"

TEST(tables_whose_labels_are_proven_lose_them) {
    CHECK_TABLES(
        TETRO_LAYOUT_BARE, {"pandas", ",a,b\n70,1,2\n71,3,4\n", PLAIN, LABELLED},
        {"pandas, no names", ",0,1\n70,1,2\n71,3,4\n", PLAIN, LABELLED},
        {"pandas, one column", ",0\n0,1\n1,2\n2,3\n3,4\n", PLAIN, "labels|4x1 = 10", ""},
        {"tabs", "\ta\tb\nNew York, NY\t1\t2\n\t3\t4\n", PLAIN, LABELLED},
        {"semicolons", ";a;b\n1,5;1;2\n2,5;3;4\n", PLAIN, LABELLED},
        {"a mark and spare commas", "\uFEFF,a,b,,\nx,1,2,,\ny,3,4,,\n,,,,\n", PLAIN, LABELLED},
        {"quoted commas", ",a,b\n\"x,\"\"9\"\",9\",1,2\n\"y\\\",3,4\n", PLAIN, LABELLED},
        {"write.csv", "\"\",\"V1\",\"V2\"\n\"70\",1,2\n\"71\",3,4\n", PLAIN, LABELLED},
        {"write.csv, years", "\"\",\"2019\",\"2020\"\n\"70\",1,2\n\"71\",3,4\n", PLAIN, LABELLED},
        {"write.table", "\"V 1\" \"V 2\"\n\"a \\\" 5\" 1 2\n\"71\" 3 4\n", PLAIN, LABELLED},
        {"write.table, years", "\"2019\" \"2020\"\n\n\"70\" 1 2\n\"71\" 3 4\n", PLAIN, LABELLED},
        {"write.table, one column", "\"Year 2020\"\n\"a\" 1\n\"b\" 2\n\"c\" 3\n\"d\" 4\n", PLAIN,
         "4x1 = 10", ""},
        {"write.table, corner", "\"\" \"a\" \"b\"\n\"70\" 1 2\n\"71\" 3 4\n", PLAIN, LABELLED},
        {"a title too", "Table 1,,\n,,\n,a,b\nx,1,2\n# note\ny,3,4\n", PLAIN, LABELLED},
        {"a bad cell", ",a,b\nlong label,1,x\n", PLAIN, "error 2:14 \"x\" is not a", " = "},
        {"a later bad cell", ",a,b\nx,1,2\nyy,3,4.5\n", PLAIN, "error 3:6 \"4.5\"", " = "},
        {"a label alone", ",a,b\nx,1,2\ny,,\nz,3,4\n", PLAIN, "row 2 has 0 cells", " = "},
        {"a blank in a cell", ",a,b\nx,1,2\ny,3 4\n", PLAIN, "error 3:4 the line mixes", " = "});
}

TEST(tables_lose_their_titles_and_headings) {
    CHECK_TABLES(
        TETRO_LAYOUT_BARE, {"sep", "sep=;\na;b\n1;2\n3;4\n", PLAIN, SKIPPED},
        {"titles", "By plot,\nIn the north, too;\na;b\n1;2\n3;4\n", PLAIN, SKIPPED},
        {"a year in a title", "Readings of 2024\n\n1,2\n3,4\n", PLAIN, SKIPPED},
        {"two lines of headings", "a,b\nc,d\n1,2\n3,4\n", PLAIN, "error 2:1|" ADVICE, " = "},
        {"a title below headings", "T\na,b\nc\n1,2\n3,4\n", PLAIN, "error 3:1", " = "},
        {"missing values", "T\nnan,#N/A\n1,2\n3,4\n", PLAIN, "error 2:1 \"nan\"", " = "},
        {"one missing value", "T\nNULL\n1\n2\n3\n4\n", PLAIN, "error 2:1 \"NULL\"", " = "},
        {"a bad first row", "a,b\n1,2O\n3,4\n", PLAIN, "error 2:3 \"2O\" is not a number", " = "},
        {"a row with blanks", "NA 9 9\n1,2,3\n4,5,6\n", PLAIN, "error 1:1", " = "},
        {"a nested list", "[[1, 2], [3, 4]]\n", PLAIN, "nested list", " = "});
}

TEST(tables_that_may_hold_more_than_cells_are_refused_without_all_cells) {
    static const struct {
        const char *name, *input;
        int64_t skip_lines, skip_cols;
        const char *refusal, *as_cells;
    } cases[] = {
        {"an index", "i,a\n1,0\n2,0\n3,0\n4,0\n", PLAIN,
         "error 2:1 the first column counts up by one: if it holds labels, use --skip-cols 1; if "
         "the table holds only cells, use --all-cells\n",
         "4x2 = 10"},
        {"an index under a title", "Table 1,\ni,a\n1,0\n2,0\n3,0\n4,0\n", PLAIN,
         "use --skip-lines 2 --skip-cols 1;", "4x2 = 10"},
        {"an index under a skip", "x\n0,0\n1,0\n2,0\n3,0\n", 1, GUESS, "--skip-cols 1;", "= 6"},
        {"quoted labels", "\"7\",1\n\"9\",2\n", PLAIN, "use --skip-cols 1;", "2x2 = 19"},
        {"two levels", ",,a\n7,8,1\n7,9,2\n", PLAIN, "use --skip-cols 2;", "2x3 = 31"},
        {"a title in the middle", ",T,\n1,2,\n3,4,\n", PLAIN, "--skip-cols 1;", "2x2 = 10"},
        {"years down", "2000,0\n2001,0\n2002,0\n2003,0\n", PLAIN, "use --skip-cols 1;", "= 8006"},
        {"a saved index", "Unnamed: 0,a\n7,1\n3,2\n", PLAIN, "use --skip-cols 1;", "= 13"},
        {"among blanks", "\"Unnamed: 0\" a\n7 1\n3 2\n", PLAIN, "use --skip-cols 1;", "= 13"},
        {"saved twice", ",Unnamed: 0.1,Unnamed: 0,a\n0,7,7,1\n1,3,3,2\n", PLAIN, "-cols 3;",
         "= 20"},
        {"numbered", "0,1,2,3\n0,0,0,0\n", PLAIN, "use --skip-lines 1;", "2x4 = 6"},
        {"numbered, over labels", "i,0,1,2,3\nx,0,0,0,0\n", GUESS, 1, "--skip-lines 1", "2x4 = 6"},
        {"no label", ",20,21\nx,1,2\n", GUESS, 1, "--skip-lines 1", "2x2 = 44"},
        {"quoted headings", "\"20\",\"21\"\n1,2\n", PLAIN, "use --skip-lines 1;", "2x2 = 44"},
        {"years", "1999,2000,2001,2002\n0,0,0,0\n", PLAIN, "years|use --skip-lines 1;", "= 8002"},
        {"years that fall", "1003,1002,1001,1000\n0,0,0,0\n", PLAIN, "--skip-lines 1;", "= 4006"},
        {"a row of totals", "1,2\n3,4\n5,-6\n9,0\n\n", PLAIN, "error 4:1|totals|remove", "= 21"},
        {"large totals", "1,20000\n3,40000\n5,0\n9,60000\n", PLAIN, "totals", "= 120000"},
        {"labelled totals", ",a,b\nAll,1,2\n\"Total\",3,4\n\n", PLAIN, "error 3:1|totals", "= 10"},
        {"a column of totals", "1,2,3,6\n4,5,0,9\n", PLAIN, "last column|totals", "= 20"},
        {"a label like a comment", ",a,b\n# of x,1,2\ny,3,4\n", PLAIN, "error 2:1|remove", "= 10"},
        {"blocks", "1,2\n3,4\n# b\n\n5,6\n7,8\n", PLAIN, "error 3:1|, use --layout blocks", "= 26"},
        {"blocks under a title", "T\n1,2\n3,4\n\n5,6\n7,8\n", PLAIN, "only their cells", "= 26"},
        {"blocks under a skip", "T\n1,2\n3,4\n\n5,6\n7,8\n", 1, GUESS, "--layout blocks", "= 26"},
        {"several doubts", "0,1,2,3\n1,1,1,1\n2,1,1,1\n3,3,4,5\n", PLAIN,
         "headings, use --skip-lines 1;|labels, use --skip-cols 1;|last row", "= 15"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const input = cases[i].input;
        tetro_options options =
            options_of(TETRO_LAYOUT_BARE, cases[i].skip_lines, cases[i].skip_cols);
        const char *const refused = solve_every_split_with(options, input, strlen(input));
        check_parts(cases[i].name, refused, cases[i].refusal, true);
        check_parts(cases[i].name, refused, "use --all-cells\nend: bad data", true);
        check_parts(cases[i].name, refused, " = ", false);
        options.flags |= TETRO_ALL_CELLS;
        const char *const solved = solve_every_split_with(options, input, strlen(input));
        check_parts(cases[i].name, solved, cases[i].as_cells, true);
        check_parts(cases[i].name, solved, "warning|error ", false);
    }
}

TEST(tables_alone_take_all_cells) {
    const tetro_options options = {sizeof options, .flags = TETRO_ALL_CELLS};
    tetro_solver *solver = NULL;
    CHECK(tetro_solver_new(&options, &solver) == TETRO_BAD_ARGUMENT);
}

TEST(tables_with_weak_likenesses_keep_their_cells) {
    CHECK_TABLES(TETRO_LAYOUT_BARE, {"three rows", "0,9\n1,9\n2,9\n", PLAIN, "3x2 = 29", ""},
                 {"a count that breaks", "0,0\n1,0\n2,0\n3,0\n3,0\n", PLAIN, "5x2 = 9", ""},
                 {"one column", "1\n2\n3\n4\n", PLAIN, "4x1 = 10", ""},
                 {"three columns", "0,1,2\n0,0,0\n", PLAIN, "2x3 = 3", ""},
                 {"all quoted", "\"1\",\"2\"\n\"3\",\"4\"\n", PLAIN, "2x2 = 10", "note"},
                 {"an empty heading", ",a,,b\n9,1,1,1\n", PLAIN, "1x4 = 12", "labels"},
                 {"too early for years", "999,1000,1001,1002\n0,0,0,0\n", PLAIN, "= 4002", ""},
                 {"three years", "2000,2001,2002\n0,0,0\n", PLAIN, "= 6003", ""},
                 {"one total is off", "1,2,1\n3,4,1\n5,6,1\n9,12,4\n", PLAIN, "= 32", ""},
                 {"totals of two rows", "1,2\n3,4\n4,6\n", PLAIN, "= 17", ""},
                 {"one column that adds", "1,2\n3,0\n5,0\n9,2\n", PLAIN, "= 19", ""},
                 {"totals of two columns", "1,2,3\n4,5,9\n", PLAIN, "= 21", ""},
                 {"one row that adds", "1,2,3,6\n4,0,0,4\n", PLAIN, "= 15", ""},
                 {"one row set apart", "1,2\n3,4\n# b\n\n5,6\n", PLAIN, "3x2 = 18", ""},
                 {"blocks with headings", "a,b\n1,2\n3,4\n\n5,6\n7,8\n", PLAIN, "4x2 = 26", ""},
                 {"the same, skipped", "9,9\n\n1,2\n3,4\n\n5,6\n7,8\n", 2, GUESS, "4x2 = 26", ""},
                 {"double spacing", "1,2\n\n3,4\n\n5,6\n", PLAIN, "3x2 = 18", ""},
                 {"a comment at the end", "1,2\n3,4\n# end\n", PLAIN, "2x2 = 10", ""});
}

TEST(tables_lose_what_the_caller_skips) {
    CHECK_TABLES(TETRO_LAYOUT_BARE,
                 {"both", "9 9\n\n\"\nx,y,1,2\n,,3,4\n", 3, 2, "1@4 2x2 = 10", "note"},
                 {"blanks", "a,b 1 2\n\"c d\" 3 4\n", GUESS, 1, "2x2 = 10", "note"},
                 {"headings on the whole line", ",0,1\nx,1,2\ny,3,4\n", GUESS, 1, SKIPPED},
                 {"no lines", "0,1,2,3\n0,0,0,0\n", 0, GUESS, "2x4 = 6", ""},
                 {"no lines, and no guess", "a,b\n1,2\n3,4\n", 0, GUESS, "error 1:1", " = "},
                 {"no columns", ",a,b\n9,1,2\n9,3,4\n", GUESS, 0, "2x3 = 25", "label"},
                 {"every line", "1,2\n3,4\n", 9, GUESS, "has no grid", " = "},
                 {"every column", "1,2\n3,4\n", GUESS, 2, "no cell after the 2 dropped", " = "});
}

TEST(tables_lose_no_line_that_may_be_a_row) {
    CHECK_TABLES(
        TETRO_LAYOUT_BARE,
        {"a stray quote", "\",900,900\n1,2,3\n4,5,6\n", PLAIN, "error 1:1", " = "},
        {"a comma in a row", "r 90 90 x,y\nr 1 2 3\nr 4 5 6\n", GUESS, 1, "error 1:9", " = "},
        {"half numbers", "\"Sales, 2024\"\n1,2\n3,4\n", PLAIN, SKIPPED},
        {"missing values", "NA,NA\n1,2\n3,4\n", PLAIN, "error 1:1|--skip-lines 1\n", " = "},
        {"dollars", "$9,$9\n1,2\n3,4\n", PLAIN, "error 1:1|mend it|--skip-lines 1\n", " = |all-"},
        {"euros, lower down", "T\na,€9\n1,2\n3,4\n", PLAIN, "error 2:1|--skip-lines 2\n", " = "},
        {"minus signs", "−9 −9\n1 2\n3 4\n", PLAIN, "error 1:1", " = "},
        {"dashes in Windows-1252", "\2269,\2269\n1,2\n3,4\n", PLAIN, "error 1:1", " = "},
        {"over labels", ",$1,$2\nx,1,2\ny,3,4\n", PLAIN, "--skip-lines 1 --skip-cols 1\n", " = "},
        {"over years", "$9\n2000,2001,2002,2003\n1,2,3,4\n", PLAIN, "-lines 1;|-lines 2\n", " = "},
        {"reais", "R$ 9,US$9\n1,2\n3,4\n", PLAIN, "error 1:1|--skip-lines 1\n", " = "},
        {"counting, in a margin", ",0,1\n,1,0\n,0,0\n", PLAIN,
         "--skip-lines 1 --skip-cols 1;|--skip-lines 0 --skip-cols 1\n", " = "},
        {"counting, kept", ",0,1\n,1,0\n,0,0\n", 0, 1, "3x2 = 2", ""},
        {"symbols, skipped", "$9,$9\n1,2\n3,4\n", 1, GUESS, "= 10", ""},
        {"letters", "V1,열1\n1,2\n3,4\n", PLAIN, SKIPPED},
        {"names from programs", "_1,...2\n1,2\n3,4\n", PLAIN, SKIPPED},
        {"a mark before a label", "\uFEFF 900 1 2 3 4\n", GUESS, 1, "1x4 = 10", ""});
    CHECK_CONTAINS(
        solve_every_split(TETRO_LAYOUT_BARE, TETRO_ALL_CELLS, BYTES("$9,$9\n1,2\n3,4\n")),
        "may be a row");
}

TEST(tables_get_fixed_advice_for_a_bad_first_or_second_row) {
    CHECK_TABLES(
        TETRO_LAYOUT_BARE, {"from B2", ",,\n,1,2\n,3,4\n", PLAIN, "error 2:1|" ADVICE, ""},
        {"from B2, skipped", ",,\n,1,2\n,3,4\n", GUESS, 1, "2x2 = 10", ""},
        {"years over an index", ",2019,2020\n0,1,2\n", PLAIN, "1:1 a cell is empty|" ADVICE, ""},
        {"quoted like cells", "\"\",\"5\"\n\"0\",\"1\"\n", PLAIN, "error 1:1 a cell is empty", ""},
        {"too few numbers", ",0,1\n5,6\n7,8\n", PLAIN, "error 1:1 a cell is empty", ""},
        {"dates", "2020-01-31,1,2\n", PLAIN, "error 1:1|" ADVICE, ""},
        {"no corner", "2019 2020\nx 1 2\n", PLAIN, "error 2:1|" ADVICE, ""},
        {"text labels", "id,a,b\nx,1,2\ny,3,4\n", PLAIN, "error 2:1|" ADVICE, ""},
        {"ordinals", "1st,2nd\n1,2\n3,4\n", PLAIN, "error 1:1|" ADVICE, ""},
        {"too few labels", "x,y,1,2\nx,y,3,4\n", GUESS, 1, "error 1:3|" ADVICE, ""},
        {"the side", "# n\n2\n1 2\n3 4\n", PLAIN,
         "3:3 row 2 has 2 cells, expected 1 as in the first row, on line 2; " ADVICE, ""},
        {"a short third row", "1,2\n3,4\n5\n", PLAIN, "as in the first row, on line 1\n", "--"},
        {"a bad third row", "1,2\n3,4\n5,−6\n", PLAIN, "error 3:3|plain minus", "--|first row"},
        {"Markdown", "| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n", PLAIN, "with commas", " = "});
}

TEST(tables_read_as_rows_get_fixed_advice) {
    CHECK_TABLES(TETRO_LAYOUT_ROWS,
                 {"headings", "V1,V2,V3,V4\n1,2,3,4\n", PLAIN, "--layout bare", "tokens"},
                 {"pandas", ",0,1\n0,1,2\n", PLAIN, "--layout bare", "tokens"},
                 {"text labels", ",a,b\nx,1,2\ny,3,4\n", PLAIN, "no grid|--layout bare", "tokens"},
                 {"a title alone", "Nothing\n", PLAIN, "no grid", "--"},
                 {"two columns", "5,6\n7,8\n", PLAIN, "--layout bare", "tokens"},
                 {"a third number", "3 3 250\n2 1 4\n", PLAIN, "error 1:1", "tokens"},
                 {"a later grid", "2 2\n1 2\n3 4\n1 2 3\n", PLAIN, "error 4:1", "--"},
                 {"a grid on a line", "2 2 1 2 3 4\n", PLAIN, "--layout tokens", "bare"},
                 {"a number on a line", "2\n2\n1\n2\n3\n4\n", PLAIN, "--layout tokens", "bare"},
                 {"cells on one line", "2 2\n1 2 3 4\n", PLAIN, "error 2:5", "--"},
                 {"swapped sides", "3 4\n1 2 3\n", PLAIN, "error 2:6|may be swapped", "--"},
                 {"a short second row", "3 4\n1 2 3 4\n1 2 3\n", PLAIN, "error 3:6", "swapped|--"},
                 {"a letter for 0", "3 4\nO 9 2 3\n", PLAIN, "error 2:1", "--"},
                 {"a count and a small grid", "2\n1 2\n", PLAIN, "too small", "--"});
}

TEST(tables_may_have_much_above_their_rows) {
    static const struct {
        const char *name, *top, *filler, *rows;
    } cases[] = {{"comments", "a,b\n", "# 1 2\n", "1,2\n3,4\n"},
                 {"titles", "", "A title\n", ",a,b\nx,1,2\ny,3,4\n"},
                 {"between rows", "1,2\n", "\n", "3,4\n"},
                 {"under a quoted row", "\"1\",\"2\"\n", "#\n", "\"3\",\"4\"\n"},
                 {"long headings", "", "aaaaaaaaaaaaaaaa", ",b\n1,2\n3,4\n"},
                 {"a long row", "1,", "                ", "2\n3,4\n"}};
    static Text input;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text_clear(&input);
        text_printf(&input, "%s", cases[i].top);
        for (size_t count = 0; count < 3000; count++) {
            text_printf(&input, "%s", cases[i].filler);
        }
        text_printf(&input, "%s", cases[i].rows);
        check_parts(cases[i].name, solve_every_way(TETRO_LAYOUT_BARE, 0, input.bytes, input.size),
                    "2x2 = 10\nend: no error", true);
    }
}

TEST(tables_hold_only_so_many_titles) {
    static Text input;
    static Text transcript;
    text_clear(&input);
    for (size_t count = 0; count < 101000; count++) {
        text_append(&input, BYTES("T\n"));
    }
    text_append(&input, BYTES("1,2\n3,4\n"));
    const Way way = {.options = {.layout = TETRO_LAYOUT_BARE}};
    transcribe(&way, input.bytes, input.size, &transcript);
    CHECK_CONTAINS(transcript.bytes, "error 100002:1");
}

TEST(tables_hold_neither_comments_nor_a_long_first_row) {
    static const char *const parts[][3] = {{"A title\n", "# a comment\n", "1,2\n3,4\n"},
                                           {"", "1000000000,", "\n"}};
    static Text input;
    static Text transcript;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        text_clear(&input);
        text_printf(&input, "%s", parts[i][0]);
        for (size_t count = 0; count < 20000; count++) {
            text_append(&input, parts[i][1], strlen(parts[i][1]));
        }
        text_printf(&input, "%s", parts[i][2]);
        const Way way = {.options = {.layout = TETRO_LAYOUT_BARE, .threads = 1}, .read_bytes = 500};
        tetro_solver *const solver = solver_for(&way);
        const tetro_status status =
            transcribe_with(solver, &way, input.bytes, input.size, &transcript);
        const size_t held = solver->framer.table.plan.held_text.capacity;
        tetro_solver_free(solver);
        CHECK_THAT(status == TETRO_OK && held < 16384, "%zu bytes for:\n%s", held,
                   transcript.bytes);
    }
}

TEST(tables_of_any_size_with_labels_give_the_clean_result) {
    static const char *const labels[] = {"17", "ash", "", "\"a,b;c d\"", "\xC3\xA9", "1e9", "-"};
    static Text input;
    static Text expected;
    for (size_t round = 0; round < 120; round++) {
        const char separator = ",;\t"[draw(0, 2)];
        const int32_t least = draw(0, 1) ? 0 : -99999;
        const TestGrid grid = random_grid(draw_size(2, 60), draw_size(2, 60), least, 999);
        text_clear(&input);
        for (size_t col = 0; col < grid.cols; col++) {
            text_printf(&input, "%c%zu", separator, col);
        }
        for (size_t i = 0; i < grid.rows * grid.cols; i++) {
            if (i % grid.cols == 0) {
                text_printf(&input, "\n%s", labels[draw_size(0, COUNT_OF(labels) - 1)]);
            }
            text_printf(&input, "%c%d", separator, grid.cells[i]);
        }
        text_clear(&expected);
        write_expected(&expected, 1, 2, grid);
        CHECK_CONTAINS(solve_every_way(TETRO_LAYOUT_BARE, TETRO_FIND_PLACE | TETRO_ALL_CELLS,
                                       input.bytes, input.size),
                       expected.bytes);
    }
}
