/* Reads an open descriptor so that no byte is lost, and no change to a file goes unseen. */
#ifndef LIB_CORE_DESCRIPTOR_H
#define LIB_CORE_DESCRIPTOR_H

#include "lib/core/buffer.h"
#include "lib/core/fault.h"

#include <sys/stat.h>

typedef struct {
    int fd;
    struct stat status; /* as it was at descriptor_start */
    int socket_type;    /* 0 if it is not a socket */
    Fault fault;        /* why reading stopped, or TETRO_OK */
    int error_number;   /* that fault's errno, or 0 if no system call failed */

    bool by_offset;    /* it is read by pread, which leaves its own position alone */
    uint64_t position; /* of the next byte in the file, if `by_offset` */

    /* Some pipes and sockets carry packets, and a read that is shorter than a packet discards the
     * rest of it. So a whole packet is read into here, and handed out from here. */
    Buffer packet;
    size_t packet_size;
    size_t packet_taken;
} Descriptor;

/* The struct must be zeroed, or have been used before, in which case its buffer is kept. `fd` stays
 * the caller's to close. Returns false with a fault. */
bool descriptor_start(Descriptor *descriptor, int fd);
void descriptor_free(Descriptor *descriptor);

/* A tetro_read_fn, with the descriptor as its context. A regular file that has changed gives an
 * error in place of its end. */
ptrdiff_t descriptor_read(void *context, void *buffer, size_t capacity, int may_wait);

/* Reads `size` bytes at this position of a regular file. Any thread may call it. Returns false, and
 * sets no fault, if it cannot read them all. */
bool descriptor_read_at(const Descriptor *descriptor, uint64_t position, void *buffer, size_t size);

/* Returns false with a fault if it is a regular file that has changed since the start. */
bool descriptor_is_intact(Descriptor *descriptor);

#endif
