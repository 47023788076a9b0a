/* The signed scanner and the long scanner, which give 32-bit cells. A number may have a minus, and
 * a fraction that is only zeros, as in "-12.0".
 *
 * A first pass checks each block with bit masks, and finds where each number's integer part ends.
 * It lists the eight bytes before each end as a 64-bit word; the long scanner also lists the eight
 * before those. A second pass converts vectors of words to cells. */
#ifndef LIB_SIMD_SCAN_SIGNED_TEMPLATE_H
#define LIB_SIMD_SCAN_SIGNED_TEMPLATE_H

#include "lib/simd/blocks_template.h"

/* ---- Words to cells ---- */

typedef struct {
    Vec fours;      /* the values of a word's last four digits, and of the four before */
    Vec minus;      /* not zero if a minus comes before the digits */
    Vec non_digits; /* zero if all eight bytes are digits */
} Word;

/* Reversing the bytes puts the last digit lowest. Subtracting 1 from the mask of non-digits then
 * borrows through exactly the number's digits, which sets them all, and clears the lowest bit of
 * the byte before them, where a minus would be. */
ALWAYS_INLINE Word read_words(const uint64_t *words) {
    const Vec bytes = u64_reverse_bytes(vec_load(words));
    const Vec non_digits = u8_lanes(u8_outside(bytes, '0', '9'));
    const Vec borrowed = u64_decrement(non_digits);
    const Vec digits = vec_and(u8_digit_value(bytes), vec_and_not(borrowed, non_digits));
    return (Word){u32_four_digits(digits), vec_and_not(u8_lanes(u8_equal(bytes, '-')), borrowed),
                  non_digits};
}

/* In 32-bit lanes, in the order that u32_pack leaves. */
typedef struct {
    Vec value;
    Vec positive; /* a mask: the number has no minus */
    Vec goes_on;  /* a mask: more digits may come before these eight */
} Digits;

ALWAYS_INLINE Digits read_digits(const uint64_t *words) {
    const Word front = read_words(words);
    const Word back = read_words(words + U32_LANES / 2);
    return (Digits){u32_eight_digits(u32_pack(front.fours, back.fours)),
                    u32_equal(u32_pack(front.minus, back.minus), vec_zero()),
                    u32_equal(u32_pack(front.non_digits, back.non_digits), vec_zero())};
}

/* Sets the lanes of `*refused` whose numbers have too many digits or do not fit an int32_t.
 * `earlier` is null in the signed scanner. */
ALWAYS_INLINE Vec read_numbers(const uint64_t *last, const uint64_t *earlier, Vec *refused) {
    Digits number = read_digits(last);
    *refused = number.goes_on;
    if (earlier) {
        /* Any number from 2.2 billion up is refused, so capping it keeps the sum within 32 bits. */
        enum { MOST_HUNDRED_MILLIONS = 22 };
        const Digits front = read_digits(earlier);
        const Vec hundred_millions = u32_min(front.value, u32_splat(MOST_HUNDRED_MILLIONS));
        const Vec rest =
            vec_and(u32_multiply(hundred_millions, u32_splat(100000000)), number.goes_on);
        number.value = u32_add(number.value, rest);
        number.positive = vec_and(number.positive, vec_or(front.positive, u32_not(number.goes_on)));
        const Vec largest = u32_add(u32_splat(UINT32_C(1) << 31), number.positive);
        const Vec fits = u32_equal(u32_max(number.value, largest), largest);
        *refused = vec_or(vec_and(number.goes_on, front.goes_on), u32_not(fits));
    }
    /* Where `positive` is -1 this gives the value, and where it is 0 the negated value. */
    return u32_subtract(number.positive, vec_xor(number.value, number.positive));
}

/* Returns how many words it converted before the first that it refused. */
ALWAYS_INLINE size_t convert_words(const uint64_t *last, const uint64_t *earlier, size_t count,
                                   int32_t *cells) {
    for (size_t at = 0; at < count; at += U32_LANES) {
        Vec refused;
        const Vec values = read_numbers(last + at, earlier ? earlier + at : NULL, &refused);
        vec_store(cells + at, u32_in_order(values));
        if (UNLIKELY(u32_first_set(refused) < U32_LANES)) {
            return MIN(at + u32_first_set(u32_in_order(refused)), count);
        }
    }
    return count;
}

/* ---- Blocks to words ---- */

typedef struct {
    uint64_t number, whole_digit, minus, fraction, point;
    SeparatorCarry separators;
    size_t cell_count;
} SignedCarry;

/* Returns the digits that follow a decimal point. Marks a fraction as malformed unless it is all
 * zeros. Exactly three zeros are malformed too, since "1.000" may mean a thousand. */
ALWAYS_INLINE uint64_t find_fractions(const uint8_t *block, uint64_t digits, uint64_t points,
                                      SignedCarry *carry, uint64_t *malformed) {
    const uint64_t starts = points << 1 | carry->fraction;
    const uint64_t fractions = digits & ~(digits + starts); /* adding ripples through each run */
    const uint64_t after_fraction = fractions << 1 | carry->fraction;
    carry->fraction = (points | fractions) >> 63;
    *malformed |= fractions & ~block_equal(block, '0');
    *malformed |= after(points, 4, &carry->point) & after_fraction & ~digits;
    return fractions;
}

ALWAYS_INLINE Block classify_block(const uint8_t *bytes, Vec blank_bytes, uint8_t delimiter,
                                   SignedCarry *carry) {
    const uint64_t digits = BITS_WHERE(bytes, u8_between, '0', '9');
    const uint64_t minuses = block_equal(bytes, '-');
    const uint64_t blanks = BITS_WHERE(bytes, u8_in_table, blank_bytes);
    const uint64_t delimiters = delimiter ? block_equal(bytes, delimiter) : 0;
    Block block = {bytes, .unexpected = ~(digits | minuses | blanks | delimiters)};
    uint64_t whole_digits = digits;
    uint64_t points = 0;
    if (block.unexpected | carry->fraction | carry->point) {
        points = block_equal(bytes, '.');
        block.unexpected &= ~points;
        whole_digits &= ~find_fractions(bytes, digits, points, carry, &block.malformed);
    }
    const uint64_t numbers = digits | minuses | points;
    const uint64_t after_number = after(numbers, 1, &carry->number);
    const uint64_t after_whole_digit = after(whole_digits, 1, &carry->whole_digit);
    block.number_ends = after_whole_digit & ~whole_digits;
    block.malformed |= (minuses & after_number) | (after(minuses, 1, &carry->minus) & ~digits) |
                       (points & ~after_whole_digit);
    if (delimiter) {
        block.malformed |=
            misplaced_separators(numbers, after_number, blanks, delimiters, &carry->separators);
    }
    return block;
}

/* Listing several words at a time makes the number of iterations nearly the same in each block, so
 * the branch is predicted. The price is the surplus words of the last iteration. */
enum { WORDS_UNROLL = 4 };

/* Lists a word for each number that ends in the block, and returns how many. It may write up to
 * WORDS_UNROLL - 1 words too many. */
ALWAYS_INLINE size_t list_words(const uint8_t *block, uint64_t ends, uint64_t *last,
                                uint64_t *earlier) {
    const size_t count = (size_t)__builtin_popcountll(ends);
    for (size_t at = 0; at < count; at += WORDS_UNROLL) {
        UNROLL for (size_t i = at; i < at + WORDS_UNROLL; i++, ends &= ends - 1) {
            const uint8_t *const end = block + lowest_bit(ends);
            last[i] = load_word(end - sizeof *last);
            if (earlier) {
                earlier[i] = load_word(end - 2 * sizeof *last);
            }
        }
    }
    return count;
}

/* This much text has its words listed before any is converted. More would spread the cost of
 * changing passes, but the lists must fit the first-level cache, and they are on the stack. */
enum { LISTED_BYTES = 2048, MOST_WORDS = LISTED_BYTES / 2 + WORDS_UNROLL + U32_LANES };

ALWAYS_INLINE bool scan_signed_blocks(Scan *scan, SignedCarry *carried, Stretch stretch,
                                      Dialect dialect, uint64_t *last, uint64_t *earlier) {
    const Vec blank_bytes = blank_table(dialect);
    SignedCarry carry = *carried;
    size_t count = 0;
    bool going = true;
    for (size_t at = 0; going && at < stretch.size; at += BLOCK_BYTES) {
        prefetch_ahead(stretch.bytes + at, PREFETCH_DISTANCE);
        Block block = classify_block(stretch.bytes + at, blank_bytes, dialect.delimiter, &carry);
        block.offset = stretch.offset + at;
        block.cells_before = carry.cell_count + count;
        count += list_words(block.bytes, block.number_ends, last + count,
                            earlier ? earlier + count : NULL);
        going =
            LIKELY(!(block.unexpected | block.malformed)) || end_lines(scan, block, LINE_32_BIT);
    }
    memset(last + count, 0, U32_LANES * sizeof *last);
    if (earlier) {
        memset(earlier + count, 0, U32_LANES * sizeof *last);
    }
    const size_t converted = convert_words(last, earlier, count, scan->cells32 + carry.cell_count);
    carry.cell_count += converted;
    /* If a number was refused, its line and all later ones are taken back. */
    while (scan->cell_count > carry.cell_count) {
        scan->cell_count -= (--scan->lines)->shape & LINE_COUNT_MASK;
    }
    *carried = carry;
    return going && converted == count;
}

NEVER_INLINE static bool scan_signed(Scan *scan, void *carry, Stretch stretch, Dialect dialect) {
    _Alignas(VEC_BYTES) uint64_t last[MOST_WORDS];
    return scan_signed_blocks(scan, carry, stretch, dialect, last, NULL);
}

NEVER_INLINE static bool scan_long(Scan *scan, void *carry, Stretch stretch, Dialect dialect) {
    _Alignas(VEC_BYTES) uint64_t last[MOST_WORDS];
    _Alignas(VEC_BYTES) uint64_t earlier[MOST_WORDS];
    return scan_signed_blocks(scan, carry, stretch, dialect, last, earlier);
}

static void scan_signed_lines(Scan *scan, Dialect dialect) {
    scan_stretches(scan, dialect, scan_signed, &(SignedCarry){.cell_count = scan->cell_count},
                   BLOCK_BYTES, LISTED_BYTES);
}

static void scan_long_lines(Scan *scan, Dialect dialect) {
    scan_stretches(scan, dialect, scan_long, &(SignedCarry){.cell_count = scan->cell_count},
                   BLOCK_BYTES, LISTED_BYTES);
}

#endif
