/* A judge's test set: mostly small grids, each of which catches a known mistake. */
#ifndef TOOL_TESTING_SUITE_H
#define TOOL_TESTING_SUITE_H

#include "tool/testing/generator.h"

enum { SUITE_LARGEST_SIDE = 500 };

typedef struct {
    char name[48];
    Recipe recipe;
    uint64_t variant;
    Random random; /* from the seed and the name, so that adding a test changes no other */
} SuiteTest;

/* Returns false past the last test. */
bool suite_test(size_t index, uint64_t seed, SuiteTest *test);

/* Fills in the test's cells, row-major. */
void suite_test_cells(const SuiteTest *test, int32_t *cells);

#endif
