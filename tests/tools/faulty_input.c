/* Linked into the tool, to make reading go wrong. FAULT and FAULT_AT work as in faulty.c.
 *
 *   read         fails once FAULT_AT bytes have been read
 *   shrink       the file "input" is cut to FAULT_AT bytes, once the tool has it open
 *   grow         it gains a byte then
 *   overwrite    its first byte is written again then
 *   slow_read    each read by offset takes 10 ms
 *   slow_release each release of mapped pages takes 40 ms
 *   no_release   mapped pages are never released
 *
 * With NO_MAPPING set, every file is read, even where a mapping would be faster. CACHED_IN makes
 * the counts of page faults say that the file is in "small_pages", in "large_pages" or on "disk";
 * the file "mapped" then appears if the tool chose to map it. */
#include "faulty.h"
#include "lib/core/compiler.h"
#include "tool/io/mapping.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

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

/* Returns false, with errno set, if the read is to fail. The tool's look at a file's signature
 * comes before it starts on the file, and so changes nothing. */
static bool may_read_at(int fd, size_t *size, off_t offset) {
    if (offset > 0) {
        change_input(fd);
    }
    if (fires("slow_read", true)) {
        poll(NULL, 0, 10);
    }
    if (fires("read", (uint64_t)offset + *size > fault_at())) {
        *size = (size_t)(fault_at() - MIN(fault_at(), (uint64_t)offset));
        errno = EIO;
        return *size > 0;
    }
    return stutter(size) || fail_with(EINTR) == 0;
}

#ifdef __GLIBC__
WRAP(ssize_t, pread64, int fd, void *bytes, size_t size, off_t offset) {
    return may_read_at(fd, &size, offset) ? __real_pread64(fd, bytes, size, offset) : -1;
}
#else
WRAP(ssize_t, pread, int fd, void *bytes, size_t size, off_t offset) {
    return may_read_at(fd, &size, offset) ? __real_pread(fd, bytes, size, offset) : -1;
}
#endif

WRAP(int, madvise, void *address, size_t size, int advice) {
    if (fires("slow_release", advice == MADV_DONTNEED)) {
        poll(NULL, 0, 40);
    }
    return fires("no_release", advice == MADV_DONTNEED) ? 0 : __real_madvise(address, size, advice);
}

WRAP(int, getrusage, int who, struct rusage *usage) {
    static _Atomic long calls;
    const int result = __real_getrusage(who, usage);
    const char *const place = getenv("CACHED_IN");
    if (place) {
        const long call = ++calls;
        usage->ru_minflt = strcmp(place, "large_pages") == 0 ? call : 32 * call;
        usage->ru_majflt = strcmp(place, "disk") == 0 ? call : 0;
    }
    return result;
}

WRAP(Mapping *, mapping_open, int fd, uint64_t size, bool other_threads_busy) {
    Mapping *const mapping =
        getenv("NO_MAPPING") ? NULL : __real_mapping_open(fd, size, other_threads_busy);
    if (mapping) {
        change_input(fd);
    }
    if (mapping && getenv("CACHED_IN")) {
        close(creat("mapped", 0666));
    }
    return mapping;
}
