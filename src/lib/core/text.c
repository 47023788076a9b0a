/* UTF-8, the escaping and quoting of users' bytes, and fast printing of integers. */
#include "lib/core/text.h"

#include <stdio.h>
#include <string.h>

bool spells_in_any_case(Span text, const char *word) {
    size_t at = 0;
    while (at < span_size(text) && word[at] && lower_case(text.start[at]) == (uint8_t)word[at]) {
        at++;
    }
    return at == span_size(text) && !word[at];
}

/* memchr finds only one byte value, so a search for CR or LF takes two passes. Searching in short
 * steps keeps the pass for a byte that the text lacks from running through all of it. */
size_t find_line_end(const uint8_t *text, size_t from, size_t size) {
    enum { STEP = 1024 };
    for (size_t at = from; at < size; at += STEP) {
        const size_t step = MIN(size - at, STEP);
        const uint8_t *const lf = memchr(text + at, '\n', step);
        const uint8_t *const cr = memchr(text + at, '\r', lf ? (size_t)(lf - text) - at : step);
        if (cr || lf) {
            return (size_t)((cr ? cr : lf) - text);
        }
    }
    return size;
}

size_t utf8_encode(uint32_t code_point, uint8_t *utf8) {
    static const uint8_t lead_of_length[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const size_t length = code_point < 0x80      ? 1
                          : code_point < 0x800   ? 2
                          : code_point < 0x10000 ? 3
                                                 : 4;
    for (size_t i = length - 1; i > 0; i--) {
        utf8[i] = (uint8_t)(0x80 | (code_point & 0x3F));
        code_point >>= 6;
    }
    utf8[0] = (uint8_t)(lead_of_length[length] | code_point);
    return length;
}

size_t utf8_decode(const uint8_t *bytes, size_t size, uint32_t *code_point) {
    static const uint32_t smallest_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t lead = bytes[0];
    if (lead < 0x80) {
        *code_point = lead;
        return 1;
    }
    const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || length > size) {
        return 0;
    }
    uint32_t value = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    const bool surrogate = value >= 0xD800 && value <= 0xDFFF;
    *code_point = value;
    return value < smallest_of_length[length] || value > 0x10FFFF || surrogate ? 0 : length;
}

bool is_unprintable(uint32_t code_point) {
    static const uint32_t bounds[][2] = {{0x00, 0x1F},     {0x7F, 0x9F},     {0x061C, 0x061C},
                                         {0x200B, 0x200F}, {0x2028, 0x202E}, {0x2060, 0x2069},
                                         {0xFEFF, 0xFEFF}, {0xFFFE, 0xFFFF}};
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        if (code_point >= bounds[i][0] && code_point <= bounds[i][1]) {
            return true;
        }
    }
    return false;
}

size_t escape_character(const uint8_t *bytes, size_t size, char escaped[ESCAPED_CHARACTER_MAX]) {
    uint32_t code_point = 0;
    const size_t length = utf8_decode(bytes, size, &code_point);
    if (length > 0 && !is_unprintable(code_point)) {
        memcpy(escaped, bytes, length);
        escaped[length] = '\0';
        return length;
    }
    const size_t taken = MAX(length, 1);
    for (size_t i = 0; i < taken; i++) {
        snprintf(escaped + 4 * i, 5, "\\x%02x", bytes[i]);
    }
    return taken;
}

/* The four decimal digits of a value below 10000, one in each byte, the first in the lowest. */
static uint32_t four_digits(uint32_t value) {
    const uint32_t pairs = value / 100 | value % 100 << 16;
    const uint32_t tens = (pairs * 103 >> 10) & 0x000F000F; /* divides both pairs by 10 */
    return tens | (pairs - tens * 10) << 8;
}

/* Stores four bytes, whatever `count` is. */
static char *put_digits(char *text, uint32_t digits, size_t count) {
    digits |= 0x30303030; /* adds '0' to each */
    memcpy(text, &digits, sizeof digits);
    return text + count;
}

static char *put_leading_digits(char *text, uint32_t value) {
    const uint32_t digits = four_digits(value);
    const size_t zeros = (size_t)__builtin_ctz(digits | 1U << 24) / 8;
    return put_digits(text, digits >> 8 * zeros, 4 - zeros);
}

char *format_integer(char *text, int64_t value) {
    if (LIKELY((uint64_t)value < 10000)) {
        return put_leading_digits(text, (uint32_t)value);
    }
    *text = '-';
    text += value < 0;
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    uint32_t groups[4];
    size_t group_count = 0;
    for (; magnitude >= 10000; magnitude /= 10000) {
        groups[group_count++] = (uint32_t)(magnitude % 10000);
    }
    text = put_leading_digits(text, (uint32_t)magnitude);
    while (group_count > 0) {
        text = put_digits(text, four_digits(groups[--group_count]), 4);
    }
    return text;
}

Quote quote(const void *bytes, size_t size) {
    enum { SHOWN_BYTES = 40 }; /* leaves room for one more escaped character, and the ending */
    Quote quoted = {"\""};
    size_t length = 1;
    size_t at = 0;
    while (at < size && length <= SHOWN_BYTES) {
        at += escape_character((const uint8_t *)bytes + at, size - at, quoted.text + length);
        length += strlen(quoted.text + length);
    }
    snprintf(quoted.text + length, sizeof quoted.text - length, "%s\"", at < size ? "..." : "");
    return quoted;
}
