/* What all the runs so far have shown, whichever experiment they were part of. A sentence that says
 * "never", "only" or "up to" is checked against this, so that no run contradicts it. */
#ifndef TOOL_STRESS_EVIDENCE_H
#define TOOL_STRESS_EVIDENCE_H

#include "tool/gen/board.h"
#include "tool/stress/program_run.h"

enum { FIRST_ROW = 1, LAST_ROW = 2, FIRST_COLUMN = 4, LAST_COLUMN = 8 };

/* A region is the placements that touch any of some edges or, for a corner, both of them. */
typedef struct {
    uint32_t edges;
    bool is_corner;
} Region;

/* Regions are numbered with the four corners first. Then come the 15 sets of edges, in the order of
 * their bits, so a set comes after its subsets. */
enum { CORNER_COUNT = 4, REGION_COUNT = CORNER_COUNT + 15 };
Region region_at(size_t index);

typedef uint32_t RegionSet;      /* a bit for each index that region_at takes */
typedef uint32_t OrientationSet; /* a bit for each index that tetro_orientation_name takes */

#define ALL_REGIONS ((1U << REGION_COUNT) - 1)
#define EDGE_REGION(edges) (1U << (CORNER_COUNT - 1 + (edges)))

/* The corners, and each edge alone. */
#define SIMPLE_REGIONS                                                                             \
    (((1U << CORNER_COUNT) - 1) | EDGE_REGION(FIRST_ROW) | EDGE_REGION(LAST_ROW) |                 \
     EDGE_REGION(FIRST_COLUMN) | EDGE_REGION(LAST_COLUMN))

RegionSet regions_holding(Site site, uint32_t rows, uint32_t cols);

typedef struct {
    uint32_t rows;
    uint32_t cols;
} BoardShape;

/* All zero is the evidence before any run. */
typedef struct {
    uint64_t right_runs;
    BoardShape largest_right;

    /* Every grid that failed is at least as tall and as broad as one of these. */
    BoardShape failed[256];
    size_t failed_count;

    ProgramRun first;
    bool output_varies; /* some run printed or ended otherwise than the first */
    bool sum_varies;    /* some grid had another right answer than the first */
    bool read_input;    /* in any run */

    /* An orientation is found if the answer was right on a grid where only it had the best sum. */
    OrientationSet found;
    /* It is surely found if counting one of its cells twice could not have given that sum. */
    OrientationSet surely_found;
    /* For each orientation, the regions outside which it was found, and was missed. A placement
     * was missed if the answer was below its sum. */
    RegionSet found_outside[ORIENTATION_COUNT];
    RegionSet missed_outside[ORIENTATION_COUNT];
} Evidence;

/* On a larger grid only the winner is examined, as going through all placements would be slow. */
enum { MOST_EXAMINED_CELLS = 4096 };

/* `board` is the run's grid, or null if that has more than MOST_EXAMINED_CELLS. */
void evidence_add(Evidence *evidence, const ProgramRun *run, const Board *board);

/* Whether a run has failed on a grid that fits within this shape. */
bool has_failed_within(const Evidence *evidence, BoardShape shape);

#endif
