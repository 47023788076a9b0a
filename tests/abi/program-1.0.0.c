/* A program as it was written for release 1.0.0, against that release's header. It uses every call.
 * Neither file may change. */
#include "tetro-1.0.0.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static int print_event(void *context, const tetro_event *event) {
    (void)context;
    if (event->kind == TETRO_EVENT_RESULT) {
        printf("%" PRIu64 "@%" PRIu64 " %" PRIu64 "x%" PRIu64 " %" PRId64 " %c\n", event->grid,
               event->line, event->rows, event->cols, event->result.sum, event->result.piece);
    } else if (event->kind == TETRO_EVENT_ANSWER) {
        printf("answer %" PRId64 "\n", event->answer);
    } else if (event->kind == TETRO_EVENT_ERROR || event->kind == TETRO_EVENT_NOTE) {
        printf("kind %d at %" PRIu64 ":%" PRIu64 "\n", (int)event->kind, event->error->line,
               event->error->column);
    }
    return 0;
}

static ptrdiff_t read_byte(void *context, void *buffer, size_t capacity, int may_wait) {
    const char **const text = context;
    (void)capacity, (void)may_wait;
    if (**text == '\0') {
        return 0;
    }
    memcpy(buffer, (*text)++, 1);
    return 1;
}

int main(void) {
    /* A library that read past the options of this release would find rubbish. */
    struct {
        tetro_options options;
        uint8_t rubbish[64];
    } memory = {TETRO_OPTIONS_INIT, {0}};
    memset(memory.rubbish, 0xFF, sizeof memory.rubbish);
    memory.options.flags = TETRO_FIND_PLACE | TETRO_KEEP_GOING;
    memory.options.threads = TETRO_ALL_CPUS;
    memory.options.isa = TETRO_ISA_SCALAR;
    tetro_solver *solver = NULL;
    if (tetro_solver_new(&memory.options, &solver) != TETRO_OK) {
        return 1;
    }
    printf("%c %s %d\n", tetro_version()[0], tetro_isa_name(tetro_solver_isa(solver)),
           tetro_isa_available(TETRO_ISA_AUTO) != 0);

    const int16_t cells[] = {1, 2, 3, 4, 5, -6};
    const tetro_grid grids[] = {tetro_dense_grid(cells, TETRO_INT16, 2, 3),
                                tetro_dense_grid(cells, TETRO_INT16, 1, 3)};
    tetro_result results[2];
    printf("%s\n", tetro_status_text(tetro_solve_grid(solver, grids, results)));
    printf("%s\n", tetro_status_text(tetro_solve_grids(solver, grids, 2, results)));
    printf("%" PRId64 " %c %u,%u; grid %" PRIu64 " failed\n", results[0].sum, results[0].piece,
           results[0].cells[3].row, results[0].cells[3].col, tetro_solver_error(solver)->grid);

    const char *text = "Title\n1 4\n1 2 3 4\n10\n1 4\n1 x\n1 4\n5 6 7 8\n";
    printf("%d\n", (int)tetro_solve_buffer(solver, text, strlen(text), print_event, NULL));
    printf("%d\n", (int)tetro_solve_stream(solver, read_byte, (void *)&text, print_event, NULL));
    tetro_solver_free(solver);
    return 0;
}
