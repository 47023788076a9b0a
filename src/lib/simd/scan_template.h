/* The narrow scanner: unsigned numbers of up to four digits, with no branch for each. */
#ifndef LIB_SIMD_SCAN_TEMPLATE_H
#define LIB_SIMD_SCAN_TEMPLATE_H

#include "lib/simd/blocks_template.h"

/* ---- Values ---- */

/* Digits are told from separators as the larger bytes, so a semicolon must be cleared first. */
ALWAYS_INLINE Vec lower_separators(Vec bytes, bool semicolons) {
    return semicolons ? vec_and_not(bytes, u8_lanes(u8_equal(bytes, ';'))) : bytes;
}

/* A number and its separator take two bytes or more, so the 16-bit lane over bytes p and p + 1
 * holds at most one separator that ends a number. That number's last digit e is byte p, or else
 * byte p - 1. Returns its value in each such lane, and rubbish in the others. */
ALWAYS_INLINE Vec decode_lanes(const uint8_t *text, bool semicolons) {
    const Mask digit_at_p = u16_high_is_digit(lower_separators(vec_load(text - 1), semicolons));
    const Vec last_two = lower_separators(
        u16_select(digit_at_p, vec_load(text - 1), vec_load(text - 2)), semicolons);
    const Vec first_two = lower_separators(
        u16_select(digit_at_p, vec_load(text - 3), vec_load(text - 4)), semicolons);

    /* The first two count only if bytes e - 1 and e - 2 are both digits. */
    const Mask is_long = u16_high_is_digit(u16_min(u16_low_to_high(last_two), first_two));
    return u16_add_hundreds(u16_two_digits(u8_digit_value(last_two)),
                            u16_two_digits(u8_digit_value(first_two)), is_long);
}

ALWAYS_INLINE uint16_t *decode_block(const uint8_t *block, uint64_t keys, uint16_t *cells,
                                     bool semicolons) {
    UNROLL for (size_t i = 0; i < BLOCK_VECTORS; i++) {
        cells = u16_store_kept(cells, decode_lanes(block + i * VEC_BYTES, semicolons), keys, i);
    }
    return cells;
}

/* ---- Blocks ---- */

/* What carries over from block to block. */
typedef struct {
    uint64_t digit, second_digit, fourth_digit;
    SeparatorSpills separators;
    uint16_t *cells; /* the next free one */
} NarrowCarry;

ALWAYS_INLINE uint64_t fifth_digits(uint64_t digits, uint64_t after_digit, NarrowCarry *spills) {
    const uint64_t seconds = digits & after_digit;
    const uint64_t fourths = seconds & after(seconds, 2, &spills->second_digit);
    return digits & after(fourths, 1, &spills->fourth_digit);
}

ALWAYS_INLINE bool scan_narrow_blocks(Scan *scan, NarrowCarry *carried, Stretch stretch,
                                      Vec blank_bytes, uint8_t delimiter, bool semicolons) {
    NarrowCarry carry = *carried;
    uint16_t *cells = carry.cells;
    /* A block is decoded a turn after it is classed, so that decoding never waits for its keys. */
    const uint8_t *classed = stretch.bytes;
    uint64_t keys = 0;
    bool going = true;
    for (const uint8_t *block = classed; block != stretch.bytes + stretch.size;
         block += BLOCK_BYTES) {
        prefetch_ahead(block, PREFETCH_DISTANCE);
        const uint64_t digits = BITS_WHERE(block, u8_between, '0', '9');
        const uint64_t blanks = BITS_WHERE(block, u8_in_table, blank_bytes);
        const uint64_t delimiters = delimiter ? block_equal(block, delimiter) : 0;
        cells = decode_block(classed, keys, cells, semicolons);

        const uint64_t after_digit = after(digits, 1, &carry.digit);
        const uint64_t number_ends = after_digit & ~digits;
        const uint64_t strangers = ~(digits | blanks | delimiters);
        uint64_t odd = fifth_digits(digits, after_digit, &carry);
        if (delimiter) {
            odd |= misplaced_separators(digits, after_digit, blanks, delimiters, &carry.separators);
        }
        classed = block;
        keys = compaction_keys(number_ends);

        if (UNLIKELY(strangers | odd)) {
            const size_t offset = stretch.offset + (size_t)(block - stretch.bytes);
            const size_t cells_before = (size_t)(cells - scan->narrow);
            if (!end_lines(scan, (Block){block, offset, cells_before, number_ends, strangers, odd},
                           0)) {
                going = false;
                break;
            }
        }
    }
    carry.cells = decode_block(classed, keys, cells, semicolons);
    *carried = carry;
    return going;
}

/* The hot loops stand alone, so that nothing else competes for their registers. */
NEVER_INLINE static bool scan_spaced(Scan *scan, void *carry, Stretch stretch, Dialect dialect) {
    return scan_narrow_blocks(scan, carry, stretch, blank_table(dialect), 0, false);
}

NEVER_INLINE static bool scan_delimited(Scan *scan, void *carry, Stretch stretch, Dialect dialect) {
    return dialect.delimiter &&
           scan_narrow_blocks(scan, carry, stretch, blank_table(dialect), dialect.delimiter, false);
}

NEVER_INLINE static bool scan_semicolons(Scan *scan, void *carry, Stretch stretch,
                                         Dialect dialect) {
    return scan_narrow_blocks(scan, carry, stretch, blank_table(dialect), ';', true);
}

static void scan_lines(Scan *scan, Dialect dialect) {
    NarrowCarry carry = {.cells = scan->narrow + scan->cell_count};
    ScanStretch *const delimited = dialect.delimiter == ';' ? scan_semicolons : scan_delimited;
    scan_stretches(scan, dialect, dialect.delimiter ? delimited : scan_spaced, &carry, SIZE_MAX);
}

#endif
