/* Usage: stack_race [LIBRARY]
 * Grids of 4x4 in memory, as a b b a. Prints the seconds of each round: for tetro_solve_grids,
 * which is the shared LIBRARY's if one is named, and for this build's tetro_solve_stack. */
#include "lib/core/clock.h"
#include "tetro.h"
#include "tool/gen/generator.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { SIDE = 4, AREA = SIDE * SIDE, COUNT = 100000, ROUNDS = 31 };

typedef struct {
    tetro_status (*solver_new)(const tetro_options *, tetro_solver **);
    tetro_status (*solve_grids)(tetro_solver *, const tetro_grid *, size_t, tetro_result *);
    void (*solver_free)(tetro_solver *);
} Library;

/* ISO C has no cast from an object pointer to a function pointer. */
static bool look_up(void *handle, const char *name, void *function) {
    void *const address = dlsym(handle, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static bool load(const char *path, Library *library) {
    void *const handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return handle && look_up(handle, "tetro_solver_new", &library->solver_new) &&
           look_up(handle, "tetro_solve_grids", &library->solve_grids) &&
           look_up(handle, "tetro_solver_free", &library->solver_free);
}

int main(int argc, char **argv) {
    static int16_t cells[COUNT][AREA];
    static tetro_grid grids[COUNT];
    static tetro_result results[COUNT];
    static int64_t sums[COUNT];
    Library library = {tetro_solver_new, tetro_solve_grids, tetro_solver_free};
    if (argc > 1 && !load(argv[1], &library)) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    Random random = {1};
    for (size_t i = 0; i < COUNT; i++) {
        for (size_t cell = 0; cell < AREA; cell++) {
            cells[i][cell] = (int16_t)(1 + random_below(&random, 1000));
        }
        grids[i] = tetro_dense_grid(cells[i], TETRO_INT16, SIDE, SIDE);
    }
    tetro_solver *theirs = NULL;
    tetro_solver *ours = NULL;
    bool agree =
        library.solver_new(NULL, &theirs) == TETRO_OK && tetro_solver_new(NULL, &ours) == TETRO_OK;
    for (size_t round = 0; round < ROUNDS && agree; round++) {
        const double start = seconds_now();
        agree &= library.solve_grids(theirs, grids, COUNT, results) == TETRO_OK;
        const double stack_start = seconds_now();
        agree &= tetro_solve_stack(ours, grids, COUNT, sizeof cells[0], sums) == TETRO_OK;
        agree &= tetro_solve_stack(ours, grids, COUNT, sizeof cells[0], sums) == TETRO_OK;
        const double stack_seconds = seconds_now() - stack_start;
        agree &= library.solve_grids(theirs, grids, COUNT, results) == TETRO_OK;
        printf("%.9f %.9f\n", seconds_now() - start - stack_seconds, stack_seconds);
        for (size_t i = 0; i < COUNT; i++) {
            agree &= sums[i] == results[i].sum;
        }
    }
    library.solver_free(theirs);
    tetro_solver_free(ours);
    return !agree;
}
