/* Linked into the tool, to time the steps that only one thread at a time can take. At exit it
 * prints their seconds, and the seconds of all the work, on standard error.
 *
 * It runs everything on one thread, so nothing waits and the clock's time is work. For one file the
 * serial steps are cutting, framing and delivering. Several files are solved side by side, so there
 * they are listing, claiming and printing in order. */
#include "../tests/tools/wrap.h"
#include "lib/batch/results.h"
#include "lib/core/clock.h"
#include "tool/io/paths.h"
#include "tool/jobs/turns.h"

#include <stdio.h>

static double start_time;
static double within_files;
static double between_files;
static size_t file_count;

#define TIMED(total, call)                                                                         \
    do {                                                                                           \
        const double before = seconds_now();                                                       \
        call;                                                                                      \
        (total) += seconds_now() - before;                                                         \
    } while (0)

/* The threads are said to start, and the calling one then does their work too. */
WRAP(bool, thread_start, pthread_t *thread, void *(*run)(void *), void *argument) {
    (void)run, (void)argument;
    *thread = pthread_self();
    return file_count == 1;
}

WRAP(int, pthread_join, pthread_t thread, void **result) {
    (void)thread, (void)result;
    return 0;
}

WRAP(bool, cut_chunk, Cutter *cutter, Buffer *home, size_t wanted, size_t largest, Chunk *chunk) {
    bool cut = false;
    TIMED(within_files, cut = __real_cut_chunk(cutter, home, wanted, largest, chunk));
    return cut;
}

WRAP(void, frame_chunk, Framer *framer, const Chunk *chunk, const Lines *lines, Items *items) {
    TIMED(within_files, __real_frame_chunk(framer, chunk, lines, items));
}

WRAP(bool, deliver, Delivery *delivery, const Slot *slot) {
    bool going = false;
    TIMED(within_files, going = __real_deliver(delivery, slot));
    return going;
}

WRAP(bool, list_paths, char *const *paths, size_t count, PathList *list) {
    bool listed = false;
    TIMED(between_files, listed = __real_list_paths(paths, count, list));
    file_count = list->count;
    return listed;
}

WRAP(bool, turns_claim, Turns *turns, Ticket *ticket) {
    bool claimed = false;
    TIMED(between_files, claimed = __real_turns_claim(turns, ticket));
    return claimed;
}

WRAP(void, ticket_finish, Ticket *ticket, const Totals *totals, Staged *staged) {
    TIMED(between_files, __real_ticket_finish(ticket, totals, staged));
}

__attribute__((constructor)) static void start(void) {
    start_time = seconds_now();
}

__attribute__((destructor)) static void report(void) {
    fprintf(stderr, "%.9f %.9f\n", between_files + (file_count == 1 ? within_files : 0),
            seconds_now() - start_time);
}
