#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "tool/io/mapping.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* The fault may come on any of the library's threads, so the handler searches them all. */
enum { MOST_MAPPINGS = 64 };
static Mapping mappings[MOST_MAPPINGS];
static uint64_t largest_size;

static void system_release_pages(const void *pages, size_t size) {
    (void)madvise((void *)pages, size, MADV_DONTNEED);
}

static bool system_zero_pages(const void *pages, size_t size) {
    const int flags = MAP_FIXED | MAP_PRIVATE | MAP_ANON;
    return mmap((void *)pages, size, PROT_READ, flags, -1, 0) != MAP_FAILED;
}

/* Touching a page that the file has lost raises SIGBUS. Zeros let the reader go on to a place
 * where it can stop in order. */
static void on_bus_error(int signal_number, siginfo_t *info, void *context) {
    (void)context;
    for (Mapping *mapping = mappings; mapping < mappings + MOST_MAPPINGS; mapping++) {
        const uint8_t *const bytes = mapping->bytes;
        const size_t size = mapping->size;
        if ((uintptr_t)info->si_addr - (uintptr_t)bytes < size && bytes == mapping->bytes) {
            mapping->lost_pages = true;
            if (system_zero_pages(bytes, size)) {
                return;
            }
        }
    }
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* Under a cap on address space, a large mapping would take what the buffers need. */
static void prepare(void) {
    const struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO};
    struct rlimit limit;
    if (sigaction(SIGBUS, &action, NULL) == 0 && getrlimit(RLIMIT_AS, &limit) == 0) {
        largest_size = limit.rlim_cur == RLIM_INFINITY ? SIZE_MAX / 8 : limit.rlim_cur / 16;
    }
}

Mapping *mapping_open(int fd, uint64_t size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    void *const bytes =
        size < largest_size ? mmap(NULL, (size_t)size, PROT_READ, MAP_SHARED, fd, 0) : MAP_FAILED;
    if (bytes == MAP_FAILED) {
        return NULL;
    }
    for (Mapping *mapping = mappings; mapping < mappings + MOST_MAPPINGS; mapping++) {
        const uint8_t *unused = NULL;
        if (atomic_compare_exchange_strong(&mapping->bytes, &unused, bytes)) {
            mapping->lost_pages = false;
            mapping->released = 0;
            mapping->size = (size_t)size;
            return mapping;
        }
    }
    munmap(bytes, (size_t)size);
    return NULL;
}

/* Each release interrupts the other threads, so they are few. */
void mapping_release_before(Mapping *mapping, uint64_t offset) {
    enum { STEP = 8 << 20 };
    const size_t end = (size_t)(offset - offset % STEP);
    if (end > mapping->released) {
        system_release_pages(mapping->bytes + mapping->released, end - mapping->released);
        mapping->released = end;
    }
}

void mapping_close(Mapping *mapping) {
    const size_t size = atomic_exchange(&mapping->size, 0);
    munmap((void *)atomic_exchange(&mapping->bytes, NULL), size);
}
