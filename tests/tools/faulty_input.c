/* The faults of reading, named as in faulty.c.
 *
 *   read         fails once FAULT_AT bytes have been read
 *   shrink       the file "input" is cut to FAULT_AT bytes, once the tool has it open
 *   grow         it gains a byte then
 *   overwrite    its first byte is written again then */
#include "faulty.h"
#include "tool/io/mapping.h"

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

WRAP(Mapping *, mapping_open, int fd, uint64_t size) {
    Mapping *const mapping = __real_mapping_open(fd, size);
    change_input(fd);
    return mapping;
}
