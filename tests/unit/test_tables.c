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
} Table;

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

static void check_tables(tetro_layout layout, const Table *tables, size_t count) {
    static Text windows;
    for (const Table *table = tables; table < tables + count; table++) {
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
        static const Table tables[] = {__VA_ARGS__};                                               \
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
