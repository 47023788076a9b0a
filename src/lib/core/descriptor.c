/* Reads regular files by offset, and pipes and sockets without cutting a packet short. */
#include "lib/core/descriptor.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif
#ifndef POLLRDHUP
#define POLLRDHUP 0
#endif

/* A pipe's packet is at most a page, and no page is larger than this. */
enum { LARGEST_PIPE_PACKET = 64 << 10 };

static bool fail(Descriptor *descriptor, int error_number) {
    descriptor->error_number = error_number;
    if (error_number == ENOMEM) {
        return fault_of(&descriptor->fault, TETRO_NO_MEMORY);
    }
    fault_at(&descriptor->fault, 0, 0, "cannot read: %s", strerror(error_number));
    descriptor->fault.status = TETRO_READ_FAILED;
    return false;
}

bool descriptor_start(Descriptor *descriptor, int fd) {
    *descriptor = (Descriptor){.fd = fd, .packet = descriptor->packet};
    if (fstat(fd, &descriptor->status) != 0) {
        return fail(descriptor, errno);
    }
    socklen_t size = sizeof descriptor->socket_type;
    if (S_ISSOCK(descriptor->status.st_mode)) {
        (void)getsockopt(fd, SOL_SOCKET, SO_TYPE, &descriptor->socket_type, &size);
    }
    return true;
}

void descriptor_free(Descriptor *descriptor) {
    buffer_free(&descriptor->packet);
}

/* ---- Regular files ---- */

static const char *change_between(const struct stat *before, const struct stat *now) {
    if (now->st_size != before->st_size) {
        return now->st_size < before->st_size ? "shrank" : "grew";
    }
    const bool same = now->st_mtim.tv_sec == before->st_mtim.tv_sec &&
                      now->st_mtim.tv_nsec == before->st_mtim.tv_nsec;
    return same ? NULL : "was written to";
}

bool descriptor_is_intact(Descriptor *descriptor) {
    struct stat now;
    if (!S_ISREG(descriptor->status.st_mode) || fstat(descriptor->fd, &now) != 0) {
        return true;
    }
    const char *const change = change_between(&descriptor->status, &now);
    if (change) {
        fault_at(&descriptor->fault, 0, 0,
                 "the file changed while it was read (it %s), so answers printed for it cannot be "
                 "trusted",
                 change);
        descriptor->fault.status = TETRO_READ_FAILED;
        descriptor->error_number = 0;
    }
    return !change;
}

bool descriptor_read_at(const Descriptor *descriptor, uint64_t position, void *buffer,
                        size_t size) {
    for (size_t at = 0; at < size;) {
        const ssize_t got =
            pread(descriptor->fd, (char *)buffer + at, size - at, (off_t)(position + at));
        if (got > 0) {
            at += (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

/* Stops at the size that the file had at the start, and checks there that it is unchanged. So if a
 * file grows, its earlier grids are still answered, and the run does not go on for ever. */
static ssize_t read_by_offset(Descriptor *descriptor, void *buffer, size_t capacity) {
    const uint64_t size = (uint64_t)descriptor->status.st_size;
    const uint64_t left = size - MIN(descriptor->position, size);
    if (left == 0 && !descriptor_is_intact(descriptor)) {
        return 0;
    }
    const ssize_t got =
        pread(descriptor->fd, buffer, left > 0 ? (size_t)MIN(left, capacity) : capacity,
              (off_t)descriptor->position);
    descriptor->position += (uint64_t)MAX(got, 0);
    return got;
}

/* ---- Pipes and packets ---- */

/* A socket's packets are called records here. Unlike a pipe's, they may have any size. */
static bool has_records(const Descriptor *descriptor) {
    return descriptor->socket_type == SOCK_SEQPACKET || descriptor->socket_type == SOCK_DGRAM;
}

/* read returns 0 for an empty record as well as at the end, so ask whether the peer has closed.
 * This is only for SOCK_SEQPACKET: datagrams have no connection, and an empty one is their end. */
static bool records_have_ended(int fd) {
    struct pollfd peer = {.fd = fd, .events = POLLRDHUP};
    int waiting = 0;
    return poll(&peer, 1, 0) > 0 && (ioctl(fd, FIONREAD, &waiting) != 0 || waiting == 0);
}

/* Returns -1, with errno set, if it fails. A record is first peeked at, and the buffer is grown
 * until that fits. */
static ssize_t read_packet(Descriptor *descriptor) {
    Buffer *const packet = &descriptor->packet;
    for (size_t size = LARGEST_PIPE_PACKET; buffer_reserve(packet, size);
         size = 2 * packet->capacity) {
        struct msghdr peeked = {.msg_iov = &(struct iovec){packet->data, packet->capacity},
                                .msg_iovlen = 1};
        if (has_records(descriptor) && recvmsg(descriptor->fd, &peeked, MSG_PEEK) < 0) {
            return -1;
        }
        if (peeked.msg_flags & MSG_TRUNC) {
            continue;
        }
        const ssize_t got = read(descriptor->fd, packet->data, packet->capacity);
        if (got == 0 && descriptor->socket_type == SOCK_SEQPACKET &&
            !records_have_ended(descriptor->fd)) {
            errno = EAGAIN;
            return -1;
        }
        return got;
    }
    errno = ENOMEM;
    return -1;
}

static ssize_t read_from_packet(Descriptor *descriptor, void *buffer, size_t capacity) {
    if (descriptor->packet_taken == descriptor->packet_size) {
        const ssize_t got = read_packet(descriptor);
        if (got <= 0) {
            return got;
        }
        descriptor->packet_size = (size_t)got;
        descriptor->packet_taken = 0;
    }
    const size_t size = MIN(capacity, descriptor->packet_size - descriptor->packet_taken);
    memcpy(buffer, (const char *)descriptor->packet.data + descriptor->packet_taken, size);
    descriptor->packet_taken += size;
    return (ssize_t)size;
}

/* ---- Any descriptor ---- */

static bool is_ready(const Descriptor *descriptor, int timeout) {
    return S_ISREG(descriptor->status.st_mode) ||
           descriptor->packet_taken < descriptor->packet_size ||
           poll(&(struct pollfd){.fd = descriptor->fd, .events = POLLIN}, 1, timeout) > 0;
}

/* Returns what read would, and sets errno in the same way. */
static ssize_t read_some(Descriptor *descriptor, void *buffer, size_t capacity) {
    if (descriptor->by_offset) {
        return read_by_offset(descriptor, buffer, capacity);
    }
    const bool may_cut_packet = has_records(descriptor) || (!S_ISREG(descriptor->status.st_mode) &&
                                                            capacity < LARGEST_PIPE_PACKET);
    if (may_cut_packet || descriptor->packet_taken < descriptor->packet_size) {
        return read_from_packet(descriptor, buffer, capacity);
    }
    return read(descriptor->fd, buffer, capacity);
}

ptrdiff_t descriptor_read(void *context, void *buffer, size_t capacity, int may_wait) {
    Descriptor *const descriptor = context;
    while (may_wait || is_ready(descriptor, 0)) {
        const ssize_t got = read_some(descriptor, buffer, capacity);
        if (got >= 0) {
            return got > 0 || descriptor_is_intact(descriptor) ? got : TETRO_READ_ERROR;
        }
        if (errno != EAGAIN && errno != EINTR) {
            fail(descriptor, errno);
            return TETRO_READ_ERROR;
        }
        if (errno == EAGAIN && may_wait) {
            is_ready(descriptor, -1);
        }
    }
    return TETRO_READ_AGAIN;
}
