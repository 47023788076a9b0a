/* The text scanner: numbers of up to four digits, 64 bytes at a time, with no branch for each.
 * It only vouches for lines. Whatever it does not take goes to the lexer, which knows why. */
#ifndef LIB_SIMD_SCAN_TEMPLATE_H
#define LIB_SIMD_SCAN_TEMPLATE_H

#include "lib/simd/routines.h"
#include "lib/simd/vec.h"

#include <string.h>

enum { LOOK_BEHIND = 4, PREFETCH_DISTANCE = 2048 };

/* ---- Values ---- */

/* A number and its separator take two bytes or more, so the 16-bit lane over bytes p and p + 1
 * holds at most one separator that ends a number. That number's last digit e is byte p, or else
 * byte p - 1. Returns its value in each such lane, and rubbish in the others. */
ALWAYS_INLINE Vec decode_lanes(const uint8_t *text) {
    const Mask digit_at_p = u16_high_is_digit(vec_load(text - 1));
    const Vec last_two = u16_select(digit_at_p, vec_load(text - 1), vec_load(text - 2));
    const Vec first_two = u16_select(digit_at_p, vec_load(text - 3), vec_load(text - 4));

    /* The first two count only if bytes e - 1 and e - 2 are both digits. */
    const Mask is_long = u16_high_is_digit(u16_min(u16_low_to_high(last_two), first_two));
    return u16_add_hundreds(u16_two_digits(u8_digit_value(last_two)),
                            u16_two_digits(u8_digit_value(first_two)), is_long);
}

ALWAYS_INLINE uint16_t *decode_block(const uint8_t *block, uint64_t keys, uint16_t *cells) {
    UNROLL for (size_t i = 0; i < BLOCK_VECTORS; i++) {
        cells = u16_store_kept(cells, decode_lanes(block + i * VEC_BYTES), keys, i);
    }
    return cells;
}

/* ---- Classes of bytes, as one bit for each byte of a block ---- */

/* Marks the bytes that come `distance` after a marked one. `spill` takes the marks that fall in
 * the next block, and gives those from the last. */
ALWAYS_INLINE uint64_t after(uint64_t marks, uint32_t distance, uint64_t *spill) {
    const uint64_t moved = (marks << distance) + *spill;
    *spill = marks >> (64 - distance);
    return moved;
}

typedef struct {
    uint64_t digit, second_digit, fourth_digit, blank, delimiter;
} Spills;

ALWAYS_INLINE uint64_t fifth_digits(uint64_t digits, uint64_t after_digit, Spills *spills) {
    const uint64_t seconds = digits & after_digit;
    const uint64_t fourths = seconds & after(seconds, 2, &spills->second_digit);
    return digits & after(fourths, 1, &spills->fourth_digit);
}

/* With a delimiter, exactly one follows each number directly, and then at most one blank. */
ALWAYS_INLINE uint64_t misplaced_separators(uint64_t digits, uint64_t after_digit, uint64_t blanks,
                                            uint64_t delimiters, Spills *spills) {
    const uint64_t after_bare_blank =
        after(blanks, 1, &spills->blank) & ~after(delimiters, 2, &spills->delimiter);
    return (delimiters & ~after_digit) | (digits & after_bare_blank);
}

/* ---- Lines ---- */

/* What carries over from block to block. */
typedef struct {
    Spills spills;
    uint16_t *cells; /* the next free one; Scan's is the first of the unfinished line */
} Carry;

/* Notes the lines that end in the block before anything odd. `strangers` are the bytes that are
 * neither digits nor separators. Returns false if the scan must stop. */
ALWAYS_INLINE bool end_lines(Scan *scan, const uint8_t *block, size_t offset, uint64_t strangers,
                             uint64_t odd, uint64_t number_ends, uint16_t *block_cells) {
    uint64_t line_ends = block_equal(block, '\n');
    if (strangers != line_ends || block[-1] == '\r') {
        const uint64_t returns = block_equal(block, '\r');
        odd |= strangers & ~line_ends & ~returns;
        line_ends = returns | (line_ends & ~(returns << 1 | (block[-1] == '\r')));
    }
    Line *line = scan->lines;
    if (line >= scan->lines_limit) {
        return false;
    }
    size_t numbers_before = (size_t)(scan->cells - block_cells);
    const uint64_t before_odd = (odd - 1) & ~odd;
    for (line_ends &= before_odd; line_ends; line_ends &= line_ends - 1) {
        const uint32_t end = (uint32_t)__builtin_ctzll(line_ends);
        const size_t numbers = (size_t)__builtin_popcountll(number_ends << (63 - end));
        line->end = (uint32_t)offset + end;
        line->shape = (uint32_t)(numbers - numbers_before);
        line++;
        numbers_before = numbers;
    }
    scan->lines = line;
    scan->cells = block_cells + (ptrdiff_t)numbers_before;
    return !odd;
}

/* Scans `size` bytes, a multiple of BLOCK_BYTES, that stand for the text from `offset` on.
 * Returns false if the scan must stop. */
ALWAYS_INLINE bool scan_blocks(Scan *scan, Carry *carry, const uint8_t *bytes, size_t size,
                               size_t offset, Vec blank_bytes, uint8_t delimiter) {
    Spills spills = carry->spills;
    uint16_t *cells = carry->cells;
    /* A block is decoded a turn after it is classed, so that decoding never waits for its keys. */
    const uint8_t *classed = bytes;
    uint64_t keys = 0;
    bool going = true;
    for (const uint8_t *block = bytes; block != bytes + size; block += BLOCK_BYTES) {
        prefetch_ahead(block, PREFETCH_DISTANCE);
        const uint64_t digits = BITS_WHERE(block, u8_between, '0', '9');
        const uint64_t blanks = BITS_WHERE(block, u8_in_table, blank_bytes);
        const uint64_t delimiters = delimiter ? block_equal(block, delimiter) : 0;
        cells = decode_block(classed, keys, cells);

        const uint64_t after_digit = after(digits, 1, &spills.digit);
        const uint64_t number_ends = after_digit & ~digits;
        const uint64_t strangers = ~(digits | blanks | delimiters);
        uint64_t odd = fifth_digits(digits, after_digit, &spills);
        if (delimiter) {
            odd |= misplaced_separators(digits, after_digit, blanks, delimiters, &spills);
        }
        classed = block;
        keys = compaction_keys(number_ends);

        if (UNLIKELY(strangers | odd) && !end_lines(scan, block, offset + (size_t)(block - bytes),
                                                    strangers, odd, number_ends, cells)) {
            going = false;
            break;
        }
    }
    *carry = (Carry){spills, decode_block(classed, keys, cells)};
    return going;
}

/* A spare entry equals no byte that selects it. */
ALWAYS_INLINE const uint8_t *blank_table(Dialect dialect) {
    static const uint8_t tables[2][16] = {{[' ' % 16] = ' '}, {[' ' % 16] = ' ', ['\t'] = '\t'}};
    return tables[dialect.tab_is_blank];
}

/* The hot loops stand alone, so that nothing else competes for their registers. */
NEVER_INLINE static bool scan_spaced(Scan *scan, Carry *carry, const uint8_t *bytes, size_t size,
                                     size_t offset, Dialect dialect) {
    return scan_blocks(scan, carry, bytes, size, offset, u8_table(blank_table(dialect)), 0);
}

NEVER_INLINE static bool scan_delimited(Scan *scan, Carry *carry, const uint8_t *bytes, size_t size,
                                        size_t offset, Dialect dialect) {
    const Vec blanks = u8_table(blank_table(dialect));
    return dialect.delimiter &&
           scan_blocks(scan, carry, bytes, size, offset, blanks, dialect.delimiter);
}

/* Copies the block at `offset`, so that nothing outside the text is read. Ends the last line. */
static void pad_block(const Scan *scan, size_t offset, uint8_t *block) {
    const size_t before = MIN(offset, (size_t)LOOK_BEHIND);
    const size_t size = MIN(scan->size - offset, (size_t)BLOCK_BYTES);
    memset(block - LOOK_BEHIND, '\n', LOOK_BEHIND);
    memset(block, ' ', BLOCK_BYTES);
    memcpy(block - before, scan->text + offset - before, before + size);
    const uint8_t last = block[(ptrdiff_t)size - 1];
    if (size < BLOCK_BYTES && last != '\n' && last != '\r') {
        block[size] = '\n';
    }
}

static void scan_lines(Scan *scan, Dialect dialect) {
    const Line *const first_line = scan->lines;
    Carry carry = {.cells = scan->cells};
    uint8_t copy[LOOK_BEHIND + BLOCK_BYTES];
    bool going = true;
    for (size_t offset = scan->at; going && offset <= scan->size;) {
        const uint8_t *bytes = scan->text + offset;
        size_t size = (scan->size - offset) / BLOCK_BYTES * BLOCK_BYTES;
        if (offset < LOOK_BEHIND || size == 0) {
            pad_block(scan, offset, copy + LOOK_BEHIND);
            bytes = copy + LOOK_BEHIND;
            size = BLOCK_BYTES;
        }
        going = (dialect.delimiter ? scan_delimited : scan_spaced)(scan, &carry, bytes, size,
                                                                   offset, dialect);
        offset += size;
    }
    if (scan->lines > first_line) {
        scan->at = next_line_start(scan->text, scan->size, scan->lines[-1].end);
    }
}

#endif
