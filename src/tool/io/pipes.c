#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "tool/io/pipes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void relay_close(Relay *relay) {
    if (relay->open) {
        close(relay->ends[0]);
        close(relay->ends[1]);
        close(relay->discard);
        relay->open = false;
    }
}

#ifdef __linux__

static void enlarge_pipe(int fd) {
    enum { PIPE_BYTES = 1 << 20 }; /* the most that Linux allows by default */
    if (fcntl(fd, F_GETPIPE_SZ) < PIPE_BYTES) {
        (void)fcntl(fd, F_SETPIPE_SZ, PIPE_BYTES);
    }
}

/* A judge's sandbox may kill a process for tee or splice, and no filter says what it allows. */
static bool runs_unfiltered(void) {
    FILE *const status = fopen("/proc/self/status", "re");
    bool unfiltered = false;
    for (char line[256]; status && !unfiltered && fgets(line, sizeof line, status);) {
        unfiltered = strcmp(line, "Seccomp:\t0\n") == 0;
    }
    if (status) {
        fclose(status);
    }
    return unfiltered;
}

static void relay_open(Relay *relay) {
    relay->tried = true;
    if (!runs_unfiltered() || pipe2(relay->ends, O_CLOEXEC) != 0) {
        return;
    }
    relay->open = true;
    relay->discard = open("/dev/null", O_WRONLY | O_CLOEXEC);
    enlarge_pipe(relay->ends[0]);
    if (relay->discard < 0) {
        relay_close(relay);
    }
}

/* Takes exactly `size` bytes that are waiting in the pipe. */
static bool read_waiting(int fd, char *buffer, size_t size) {
    for (size_t at = 0; at < size;) {
        const ssize_t got = read(fd, buffer + at, size - at);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            return false;
        }
        at += got > 0 ? (size_t)got : 0;
    }
    return true;
}

/* The bytes leave the writer's pipe only after the copy, since a writer may then reuse its pages.
 */
ssize_t relay_read(Relay *relay, int fd, void *buffer, size_t capacity) {
    if (!relay->tried) {
        enlarge_pipe(fd);
        relay_open(relay);
    }
    const ssize_t size = relay->open ? tee(fd, relay->ends[1], capacity, 0) : -1;
    if (size < 0 && relay->open && (errno == EINTR || errno == EAGAIN)) {
        return size;
    }
    if (size < 0 || !read_waiting(relay->ends[0], buffer, (size_t)size)) {
        relay_close(relay);
        return read(fd, buffer, capacity);
    }
    const ssize_t dropped = size > 0 ? splice(fd, NULL, relay->discard, NULL, (size_t)size, 0) : 0;
    if (dropped < 0) {
        relay_close(relay);
        return read(fd, buffer, capacity);
    }
    return dropped;
}

#else

ssize_t relay_read(Relay *relay, int fd, void *buffer, size_t capacity) {
    (void)relay;
    return read(fd, buffer, capacity);
}

#endif
