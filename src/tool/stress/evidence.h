/* What all the runs so far have shown, whatever they were made for. A sentence that says "never",
 * "only" or "up to" is held to this, so that no run contradicts it. */
#ifndef TOOL_STRESS_EVIDENCE_H
#define TOOL_STRESS_EVIDENCE_H

#include "tool/gen/board.h"
#include "tool/stress/program_run.h"

enum { FIRST_ROW = 1, LAST_ROW = 2, FIRST_COLUMN = 4, LAST_COLUMN = 8 };

/* The placements that touch any of these edges, or for a corner both. */
typedef struct {
    uint32_t edges;
    bool is_corner;
} Region;

/* The corners come first, and a set of edges comes after its subsets. */
enum { CORNER_COUNT = 4, REGION_COUNT = CORNER_COUNT + 15 };
Region region_at(size_t index);

typedef uint32_t RegionSet;      /* a bit for each index that region_at takes */
typedef uint32_t OrientationSet; /* a bit for each index that tetro_orientation_name takes */

RegionSet regions_holding(Site site, uint32_t rows, uint32_t cols);

typedef struct {
    uint32_t rows;
    uint32_t cols;
} BoardShape;

/* All zero is the evidence before any run. */
typedef struct {
    uint64_t runs;
    uint64_t right_runs;
    BoardShape largest_right;
    BoardShape smallest_failed[32]; /* every grid that failed is as tall and wide as one of these */
    size_t failed_shapes;

    ProgramRun first;
    bool output_varies;
    bool sum_varies;
    bool read_input;

    /* The answer was right where no other orientation had the best sum. */
    OrientationSet found;
    /* The same, and counting one of the winner's cells twice could not have given that sum. */
    OrientationSet surely_found;
    /* For each orientation, the regions outside which it was found, and was missed. A placement
     * was missed if the answer was below its sum. */
    RegionSet found_outside[ORIENTATION_COUNT];
    RegionSet missed_outside[ORIENTATION_COUNT];
} Evidence;

/* On a larger grid, only the winner's placement is looked at. */
enum { MOST_EXAMINED_CELLS = 4096 };

/* `board` is the run's grid, or null if that has more than MOST_EXAMINED_CELLS. */
void evidence_add(Evidence *evidence, const ProgramRun *run, const Board *board);

bool has_failed_within(const Evidence *evidence, BoardShape shape);

#endif
