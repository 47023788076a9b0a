/* Linked into the tool, to make one thing go wrong. FAULT names it, FAULT_AT says when, and the
 * file "fired" appears if it did happen.
 *
 *   allocation   number FAULT_AT fails
 *   threads      none can be started
 *   stutter      reads and writes are short, and every other one is interrupted
 *   read         fails once FAULT_AT bytes have been read
 *   full         the disk has room for FAULT_AT bytes
 *   fsync        fails
 *   kill         SIGKILL comes in place of rename number FAULT_AT; with terminate, SIGTERM
 *   shrink       the file "input" is cut to FAULT_AT bytes, once the tool has it open
 *   grow         it gains a byte then
 *   overwrite    its first byte is written again then
 *
 * With NO_NAMELESS_FILES set, the file system has no O_TMPFILE. With MANY_CPUS set, the machine has
 * 64 and no quota. */
#include "tetro.h"
#include "tool/io/mapping.h"
#include "tool/io/system.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint64_t fault_at(void) {
    const char *const text = getenv("FAULT_AT");
    return text ? strtoull(text, NULL, 10) : 0;
}

static bool fires(const char *name, bool due) {
    const char *const fault = getenv("FAULT");
    if (!due || !fault || strcmp(fault, name) != 0) {
        return false;
    }
    close(creat("fired", 0666));
    return true;
}

static _Atomic uint64_t allocations;
#define ALLOCATION_FAILS() fires("allocation", ++allocations == fault_at())
#define THREAD_FAILS() fires("threads", true)
#include "wrappers.h"

static int fail_with(int error) {
    errno = error;
    return -1;
}

static void change_input(int opened) {
    struct stat input;
    struct stat status;
    if (stat("input", &input) != 0 || fstat(opened, &status) != 0 ||
        input.st_ino != status.st_ino) {
        return;
    }
    if (fires("shrink", true) && truncate("input", (off_t)fault_at()) != 0) {
        abort();
    }
    const bool grows = fires("grow", true);
    if (grows || fires("overwrite", true)) {
        const int fd = open("input", O_WRONLY | (grows ? O_APPEND : 0));
        if (pwrite(fd, grows ? "\n" : "4", 1, 0) != 1 || close(fd) != 0 || unsetenv("FAULT") != 0) {
            abort();
        }
    }
}

/* Returns false if the call is interrupted. */
static bool stutter(size_t *size) {
    static _Atomic size_t all_calls;
    if (!fires("stutter", true)) {
        return true;
    }
    const size_t calls = ++all_calls;
    *size = *size < calls % 97 + 1 ? *size : calls % 97 + 1;
    return calls % 2 == 0;
}

WRAP(ssize_t, read, int fd, void *bytes, size_t size) {
    static _Atomic uint64_t total;
    change_input(fd);
    if (fires("read", total >= fault_at())) {
        return fail_with(EIO);
    }
    const ssize_t result = stutter(&size) ? __real_read(fd, bytes, size) : fail_with(EINTR);
    total += result > 0 ? (uint64_t)result : 0;
    return result;
}

WRAP(ssize_t, write, int fd, const void *bytes, size_t size) {
    static _Atomic uint64_t total;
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

WRAP(int, syncfs, int fd) {
    return fires("fsync", true) ? fail_with(EIO) : __real_syncfs(fd);
}

WRAP(int, rename, const char *from, const char *to) {
    static _Atomic uint64_t calls;
    const bool due = ++calls == fault_at();
    if (fires("kill", due) || fires("terminate", due)) {
        raise(fires("kill", true) ? SIGKILL : SIGTERM);
    }
    return __real_rename(from, to);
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

WRAP(Mapping *, mapping_open, int fd, uint64_t size) {
    Mapping *const mapping = __real_mapping_open(fd, size);
    change_input(fd);
    return mapping;
}
