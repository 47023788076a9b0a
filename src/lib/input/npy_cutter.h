/* Cuts .npy arrays, which may follow one another in the input, into chunks of whole cells. */
#ifndef LIB_INPUT_NPY_CUTTER_H
#define LIB_INPUT_NPY_CUTTER_H

#include "lib/input/chunk.h"

typedef struct {
    NpyArray array;
    uint64_t bytes_left; /* of that array's cells; 0 when a header comes next */
    uint64_t next_grid;  /* of an array in Fortran order, which stays in the window until its end */
} NpyCutter;

bool cut_npy(NpyCutter *cutter, Source *source, CutRequest request, Chunk *chunk);

#endif
