/* Calls each scanner of each instruction set directly, and compares it with a plain C version. Both
 * must take exactly the same lines, and give the same cells. */
#include "support.h"

#include "isas.h"
#include "lib/core/buffer.h"

#include <inttypes.h>

enum { MOST_TEXT = 1 << 14 };

static const Dialect dialects[] = {{0, true}, {0, false}, {',', true}, {';', true}, {'\t', false}};

/* ---- The plain version ---- */

static size_t skip_all(const char **at, const char *bytes) {
    const size_t count = strspn(*at, bytes);
    *at += count;
    return count;
}

static bool take_number(const char **at, size_t scanner, int32_t *cell) {
    static const size_t most_digits[SCANNER_COUNT] = {4, 7, 15};
    const bool negative = scanner != NARROW_SCANNER && **at == '-';
    *at += negative;
    const char *const digits = *at;
    const size_t length = skip_all(at, "0123456789");
    if (length == 0 || length > most_digits[scanner]) {
        return false;
    }
    int64_t value = 0;
    for (size_t i = 0; i < length; i++) {
        value = 10 * value + (negative ? '0' - digits[i] : digits[i] - '0');
    }
    *cell = (int32_t)value;
    if (scanner != NARROW_SCANNER && **at == '.') {
        ++*at;
        return skip_all(at, "0") != 3 && value == *cell && !is_digit((uint8_t) * *at) &&
               **at != '-';
    }
    return value == *cell && **at != '-';
}

/* Returns the number of cells in the line from `at` to `end`, or SIZE_MAX to refuse it. */
static size_t take_line(const char *at, const char *end, size_t scanner, Dialect dialect,
                        int32_t *cells) {
    const char *const blanks = dialect.tab_is_blank ? " \t" : " ";
    bool delimited = false;
    for (size_t count = 0;; count++) {
        const size_t gap = skip_all(&at, blanks);
        if (at == end) {
            return count;
        }
        const bool in_place = !dialect.delimiter || (count == 0 ? gap == 0 : delimited && gap <= 1);
        if (!in_place || !take_number(&at, scanner, &cells[count])) {
            return SIZE_MAX;
        }
        delimited = dialect.delimiter && *at == (char)dialect.delimiter;
        at += delimited;
    }
}

typedef struct {
    size_t at;
    size_t line_count;
    size_t cell_count;
    Line lines[MOST_TEXT];
    int32_t cells[MOST_TEXT];
} Taken;

static void scan_plainly(const Text *text, size_t start, size_t scanner, Dialect dialect,
                         Taken *taken) {
    taken->at = start;
    taken->line_count = taken->cell_count = 0;
    while (taken->at < text->size) {
        size_t end = taken->at;
        while (end < text->size && text->bytes[end] != '\n' && text->bytes[end] != '\r') {
            end++;
        }
        const size_t count = take_line(text->bytes + taken->at, text->bytes + end, scanner, dialect,
                                       taken->cells + taken->cell_count);
        if (count == SIZE_MAX) {
            return;
        }
        const uint32_t flags = scanner == NARROW_SCANNER ? 0 : LINE_32_BIT;
        taken->lines[taken->line_count++] = (Line){(uint32_t)end, (uint32_t)count | flags};
        taken->cell_count += count;
        taken->at = next_line_start((const uint8_t *)text->bytes, text->size, end);
    }
}

/* ---- The comparison ---- */

/* Scans from offset `start`, with an unreadable page just after the text or just before it. Returns
 * the offset at which the scanners stopped. */
static size_t check_scanner_from(const Text *text, size_t start, bool guard_after, size_t scanner,
                                 Dialect dialect) {
    static Taken plain;
    static Line lines[MOST_TEXT + LINES_PAST_LIMIT];
    static int32_t cells32[MOST_TEXT + BUFFER_SLACK];
    static uint16_t narrow[MOST_TEXT + BUFFER_SLACK];
    CHECK(text->size < MOST_TEXT);
    scan_plainly(text, start, scanner, dialect, &plain);
    const uint8_t *const bytes = guarded_copy(text->bytes, text->size, guard_after);
    FOR_EACH_ROUTINES(routines) {
        if (routines->isa == TETRO_ISA_SCALAR) {
            continue;
        }
        /* Or a scanner that stored nothing would pass on the cells of the one before. */
        memset(narrow, 0xFF, plain.cell_count * sizeof *narrow);
        memset(cells32, 0x7E, plain.cell_count * sizeof *cells32);
        Scan scan = {bytes, text->size, start, narrow, cells32, 0, lines, lines + MOST_TEXT};
        routines->scanners[scanner](&scan, dialect);
        CHECK_THAT(scan.at == plain.at, "scanner %zu of %s took %zu bytes, not %zu, of: %s",
                   scanner, tetro_isa_name(routines->isa), scan.at, plain.at, text->bytes);
        CHECK(scan.cell_count == plain.cell_count && scan.lines == lines + plain.line_count);
        CHECK(memcmp(lines, plain.lines, plain.line_count * sizeof *lines) == 0);
        for (size_t i = 0; i < plain.cell_count; i++) {
            const int32_t cell = scanner == NARROW_SCANNER ? narrow[i] : cells32[i];
            CHECK_THAT(cell == plain.cells[i], "scanner %zu of %s read %d as %d", scanner,
                       tetro_isa_name(routines->isa), plain.cells[i], cell);
        }
    }
    return plain.at;
}

static size_t check_scanner(const Text *text, size_t scanner, Dialect dialect) {
    return check_scanner_from(text, 0, draw(0, 1), scanner, dialect);
}

static char separator_of(Dialect dialect) {
    return (char)(dialect.delimiter ? dialect.delimiter : ' ');
}

static Text input;

TEST(scanners_take_or_refuse_each_extreme_across_each_block_edge) {
    static const struct {
        const char *cell;
        size_t first_to_take;
    } cases[] = {
        {"0", NARROW_SCANNER},
        {"9999", NARROW_SCANNER},
        {"0007", NARROW_SCANNER},
        {"10000", SIGNED_SCANNER},
        {"-0", SIGNED_SCANNER},
        {"-9999999", SIGNED_SCANNER},
        {"7.", SIGNED_SCANNER},
        {"7.0", SIGNED_SCANNER},
        {"-7.00", SIGNED_SCANNER},
        {"7.000000000000000000", SIGNED_SCANNER},
        {"10000000", LONG_SCANNER},
        {"-10000000", LONG_SCANNER},
        {"2147483647", LONG_SCANNER},
        {"-2147483648.0", LONG_SCANNER},
        {"000000000000007", LONG_SCANNER},
        {"0000000000000007", SCANNER_COUNT},
        {"00000000000000000007", SCANNER_COUNT},
        {"10000000000000007", SCANNER_COUNT},
        {"2147483648", SCANNER_COUNT},
        {"-2147483649", SCANNER_COUNT},
        {"4294967297", SCANNER_COUNT},
        {"4300000007", SCANNER_COUNT},
        {"999999999999999", SCANNER_COUNT},
        {"7.000", SCANNER_COUNT},
        {"7.01", SCANNER_COUNT},
        {"7.0.0", SCANNER_COUNT},
        {"-", SCANNER_COUNT},
        {"+7", SCANNER_COUNT},
        {"--7", SCANNER_COUNT},
        {"7-7", SCANNER_COUNT},
        {".0", SCANNER_COUNT},
        {"-.0", SCANNER_COUNT},
        {"7e0", SCANNER_COUNT},
        {"7.-7", SCANNER_COUNT},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        /* The first block is read from a copy, so the second edge differs from the first. */
        for (size_t offset = 40; offset < 132; offset++) {
            const Dialect dialect = dialects[draw_size(0, COUNT_OF(dialects) - 1)];
            const char separator = separator_of(dialect);
            text_clear(&input);
            text_printf(&input, "1%*s\n2%c%s", (int)offset - 4, "", separator, cases[index].cell);
            for (int64_t more = draw(0, 1) * 50; more > 0; more--) {
                text_printf(&input, "%c3", separator);
            }
            for (size_t scanner = 0; scanner < SCANNER_COUNT; scanner++) {
                CHECK(check_scanner(&input, scanner, dialect) ==
                      (scanner >= cases[index].first_to_take ? input.size : offset - 2));
            }
        }
    }
}

static void write_lines(size_t scanner, Dialect dialect, size_t size) {
    static const int64_t greatest[SCANNER_COUNT] = {9999, 9999999, INT32_MAX};
    static const char *const line_ends[] = {"\n", "\n", "\r\n", "\r", " \n", "\n\n"};
    const char separator = separator_of(dialect);
    const int64_t line_length = draw(1, 100);
    text_clear(&input);
    while (input.size < size) {
        const bool is_signed = scanner != NARROW_SCANNER;
        const int64_t magnitude = draw(0, greatest[scanner] >> draw(0, is_signed ? 23 : 12));
        text_printf(&input, "%" PRId64 "%s", is_signed && draw(0, 1) ? -magnitude : magnitude,
                    is_signed && draw(0, 9) == 0 ? ".0" : "");
        if (draw(0, line_length) == 0) {
            text_printf(&input, "%s", line_ends[draw_size(0, COUNT_OF(line_ends) - 1)]);
        } else {
            text_printf(&input, "%c%s", separator, draw(0, 9) ? "" : " ");
        }
    }
}

TEST(scanners_take_all_of_their_own_kind_and_stop_at_any_other_byte) {
    for (size_t round = 0; round < 1536; round++) {
        const size_t scanner = round % SCANNER_COUNT;
        const Dialect dialect = dialects[draw_size(0, COUNT_OF(dialects) - 1)];
        write_lines(scanner, dialect, draw_size(1, round % 16 ? 400 : 7000));
        CHECK(check_scanner(&input, scanner, dialect) == input.size);
        static const char usual[] = "-.,; \t\r\n09";
        input.bytes[draw_size(0, input.size - 1)] =
            (char)(round % 2 ? usual[draw_size(0, sizeof usual - 2)] : (int)(round / 6));
        check_scanner(&input, scanner, dialect);
    }
}

TEST(scanners_read_nothing_outside_a_text_of_any_size) {
    for (size_t size = 1; size <= 260; size++) {
        for (size_t scanner = 0; scanner < SCANNER_COUNT; scanner++) {
            const Dialect dialect = dialects[draw_size(0, COUNT_OF(dialects) - 1)];
            write_lines(NARROW_SCANNER, dialect, size);
            input.bytes[input.size = size] = '\0';
            CHECK(check_scanner_from(&input, 0, false, scanner, dialect) == size);
            CHECK(check_scanner_from(&input, 0, true, scanner, dialect) == size);
        }
    }
}

/* Scanners load some bytes from before their start, which may be anything that the lexer read. */
TEST(scanners_ignore_the_line_before_their_start) {
    static const char *const endings[] = {"99999\n", "9 9\n",  "9,,9\r",
                                          "xyz\r\n", "\n\n\n", "-.\n"};
    for (size_t padding = 0; padding < 20; padding++) {
        for (size_t index = 0; index < COUNT_OF(endings) * COUNT_OF(dialects); index++) {
            const Dialect dialect = dialects[index % COUNT_OF(dialects)];
            text_clear(&input);
            text_printf(&input, "%*s%s", (int)padding, "", endings[index / COUNT_OF(dialects)]);
            const size_t start = input.size;
            for (int64_t count = draw(1, 40); count > 0; count--) {
                text_printf(&input, "%" PRId64 "%c", draw(0, 9999) >> draw(0, 12),
                            separator_of(dialect));
            }
            for (size_t scanner = 0; scanner < SCANNER_COUNT; scanner++) {
                CHECK(check_scanner_from(&input, start, draw(0, 1), scanner, dialect) ==
                      input.size);
            }
        }
    }
}

/* A separator must not count as a digit of the number after it, though a tab has the low bits of
 * '9' and a semicolon is above it. */
TEST(scanners_decode_each_length_of_number_after_each_separator_at_each_offset) {
    static const struct {
        const char *separator;
        Dialect dialect;
    } cases[] = {
        {" ", {0, true}},     {"\t", {0, true}},      {" \t", {0, true}},  {"\n", {0, true}},
        {"\r", {0, true}},    {"\r\n", {0, true}},    {",", {',', true}},  {", ", {',', true}},
        {",\t", {',', true}}, {";", {';', true}},     {"; ", {';', true}}, {"\t", {'\t', false}},
        {" ", {0, false}},    {"\t ", {'\t', false}},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        for (size_t offset = 0; offset < 64; offset++) {
            text_clear(&input);
            text_printf(&input, "%*s\n", (int)offset, "");
            for (int32_t pair = 0; pair < 16; pair++) {
                text_printf(&input, "%.*s%s%.*s%s", 1 + pair / 4, "9876", cases[index].separator,
                            1 + pair % 4, "1234", cases[index].separator);
            }
            CHECK(check_scanner(&input, NARROW_SCANNER, cases[index].dialect) == input.size);
        }
    }
}

TEST(scanners_store_a_block_full_of_one_digit_numbers) {
    for (size_t offset = 0; offset < 2; offset++) {
        text_clear(&input);
        text_printf(&input, "%*s", (int)offset, "");
        for (int32_t cell = 0; cell < 200; cell++) {
            text_printf(&input, "%d ", cell % 7);
        }
        for (size_t scanner = 0; scanner < SCANNER_COUNT; scanner++) {
            CHECK(check_scanner(&input, scanner, STRICT_DIALECT) == input.size);
        }
    }
}
