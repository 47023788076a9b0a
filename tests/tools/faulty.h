/* Helpers for the files that inject faults into the tool. faulty.c says how to ask for one. */
#ifndef TESTS_FAULTY_H
#define TESTS_FAULTY_H

#include "wrap.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static inline uint64_t fault_at(void) {
    const char *const text = getenv("FAULT_AT");
    return text ? strtoull(text, NULL, 10) : 0;
}

/* Returns true, and creates the file "fired", if FAULT has this name and `due` is true. */
static inline bool fires(const char *name, bool due) {
    const char *const fault = getenv("FAULT");
    if (!due || !fault || strcmp(fault, name) != 0) {
        return false;
    }
    close(creat("fired", 0666));
    return true;
}

static inline int fail_with(int error) {
    errno = error;
    return -1;
}

/* Under the fault "stutter", shortens a read or a write, and returns false for every second one,
 * which is to fail with EINTR. */
static inline bool stutter(size_t *size) {
    static _Atomic size_t all_calls;
    if (!fires("stutter", true)) {
        return true;
    }
    const size_t calls = ++all_calls;
    *size = *size < calls % 97 + 1 ? *size : calls % 97 + 1;
    return calls % 2 == 0;
}

#endif
