/* Solves a batch of any length, text or .npy, from standard input.
 *
 *     cc streaming.c $(pkg-config --cflags --libs tetro)
 */
#include <inttypes.h>
#include <stdio.h>
#include <tetro.h>
#include <unistd.h>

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
        status = tetro_solve_fd(solver, STDIN_FILENO, print_event, NULL);
    }
    if (status != TETRO_OK) {
        /* Bad data has had its events. After a failed read, the solver has the cause. */
        const int unread = status == TETRO_READ_FAILED;
        fprintf(stderr, "%s\n",
                unread ? tetro_solver_error(solver)->message : tetro_status_text(status));
    }
    tetro_solver_free(solver);
    return status != TETRO_OK || fflush(stdout) != 0;
}
