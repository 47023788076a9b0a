/* Draws the progress line on standard error, by writing over it after a carriage return. */
#include "tool/io/messages.h"

#include "lib/core/clock.h"
#include "lib/core/text.h"
#include "tool/io/system.h"
#include "tool/io/words.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINE_WIDTH = 79 };

static struct {
    bool started;
    bool results_piped;
    uint64_t total_bytes;
    double start_time;
    double next_time; /* when the line may next be drawn */
    int width;        /* of what is on the screen */
} bar;

/* Guards `width` and the screen, since the thread that writes results may hide what another has
 * drawn. */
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

/* The text is padded with blanks, to cover a longer one that was drawn before. */
static void draw(const char *text, const char *ending) {
    const Words line = words_of("\r%-*s%s", bar.width, text, ending);
    write_all(STDERR_FILENO, line.text, strlen(line.text));
}

void progress_show(const char *text) {
    if (!is_due()) {
        return;
    }
    const Words shown = words_of("%.*s", LINE_WIDTH, text);
    pthread_mutex_lock(&drawing);
    draw(shown.text, "");
    bar.width = MAX(bar.width, (int)strlen(shown.text));
    pthread_mutex_unlock(&drawing);
    bar.next_time = seconds_now() + 0.1;
}

void progress_update(uint64_t bytes, uint64_t grids) {
    static const char filled[] = "############";
    const int width = (int)strlen(filled);
    const double most_seconds_left = 100 * 3600 - 1; /* 99:59:59, so that the line fits */
    if (!is_due() || seconds_now() < bar.start_time + 1) {
        return;
    }
    const double seconds = seconds_now() - bar.start_time;
    const double megabytes = (double)bytes / 1e6;
    const Words counts = words_of("%.0f MB  %" PRIu64 " grid%s  %.0f MB/s", megabytes, grids,
                                  plural(grids), megabytes / seconds);
    if (bar.total_bytes == 0 || bytes == 0) {
        progress_show(counts.text);
        return;
    }
    const double done = MIN((double)bytes / (double)bar.total_bytes, 1);
    const int left = (int)MIN(seconds / done - seconds + 0.5, most_seconds_left);
    const Words line =
        words_of("[%-*.*s] %3.0f%%  %s  %d:%02d:%02d left", width, (int)(done * width), filled,
                 done * 100, counts.text, left / 3600, left / 60 % 60, left % 60);
    progress_show(line.text);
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
