/* The lexer's inner loop: signed or long integers, read eight bytes at a time in a plain word. */
#ifndef INPUT_LEXER_WORDS_H
#define INPUT_LEXER_WORDS_H

#include "input/lexer.h"

#include <string.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Turns digits into their values, and every other byte into something above 9. */
ALWAYS_INLINE uint64_t load_digits(const uint8_t *at) {
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    return word ^ EACH_BYTE('0');
}

/* The top bit of each byte that is no digit. Only the lowest is reliable: it may carry upwards. */
ALWAYS_INLINE uint64_t non_digits(uint64_t digits) {
    return (digits | (digits + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
}

/* The value of eight digits, the first in the lowest byte. */
ALWAYS_INLINE uint64_t eight_digits(uint64_t digits) {
    const uint64_t twos = (digits * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FF;
    const uint64_t fours = (twos * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF;
    return fours * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/* Goes on from a number for as long as the line repeats one separator byte, an optional minus and
 * up to 15 digits. What it does not take is left to lexer_next. Returns the OR of the cells. */
ALWAYS_INLINE uint32_t read_plain_cells(Lexer *lexer, int32_t *cells, size_t limit) {
    enum { LOOK_AHEAD = 18 };
    if (!lexer->separator || lexer->end - lexer->at < LOOK_AHEAD) {
        return 0;
    }
    const uint8_t separator = lexer->separator == ' ' && *lexer->at == '\t' && !lexer->tab_delimits
                                  ? '\t'
                                  : lexer->separator;
    const uint8_t *const last_start = lexer->end - LOOK_AHEAD;
    const uint8_t *at = lexer->at;
    size_t count = lexer->count;
    uint32_t all_bits = 0;
    while (*at == separator && at <= last_start && count < limit) {
        /* The sign becomes a leading zero, so that finding the end does not wait for a branch. */
        const uint64_t negative = at[1] == '-';
        const uint64_t front = load_digits(at + 1) ^ (-negative & ('-' ^ '0'));
        size_t length = 0;
        uint64_t magnitude = 0;
        if (non_digits(front)) {
            length = (size_t)__builtin_ctzll(non_digits(front)) / 8;
            magnitude = eight_digits(front << (-(8 * length) & 63));
        } else {
            static const uint32_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
            const uint64_t back = load_digits(at + 9);
            const size_t more = (size_t)__builtin_ctzll(non_digits(back) | UINT64_C(1) << 63) / 8;
            length = 8 + more;
            magnitude =
                eight_digits(front) * powers[more] + eight_digits(back << 8 << (56 - 8 * more));
        }
        if (length <= negative || magnitude > INT32_MAX || at[1 + length] != separator) {
            break;
        }
        const uint32_t cell = (uint32_t)((magnitude ^ -negative) + negative);
        cells[count++] = (int32_t)cell;
        all_bits |= cell;
        at += 1 + length;
    }
    lexer->at = at;
    lexer->count = count;
    return all_bits;
}

#endif
