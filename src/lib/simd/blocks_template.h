/* What all the scanners share. A scanner reads the text in blocks of up to 64 bytes, and classifies
 * each block into bit masks: bit i of `digits` says whether byte i is a digit, and so on. This file
 * checks the separators, records the lines that end in a block, and pads both ends of the text. */
#ifndef LIB_SIMD_BLOCKS_TEMPLATE_H
#define LIB_SIMD_BLOCKS_TEMPLATE_H

#include "lib/simd/scan.h"
#include "lib/simd/vec.h"

#include <string.h>

/* A scanner may read this many bytes before a block. The long scanner needs them all. */
enum { LOOK_BEHIND = 16 };

/* How far ahead of a block the text is prefetched, in bytes. At 1 KiB or less the scanner starts to
 * wait for memory. On Zen 3 and Zen 5, more gained nothing with AVX2 or SSE4. */
enum { PREFETCH_DISTANCE = 2048 };

/* ---- Classes of bytes ---- */

/* Marks the bytes that come `distance` after a marked one. `*carry` brings in the marks that the
 * previous block shifted out, and receives those that this block shifts out. */
ALWAYS_INLINE uint64_t after(uint64_t marks, uint32_t distance, uint64_t *carry) {
    const uint64_t moved = (marks << distance) + *carry;
    *carry = marks >> (64 - distance);
    return moved;
}

/* The dialect's blanks, for u8_in_table. The other entries are 0, which matches nothing: a NUL byte
 * selects the entry of the space. */
ALWAYS_INLINE Vec blank_table(Dialect dialect) {
    static const uint8_t tables[2][16] = {{[' ' % 16] = ' '}, {[' ' % 16] = ' ', ['\t'] = '\t'}};
    return u8_table(tables[dialect.tab_is_blank]);
}

typedef struct {
    uint64_t blank, delimiter;
} SeparatorCarry;

/* In a dialect with a delimiter, two numbers are separated by the delimiter and then at most one
 * blank, as in "1,2, 3". Marks the bytes that break this rule. */
ALWAYS_INLINE uint64_t misplaced_separators(uint64_t numbers, uint64_t after_number,
                                            uint64_t blanks, uint64_t delimiters,
                                            SeparatorCarry *carry) {
    const uint64_t after_bare_blank =
        after(blanks, 1, &carry->blank) & ~after(delimiters, 2, &carry->delimiter);
    return (delimiters & ~after_number) | (numbers & after_bare_blank);
}

/* ---- Lines ---- */

typedef struct {
    const uint8_t *bytes;
    size_t overlap;       /* bytes before the block that its 64-byte load includes */
    size_t offset;        /* of `bytes` in the text */
    size_t cells_before;  /* how many numbers end in the earlier blocks */
    uint64_t number_ends; /* the byte after each number's integer part */
    uint64_t unexpected;  /* bytes of neither numbers nor separators, which includes line ends */
    uint64_t malformed;   /* bytes that are valid elsewhere, such as a second comma */
} Block;

ALWAYS_INLINE uint64_t find_in_block(Block block, uint8_t byte) {
    return block_equal(block.bytes - block.overlap, byte) >> block.overlap;
}

/* Records the lines that end in the block, up to its first fault. Returns false if the scan must
 * stop, because the block has a fault or the array of lines is full. */
ALWAYS_INLINE bool end_lines(Scan *scan, Block block, uint32_t flags) {
    uint64_t line_ends = find_in_block(block, '\n');
    if (block.unexpected != line_ends || block.bytes[-1] == '\r') {
        const uint64_t returns = find_in_block(block, '\r');
        block.malformed |= block.unexpected & ~line_ends & ~returns;
        line_ends = returns | (line_ends & ~(returns << 1 | (block.bytes[-1] == '\r')));
    }
    Line *line = scan->lines;
    if (line >= scan->lines_limit) {
        return false;
    }
    /* This wraps round below 0 if the first line began in an earlier block, and so adds its cells
     * from there. */
    size_t numbers_before = scan->cell_count - block.cells_before;
    const uint64_t before_fault = (block.malformed - 1) & ~block.malformed;
    for (line_ends &= before_fault; line_ends; line_ends &= line_ends - 1) {
        const uint64_t through_end = line_ends ^ (line_ends - 1);
        const size_t numbers = (size_t)__builtin_popcountll(block.number_ends & through_end);
        line->end = (uint32_t)block.offset + (uint32_t)__builtin_ctzll(line_ends);
        line->shape = (uint32_t)(numbers - numbers_before) | flags;
        line++;
        numbers_before = numbers;
    }
    scan->lines = line;
    scan->cell_count = block.cells_before + numbers_before;
    return !block.malformed;
}

/* ---- The text's two ends ---- */

/* Copies the block at `offset` and the bytes before it, with padding where the text has none. If
 * the text's last line has no terminator, the copy gets one. */
static void pad_block(const Scan *scan, size_t offset, uint8_t *block, size_t block_size) {
    const size_t before = MIN(offset, (size_t)LOOK_BEHIND);
    const size_t size = MIN(scan->size - offset, block_size);
    memset(block - LOOK_BEHIND, '\n', LOOK_BEHIND);
    memset(block, ' ', BLOCK_BYTES);
    memcpy(block - before, scan->text + offset - before, before + size);
    const uint8_t last = block[(ptrdiff_t)size - 1];
    if (size < block_size && last != '\n' && last != '\r') {
        block[size] = '\n';
    }
}

/* One or more whole blocks: the text from `offset` on, or a padded copy of it. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
    size_t offset;
} Stretch;

/* A scanner's loop. `carry` is its state between stretches. Returns false if the scan must stop. */
typedef bool ScanStretch(Scan *scan, void *carry, Stretch stretch, Dialect dialect);

/* Feeds the text to a scanner in stretches of at most `longest` bytes. The first and last blocks
 * are copied, so that nothing outside the text is ever read. */
ALWAYS_INLINE void scan_stretches(Scan *scan, Dialect dialect, ScanStretch *scan_stretch,
                                  void *carry, size_t block_size, size_t longest) {
    const Line *const first_line = scan->lines;
    uint8_t copy[LOOK_BEHIND + BLOCK_BYTES];
    bool going = true;
    for (size_t offset = scan->at; going && offset <= scan->size;) {
        const size_t size = MIN(scan->size - offset, longest) / block_size * block_size;
        Stretch stretch = {scan->text + offset, size, offset};
        if (offset < LOOK_BEHIND || size == 0) {
            pad_block(scan, offset, copy + LOOK_BEHIND, block_size);
            stretch = (Stretch){copy + LOOK_BEHIND, block_size, offset};
        }
        going = scan_stretch(scan, carry, stretch, dialect);
        offset += stretch.size;
    }
    if (scan->lines > first_line) {
        scan->at = next_line_start(scan->text, scan->size, scan->lines[-1].end);
    }
}

#endif
