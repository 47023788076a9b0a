/* The lexer's inner loop: signed or long integers, read eight bytes at a time in a plain word. */
#ifndef INPUT_LEXER_WORDS_H
#define INPUT_LEXER_WORDS_H

#include "input/lexer.h"

#include <string.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

ALWAYS_INLINE uint64_t load_word(const uint8_t *at) {
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    return word;
}

/* The top bit of each byte that equals `byte`. Only the lowest is reliable, as borrows spread. */
ALWAYS_INLINE uint64_t bytes_equal_to(uint64_t word, uint8_t byte) {
    const uint64_t differences = word ^ EACH_BYTE(byte);
    return (differences - EACH_BYTE(1)) & ~differences & EACH_BYTE(0x80);
}

/* Not zero if a byte is above 9. */
ALWAYS_INLINE uint32_t non_digits32(uint32_t digits) {
    return (digits | (digits + 0x76767676)) & 0x80808080;
}

ALWAYS_INLINE uint64_t non_digits(uint64_t digits) {
    return (digits | (digits + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
}

/* The value of four or eight digits, the first in the lowest byte. */
ALWAYS_INLINE uint32_t four_digits(uint32_t digits) {
    return ((digits * (1 + (10 << 8)) >> 8) & 0x00FF00FF) * (1 + (100 << 16)) >> 16;
}

ALWAYS_INLINE uint64_t eight_digits(uint64_t digits) {
    const uint64_t twos = (digits * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FF;
    const uint64_t fours = (twos * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF;
    return fours * (1 + (UINT64_C(10000) << 32)) >> 32;
}

enum { WORDS_LOOK_AHEAD = 16 };

/* The bytes before the separator, or WORDS_LOOK_AHEAD if there is none so near. */
ALWAYS_INLINE size_t cell_length(const uint8_t *cell, uint8_t separator) {
    const uint64_t near = bytes_equal_to(load_word(cell), separator);
    if (LIKELY(near)) {
        return (size_t)__builtin_ctzll(near) / 8;
    }
    const uint64_t far = bytes_equal_to(load_word(cell + 8), separator);
    return far ? 8 + (size_t)__builtin_ctzll(far) / 8 : WORDS_LOOK_AHEAD;
}

/* Returns false unless the bytes are an optional minus and digits, and the value is a cell. */
ALWAYS_INLINE bool read_plain_cell(const uint8_t *cell, size_t length, int32_t *value) {
/* No branch on the sign: it could not be predicted. */
    const uint32_t negative = cell[0] == '-';
    const size_t count = length - negative;
    const uint64_t front = load_word(cell + negative);
    uint64_t magnitude = 0;
    bool valid = false;
    if (LIKELY(count - 1 < 4)) {
        const uint32_t digits = ((uint32_t)front ^ 0x30303030) << (32 - 8 * count);
        valid = !non_digits32(digits);
        magnitude = four_digits(digits);
    } else if (count - 1 < 8) {
        const uint64_t digits = (front ^ EACH_BYTE('0')) << (64 - 8 * count);
        valid = !non_digits(digits);
        magnitude = eight_digits(digits);
    } else if (count - 1 < 12) {
        const uint32_t high = ((uint32_t)front ^ 0x30303030) << (96 - 8 * count);
        const uint64_t low = load_word(cell + length - 8) ^ EACH_BYTE('0');
        magnitude = four_digits(high) * UINT64_C(100000000) + eight_digits(low);
        valid = !non_digits32(high) && !non_digits(low) && magnitude <= INT32_MAX;
    }
    *value = (int32_t)(((uint32_t)magnitude ^ -negative) + negative);
    return valid;
}

/* Reads cells from `cell` on, for as long as they are plain and one `separator` apart. What it
 * does not take is left to lexer_next. Returns the OR of the cells. */
ALWAYS_INLINE uint32_t read_plain_cells(Lexer *lexer, const uint8_t *cell, uint8_t separator,
                                        int32_t *cells, size_t limit) {
    /* A cell and its separator take two bytes or more, so one bound also keeps to the limit. */
    const ptrdiff_t line_left = lexer->end - cell;
    const ptrdiff_t readable = lexer->readable_end - cell - WORDS_LOOK_AHEAD;
    const ptrdiff_t within_limit = 2 * (ptrdiff_t)MIN(limit - lexer->count, INT32_MAX) - 1;
    if (readable <= 0 || within_limit <= 0) {
        return 0;
    }
    const uint8_t *const bound = cell + MIN(MIN(readable, within_limit), line_left);
    int32_t *const first = cells + lexer->count;
    int32_t *next = first;
    uint32_t all_bits = 0;
    size_t length = cell_length(cell, separator);
    while (cell + length < bound && read_plain_cell(cell, length, next)) {
        all_bits |= (uint32_t)*next++;
        cell += length + 1;
        length = cell_length(cell, separator);
    }
    if (cell + length >= lexer->end && next < cells + limit && read_plain_cell(cell, (size_t)(lexer->end - cell), next)) {
        all_bits |= (uint32_t)*next++;
        lexer->at = lexer->end;
    } else if (next > first) {
        lexer->at = cell - 1;
    }
    lexer->count += (size_t)(next - first);
    return all_bits;
}

#endif
