/* The lexer's inner loop, for signed or long integers: a block's separators are found at once, and
 * each cell between them is converted in a plain word. */
#ifndef LIB_SIMD_WORDS_TEMPLATE_H
#define LIB_SIMD_WORDS_TEMPLATE_H

#include "lib/simd/routines.h"
#include "lib/simd/vec.h"

#include <string.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

ALWAYS_INLINE uint64_t load_word(const uint8_t *at) {
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    return word;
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

/* Returns false unless the bytes are an optional minus and digits, and the value is a cell. */
ALWAYS_INLINE bool read_plain_cell(const uint8_t *cell, size_t length, int32_t *value) {
    /* No branch on the sign, which could not be predicted; and no ==, whose result gcc writes into
     * part of a register, so that each cell waits for the last. */
    const uint32_t negative = ((uint32_t)(cell[0] ^ '-') - 1) >> 31;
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

static void read_plain_cells(PlainRun *run) {
    enum { LOOK_AHEAD = BLOCK_BYTES + 2 * sizeof(uint64_t), MOST_CELLS = BLOCK_BYTES / 2 };
    const uint8_t *cell = run->at;
    int32_t *next = run->cells;
    uint32_t all_bits = 0;
    bool going = true;
    for (const uint8_t *block = cell; going && run->readable_end - block >= LOOK_AHEAD &&
                                      (size_t)(next - run->cells) + MOST_CELLS <= run->limit;
         block += BLOCK_BYTES) {
        uint64_t gaps = block_equal(block, run->separator);
        if (run->end - block < BLOCK_BYTES) {
            const uint64_t line_end = UINT64_C(1) << (run->end - block);
            gaps = (gaps & (line_end - 1)) | line_end;
            going = false;
        }
        for (; gaps; gaps &= gaps - 1) {
            const uint8_t *const gap = block + __builtin_ctzll(gaps);
            int32_t value = 0;
            if (UNLIKELY(!read_plain_cell(cell, (size_t)(gap - cell), &value))) {
                going = false;
                break;
            }
            all_bits |= (uint32_t)value;
            *next++ = value;
            cell = gap + 1;
        }
    }
    run->count = (size_t)(next - run->cells);
    run->at = cell - (run->count > 0);
    run->all_bits = all_bits;
}

#endif
