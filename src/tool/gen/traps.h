/* Grids that are built whole, each so that one kind of mistake changes the answer. They are part of
 * the suite, so the order and the number of random draws are fixed, as in the generator. */
#ifndef TOOL_GEN_TRAPS_H
#define TOOL_GEN_TRAPS_H

#include "tool/gen/board.h"

/* Each comment says what the trap takes its variant to mean. */
typedef enum {
    TRAP_NONE,
    TRAP_NEAR_MISS,  /* the winner's orientation; in a range of two values, every bound is tight */
    TRAP_LONE_PEAK,  /* the winner's orientation; its corner is the first if that is even */
    TRAP_MANY_PEAKS, /* the same */
    TRAP_TOP_BOTTOM, /* which page of decoys */
    TRAP_LEFT_RIGHT, /* the same */
    TRAP_ROW_ENDS,   /* the same */
    TRAP_WINDOWS,    /* upright if odd */
    TRAP_CLUMPS,
    TRAP_COUNT
} Trap;

/* A page of decoys needs PAGE_LENGTH cells along the edge, and PAGE_DEPTH between the edges. */
enum { DECOY_PAGES = 5, PAGE_LENGTH = 20, PAGE_DEPTH = 7 };

/* With fewer values than this, a trap may catch nothing. */
enum { TRAP_VALUES = 50 };

/* The side on which a piece `length` long has room for a near miss before it and after it. */
ALWAYS_INLINE uint32_t near_miss_side(uint32_t length) {
    return 3 * length + 2;
}

/* Any shape and range give a valid grid, with as much of the trap as fits. */
void lay_trap(Board *board, Trap trap, Range cells, Random *random, uint64_t variant);

#endif
