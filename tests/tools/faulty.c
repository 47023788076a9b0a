/* Linked into the tool, to make one thing go wrong. FAULT names it, FAULT_AT says when, and the
 * file "fired" appears if it did happen.
 *
 *   allocation   allocation number FAULT_AT fails
 *   threads      no thread can be started
 *   stutter      reads and writes are short, and every other one is interrupted
 *   full         the disk has room for FAULT_AT bytes
 *   fsync        every sync to disk fails
 *   kill         SIGKILL comes in place of rename number FAULT_AT
 *   terminate    SIGTERM does
 *   unremembered SIGTERM comes when temporary file FAULT_AT exists but has not been remembered
 *
 * With NO_NAMELESS_FILES set, the file system has no O_TMPFILE. With MANY_CPUS set, the machine has
 * 64 and no quota. */
#include "faulty.h"

#include "tool/io/signals.h"
#include "tool/io/system.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Atomic uint64_t allocations;
#define ALLOCATION_FAILS() fires("allocation", ++allocations == fault_at())
#define THREAD_FAILS() fires("threads", true)
#include "wrappers.h"

WRAP(ssize_t, write, int fd, const void *bytes, size_t size) {
    static _Atomic uint64_t total;
    if (fd == STDERR_FILENO) {
        return __real_write(fd, bytes, size);
    }
    if (fires("full", total + size > fault_at())) {
        size = (size_t)(fault_at() - total);
        if (size == 0) {
            return fail_with(ENOSPC);
        }
    }
    total += size;
    return stutter(&size) ? __real_write(fd, bytes, size) : fail_with(EINTR);
}

WRAP(int, fsync, int fd) {
    return fires("fsync", true) ? fail_with(EIO) : __real_fsync(fd);
}

#ifdef __linux__
WRAP(int, syncfs, int fd) {
    return fires("fsync", true) ? fail_with(EIO) : __real_syncfs(fd);
}
#endif

WRAP(int, system_sync_file, int fd) {
#ifdef F_FULLFSYNC
    /* macOS syncs with this fcntl, and so never reaches fsync. */
    if (fires("fsync", true)) {
        return EIO;
    }
#endif
    return __real_system_sync_file(fd);
}

WRAP(int, rename, const char *from, const char *to) {
    static _Atomic uint64_t calls;
    const bool due = ++calls == fault_at();
    if (fires("kill", due) || fires("terminate", due)) {
        raise(fires("kill", true) ? SIGKILL : SIGTERM);
    }
    return __real_rename(from, to);
}

WRAP(void, remember_temporary, const char *path) {
    static _Atomic uint64_t calls;
    if (fires("unremembered", ++calls == fault_at())) {
        kill(getpid(), SIGTERM);
        poll(NULL, 0, 20); /* for another thread to take the signal */
    }
    __real_remember_temporary(path);
}

WRAP(int, system_open_nameless, const char *directory) {
    return getenv("NO_NAMELESS_FILES") ? -1 : __real_system_open_nameless(directory);
}

WRAP(uint32_t, platform_cpu_count, void) {
    return getenv("MANY_CPUS") ? 64 : __real_platform_cpu_count();
}

WRAP(uint32_t, cpu_quota, const char *root) {
    return getenv("MANY_CPUS") ? UINT32_MAX : __real_cpu_quota(root);
}
