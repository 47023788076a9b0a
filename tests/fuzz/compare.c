/* Reads one input in every way, and aborts if two ways give different events. */
#include "compare.h"

#include "../unit/transcript.h"
#include "avx512_scanners.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* If `routines` is not null, it replaces those that the way's options choose. */
static void require_same(const Text *expected, const Way *way, const Routines *routines,
                         const void *input, size_t size) {
    static Text actual;
    tetro_solver *const solver = solver_for(way);
    if (solver && routines) {
        solver->engine.routines = routines;
    }
    transcribe_with(solver, way, input, size, &actual);
    tetro_solver_free(solver);
    if (strcmp(actual.bytes, expected->bytes) != 0) {
        fprintf(stderr, "%s, chunks of %zu, reads of %zu:\n%s\nbut the plain way:\n%s",
                routines ? "emulated avx512" : tetro_isa_name((tetro_isa)way->options.isa),
                way->chunk_bytes, way->read_bytes, actual.bytes, expected->bytes);
        abort();
    }
}

void compare_ways(const uint8_t choices[CHOICE_BYTES], const void *input, size_t size) {
    static Text expected;
    Way way = {.options = {.size = sizeof(tetro_options),
                           .flags = choices[0] & (TETRO_FIND_PLACE | TETRO_KEEP_GOING),
                           .isa = TETRO_ISA_SCALAR,
                           .layout = choices[0] / 4 % (TETRO_LAYOUT_BLOCKS + 1)}};
    if (way.options.layout == TETRO_LAYOUT_BARE) {
        way.options.flags |= choices[3] & (TETRO_SKIP_LINES | TETRO_SKIP_COLS);
        way.options.flags |= choices[3] & 0x80 ? TETRO_ALL_CELLS : 0;
        way.options.skip_lines = choices[3] & TETRO_SKIP_LINES ? choices[3] % 4 : 0;
        way.options.skip_cols = choices[3] & TETRO_SKIP_COLS ? choices[3] / 16 % 4 : 0;
    }
    /* A reference engine reads a grid whole, so of two faults it may meet the later one first. */
    if (transcribe(&way, input, size, &expected) == TETRO_OK) {
        Way reference = way;
        reference.options.engine = TETRO_ENGINE_TRANSFORM;
        require_same(&expected, &reference, NULL, input, size);
    }
    while (tetro_isa_name((tetro_isa)++way.options.isa)) {
        if (tetro_isa_available((tetro_isa)way.options.isa)) {
            require_same(&expected, &way, NULL, input, size);
        }
    }
    way.options.isa = TETRO_ISA_AUTO;
    require_same(&expected, &way, with_avx512_scanners(), input, size);
    way.chunk_bytes = 1U + choices[1];
    way.read_bytes = choices[2];
    require_same(&expected, &way, NULL, input, size);
}
