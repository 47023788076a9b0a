/* The narrow scanner: reads unsigned numbers of up to four digits, with no branch per number. All
 * instruction sets check a block in the same way, but there are two ways to decode it. */
#ifndef LIB_SIMD_SCAN_TEMPLATE_H
#define LIB_SIMD_SCAN_TEMPLATE_H

#include "lib/simd/blocks_template.h"

/* ---- Checking a block ---- */

typedef struct {
    uint64_t digits, blanks, delimiters;
} ByteClasses;

/* What carries over from block to block. */
typedef struct {
    uint64_t digit, second_digit, fourth_digit;
    SeparatorCarry separators;
    uint16_t *cells; /* where the next cell goes */
} NarrowCarry;

ALWAYS_INLINE ByteClasses classify_bytes(const uint8_t *bytes, Vec blank_bytes, uint8_t delimiter) {
    return (ByteClasses){BITS_WHERE(bytes, u8_between, '0', '9'),
                         BITS_WHERE(bytes, u8_in_table, blank_bytes),
                         delimiter ? block_equal(bytes, delimiter) : 0};
}

ALWAYS_INLINE uint64_t fifth_digits(uint64_t digits, uint64_t after_digit, NarrowCarry *carry) {
    const uint64_t seconds = digits & after_digit;
    const uint64_t fourths = seconds & after(seconds, 2, &carry->second_digit);
    return digits & after(fourths, 1, &carry->fourth_digit);
}

/* Fills in the three masks of a Block. */
ALWAYS_INLINE Block check_bytes(ByteClasses is, uint8_t delimiter, NarrowCarry *carry) {
    const uint64_t after_digit = after(is.digits, 1, &carry->digit);
    Block block = {.number_ends = after_digit & ~is.digits,
                   .unexpected = ~(is.digits | is.blanks | is.delimiters),
                   .malformed = fifth_digits(is.digits, after_digit, carry)};
    if (delimiter) {
        block.malformed |= misplaced_separators(is.digits, after_digit, is.blanks, is.delimiters,
                                                &carry->separators);
    }
    return block;
}

#ifdef ISA_avx512
/* ---- With a byte compress: pack the text, and then decode it ---- */

/* Each load starts four bytes before its block. So it holds every digit of the numbers that end in
 * the block, and no masks carry over. */
enum { BLOCK_OVERLAP = 4, NARROW_BLOCK = BLOCK_BYTES - BLOCK_OVERLAP };

/* This loop goes through text faster than the others, so it must prefetch further ahead to hide the
 * same wait for memory. The distance was measured on Zen 5. */
enum { NARROW_PREFETCH_DISTANCE = 6 << 10 };

/* Gives each digit the value of the two digits that end there, and keeps two such pairs of each
 * number: that of its last digit, and the one two bytes earlier. A number of one digit keeps the
 * separator just before it instead. Each cell is then 100 * the first + the second.
 *
 *     text     _  1  2  3  4  _  5  6  _  7  _
 *     pairs    0  1 12 23 34  0  5 56  0  7  0
 *     kept          12    34  0    56  0  7
 */
ALWAYS_INLINE Vec decode_block(const uint8_t *bytes, uint64_t digits, uint64_t before_last) {
    /* `before_last` marks the byte before each number's last digit, so 3 times it marks both. Where
     * that byte is a digit, subtracting half of its bit moves its mark one byte back. */
    const uint64_t kept = 3 * before_last - ((before_last & digits) >> 1);
    return u16_join_pairs(u8_compress(u8_digit_pairs(bytes, digits), kept));
}

ALWAYS_INLINE bool scan_narrow_blocks(Scan *scan, NarrowCarry *carried, Stretch stretch,
                                      Vec blank_bytes, uint8_t delimiter, bool semicolons) {
    (void)semicolons;
    uint16_t *const cells = scan->narrow;
    size_t count = (size_t)(carried->cells - cells);
    const uint8_t *const last = stretch.bytes + stretch.size - NARROW_BLOCK;
    /* Each iteration classifies the next block, so that no block waits for its own masks. */
    ByteClasses next = classify_bytes(stretch.bytes - BLOCK_OVERLAP, blank_bytes, delimiter);
    for (const uint8_t *bytes = stretch.bytes; bytes <= last; bytes += NARROW_BLOCK) {
        prefetch_ahead(bytes, NARROW_PREFETCH_DISTANCE);
        const ByteClasses classes = next;
        if (LIKELY(bytes < last)) {
            next = classify_bytes(bytes + NARROW_BLOCK - BLOCK_OVERLAP, blank_bytes, delimiter);
        }
        const Block loaded = check_bytes(classes, delimiter, &(NarrowCarry){0});
        const uint64_t number_ends = loaded.number_ends >> BLOCK_OVERLAP;
        const uint64_t before_last = number_ends << (BLOCK_OVERLAP - 2);
        vec_store(cells + count, decode_block(bytes - BLOCK_OVERLAP, classes.digits, before_last));
        if (UNLIKELY((loaded.unexpected | loaded.malformed) >> BLOCK_OVERLAP)) {
            const Block block = {.bytes = bytes,
                                 .overlap = BLOCK_OVERLAP,
                                 .offset = stretch.offset + (size_t)(bytes - stretch.bytes),
                                 .cells_before = count,
                                 .number_ends = number_ends,
                                 .unexpected = loaded.unexpected >> BLOCK_OVERLAP,
                                 .malformed = loaded.malformed >> BLOCK_OVERLAP};
            if (!end_lines(scan, block, 0)) {
                return false;
            }
        }
        count += (size_t)__builtin_popcountll(number_ends);
    }
    carried->cells = cells + count;
    return true;
}
#else
/* ---- Without one: decode a number in every 16-bit lane, and keep the lanes where one ends ---- */

enum { NARROW_BLOCK = BLOCK_BYTES };

/* Decoding takes any byte from '0' up for a digit. A semicolon is above '9', so it becomes 0. */
ALWAYS_INLINE Vec lower_separators(Vec bytes, bool semicolons) {
    return semicolons ? vec_and_not(bytes, u8_lanes(u8_equal(bytes, ';'))) : bytes;
}

/* A number and its separator take two bytes or more, so the 16-bit lane over bytes p and p + 1
 * holds at most one separator that ends a number. That number's last digit e is byte p, or else
 * byte p - 1. Returns its value in each such lane, and garbage in the others. */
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

ALWAYS_INLINE uint16_t *decode_block(const uint8_t *bytes, uint64_t keys, uint16_t *cells,
                                     bool semicolons) {
    UNROLL for (size_t i = 0; i < BLOCK_VECTORS; i++) {
        cells = u16_store_kept(cells, decode_lanes(bytes + i * VEC_BYTES, semicolons), keys, i);
    }
    return cells;
}

ALWAYS_INLINE bool scan_narrow_blocks(Scan *scan, NarrowCarry *carried, Stretch stretch,
                                      Vec blank_bytes, uint8_t delimiter, bool semicolons) {
    NarrowCarry carry = *carried;
    uint16_t *cells = carry.cells;
    /* Each iteration decodes the previous block, so that decoding never waits for its keys. */
    const uint8_t *previous = stretch.bytes;
    uint64_t keys = 0;
    bool going = true;
    for (const uint8_t *bytes = previous; bytes != stretch.bytes + stretch.size;
         bytes += NARROW_BLOCK) {
        prefetch_ahead(bytes, PREFETCH_DISTANCE);
        const ByteClasses classes = classify_bytes(bytes, blank_bytes, delimiter);
        cells = decode_block(previous, keys, cells, semicolons);
        Block block = check_bytes(classes, delimiter, &carry);
        previous = bytes;
        keys = compaction_keys(block.number_ends);

        if (UNLIKELY(block.unexpected | block.malformed)) {
            block.bytes = bytes;
            block.offset = stretch.offset + (size_t)(bytes - stretch.bytes);
            block.cells_before = (size_t)(cells - scan->narrow);
            if (!end_lines(scan, block, 0)) {
                going = false;
                break;
            }
        }
    }
    carry.cells = decode_block(previous, keys, cells, semicolons);
    *carried = carry;
    return going;
}
#endif

/* ---- One loop for each kind of dialect ---- */

/* Each hot loop is a function of its own, so that nothing else competes for its registers. */
NEVER_INLINE static bool scan_spaced(Scan *scan, void *carry, Stretch stretch, Dialect dialect) {
    return scan_narrow_blocks(scan, carry, stretch, blank_table(dialect), 0, false);
}

/* The delimiter is never 0 here. Testing it first tells the compiler so. */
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
    scan_stretches(scan, dialect, dialect.delimiter ? delimited : scan_spaced, &carry, NARROW_BLOCK,
                   SIZE_MAX);
}

#endif
