/* Usage: stack_race [LIBRARY [ISA COUNT ROWS COLS]]
 * Solves COUNT grids of int16 that lie one after another in memory, on one thread; by default,
 * 100,000 of 4x4. Give several times what the caches hold to time them from main memory. LIBRARY is
 * another release's shared library, or - for this build.
 * Each round runs the rivals forwards and then backwards, and prints the seconds of each. */
#include "lib/core/clock.h"
#include "tetro.h"
#include "tool/gen/generator.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_ROUNDS = 7, MOST_ROUNDS = 31, ENOUGH_SECONDS = 3 };

/* In the order of the columns that are printed. */
typedef enum { THEIR_GRIDS, OUR_STACK, OUR_GRIDS, READING, RIVAL_COUNT } Rival;

typedef struct {
    tetro_status (*solver_new)(const tetro_options *, tetro_solver **);
    tetro_status (*solve_grids)(tetro_solver *, const tetro_grid *, size_t, tetro_result *);
    void (*solver_free)(tetro_solver *);
} Library;

typedef struct {
    Library library;
    tetro_solver *theirs;
    tetro_solver *ours;
    size_t count;
    size_t area;
    int16_t *cells;
    tetro_grid *grids;
    tetro_result *their_results;
    tetro_result *our_results;
    int64_t *sums;
} Race;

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

/* An unknown name leaves `isa` past the last one, which tetro_solver_new refuses. */
static bool make_solvers(Race *race, const char *isa_name) {
    tetro_isa isa = TETRO_ISA_AUTO;
    while (tetro_isa_name(isa) && strcmp(tetro_isa_name(isa), isa_name) != 0) {
        isa++;
    }
    const tetro_options options = {.threads = 1, .isa = (int32_t)isa};
    return race->library.solver_new(&options, &race->theirs) == TETRO_OK &&
           tetro_solver_new(&options, &race->ours) == TETRO_OK;
}

static bool make_grids(Race *race, size_t count, size_t rows, size_t cols) {
    race->count = count;
    race->area = rows * cols;
    if (count == 0 || race->area == 0) {
        return false;
    }
    race->cells = calloc(count, race->area * sizeof *race->cells);
    race->grids = calloc(count, sizeof *race->grids);
    race->their_results = calloc(count, sizeof *race->their_results);
    race->our_results = calloc(count, sizeof *race->our_results);
    race->sums = calloc(count, sizeof *race->sums);
    if (!race->cells || !race->grids || !race->their_results || !race->our_results || !race->sums) {
        return false;
    }
    Random random = {1};
    for (size_t i = 0; i < count * race->area; i++) {
        race->cells[i] = (int16_t)(1 + random_below(&random, 1000));
    }
    for (size_t i = 0; i < count; i++) {
        race->grids[i] = tetro_dense_grid(race->cells + i * race->area, TETRO_INT16, rows, cols);
    }
    return true;
}

/* One cell of each cache line, in order, is all that it takes to bring every cell in. */
static void read_every_line(const volatile int16_t *cells, size_t count) {
    for (size_t i = 0; i < count; i += 64 / sizeof *cells) {
        (void)cells[i];
    }
}

static tetro_status run(const Race *race, Rival rival) {
    const int64_t stride = (int64_t)(race->area * sizeof *race->cells);
    switch (rival) {
    case THEIR_GRIDS:
        return race->library.solve_grids(race->theirs, race->grids, race->count,
                                         race->their_results);
    case OUR_STACK:
        return tetro_solve_stack(race->ours, race->grids, race->count, stride, race->sums);
    case OUR_GRIDS:
        return tetro_solve_grids(race->ours, race->grids, race->count, race->our_results);
    default: read_every_line(race->cells, race->count * race->area); return TETRO_OK;
    }
}

/* Returns false if a call fails, or the rivals disagree. */
static bool time_round(const Race *race) {
    double seconds[RIVAL_COUNT] = {0};
    bool agree = true;
    for (uint32_t step = 0; step < 2 * RIVAL_COUNT; step++) {
        const Rival rival = (Rival)MIN(step, 2 * RIVAL_COUNT - 1 - step);
        const double start = seconds_now();
        agree &= run(race, rival) == TETRO_OK;
        seconds[rival] += seconds_now() - start;
    }
    for (size_t i = 0; i < race->count; i++) {
        agree &= race->sums[i] == race->their_results[i].sum &&
                 race->sums[i] == race->our_results[i].sum;
    }
    printf("%.9f %.9f %.9f %.9f\n", seconds[THEIR_GRIDS], seconds[OUR_STACK], seconds[OUR_GRIDS],
           seconds[READING]);
    return agree;
}

int main(int argc, char **argv) {
    static Race race = {.library = {tetro_solver_new, tetro_solve_grids, tetro_solver_free}};
    const char *words[] = {"-", "auto", "100000", "4", "4"};
    for (size_t i = 0; i < COUNT_OF(words) && i + 1 < (size_t)argc; i++) {
        words[i] = argv[i + 1];
    }
    if (strcmp(words[0], "-") != 0 && !load(words[0], &race.library)) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    if (!make_solvers(&race, words[1]) ||
        !make_grids(&race, strtoul(words[2], NULL, 10), strtoul(words[3], NULL, 10),
                    strtoul(words[4], NULL, 10))) {
        fprintf(stderr, "cannot set up %s grids of %sx%s for %s\n", words[2], words[3], words[4],
                words[1]);
        return 1;
    }
    const double end = seconds_now() + (double)ENOUGH_SECONDS;
    for (size_t round = 0; round < (seconds_now() < end ? MOST_ROUNDS : LEAST_ROUNDS); round++) {
        if (!time_round(&race)) {
            fprintf(stderr, "a call failed, or the sums differ\n");
            return 1;
        }
    }
    race.library.solver_free(race.theirs);
    tetro_solver_free(race.ours);
    return 0;
}
