#include "tool/io/progress.h"

#include "lib/core/clock.h"
#include "lib/core/text.h"
#include "tool/io/system.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINE_CAPACITY = 80 };

static struct {
    bool started;
    bool results_piped;
    uint64_t total_bytes;
    double start_time;
    double next_time;
    int width; /* of what is on the screen */
} bar;

/* For `width` and the screen. The thread that writes results may hide what another has drawn. */
static pthread_mutex_t drawing = PTHREAD_MUTEX_INITIALIZER;

void progress_start(int results_fd, uint64_t total_bytes) {
    struct stat results;
    bar.started = isatty(STDERR_FILENO) && !isatty(results_fd);
    bar.results_piped =
        bar.started && fstat(results_fd, &results) == 0 && S_ISFIFO(results.st_mode);
    bar.total_bytes = total_bytes;
    bar.start_time = seconds_now();
}

static bool is_due(void) {
    return bar.started && seconds_now() >= bar.next_time;
}

/* Blanks cover what is left of a longer line before. */
static void draw(const char *text, const char *ending) {
    char line[2 * LINE_CAPACITY];
    const int size = snprintf(line, sizeof line, "\r%-*s%s", bar.width, text, ending);
    write_all(STDERR_FILENO, line, (size_t)size);
}

void progress_printf(const char *format, ...) {
    if (!is_due()) {
        return;
    }
    char text[LINE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&drawing);
    draw(text, "");
    bar.width = MAX(bar.width, (int)strlen(text));
    pthread_mutex_unlock(&drawing);
    bar.next_time = seconds_now() + 0.1;
}

void progress_update(uint64_t bytes, uint64_t grids) {
    static const char filled[] = "############";
    const int width = (int)strlen(filled);
    const double most_seconds_left = 100 * 3600 - 1;
    if (!is_due() || seconds_now() < bar.start_time + 1) {
        return;
    }
    const double seconds = seconds_now() - bar.start_time;
    char share[32] = "";
    char time_left[32] = "";
    if (bar.total_bytes > 0 && bytes > 0) {
        const double done = MIN((double)bytes / (double)bar.total_bytes, 1);
        const int left = (int)MIN(seconds / done - seconds + 0.5, most_seconds_left);
        snprintf(share, sizeof share, "[%-*.*s] %3.0f%%  ", width, (int)(done * width), filled,
                 done * 100);
        snprintf(time_left, sizeof time_left, "  %d:%02d:%02d left", left / 3600, left / 60 % 60,
                 left % 60);
    }
    const double megabytes = (double)bytes / 1e6;
    progress_printf("%s%.0f MB  %" PRIu64 " grid%s  %.0f MB/s%s", share, megabytes, grids,
                    plural(grids), megabytes / seconds, time_left);
}

void progress_hide(void) {
    pthread_mutex_lock(&drawing);
    if (bar.width > 0) {
        draw("", "\r");
        bar.width = 0;
    }
    pthread_mutex_unlock(&drawing);
}

void progress_make_way(void) {
    if (bar.results_piped) {
        progress_hide();
    }
}
