/* A program as it was written for release 1.2.0, against that release's header. It uses every call
 * and layout that the release added, and reads each field of a verdict. Neither file may change. */
#include "tetro-1.2.0.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MIB = 1 << 20 };

static const char two_blocks[] = "1 2\n3 4\n\n5 6 7 8 9\n";

static int print_event(void *context, const tetro_event *event) {
    (void)context;
    if (event->kind == TETRO_EVENT_RESULT) {
        printf("grid %" PRIu64 " at line %" PRIu64 ": %" PRId64 "\n", event->grid, event->line,
               event->result.sum);
    }
    return 0;
}

static void solve_descriptors(tetro_solver *solver) {
    int ends[2];
    if (pipe(ends) != 0 || write(ends[1], two_blocks, strlen(two_blocks)) < 0) {
        return;
    }
    close(ends[1]);
    printf("pipe %d\n", (int)tetro_solve_fd(solver, ends[0], print_event, NULL));
    close(ends[0]);
    const tetro_status status = tetro_solve_fd(solver, ends[0], print_event, NULL);
    const int cause = errno;
    printf("closed %d, %s\n", (int)status, cause == EBADF ? "EBADF" : "another errno");
}

typedef struct {
    int64_t total;
    atomic_size_t released;
    atomic_size_t misaligned;
} Mapping;

static int add_sum(void *context, const tetro_event *event) {
    Mapping *const mapping = context;
    mapping->total += event->kind == TETRO_EVENT_RESULT ? event->result.sum : 0;
    return 0;
}

static void release(void *context, size_t offset, size_t size) {
    Mapping *const mapping = context;
    mapping->released += size;
    mapping->misaligned += offset % MIB + size % MIB;
}

static void solve_mapping(tetro_solver *solver) {
    static const char block[] = "10 20\n30 40\n\n";
    const size_t block_size = sizeof block - 1;
    const size_t count = (size_t)2 * MIB;
    char *const text = malloc(count * block_size);
    if (!text) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(text + i * block_size, block, block_size);
    }
    Mapping mapping = {0};
    const tetro_status status =
        tetro_solve_mapping(solver, text, count * block_size, release, add_sum, &mapping);
    printf("mapping %d, total %" PRId64 ", %s released, %zu misaligned\n", (int)status,
           mapping.total, mapping.released > 0 ? "some" : "none", (size_t)mapping.misaligned);
    free(text);
}

static void check(tetro_solver *solver, const char *output, const char *answer) {
    const tetro_input parts[] = {{.data = two_blocks, .size = strlen(two_blocks)},
                                 {.data = output, .size = strlen(output)},
                                 {.data = answer, .size = strlen(answer)}};
    const tetro_verdict *verdict = NULL;
    if (tetro_check(solver, &parts[0], &parts[1], &parts[2], NULL, &verdict) == TETRO_OK) {
        printf("outcome %d, culprit %d, grid %" PRIu64 ", at %" PRIu64 ":%" PRIu64 ", %s\n",
               (int)verdict->outcome, (int)verdict->culprit, verdict->grid, verdict->line,
               verdict->column, verdict->message[0] ? "a message" : "no message");
    }
}

int main(void) {
    tetro_options options = TETRO_OPTIONS_INIT;
    options.layout = TETRO_LAYOUT_BLOCKS;
    options.threads = TETRO_ALL_CPUS;
    tetro_solver *solver = NULL;
    if (tetro_solver_new(&options, &solver) != TETRO_OK) {
        return 1;
    }
    solve_descriptors(solver);
    solve_mapping(solver);
    check(solver, "10 30\n", "10\n30\n");
    check(solver, "10 29\n", "10\n30\n");
    check(solver, "10 30\n", "10\n31\n");
    tetro_solver_free(solver);
    return 0;
}
