/* Random grids in random spellings give the clean result, and damage is reported on its own line.
 */
#include "support.h"

#include <stdio.h>

#define PICK(...)                                                                                  \
    ((const char *const[]){                                                                        \
        __VA_ARGS__})[draw_size(0, COUNT_OF(((const char *const[]){__VA_ARGS__})) - 1)]

typedef enum { INTACT, DROPPED, ADDED, GARBLED } Harm;

typedef struct {
    Text *text;
    tetro_layout layout;
    int64_t odd_one_in; /* how rarely a line has unusual spellings */
    const char *separator;
    const char *line_end;
    size_t lines;
} Writer;

static const char *random_separator(tetro_layout layout) {
    /* In the bare layout a tab is a delimiter, so it cannot be one blank among others. */
    return PICK(" ", " ", "  ", "\t", ",", ", ", " , ", ";", "\xC2\xA0",
                layout == TETRO_LAYOUT_BARE ? " " : "\t\t ");
}

static Writer start_writing(Text *text, tetro_layout layout) {
    text_clear(text);
    return (Writer){text,
                    layout,
                    draw(0, 1) ? 2 : 50,
                    random_separator(layout),
                    PICK("\n", "\n", "\r\n", " \r\n", "\r"),
                    0};
}

static void end_line(Writer *writer) {
    text_printf(writer->text, "%s", writer->line_end);
    writer->lines++;
}

static void write_number(Writer *writer, int64_t value, bool odd) {
    const long long number = value;
    switch (odd ? draw(0, 6) : 0) {
    case 1: text_printf(writer->text, "%+lld", number); break;
    case 2: text_printf(writer->text, "%0*lld", (int)draw(1, 20), number); break;
    case 3: text_printf(writer->text, "\"%lld\"", number); break;
    case 4: text_printf(writer->text, "%lld.0", number); break;
    case 5: text_printf(writer->text, "%.18e", (double)number); break;
    default: text_printf(writer->text, "%lld", number); break;
    }
}

static void write_line(Writer *writer, const int32_t *cells, size_t count, Harm damage) {
    const bool odd = draw(1, writer->odd_one_in) == 1;
    const char *const separator = odd ? random_separator(writer->layout) : writer->separator;
    if (odd && draw(0, 2) == 0) {
        text_printf(writer->text, "%s", PICK(" ", "# 1 2 3 4", "#", "  "));
        end_line(writer);
    }
    text_printf(writer->text, "%s", odd ? PICK("", "", "   ", "\xEF\xBB\xBF") : "");
    const size_t written = damage == DROPPED ? count - 1 : damage == ADDED ? count + 1 : count;
    const size_t garbled = damage == GARBLED ? draw_size(0, count - 1) : count + 1;
    for (size_t i = 0; i < written; i++) {
        text_printf(writer->text, "%s", i > 0 ? separator : "");
        write_number(writer, cells[i % count], odd && i != garbled);
        if (i == garbled) {
            text_printf(writer->text, "%s",
                        PICK("x", ".5", ".000", "-", "\"", "\x01", "\xFF", ":", "/", "1e12"));
        }
    }
    text_printf(writer->text, "%s", odd ? PICK("", "", " ", ",", ",,;", " # 5") : "");
    end_line(writer);
}

static TestGrid any_grid(size_t least_cols) {
    static const Bounds ranges[] = {{1, 1000},  {1, 1000},   {0, 9},
                                    {0, 12000}, {-999, 999}, {INT32_MIN, INT32_MAX}};
    const Bounds range = ranges[draw_size(0, COUNT_OF(ranges) - 1)];
    const size_t cols = draw_size(least_cols, draw(0, 1) ? 8 : 60);
    return random_grid(draw_size((cols + 3) / cols, 12), cols, range.least, range.greatest);
}

/* Returns the header's line. If it damages a line, it sets `*damaged_line`. */
static size_t write_rows(Writer *writer, TestGrid grid, Harm damage, size_t *damaged_line) {
    write_line(writer, (const int32_t[]){(int32_t)grid.rows, (int32_t)grid.cols}, 2, INTACT);
    const size_t header_line = writer->lines;
    const size_t damaged_row = draw_size(0, grid.rows - 1);
    for (size_t row = 0; row < grid.rows; row++) {
        write_line(writer, grid.cells + row * grid.cols, grid.cols,
                   row == damaged_row ? damage : INTACT);
        *damaged_line = row == damaged_row ? writer->lines : *damaged_line;
    }
    return header_line;
}

/* Sometimes converts the text to UTF-16. Only the characters that the writer uses are converted. */
static const char *solve_saved(const Writer *writer, uint32_t flags, bool may_transcode) {
    static Text utf16;
    const Text *input = writer->text;
    if (may_transcode && draw(0, 7) == 0) {
        const size_t big_endian = draw_size(0, 1);
        text_clear(&utf16);
        text_append(&utf16, big_endian ? "\xFE\xFF" : "\xFF\xFE", 2);
        for (const uint8_t *at = (const uint8_t *)input->bytes; *at;) {
            const uint16_t unit = *at == 0xEF ? 0xFEFF : *at == 0xC2 ? 0xA0 : *at;
            const uint8_t bytes[3] = {(uint8_t)unit, (uint8_t)(unit >> 8), (uint8_t)unit};
            text_append(&utf16, bytes + big_endian, 2);
            at += *at == 0xEF ? 3 : *at == 0xC2 ? 2 : 1;
        }
        input = &utf16;
    }
    return solve_every_way(writer->layout, flags | TETRO_FIND_PLACE, input->bytes, input->size);
}

static Text input;
static Text expected;

TEST(spellings_of_rows_give_the_clean_result) {
    for (size_t round = 0; round < 200; round++) {
        Writer writer = start_writing(&input, TETRO_LAYOUT_ROWS);
        text_clear(&expected);
        const int32_t count = (int32_t)draw(1, 6);
        if (draw(0, 1)) {
            write_line(&writer, &count, 1, INTACT);
        }
        for (size_t number = 1; number <= (size_t)count; number++) {
            const TestGrid grid = any_grid(1);
            size_t unused = 0;
            write_expected(&expected, number, write_rows(&writer, grid, INTACT, &unused), grid);
            if (grid.cols > 1 && draw(0, 1)) {
                write_line(&writer, grid.cells, 1, INTACT);
                text_printf(&expected, "%zu@%zu answer %d\n", number, writer.lines, grid.cells[0]);
            }
        }
        text_printf(&expected, "end: no error\n");
        CHECK_TEXT(solve_saved(&writer, 0, true), expected.bytes);
    }
}

TEST(spellings_of_tokens_give_the_clean_result) {
    for (size_t round = 0; round < 100; round++) {
        Writer writer = start_writing(&input, TETRO_LAYOUT_TOKENS);
        text_clear(&expected);
        for (size_t number = 1; number <= 3; number++) {
            const TestGrid grid = any_grid(1);
            write_line(&writer, (const int32_t[]){(int32_t)grid.rows}, 1, INTACT);
            write_expected(&expected, number, writer.lines, grid);
            write_line(&writer, (const int32_t[]){(int32_t)grid.cols}, 1, INTACT);
            for (size_t at = 0, size = grid.rows * grid.cols; at < size;) {
                const size_t count = draw_size(1, MIN(size - at, 3 * grid.cols));
                write_line(&writer, grid.cells + at, count, INTACT);
                at += count;
            }
        }
        text_printf(&expected, "end: no error\n");
        CHECK_TEXT(solve_saved(&writer, 0, true), expected.bytes);
    }
}

TEST(spellings_of_a_bare_grid_give_the_clean_result) {
    for (size_t round = 0; round < 100; round++) {
        Writer writer = start_writing(&input, TETRO_LAYOUT_BARE);
        const TestGrid grid = any_grid(1);
        text_clear(&expected);
        for (size_t row = 0; row < grid.rows; row++) {
            write_line(&writer, grid.cells + row * grid.cols, grid.cols, INTACT);
            if (row == 0) {
                write_expected(&expected, 1, writer.lines, grid);
            }
        }
        text_printf(&expected, "end: no error\n");
        /* By chance the first row may look like headings, and a blank line like a grid's end. */
        CHECK_TEXT(solve_saved(&writer, TETRO_ALL_CELLS, true), expected.bytes);
    }
}

/* From four columns on, a damaged row cannot pass for a header. */
TEST(spellings_with_damage_report_its_line_and_keep_the_other_answers) {
    static Text later;
    for (size_t round = 0; round < 300; round++) {
        Writer writer = start_writing(&input, TETRO_LAYOUT_ROWS);
        const size_t damaged = draw_size(1, 4);
        text_clear(&expected);
        text_clear(&later);
        for (size_t number = 1; number <= 4; number++) {
            const TestGrid grid = any_grid(4);
            const Harm damage = number == damaged ? (Harm)draw(DROPPED, GARBLED) : INTACT;
            size_t line = 0;
            const size_t header_line = write_rows(&writer, grid, damage, &line);
            if (damage) {
                text_printf(&expected, "%zu@%zu error %zu:", number, header_line, line);
            } else {
                write_expected(number < damaged ? &expected : &later, number, header_line, grid);
            }
        }
        text_printf(&later, "end: bad data\n");
        const uint32_t flags = round % 2 ? TETRO_KEEP_GOING : 0;
        const char *const actual = solve_saved(&writer, flags, false);
        CHECK_THAT(strncmp(actual, expected.bytes, expected.size) == 0, "got:\n%sexpected:\n%s",
                   actual, expected.bytes);
        CHECK_TEXT(strchr(actual + expected.size, '\n') + 1,
                   flags ? later.bytes : "end: bad data\n");
    }
}

/* The scanner must flag each byte that it does not know, in each position of a block. */
TEST(scanner_agrees_with_the_lexer_on_every_byte_in_every_position) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        Writer writer = start_writing(&input, TETRO_LAYOUT_ROWS);
        writer.odd_one_in = INT32_MAX;
        writer.separator = byte % 2 ? PICK(",", ", ") : " ";
        for (size_t position = 0; position < 70; position++) {
            size_t unused = 0;
            const size_t start = input.size;
            write_rows(&writer, random_grid(1, 40, 0, 1500), INTACT, &unused);
            input.bytes[start + 7 + position] = (char)byte;
        }
        solve_every_way(TETRO_LAYOUT_ROWS, TETRO_KEEP_GOING, input.bytes, input.size);
    }
}

TEST(scanner_agrees_with_the_lexer_on_soups_of_digits_and_separators) {
    for (size_t round = 0; round < 300; round++) {
        const tetro_layout layout = (tetro_layout)(round % 3);
        const char *const usual = PICK(" ", ",", ", ", "\t");
        text_clear(&input);
        for (size_t i = 0; i < 400; i++) {
            text_printf(&input, "%0*d%s", (int)draw(1, draw(0, 60) ? 4 : 6), (int)draw(0, 999),
                        draw(0, 15) ? usual
                                    : PICK("\n", "\r", "\r\n", ",\n", "\n ", " ", ",", ",,", " ,",
                                           "\t", ",  "));
        }
        static Lines scanned[2];
        CHECK(scan_text(&scanned[0], &scalar_routines, (RowForm){.layout = layout},
                        (uint8_t *)input.bytes, input.size));
        FOR_EACH_ISA(isa) {
            const uint8_t *const text = guarded_copy(input.bytes, input.size, draw(0, 1));
            CHECK(scan_text(&scanned[1], routines_for(isa), (RowForm){.layout = layout}, text,
                            input.size));
            CHECK(scanned[0].count == scanned[1].count);
            size_t cell = 0;
            for (size_t index = 0; index < scanned[0].count; index++) {
                const Line line = line_records(&scanned[0])[index];
                const Line other = line_records(&scanned[1])[index];
                CHECK(line.end == other.end &&
                      (line.shape | LINE_32_BIT) == (other.shape | LINE_32_BIT));
                for (size_t end = cell + (line.shape & LINE_COUNT_MASK); cell < end; cell++) {
                    CHECK(cell_at(&scanned[0], cell) == cell_at(&scanned[1], cell));
                }
            }
        }
    }
}

TEST(lexer_short_cut_takes_plain_cells_and_no_others) {
    static const uint8_t line[] = "7,-2147483647,4.660000000000000000e+02,+1";
    Lexer lexer = lexer_start((Span){line, line + sizeof line - 1}, TETRO_LAYOUT_ROWS);
    int32_t cells[4];
    lexer_plain_run(&lexer, cells, COUNT_OF(cells));
    CHECK(lexer.count == 3 && cells[0] == 7 && cells[1] == -INT32_MAX && cells[2] == 466);
    CHECK_TEXT((const char *)lexer.at, ",+1");
}

/* Compares the lexer's fast path with its general one. */
TEST(lexer_reads_cells_as_it_reads_numbers) {
    for (size_t round = 0; round < 20000; round++) {
        const char *const separator = PICK(" ", ",", "\t", ";");
        text_clear(&input);
        for (size_t i = 0; i < 30; i++) {
            const int64_t magnitude = draw(0, INT64_C(1) << draw(0, draw(0, 30) ? 31 : 60));
            if (round % 5 == 0) {
                text_printf(&input, "%.18e%s",
                            (double)(draw(0, 1) ? magnitude : -magnitude) / (draw(0, 40) ? 1 : 4),
                            separator);
                continue;
            }
            text_printf(&input, "%s%0*lld%s", draw(0, 1) ? "-" : "",
                        (int)draw(0, draw(0, 9) ? 1 : 18), (long long)magnitude, separator);
        }
        if (round % 2) {
            input.bytes[draw_size(0, input.size - 1)] = (char)(draw(0, 1) ? draw(0, 255) : '-');
        }
        const uint8_t *const line = guarded_copy(input.bytes, input.size, true);
        Lexer fast =
            lexer_start((Span){line, line + draw_size(0, input.size)}, (tetro_layout)(round % 3));
        Lexer plain = fast;
        int32_t cells[128];
        lexer_cells(&fast, cells, COUNT_OF(cells));
        int64_t value = 0;
        size_t count = 0;
        for (; lexer_next(&plain, &value) && value == (int32_t)value; count++) {
            CHECK_THAT(count < fast.count && cells[count] == value, "%s", input.bytes);
        }
        CHECK_THAT(count == fast.count, "%s", input.bytes);
        CHECK(fast.fault == (plain.count > count ? LEX_OUT_OF_RANGE : plain.fault));
    }
}

TEST(integers_print_as_printf_prints_them) {
    for (int64_t round = -20000; round < 40000; round++) {
        const int64_t magnitude = round < 20000 ? round : draw(0, INT64_MAX - 1) >> draw(0, 62);
        const int64_t value = round == 0 ? INT64_MIN : round % 2 ? magnitude : -magnitude;
        char actual[INTEGER_TEXT_MAX + 1];
        char wanted[INTEGER_TEXT_MAX + 1];
        *format_integer(actual, round == 1 ? 0 : value) = '\0';
        snprintf(wanted, sizeof wanted, "%lld", round == 1 ? 0 : (long long)value);
        CHECK_TEXT(actual, wanted);
    }
}
