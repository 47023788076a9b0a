/* Tables as people export them, read with the bare layout; and the hints that lead there. */
#include "support.h"

enum { GUESS = -1 };

typedef struct {
    const char *name;
    const char *input;
    int64_t skip_lines;
    int64_t skip_cols;
    const char *wanted; /* in the transcript; several parts have | between them */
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

static void check_tables(tetro_layout layout, const TableCase *tables, size_t count) {
    static Text windows;
    for (const TableCase *table = tables; table < tables + count; table++) {
        tetro_options options = {sizeof options, .layout = (int32_t)layout};
        options.flags = (table->skip_lines == GUESS ? 0 : TETRO_SKIP_LINES) |
                        (table->skip_cols == GUESS ? 0 : TETRO_SKIP_COLS);
        options.skip_lines = (uint32_t)MAX(table->skip_lines, 0);
        options.skip_cols = (uint32_t)MAX(table->skip_cols, 0);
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
#define LABELLED "labels|2x2 = 10\n", "warning"
#define SKIPPED "note|2x2 = 10\n", "warning|label"

TEST(tables_whose_labels_are_proven_lose_them) {
    CHECK_TABLES(
        TETRO_LAYOUT_BARE, {"pandas", ",a,b\n70,1,2\n71,3,4\n", PLAIN, LABELLED},
        {"pandas, no names", ",0,1\n70,1,2\n71,3,4\n", PLAIN, LABELLED},
        {"pandas, one column", ",0\n0,1\n1,2\n2,3\n3,4\n", PLAIN, "labels|4x1 = 10", "warning"},
        {"tabs", "\ta\tb\nNew York, NY\t1\t2\n\t3\t4\n", PLAIN, LABELLED},
        {"semicolons", ";a;b\n1,5;1;2\n2,5;3;4\n", PLAIN, LABELLED},
        {"a mark and spare commas", "\uFEFF,a,b,,\nx,1,2,,\ny,3,4,,\n,,,,\n", PLAIN, LABELLED},
        {"quoted commas", ",a,b\n\"x,\"\"9\"\",9\",1,2\n\"y\\\",3,4\n", PLAIN, LABELLED},
        {"write.csv", "\"\",\"V1\",\"V2\"\n\"70\",1,2\n\"71\",3,4\n", PLAIN, LABELLED},
        {"write.csv, years", "\"\",\"2019\",\"2020\"\n\"70\",1,2\n\"71\",3,4\n", PLAIN, LABELLED},
        {"write.table", "\"V 1\" \"V 2\"\n\"a \\\" 5\" 1 2\n\"71\" 3 4\n", PLAIN, LABELLED},
        {"write.table, years", "\"2019\" \"2020\"\n\n\"70\" 1 2\n\"71\" 3 4\n", PLAIN, LABELLED},
        {"write.table, one column", "\"Year 2020\"\n\"a\" 1\n\"b\" 2\n\"c\" 3\n\"d\" 4\n", PLAIN,
         "4x1 = 10", "warning"},
        {"write.table, corner", "\"\" \"a\" \"b\"\n\"70\" 1 2\n\"71\" 3 4\n", PLAIN, LABELLED},
        {"a title too", "Table 1,,\n,,\n,a,b\nx,1,2\n# note\ny,3,4\n", PLAIN, LABELLED},
        {"a label like a comment", ",a,b\n# of x,1,2\ny,3,4\n", PLAIN, "warning 2:1|2x2 = 10", ""},
        {"totals", ",a,b\nAll,1,2\n\"Total\",3,4\n\n", PLAIN, "warning 3:1|2x2 = 10", "2:1 the"},
        {"a bad cell", ",a,b\nlong label,1,x\n", PLAIN, "error 2:14 \"x\" is not a",
         "title\n|skip-"},
        {"a later bad cell", ",a,b\nx,1,2\nyy,3,4.5\n", PLAIN, "error 3:6 \"4.5\"", " = "},
        {"a label alone", ",a,b\nx,1,2\ny,,\nz,3,4\n", PLAIN, "row 2 has 0 cells", " = "},
        {"a blank in a cell", ",a,b\nx,1,2\ny,3 4\n", PLAIN, "error 3:4 the line mixes", " = "});
}

TEST(tables_lose_their_titles_and_headings) {
    CHECK_TABLES(
        TETRO_LAYOUT_BARE, {"sep", "sep=;\na;b\n1;2\n3;4\n", PLAIN, SKIPPED},
        {"titles", "By plot,\nIn the north, too;\na;b\n1;2\n3;4\n", PLAIN, SKIPPED},
        {"a year in a title", "Readings of 2024\n\n1,2\n3,4\n", PLAIN, SKIPPED},
        {"two lines of headings", "a,b\nc,d\n1,2\n3,4\n", PLAIN, "error 2:1|--skip-lines 2", " = "},
        {"a title below headings", "T\na,b\nc\n1,2\n3,4\n", PLAIN, "error 3:1", " = "},
        {"missing values", "T\nnan,#N/A\n1,2\n3,4\n", PLAIN, "error 2:1 \"nan\"", " = |skip-"},
        {"one missing value", "T\nNULL\n1\n2\n3\n4\n", PLAIN, "error 2:1 \"NULL\"", " = "},
        {"missing values first", "NA,NA\n1,2\n3,4\n", PLAIN, "warning 1:1|2x2 = 10", "note"},
        {"a bad first row", "a,b\n1,2O\n3,4\n", PLAIN, "error 2:3 \"2O\" is not a number\n", " = "},
        {"a row with blanks", "NA 9 9\n1,2,3\n4,5,6\n", PLAIN, "error 1:1", " = "},
        {"a nested list", "[[1, 2], [3, 4]]\n", PLAIN, "nested list", "skip-"});
}

TEST(tables_that_only_look_labelled_keep_their_cells) {
    CHECK_TABLES(
        TETRO_LAYOUT_BARE,
        {"an index", "i,a\n1,0\n2,0\n3,0\n4,0\n", PLAIN, "--skip-cols 1|4x2 = 10", "skip-lines"},
        {"three rows", "0,9\n1,9\n2,9\n", PLAIN, "3x2 = 29", "warning"},
        {"a count that breaks", "0,0\n1,0\n2,0\n3,0\n3,0\n", PLAIN, "5x2 = 9", "warning"},
        {"one column", "1\n2\n3\n4\n", PLAIN, "4x1 = 10", "warning"},
        {"quoted labels", "\"7\",1\n\"9\",2\n", PLAIN, "--skip-cols 1|2x2 = 19", "skip-lines"},
        {"two levels", ",,a\n7,8,1\n7,9,2\n", PLAIN, "--skip-cols 2|2x3 = 31", "skip-lines"},
        {"numbered", "0,1,2,3\n0,0,0,0\n", PLAIN, "--skip-lines 1|2x4 = 6", "skip-cols"},
        {"three columns", "0,1,2\n0,0,0\n", PLAIN, "2x3 = 3", "warning"},
        {"quoted years", "\"20\",\"21\"\n1,2\n", PLAIN, "--skip-lines 1|2x2 = 44", "skip-cols"},
        {"all quoted", "\"1\",\"2\"\n\"3\",\"4\"\n", PLAIN, "2x2 = 10", "warning|note"},
        {"a title in the middle", ",T,\n1,2,\n3,4,\n", PLAIN, "--skip-cols 1|2x2 = 10", ""},
        {"an empty heading", ",a,,b\n9,1,1,1\n", PLAIN, "1x4 = 12", "labels"},
        {"years", ",2019,2020\n0,1,2\n", PLAIN, "1:1 a cell is empty|-lines 1 --skip-cols 1",
         " = "},
        {"quoted like cells", "\"\",\"5\"\n\"0\",\"1\"\n", PLAIN, "error 1:1 a cell is empty",
         " = "},
        {"too few numbers", ",0,1\n5,6\n7,8\n", PLAIN, "error 1:1 a cell is empty", " = "},
        {"dates", "2020-01-31,1,2\n", PLAIN, "error 1:1|--skip-cols 1", ""},
        {"no corner", "2019 2020\nx 1 2\n", PLAIN, "error 2:1|--skip-lines 1 --skip-cols 1", ""},
        {"two levels, one text", ",,a\nx,0,1\n", PLAIN, "error 2:1|--skip-cols 2", ""},
        {"text labels", "id,a,b\nx,1,2\ny,3,4\n", PLAIN, "error 2:1|--skip-cols 1", "skip-lines"});
}

TEST(tables_lose_what_the_caller_skips) {
    CHECK_TABLES(
        TETRO_LAYOUT_BARE,
        {"both", "9 9\n\n\"\nx,y,1,2\n,,3,4\n", 3, 2, "1@4 2x2 = 10", "note|warn"},
        {"blanks", "a,b 1 2\n\"c d\" 3 4\n", GUESS, 1, "2x2 = 10", "note|warning"},
        {"headings on the whole line", ",0,1\nx,1,2\ny,3,4\n", GUESS, 1, SKIPPED},
        {"no lines", "0,1,2,3\n0,0,0,0\n", 0, GUESS, "2x4 = 6", "warning"},
        {"no lines, and no guess", "a,b\n1,2\n3,4\n", 0, GUESS, "error 1:1", " = "},
        {"no columns", ",a,b\n9,1,2\n9,3,4\n", GUESS, 0, "2x3 = 25", "warning|label"},
        {"its own kind only", "x\n0,0\n1,0\n2,0\n3,0\n", 1, GUESS, "--skip-cols 1", ""},
        {"the other kind", "i,0,1,2,3\nx,0,0,0,0\n", GUESS, 1, "--skip-lines 1|2x4 = 6", ""},
        {"years", ",20,21\nx,1,2\n", GUESS, 1, "--skip-lines 1|2x2 = 44", ""},
        {"every line", "1,2\n3,4\n", 9, GUESS, "has no grid", " = "},
        {"every column", "1,2\n3,4\n", GUESS, 2, "no cell after the 2 dropped", " = "});
}

TEST(tables_get_only_hints_that_work) {
    CHECK_TABLES(
        TETRO_LAYOUT_ROWS, {"headings", "V1,V2,V3,V4\n1,2,3,4\n", PLAIN, "--layout bare", "tokens"},
        {"pandas", ",0,1\n0,1,2\n", PLAIN, "--layout bare", "tokens"},
        {"text labels", ",a,b\nx,1,2\ny,3,4\n", PLAIN, "no grid|--layout bare", "tokens"},
        {"PGM", "P2\n2 2\n255\n1 2\n3 4\n", PLAIN, "error 3:4", "--"},
        {"ESRI", "ncols 3\nnrows 2\n5 6 7\n", PLAIN, "bare --skip-lines 2\n", "tokens"},
        {"Octave", "# type: int32 matrix\n# ndims: 2\n 2 2\n1\n3\n2\n4\n", PLAIN, "columns", "--"},
        {"a count", "3\n2 2\n1 2 3 4\n", PLAIN, "error 3:5", "--"},
        {"a nested list", "[[1, 2],\n [3, 4]]\n", PLAIN, "nested list", "--"},
        {"a list on one line", "[[1, 2], [3, 4]]\n", PLAIN, "nested list", "--"});
    CHECK_TABLES(TETRO_LAYOUT_BARE, {"a header", "2 3\n1 2 3\n", PLAIN, "--layout rows", ""},
                 {"no header", "2 3\n1\n", PLAIN, "error 2:2", "--"});
}

TEST(tables_lose_no_line_of_data_in_silence) {
    CHECK_TABLES(
        TETRO_LAYOUT_BARE,
        {"a stray quote", "\",900,900\n1,2,3\n4,5,6\n", PLAIN, "error 1:1", " = |--"},
        {"a comma in a row", "r 90 90 x,y\nr 1 2 3\nr 4 5 6\n", GUESS, 1, "error 1:9", " = |--"},
        {"half numbers", "\"Sales, 2024\"\n1,2\n3,4\n", PLAIN, SKIPPED},
        {"dollars", "$9,$9\n1,2\n3,4\n", PLAIN, "warning 1:1|--skip-lines 1\n|= 10", "note"},
        {"euros, lower down", "T\na,€9\n1,2\n3,4\n", PLAIN, "warning 2:1|--skip-lines 2\n", ""},
        {"minus signs", "−9 −9\n1 2\n3 4\n", PLAIN, "warning 1:1", ""},
        {"dashes in Windows-1252", "\2269,\2269\n1,2\n3,4\n", PLAIN, "warning 1:1", ""},
        {"over labels", ",$1,$2\nx,1,2\ny,3,4\n", PLAIN, "--skip-lines 1 --skip-cols 1\n", ""},
        {"reais", "R$ 9,US$9\n1,2\n3,4\n", PLAIN, "warning 1:1|--skip-lines 1\n", ""},
        {"counting, in a margin", ",0,1\n,1,0\n,0,0\n", PLAIN, "-lines 0 --skip-cols 1\n", ""},
        {"counting, kept", ",0,1\n,1,0\n,0,0\n", 0, 1, "3x2 = 2", "warning"},
        {"symbols, skipped", "$9,$9\n1,2\n3,4\n", 1, GUESS, "= 10", "warning"},
        {"letters", "V1,열1\n1,2\n3,4\n", PLAIN, SKIPPED},
        {"names from programs", "_1,...2\n1,2\n3,4\n", PLAIN, SKIPPED},
        {"a minus sign in a row", "1,2\n3,−4\n", PLAIN, "error 2:3|plain minus", "--"},
        {"a mark before a label", "\uFEFF 900 1 2 3 4\n", GUESS, 1, "1x4 = 10", ""});
}

TEST(tables_warn_of_years_indexes_totals_and_blocks) {
    CHECK_TABLES(
        TETRO_LAYOUT_BARE,
        {"years", "1999,2000,2001,2002\n0,0,0,0\n", PLAIN, "years|--skip-lines 1\n", "cols"},
        {"years that fall", "1003,1002,1001,1000\n0,0,0,0\n", PLAIN, "--skip-lines 1\n", ""},
        {"too early", "999,1000,1001,1002\n0,0,0,0\n", PLAIN, " = ", "warning"},
        {"three years", "2000,2001,2002\n0,0,0\n", PLAIN, " = ", "warning"},
        {"years down", "2000,0\n2001,0\n2002,0\n2003,0\n", PLAIN, "--skip-cols 1\n", "lines"},
        {"a saved index", "Unnamed: 0,a\n7,1\n3,2\n", PLAIN, "--skip-cols 1\n", ""},
        {"among blanks", "\"Unnamed: 0\" a\n7 1\n3 2\n", PLAIN, "--skip-cols 1\n", ""},
        {"saved twice", ",Unnamed: 0.1,Unnamed: 0,a\n0,7,7,1\n1,3,3,2\n", PLAIN, "-cols 3\n", ""},
        {"a row of totals", "1,2\n3,4\n5,-6\n9,0\n\n", PLAIN, "warning 4:1|totals", ""},
        {"large totals", "1,20000\n3,40000\n5,0\n9,60000\n", PLAIN, "totals", ""},
        {"one is off", "1,2,1\n3,4,1\n5,6,1\n9,12,4\n", PLAIN, " = ", "warning"},
        {"of two rows", "1,2\n3,4\n4,6\n", PLAIN, " = ", "warning"},
        {"one that adds", "1,2\n3,0\n5,0\n9,2\n", PLAIN, " = ", "warning"},
        {"a column of totals", "1,2,3,6\n4,5,0,9\n", PLAIN, "last column|totals", ""},
        {"of two columns", "1,2,3\n4,5,9\n", PLAIN, " = ", "warning"},
        {"one row that adds", "1,2,3,6\n4,0,0,4\n", PLAIN, " = ", "warning"},
        {"blocks", "1,2\n3,4\n# b\n\n5,6\n", PLAIN, "warning 3:1|--layout blocks|3x2", ""},
        {"blocks with headings", "a,b\n1,2\n3,4\n\n5,6\n", PLAIN, "blocks, once all but", ""},
        {"double spacing", "1,2\n\n3,4\n\n5,6\n", PLAIN, "3x2", "warning"},
        {"a comment at the end", "1,2\n3,4\n# end\n", PLAIN, "2x2", "warning"});
}

TEST(tables_get_the_flags_that_are_needed_and_no_others) {
    CHECK_TABLES(
        TETRO_LAYOUT_BARE, {"from B2", ",,\n,1,2\n,3,4\n", PLAIN, "use --skip-cols 1\n", "lines"},
        {"from B2, skipped", ",,\n,1,2\n,3,4\n", GUESS, 1, "2x2 = 10", "warning"},
        {"from B2, counting", ",0,1\n,3,4\n,5,6\n", GUESS, 0, "error 2:1", " = "},
        {"from B2, years", ",,\n,2000,2005\n,1,2\n,3,4\n", PLAIN, "--skip-lines 2 too", ""},
        {"years over an index", "t,2000,2005\n7,1,2\n9,3,4\n", PLAIN, "line 1 is headings", ""},
        {"some years", "t,pop,2000,2001\nx,900,1,2\ny,800,3,4\n", PLAIN, "error 1:", "--"},
        {"a letter for 0", "O,1,2\n3,4,5\n6,7,8\n", PLAIN, "error 1:1", "--"},
        {"an empty last cell", "90,90,\n1,2,3\n2,5,6\n", PLAIN, "error 2:", "--"},
        {"the same, labelled", "x,90,\ny,2,3\nz,5,6\n", PLAIN, "error 1:1", "--"},
        {"numbers over an index", "20 21\n1 2 3\n2 5 6\n", PLAIN, "line 1 is headings over", ""},
        {"a short row over no index", "90 90\n1 2 3\n4 5 6\n", PLAIN, "error 2:", "--"},
        {"years over labels", "t,2000,2005\nx,1,2\ny,3,4\n", PLAIN,
         "use --skip-cols 1, and --skip-lines 1 too, if this line is headings\n", ""},
        {"ordinals", "1st,2nd\n1,2\n3,4\n", PLAIN, "use --skip-lines 1\n", ""},
        {"ordinals over an index", ",1st,2nd\n7,1,2\n9,3,4\n", PLAIN, "-lines 1 --skip-cols 1\n",
         ""},
        {"the side", "2\n1 2\n3 4\n", PLAIN, "use --skip-lines 1\n", ""},
        {"too few labels", "x,y,1,2\nx,y,3,4\n", GUESS, 1, "use --skip-cols 2", ""},
        {"a short first row", "7 2 3\n4 5 6 7\n8 9 1 2\n", PLAIN, "error 2:7", "--"},
        {"a bad row under labels", "x,1,?\ny,3,4\nz,5,6\n", PLAIN, "error 1:1", "--"},
        {"a bad cell in the first column", "1,2\nx,4\n5,6\n", PLAIN, "error 2:1", "--"},
        {"Markdown", "| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n", PLAIN, "with commas", "--s"},
        {"blocks", "1 2\n3 4\n\n1 2 3 4\n", PLAIN, "error 4:5|--layout blocks", ""});
    CHECK_TABLES(TETRO_LAYOUT_ROWS, {"rows of digits", "10110\n01011\n", PLAIN, "error 2:1", "--"},
                 {"three digits", "101\n110\n111\n", PLAIN, "error 2:1", "--"},
                 {"digits under a header", "2 5\n10110\n01011\n", PLAIN, "error 2:", "--"},
                 {"a letter for 0", "3 4\nO 9 2 3\n", PLAIN, "error 2:1", "--"},
                 {"a long row", "2 2\n1 90 3\n", PLAIN, "error 2:", "bare"},
                 {"the side", "3\n5 2 7\n", PLAIN, "--layout bare --skip-lines 1", "tokens"},
                 {"a count and a small grid", "2\n1 2\n", PLAIN, "too small", "--"});
}

/* More lines than are collected at first, and lines that are longer than all those. */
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
        const size_t held = solver->framer_memory.head.text.capacity;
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
        CHECK_CONTAINS(
            solve_every_way(TETRO_LAYOUT_BARE, TETRO_FIND_PLACE, input.bytes, input.size),
            expected.bytes);
    }
}
