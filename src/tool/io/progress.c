#include "tool/io/progress.h"

#include "lib/core/clock.h"
#include "lib/core/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    bool started;
    bool results_piped;
    uint64_t total_bytes;
    double start_time;
    double next_time;
    int width; /* of what is on the screen */
} bar;

void progress_start(int results_fd, uint64_t total_bytes) {
    struct stat results;
    bar.started = isatty(STDERR_FILENO) && !isatty(results_fd);
    bar.results_piped =
        bar.started && fstat(results_fd, &results) == 0 && S_ISFIFO(results.st_mode);
    bar.total_bytes = total_bytes;
    bar.start_time = seconds_now();
    bar.next_time = bar.start_time + 1;
}

void progress_update(uint64_t bytes, uint64_t grids) {
    static const char filled[] = "####################";
    const double now = bar.started ? seconds_now() : 0;
    if (!bar.started || now < bar.next_time) {
        return;
    }
    bar.next_time = now + 0.1;
    int width = fprintf(stderr, "\r") - 1;
    if (bar.total_bytes > 0) {
        const double done = MIN((double)bytes / (double)bar.total_bytes, 1);
        width += fprintf(stderr, "[%-20.*s] %3.0f%%  ", (int)(done * 20), filled, done * 100);
    }
    const double megabytes = (double)bytes / 1e6;
    width += fprintf(stderr, "%.0f MB  %" PRIu64 " grid%s  %.0f MB/s", megabytes, grids,
                     plural(grids), megabytes / (now - bar.start_time));
    fprintf(stderr, "%*s", MAX(bar.width - width, 0), "");
    fflush(stderr);
    bar.width = MAX(bar.width, width);
}

void progress_hide(void) {
    if (bar.width > 0) {
        fprintf(stderr, "\r%*s\r", bar.width, "");
        fflush(stderr);
        bar.width = 0;
    }
}

void progress_make_way(void) {
    if (bar.results_piped) {
        progress_hide();
    }
}
