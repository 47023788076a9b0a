/* Usage: timed COMMAND...
 * Runs the command, prints its seconds, peak resident KiB and major faults on standard error, and
 * exits as it did. A child inherits its parent's peak memory, so a small program like this one must
 * start it, and not Python. */
#include "lib/core/clock.h"

#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    pid_t child = 0;
    int status = 0;
    const double start = seconds_now();
    if (argc < 2 || posix_spawnp(&child, argv[1], NULL, NULL, argv + 1, environ) != 0 ||
        waitpid(child, &status, 0) != child) {
        return 127;
    }
    const double seconds = seconds_now() - start;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    fprintf(stderr, "%.9f %ld %ld\n", seconds, usage.ru_maxrss, usage.ru_majflt);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
