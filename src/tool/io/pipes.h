/* Reading a pipe as fast as its writer can fill it. */
#ifndef TOOL_IO_PIPES_H
#define TOOL_IO_PIPES_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Linux locks a pipe while bytes are copied in or out, so its two ends take turns. A relay borrows
 * the pages into a pipe of its own and copies them from there, while the writer goes on. */
typedef struct {
    bool tried;
    bool open;
    int ends[2];
    int discard;
} Relay;

/* As read, but the first call also enlarges the pipe, if the system agrees.
 * The relay must start as all zero. It is done without where it cannot be had. */
ssize_t relay_read(Relay *relay, int fd, void *buffer, size_t capacity);

void relay_close(Relay *relay);

#endif
