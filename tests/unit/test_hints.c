/* Writes tables as people save them, and does what each message says, as a user would. */
#include "support.h"

#include <inttypes.h>
#include <stdlib.h>

typedef enum { NO_NAMES, WORDS, QUOTED, ORDINALS, DATES, INDEX, YEARS, OTHER_NUMBERS } Names;

typedef struct {
    TestGrid grid;
    char separator;
    size_t margin; /* empty columns before the table */
    Names headings;
    Names labels;
    const char *corner; /* the labels' heading, or null if they have no field among the headings */
    bool total_row;
    bool total_column;
    uint64_t headings_line; /* 0 if there are none */
} Sheet;

static Text input;

static uint64_t lines_written(void) {
    uint64_t lines = 0;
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

static void write_headings(Sheet *sheet) {
    write_separators(sheet, sheet->margin);
    if (sheet->labels != NO_NAMES && sheet->corner) {
        text_printf(&input, "%s%c", sheet->corner, sheet->separator);
    }
    for (size_t col = 0; col < sheet->grid.cols + sheet->total_column; col++) {
        write_separators(sheet, col > 0);
        write_name(sheet->headings, col);
    }
    text_printf(&input, "\n");
    sheet->headings_line = lines_written();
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

static Sheet write_sheet(void) {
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
    text_clear(&input);
    write_titles(&sheet);
    if (sheet.headings != NO_NAMES) {
        write_headings(&sheet);
    }
    for (size_t row = 0; row < sheet.grid.rows + sheet.total_row; row++) {
        write_row(&sheet, row);
    }
    return sheet;
}

static bool take_flag(const char *message, const char *flag, uint32_t *value) {
    const char *const found = strstr(message, flag);
    if (found) {
        *value = (uint32_t)strtoul(found + strlen(flag), NULL, 10);
    }
    return found;
}

/* Gives exactly the message's flags, and returns false if it names none. It leaves it to the user
 * whether some line is headings. */
static bool follow(const char *message, const Sheet *sheet, tetro_options *options) {
    char hint[400] = "";
    memcpy(hint, message, MIN(strcspn(message, "\n"), sizeof hint - 1));
    char *const condition = strstr(hint, ", and --skip-lines");
    uint32_t line = 0;
    const bool is_headings =
        condition && take_flag(condition, "--skip-lines", &line) && line == sheet->headings_line;
    if (condition) {
        *condition = '\0';
    }
    *options = (tetro_options){.size = sizeof *options, .layout = TETRO_LAYOUT_BARE};
    if (take_flag(hint, "--skip-lines", &options->skip_lines) || is_headings) {
        options->flags |= TETRO_SKIP_LINES;
        options->skip_lines = is_headings ? line : options->skip_lines;
    }
    if (take_flag(hint, "--skip-cols", &options->skip_cols)) {
        options->flags |= TETRO_SKIP_COLS;
    }
    return options->flags != 0 || strstr(hint, "--layout bare");
}

/* Returns false if an error with no hint was the end of it. */
static bool follow_every_hint(const Sheet *sheet, tetro_layout layout) {
    static Text transcript;
    static Text story;
    static Text right;
    text_clear(&story);
    text_clear(&right);
    text_printf(&right, "= %" PRId64 "\n", reference_result(sheet->grid).sum);
    Way way = {.options = {.layout = (int32_t)layout}};
    bool was_tried_on_table = false;
    for (size_t step = 0; step < 6; step++) {
        transcribe(&way, input.bytes, input.size, &transcript);
        text_append(&story, transcript.bytes, transcript.size);
        const char *const error = strstr(transcript.bytes, " error ");
        const char *const warning = strstr(transcript.bytes, "warning ");
        if (!error && !warning) {
            CHECK_THAT(strstr(transcript.bytes, right.bytes), "a wrong sum:\n%s\nfrom:\n%.600s",
                       story.bytes, input.bytes);
            return true;
        }
        CHECK_THAT(!error || !was_tried_on_table, "a hint failed:\n%s\nfrom:\n%.600s", story.bytes,
                   input.bytes);
        was_tried_on_table = way.options.layout == TETRO_LAYOUT_BARE;
        if (!follow(error ? error : warning, sheet, &way.options)) {
            CHECK_THAT(error || sheet->total_row || sheet->total_column,
                       "a needless warning:\n%s\nfrom:\n%.600s", story.bytes, input.bytes);
            return !error;
        }
    }
    fail_test(__FILE__, __LINE__, "the hints never end:\n%s\nfrom:\n%.600s", story.bytes,
              input.bytes);
}

TEST(hints_never_lead_to_a_wrong_sum_in_silence) {
    enum { ROUNDS = 3000 };
    size_t answered = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        const Sheet sheet = write_sheet();
        follow_every_hint(&sheet, TETRO_LAYOUT_ROWS);
        answered += follow_every_hint(&sheet, TETRO_LAYOUT_BARE);
    }
    CHECK_THAT(answered > ROUNDS * 19 / 20, "only %zu tables got an answer", answered);
}

TEST(hints_and_warnings_spare_plain_tables) {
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
        CHECK(transcribe(&way, input.bytes, input.size, &transcript) == TETRO_OK);
        CHECK_THAT(!strstr(transcript.bytes, "warning"), "%s\nfrom:\n%s", transcript.bytes,
                   input.bytes);
    }
}
