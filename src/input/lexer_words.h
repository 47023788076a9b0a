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
ALWAYS_INLINE uint64_t non_digits(uint64_t digits) {
    return (digits | (digits + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
}

/* The value of eight digits, the first in the lowest byte. */
ALWAYS_INLINE uint64_t eight_digits(uint64_t digits) {
    const uint64_t twos = (digits * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FF;
    const uint64_t fours = (twos * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF;
    return fours * (1 + (UINT64_C(10000) << 32)) >> 32;
}

enum { WORDS_LOOK_AHEAD = 16 };

/* The bytes before the separator, or WORDS_LOOK_AHEAD if there is none so near. */
ALWAYS_INLINE size_t cell_length(const uint8_t *cell, uint8_t separator) {
    const uint64_t near = bytes_equal_to(load_word(cell), separator);
    if (near) {
        return (size_t)__builtin_ctzll(near) / 8;
    }
    const uint64_t far = bytes_equal_to(load_word(cell + 8), separator);
    return far ? 8 + (size_t)__builtin_ctzll(far) / 8 : WORDS_LOOK_AHEAD;
}

/* Returns false unless the bytes are an optional minus and digits, and the value is a cell. */
ALWAYS_INLINE bool read_plain_cell(const uint8_t *cell, size_t length, int32_t *value) {
    /* The sign becomes a leading zero, since a branch on it could not be predicted. */
    const uint64_t negative = cell[0] == '-';
    const uint64_t front = load_word(cell) ^ EACH_BYTE('0') ^ (-negative & ('-' ^ '0'));
    uint64_t magnitude = 0;
    if (length <= negative) {
        return false;
    }
    if (length <= 8) {
        const uint64_t digits = front << (64 - 8 * length);
        if (non_digits(digits)) {
            return false;
        }
        magnitude = eight_digits(digits);
    } else {
        const uint64_t high = front << (128 - 8 * length);
        const uint64_t low = load_word(cell + length - 8) ^ EACH_BYTE('0');
        magnitude = eight_digits(high) * 100000000 + eight_digits(low);
        if (non_digits(high) | non_digits(low) || magnitude > INT32_MAX || length == WORDS_LOOK_AHEAD) {
            return false;
        }
    }
    *value = (int32_t)((magnitude ^ -negative) + negative);
    return true;
}

/* Reads cells from `cell` on, for as long as they are plain and one `separator` apart. What it
 * does not take is left to lexer_next. Returns the OR of the cells. */
ALWAYS_INLINE uint32_t read_plain_cells(Lexer *lexer, const uint8_t *cell, uint8_t separator,
                                        int32_t *cells, size_t limit) {
    const uint8_t *const end = lexer->end;
    const uint8_t *const readable_end = lexer->readable_end;
    const uint8_t *at = lexer->at;
    size_t count = lexer->count;
    uint32_t all_bits = 0;
    for (; readable_end - cell > WORDS_LOOK_AHEAD && count < limit; cell = at + 1) {
        const size_t length = cell_length(cell, separator);
        if (UNLIKELY(cell + length >= end)) {
            if (read_plain_cell(cell, (size_t)(end - cell), &cells[count])) {
                all_bits |= (uint32_t)cells[count++];
                at = end;
            }
            break;
        }
        if (!read_plain_cell(cell, length, &cells[count])) {
            break;
        }
        all_bits |= (uint32_t)cells[count++];
        at = cell + length;
    }
    lexer->at = at;
    lexer->count = count;
    return all_bits;
}

#endif
