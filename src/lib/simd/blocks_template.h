/* What the scanners share: text in blocks of 64 bytes, with a bit for each byte of a class. */
#ifndef LIB_SIMD_BLOCKS_TEMPLATE_H
#define LIB_SIMD_BLOCKS_TEMPLATE_H

#include "lib/simd/scan.h"
#include "lib/simd/vec.h"

#include <string.h>

/* A scanner may read so many bytes before a block. */
enum { LOOK_BEHIND = 16, PREFETCH_DISTANCE = 2048 };

/* ---- Classes of bytes ---- */

/* Marks the bytes that come `distance` after a marked one. `spill` takes the marks that fall in
 * the next block, and gives those from the last. */
ALWAYS_INLINE uint64_t after(uint64_t marks, uint32_t distance, uint64_t *spill) {
    const uint64_t moved = (marks << distance) + *spill;
    *spill = marks >> (64 - distance);
    return moved;
}

/* A spare entry equals no byte that selects it. */
ALWAYS_INLINE Vec blank_table(Dialect dialect) {
    static const uint8_t tables[2][16] = {{[' ' % 16] = ' '}, {[' ' % 16] = ' ', ['\t'] = '\t'}};
    return u8_table(tables[dialect.tab_is_blank]);
}

typedef struct {
    uint64_t blank, delimiter;
} SeparatorSpills;

/* With a delimiter, exactly one follows each number directly, and then at most one blank. */
ALWAYS_INLINE uint64_t misplaced_separators(uint64_t numbers, uint64_t after_number,
                                            uint64_t blanks, uint64_t delimiters,
                                            SeparatorSpills *spills) {
    const uint64_t after_bare_blank =
        after(blanks, 1, &spills->blank) & ~after(delimiters, 2, &spills->delimiter);
    return (delimiters & ~after_number) | (numbers & after_bare_blank);
}

/* ---- Lines ---- */

typedef struct {
    const uint8_t *bytes;
    size_t offset;        /* in the text */
    size_t cells_before;  /* of the whole scan */
    uint64_t number_ends; /* the byte after each number's last whole digit */
    uint64_t strangers;   /* bytes that belong to neither numbers nor separators */
    uint64_t odd;         /* where something is out of place */
} Block;

/* Notes the lines that end in the block before anything odd. Returns false if the scan must stop.
 */
ALWAYS_INLINE bool end_lines(Scan *scan, Block block, uint32_t flags) {
    uint64_t line_ends = block_equal(block.bytes, '\n');
    if (block.strangers != line_ends || block.bytes[-1] == '\r') {
        const uint64_t returns = block_equal(block.bytes, '\r');
        block.odd |= block.strangers & ~line_ends & ~returns;
        line_ends = returns | (line_ends & ~(returns << 1 | (block.bytes[-1] == '\r')));
    }
    Line *line = scan->lines;
    if (line >= scan->lines_limit) {
        return false;
    }
    size_t numbers_before = scan->cell_count - block.cells_before;
    const uint64_t before_odd = (block.odd - 1) & ~block.odd;
    for (line_ends &= before_odd; line_ends; line_ends &= line_ends - 1) {
        const uint64_t through_end = line_ends ^ (line_ends - 1);
        const size_t numbers = (size_t)__builtin_popcountll(block.number_ends & through_end);
        line->end = (uint32_t)block.offset + (uint32_t)__builtin_ctzll(line_ends);
        line->shape = (uint32_t)(numbers - numbers_before) | flags;
        line++;
        numbers_before = numbers;
    }
    scan->lines = line;
    scan->cell_count = block.cells_before + numbers_before;
    return !block.odd;
}

/* ---- The text's two ends ---- */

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

/* Whole blocks that stand for the text from `offset` on. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
    size_t offset;
} Stretch;

/* Returns false if the scan must stop. `carry` is the scanner's own. */
typedef bool ScanStretch(Scan *scan, void *carry, Stretch stretch, Dialect dialect);

ALWAYS_INLINE void scan_stretches(Scan *scan, Dialect dialect, ScanStretch *scan_stretch,
                                  void *carry, size_t longest) {
    const Line *const first_line = scan->lines;
    uint8_t copy[LOOK_BEHIND + BLOCK_BYTES];
    bool going = true;
    for (size_t offset = scan->at; going && offset <= scan->size;) {
        const size_t size = MIN(scan->size - offset, longest) / BLOCK_BYTES * BLOCK_BYTES;
        Stretch stretch = {scan->text + offset, size, offset};
        if (offset < LOOK_BEHIND || size == 0) {
            pad_block(scan, offset, copy + LOOK_BEHIND);
            stretch = (Stretch){copy + LOOK_BEHIND, BLOCK_BYTES, offset};
        }
        going = scan_stretch(scan, carry, stretch, dialect);
        offset += stretch.size;
    }
    if (scan->lines > first_line) {
        scan->at = next_line_start(scan->text, scan->size, scan->lines[-1].end);
    }
}

#endif
