/* The text scanner: numbers of up to four digits, 64 bytes at a time, with no branch for each.
 * It only vouches for lines. Whatever it does not take goes to the lexer, which knows why. */
#ifndef SIMD_SCAN_H
#define SIMD_SCAN_H

#include "simd/routines.h"
#include "simd/vec.h"

#include <string.h>

enum {
    BLOCK_VECTORS = BLOCK_BYTES / VEC_BYTES,
    LOOK_BEHIND = 4,
    PREFETCH_DISTANCE = 2048,
};

/* A number and its separator take two bytes or more, so the 16-bit lane over bytes p and p + 1
 * has at most one to finish: its last digit e is byte p, or else byte p - 1.
 * Sets the lanes' values, and a mask of the lanes that do finish a number. */
ALWAYS_INLINE void decode_lanes(const uint8_t *text, Vec *values, Vec *finished) {
    const Vec digit_at_p = u16_high_is_digit(vec_load(text - 1));
    const Vec last_two = vec_select(digit_at_p, vec_load(text - 1), vec_load(text - 2));
    const Vec first_two = vec_select(digit_at_p, vec_load(text - 3), vec_load(text - 4));

    /* The first two count only if bytes e - 1 and e - 2 are both digits. */
    const Vec is_long = u16_high_is_digit(u16_min(u16_low_to_high(last_two), first_two));
    *values = u16_multiply_add(u16_two_digits(u8_digit_value(last_two)),
                               u16_two_digits(u8_digit_value(first_two)),
                               vec_and(is_long, u16_splat(100)));

    const Vec goes_on = vec_and(digit_at_p, u16_high_is_digit(vec_load(text)));
    *finished = vec_and_not(u16_high_is_digit(last_two), goes_on);
}

/* Stores each number whose separator is in the block. */
ALWAYS_INLINE uint16_t *decode_block(const uint8_t *block, uint16_t *cells) {
    UNROLL for (size_t i = 0; i < BLOCK_VECTORS; i += 2) {
        Vec values[2];
        Vec finished[2];
        decode_lanes(block + i * VEC_BYTES, &values[0], &finished[0]);
        decode_lanes(block + (i + 1) * VEC_BYTES, &values[1], &finished[1]);
        cells = u16_store_kept(cells, values, finished);
    }
    return cells;
}

ALWAYS_INLINE uint64_t bits_equal_to(const uint8_t *block, uint8_t byte) {
    Vec masks[BLOCK_VECTORS];
    UNROLL for (size_t i = 0; i < BLOCK_VECTORS; i++) {
        masks[i] = u8_equal(vec_load(block + i * VEC_BYTES), byte);
    }
    return block_bits(masks);
}

/* Bit i tells whether the byte `distance` before byte i is of a class, given the class's bits in
 * this block and the one before. */
ALWAYS_INLINE uint64_t behind(uint64_t bits, uint64_t earlier_bits, uint32_t distance) {
    return bits << distance | earlier_bits >> (64 - distance);
}

/* One bit for each byte of a block. */
typedef struct {
    uint64_t digits, digit_pairs, delimiters, blanks;
} Classes;

/* With a delimiter, exactly one follows each number directly, and then at most one blank. */
ALWAYS_INLINE uint64_t misplaced_separators(const Classes *now, const Classes *earlier) {
    const uint64_t after_digit = behind(now->digits, earlier->digits, 1);
    const uint64_t after_bare_blank =
        behind(now->blanks, earlier->blanks, 1) & ~behind(now->delimiters, earlier->delimiters, 2);
    return (now->delimiters & ~after_digit) | (now->digits & after_bare_blank);
}

/* A block at either end of the text is copied, so that no byte outside the text is read. */
COLD static const uint8_t *padded_block(const Scan *scan, size_t at, uint8_t *copy) {
    const size_t before = MIN(at, (size_t)LOOK_BEHIND);
    const size_t size = MIN(scan->size - at, (size_t)BLOCK_BYTES);
    uint8_t *const block = copy + LOOK_BEHIND;
    memset(copy, '\n', LOOK_BEHIND);
    memset(block, ' ', BLOCK_BYTES);
    memcpy(block - before, scan->text + at - before, before + size);
    const uint8_t last = block[(ptrdiff_t)size - 1];
    if (size < BLOCK_BYTES && last != '\n' && last != '\r') {
        block[size] = '\n';
    }
    return block;
}

/* Returns the first cell of the line that it did not finish. */
ALWAYS_INLINE uint16_t *scan_blocks(Scan *scan, Vec separators, uint8_t delimiter) {
    const uint8_t *const text = scan->text;
    const size_t size = scan->size;
    const size_t inner_offsets = MAX(size, LOOK_BEHIND + BLOCK_BYTES) - LOOK_BEHIND - BLOCK_BYTES;
    uint16_t *cells = scan->cells;
    uint16_t *line_cells = cells;
    Classes earlier = {0};
    uint8_t copy[LOOK_BEHIND + BLOCK_BYTES];

    for (size_t at = scan->at;; at += BLOCK_BYTES) {
        const uint8_t *block = NULL;
        if (LIKELY(at - LOOK_BEHIND < inner_offsets)) {
            block = text + at;
        } else if (at <= size) {
            block = padded_block(scan, at, copy);
        } else {
            return line_cells;
        }
        prefetch_ahead(block, PREFETCH_DISTANCE);

        Vec digits[BLOCK_VECTORS];
        Vec ordinary[BLOCK_VECTORS];
        Vec all_ordinary;
        UNROLL for (size_t i = 0; i < BLOCK_VECTORS; i++) {
            const Vec bytes = vec_load(block + i * VEC_BYTES);
            digits[i] = u8_is_digit(bytes);
            ordinary[i] = vec_or(digits[i], u8_in_table(bytes, separators));
            all_ordinary = i == 0 ? ordinary[i] : vec_and(all_ordinary, ordinary[i]);
        }
        Classes now = {.digits = block_bits(digits)};
        const uint64_t after_digit = behind(now.digits, earlier.digits, 1);
        now.digit_pairs = now.digits & after_digit;
        uint64_t odd = now.digit_pairs & behind(now.digit_pairs, earlier.digit_pairs, 2) &
                       behind(now.digits, earlier.digits, 4);
        if (delimiter) {
            now.delimiters = bits_equal_to(block, delimiter);
            now.blanks = block_bits(ordinary) & ~now.digits & ~now.delimiters;
            odd |= misplaced_separators(&now, &earlier);
        }
        earlier = now;

        uint16_t *const block_cells = cells;
        cells = decode_block(block, cells);
        if (LIKELY(vec_all_set(all_ordinary) && !odd)) {
            continue;
        }

        uint64_t line_ends = bits_equal_to(block, '\n');
        const uint64_t others = ~block_bits(ordinary) & ~line_ends;
        if (others || block[-1] == '\r') {
            const uint64_t returns = bits_equal_to(block, '\r');
            line_ends = returns | (line_ends & ~(returns << 1 | (block[-1] == '\r')));
            odd |= others & ~returns;
        }
        if (scan->lines_end - scan->lines < BLOCK_BYTES) {
            return line_cells;
        }
        const uint64_t number_ends = after_digit & ~now.digits;
        const uint64_t before_odd = (odd - 1) & ~odd;
        Line *line = scan->lines;
        for (line_ends &= before_odd; line_ends; line_ends &= line_ends - 1) {
            const uint64_t through_end = line_ends ^ (line_ends - 1);
            uint16_t *const next = block_cells + __builtin_popcountll(number_ends & through_end);
            *line++ = (Line){(uint32_t)at + (uint32_t)__builtin_ctzll(line_ends),
                             (uint32_t)(next - line_cells)};
            line_cells = next;
        }
        scan->lines = line;
        if (odd) {
            return line_cells;
        }
    }
}

static void scan_lines(Scan *scan, Dialect dialect) {
    /* A spare entry must equal no byte that selects it; entry 0 is always a space. */
    uint8_t separators[16] = {0};
    separators['\t'] = dialect.tab_is_blank ? '\t' : 0;
    separators[dialect.delimiter % 16] = dialect.delimiter;
    separators[' ' % 16] = ' ';

    const Line *const first_line = scan->lines;
    scan->cells = dialect.delimiter ? scan_blocks(scan, u8_table(separators), dialect.delimiter)
                                    : scan_blocks(scan, u8_table(separators), 0);
    if (scan->lines > first_line) {
        scan->at = next_line_start(scan->text, scan->size, scan->lines[-1].end);
    }
}

#endif
