/* Solves a batch of any length, text or .npy, from standard input.
 *
 *     cc streaming.c $(pkg-config --cflags --libs tetro)
 */
#include <inttypes.h>
#include <stdio.h>
#include <tetro.h>

/* fread waits until it has filled the buffer, which suits files. For a peer that waits for each
 * answer, use read(2), and see `may_wait` in tetro.h. */
static ptrdiff_t read_file(void *file, void *buffer, size_t capacity, int may_wait) {
    (void)may_wait;
    const size_t size = fread(buffer, 1, capacity, file);
    return ferror((FILE *)file) ? TETRO_READ_ERROR : (ptrdiff_t)size;
}

static int print_event(void *context, const tetro_event *event) {
    (void)context;
    if (event->kind == TETRO_EVENT_RESULT) {
        printf("grid %" PRIu64 ": %" PRId64 "\n", event->grid, event->result.sum);
    } else if (event->kind == TETRO_EVENT_ERROR) {
        fprintf(stderr, "grid %" PRIu64 ": line %" PRIu64 ": %s\n", event->grid, event->error->line,
                event->error->message);
    }
    return ferror(stdout); /* anything but 0 cancels the run */
}

int main(void) {
    tetro_options options = TETRO_OPTIONS_INIT;
    options.flags = TETRO_KEEP_GOING;
    options.threads = TETRO_ALL_CPUS;
    tetro_solver *solver = NULL;
    tetro_status status = tetro_solver_new(&options, &solver);
    if (status == TETRO_OK) {
        status = tetro_solve_stream(solver, read_file, stdin, print_event, NULL);
    }
    if (status != TETRO_OK) {
        fprintf(stderr, "%s\n", tetro_status_text(status));
    }
    tetro_solver_free(solver);
    return status != TETRO_OK || fflush(stdout) != 0;
}
