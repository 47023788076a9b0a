/* Writes tables as people save them, and does what each message says, as a user would. */
#include "support.h"

#include <inttypes.h>
#include <stdlib.h>

typedef enum {
    NO_NAMES,
    WORDS,
    QUOTED,
    ORDINALS,
    DATES,
    PRICES,
    INDEX,
    YEARS,
    OTHER_NUMBERS
} Names;

typedef struct {
    TestGrid grid;
    char separator;
    size_t margin; /* empty columns before the table */
    Names headings;
    Names labels;
    const char *corner; /* the labels' heading, or null if they have no field among the headings */
    bool total_row;
    bool total_column;
    uint32_t lines_above_rows;
} Sheet;

static Text input;

static uint32_t lines_written(void) {
    uint32_t lines = 0;
    for (size_t at = 0; at < input.size; at++) {
        lines += input.bytes[at] == '\n';
    }
    return lines;
}

static void write_name(Names names, size_t index) {
    switch (names) {
    case NO_NAMES: break;
    case WORDS: text_printf(&input, "%s%zu", index % 2 ? "V" : "\xEC\x97\xB4", index); break;
    case QUOTED: text_printf(&input, "\"plot %c, north\"", (char)('a' + index % 26)); break;
    case ORDINALS: text_printf(&input, "%zuth", index + 4); break;
    case DATES: text_printf(&input, "2024-%02zu-01", index % 12 + 1); break;
    case PRICES: text_printf(&input, "$%zu", 5 * index); break;
    case INDEX: text_printf(&input, "%zu", index); break;
    case YEARS: text_printf(&input, "%zu", 1990 + index); break;
    case OTHER_NUMBERS: text_printf(&input, "%zu", 5000 + 37 * index); break;
    }
}

static void write_separators(const Sheet *sheet, size_t count) {
    while (count-- > 0) {
        text_printf(&input, "%c", sheet->separator);
    }
}

static void write_titles(const Sheet *sheet) {
    static const char *const titles[] = {"Yields", "Table 1", "Readings of 2024", "# a comment",
                                         ""};
    const size_t fields = sheet->margin + (sheet->labels != NO_NAMES) + sheet->grid.cols;
    const bool padded = sheet->separator != ' ' && draw(0, 1);
    for (size_t count = draw(0, 1) ? 0 : draw_size(1, 3); count > 0; count--) {
        const char *const title = titles[draw_size(0, COUNT_OF(titles) - 1)];
        text_printf(&input, "%s", title);
        write_separators(sheet, padded ? fields - 1 : 0);
        text_printf(&input, "\n");
    }
    if (sheet->headings == NO_NAMES && draw(0, 9) == 0) {
        text_printf(&input, "%zu\n", sheet->grid.cols);
    }
}

static void write_headings(const Sheet *sheet) {
    write_separators(sheet, sheet->margin);
    if (sheet->labels != NO_NAMES && sheet->corner) {
        text_printf(&input, "%s%c", sheet->corner, sheet->separator);
    }
    for (size_t col = 0; col < sheet->grid.cols + sheet->total_column; col++) {
        write_separators(sheet, col > 0);
        write_name(sheet->headings, col);
    }
    text_printf(&input, "\n");
}

/* The row after the last is that of the totals. */
static void write_row(const Sheet *sheet, size_t row) {
    const TestGrid grid = sheet->grid;
    int64_t total = 0;
    write_separators(sheet, sheet->margin);
    write_name(sheet->labels, row);
    for (size_t col = 0; col < grid.cols; col++) {
        int64_t cell = 0;
        for (size_t other = 0; other < grid.rows; other++) {
            cell += other == row || row == grid.rows ? grid.cells[other * grid.cols + col] : 0;
        }
        total += cell;
        write_separators(sheet, col > 0 || sheet->labels != NO_NAMES);
        text_printf(&input, "%" PRId64, cell);
    }
    if (sheet->total_column) {
        text_printf(&input, "%c%" PRId64, sheet->separator, total);
    }
    text_printf(&input, "\n");
}

/* The manual says that such numbers cannot be told from cells. */
static bool has_untold_numbers(const Sheet *sheet) {
    const bool corner_tells =
        sheet->headings != NO_NAMES && sheet->corner && strcmp(sheet->corner, "name") != 0;
    const bool labels_are_numbers = sheet->labels >= INDEX;
    return (sheet->labels == OTHER_NUMBERS && !corner_tells) ||
           (sheet->headings == OTHER_NUMBERS && (sheet->labels == NO_NAMES || labels_are_numbers));
}

static void write_sheet(Sheet *sheet) {
    text_clear(&input);
    write_titles(sheet);
    if (sheet->headings != NO_NAMES) {
        write_headings(sheet);
    }
    sheet->lines_above_rows = lines_written();
    for (size_t row = 0; row < sheet->grid.rows + sheet->total_row; row++) {
        write_row(sheet, row);
    }
}

static Sheet draw_sheet(void) {
    static const char *const corners[] = {"name", "", "Unnamed: 0"};
    Sheet sheet;
    do {
        sheet = (Sheet){.separator = " ,;\t"[draw(0, 3)], .corner = corners[draw(0, 2)]};
        if (sheet.separator == ' ') {
            sheet.corner = draw(0, 1) ? "name" : NULL;
        } else if (draw(0, 3) == 0) {
            sheet.margin = draw_size(1, 2);
        }
        sheet.headings = draw(0, 3) ? (Names)draw(WORDS, OTHER_NUMBERS) : NO_NAMES;
        sheet.labels = draw(0, 2) ? (Names)draw(WORDS, OTHER_NUMBERS) : NO_NAMES;
        sheet.total_row = draw(0, 7) == 0;
        sheet.total_column = draw(0, 7) == 0;
    } while (has_untold_numbers(&sheet));
    sheet.grid = random_grid(draw_size(4, draw(0, 19) ? 8 : 150), draw_size(4, 7), 2, 999);
    return sheet;
}

static void skip_lines(tetro_options *options, uint32_t count) {
    options->flags |= TETRO_SKIP_LINES;
    options->skip_lines = MAX(options->skip_lines, count);
}

static void skip_cols(tetro_options *options, uint32_t count) {
    options->flags |= TETRO_SKIP_COLS;
    options->skip_cols = MAX(options->skip_cols, count);
}

/* Adds the flags that follow these words, up to the end of their clause. */
static void take_flags_after(const char *words, const char *message, tetro_options *options) {
    const char *const clause = strstr(message, words);
    for (const char *at = clause; at && *at != ';' && *at != '\n'; at++) {
        if (strncmp(at, BYTES("--skip-lines ")) == 0) {
            skip_lines(options, (uint32_t)strtoul(strchr(at, ' '), NULL, 10));
        } else if (strncmp(at, BYTES("--skip-cols ")) == 0) {
            skip_cols(options, (uint32_t)strtoul(strchr(at, ' '), NULL, 10));
        }
    }
}

/* If the advice gives no numbers, the user counts the lines and labels, and tries each flag alone
 * before both. */
static void count_skips(const Sheet *sheet, tetro_options *options) {
    const uint32_t cols = (uint32_t)sheet->margin + (sheet->labels != NO_NAMES);
    const bool tries_cols_alone = cols > options->skip_cols && sheet->headings != OTHER_NUMBERS;
    if (cols > 0) {
        skip_cols(options, cols);
    }
    if (!tries_cols_alone) {
        skip_lines(options, sheet->lines_above_rows);
    }
}

/* In these tables, whatever looks like headings or labels really is, so the user follows each piece
 * of advice that starts with "if". */
static void follow(const char *message, Sheet *sheet, tetro_options *options) {
    if (options->layout != TETRO_LAYOUT_BARE) {
        CHECK_THAT(strstr(message, "--layout bare"), "%s\nfrom:\n%.600s", message, input.bytes);
        options->layout = TETRO_LAYOUT_BARE;
    } else if (strstr(message, "like totals")) {
        sheet->total_row &= !strstr(message, "last row");
        sheet->total_column &= !strstr(message, "last column");
        write_sheet(sheet);
        *options = (tetro_options){.size = sizeof *options, .layout = TETRO_LAYOUT_BARE};
    } else if (!strstr(message, ", use --skip-")) {
        CHECK_THAT(options->flags || strstr(message, "--skip-lines drops"), "no advice:\n%s",
                   message);
        count_skips(sheet, options);
    } else {
        take_flags_after("and if not, use", message, options);
        take_flags_after("if it holds headings, use", message, options);
        take_flags_after("if it holds labels, use", message, options);
    }
}

static void follow_advice_to_the_sum(Sheet sheet, tetro_layout layout) {
    enum { MOST_STEPS = 12 };
    static Text transcript;
    static Text story;
    static Text right;
    text_clear(&story);
    text_clear(&right);
    text_printf(&right, "= %" PRId64 "\n", reference_result(sheet.grid).sum);
    write_sheet(&sheet);
    Way way = {.options = {.size = sizeof way.options, .layout = (int32_t)layout}};
    for (size_t step = 0; step < MOST_STEPS; step++) {
        const tetro_status status = transcribe(&way, input.bytes, input.size, &transcript);
        text_append(&story, transcript.bytes, transcript.size);
        if (status == TETRO_OK) {
            CHECK_THAT(strstr(transcript.bytes, right.bytes), "a wrong sum:\n%s\nfrom:\n%.600s",
                       story.bytes, input.bytes);
            return;
        }
        follow(transcript.bytes, &sheet, &way.options);
    }
    fail_test(__FILE__, __LINE__, "the advice never ends:\n%s\nfrom:\n%.600s", story.bytes,
              input.bytes);
}

TEST(advice_always_leads_to_the_right_sum) {
    for (size_t round = 0; round < 3000; round++) {
        follow_advice_to_the_sum(draw_sheet(), round % 2 ? TETRO_LAYOUT_ROWS : TETRO_LAYOUT_BARE);
    }
}

TEST(advice_is_not_needed_for_plain_tables) {
    static Text transcript;
    for (size_t round = 0; round < 1000; round++) {
        Sheet sheet = {
            random_grid(draw_size(2, 20), draw_size(2, 20), draw(0, 1) ? 0 : -9999, 9999),
            .separator = " ,;\t"[draw(0, 3)], .headings = (Names)draw(NO_NAMES, WORDS)};
        text_clear(&input);
        if (sheet.headings != NO_NAMES) {
            write_headings(&sheet);
        }
        for (size_t row = 0; row < sheet.grid.rows; row++) {
            write_row(&sheet, row);
        }
        const Way way = {.options = {.layout = TETRO_LAYOUT_BARE}};
        CHECK_THAT(transcribe(&way, input.bytes, input.size, &transcript) == TETRO_OK,
                   "%s\nfrom:\n%s", transcript.bytes, input.bytes);
    }
}
