/* Reads an open descriptor so that no byte is lost, and no change to a file goes unseen. */
#ifndef LIB_CORE_DESCRIPTOR_H
#define LIB_CORE_DESCRIPTOR_H

#include "lib/core/buffer.h"
#include "lib/core/fault.h"

#include <sys/stat.h>

typedef struct {
    int fd;
    struct stat status; /* when it was opened */
    int socket_type;    /* 0 if it is no socket */
    Fault fault;        /* why reading stopped, or TETRO_OK */
    int error_number;   /* of that fault, or 0 if no call failed */

    bool by_offset;    /* so reads leave the descriptor's own position alone */
    uint64_t position; /* of the next byte in the file, if `by_offset` */

    /* A read that is shorter than a packet loses the rest, so such reads go through here. */
    Buffer packet;
    size_t packet_size;
    size_t packet_taken;
} Descriptor;

/* The descriptor must be all zero, or have been used before: its buffer is kept. It never closes
 * `fd`. Returns false with a fault. */
bool descriptor_start(Descriptor *descriptor, int fd);
void descriptor_free(Descriptor *descriptor);

/* A tetro_read_fn, with the descriptor as its context. A regular file that has changed gives an
 * error in place of its end. */
ptrdiff_t descriptor_read(void *context, void *buffer, size_t capacity, int may_wait);

/* Reads all of these bytes of a regular file, on any thread. Returns false, with no fault, if it
 * cannot. */
bool descriptor_fetch(const Descriptor *descriptor, uint64_t position, void *buffer, size_t size);

/* Lets a busy pipe hold a whole chunk, if the system agrees. */
void descriptor_enlarge_pipe(const Descriptor *descriptor);

/* Returns false with a fault if it is a regular file that has changed since the start. */
bool descriptor_is_intact(Descriptor *descriptor);

/* Sets the fault to that of a failed read. Returns false. */
bool descriptor_fail(Descriptor *descriptor, int error_number);

#endif
