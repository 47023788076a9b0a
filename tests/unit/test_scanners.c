/* Calls each scanner of each tier beside a plain twin. They must take the same lines, no fewer and
 * no more, and give the same cells. */
#include "support.h"

#include "lib/core/buffer.h"
#include "tiers.h"

#include <inttypes.h>

enum { MOST_TEXT = 1 << 14 };

static const Dialect dialects[] = {{0, true}, {0, false}, {',', true}, {';', true}, {'\t', false}};

/* ---- The twin ---- */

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

static void scan_plainly(const Text *text, size_t scanner, Dialect dialect, Taken *taken) {
    taken->at = taken->line_count = taken->cell_count = 0;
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
        const uint32_t flags = scanner == NARROW_SCANNER ? 0 : LINE_WIDE;
        taken->lines[taken->line_count++] = (Line){(uint32_t)end, (uint32_t)count | flags};
        taken->cell_count += count;
        taken->at = next_line_start((const uint8_t *)text->bytes, text->size, end);
    }
}

/* ---- The comparison ---- */

/* Returns how many bytes were taken. */
static size_t check_scanner(const Text *text, size_t scanner, Dialect dialect) {
    static Taken twin;
    static Line lines[MOST_TEXT + LINES_PAST_LIMIT];
    static int32_t wide[MOST_TEXT + BUFFER_SLACK];
    static uint16_t narrow[MOST_TEXT + BUFFER_SLACK];
    CHECK(text->size < MOST_TEXT);
    scan_plainly(text, scanner, dialect, &twin);
    const uint8_t *const bytes = guarded_copy(text->bytes, text->size, draw(0, 1));
    FOR_EACH_TIER(tier) {
        if (tier->isa == TETRO_ISA_SCALAR) {
            continue;
        }
        Scan scan = {bytes, text->size, 0, narrow, wide, 0, lines, lines + MOST_TEXT};
        tier->scanners[scanner](&scan, dialect);
        CHECK_THAT(scan.at == twin.at, "scanner %zu of %s took %zu bytes, not %zu, of: %s", scanner,
                   tetro_isa_name(tier->isa), scan.at, twin.at, text->bytes);
        CHECK(scan.cell_count == twin.cell_count && scan.lines == lines + twin.line_count);
        CHECK(memcmp(lines, twin.lines, twin.line_count * sizeof *lines) == 0);
        for (size_t i = 0; i < twin.cell_count; i++) {
            const int32_t cell = scanner == NARROW_SCANNER ? narrow[i] : wide[i];
            CHECK_THAT(cell == twin.cells[i], "scanner %zu of %s read %d as %d", scanner,
                       tetro_isa_name(tier->isa), twin.cells[i], cell);
        }
    }
    return twin.at;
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
        /* The first block is a copy, so the second edge counts as well as the first. */
        for (size_t offset = 40; offset < 132; offset++) {
            const Dialect dialect = dialects[draw_size(0, COUNT_OF(dialects) - 1)];
            const char separator = (char)(dialect.delimiter ? dialect.delimiter : ' ');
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
    const char separator = (char)(dialect.delimiter ? dialect.delimiter : ' ');
    const int64_t line_length = draw(1, 100);
    text_clear(&input);
    while (input.size < size) {
        const bool wide = scanner != NARROW_SCANNER;
        const int64_t magnitude = draw(0, greatest[scanner] >> draw(0, wide ? 23 : 12));
        text_printf(&input, "%" PRId64 "%s", wide && draw(0, 1) ? -magnitude : magnitude,
                    wide && draw(0, 9) == 0 ? ".0" : "");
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
