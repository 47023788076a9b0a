/* Decides whether a file is faster to map or to read, and maps it. It also catches the SIGBUS that
 * comes if a mapped file shrinks. */
#include "tool/io/mapping.h"

#include "lib/core/clock.h"
#include "lib/core/compiler.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* SIGBUS may come on any thread, so its handler searches every mapping. There is room for one on
 * each of the most threads that the tool starts. */
enum { MOST_MAPPINGS = 64 };
static Mapping mappings[MOST_MAPPINGS];
static uint64_t largest_size;
static struct sigaction earlier_action;

/* Touching a page that the file has lost raises SIGBUS. The handler maps zeros in the file's place,
 * so that the reader can go on until it checks `lost_pages` and stops cleanly. */
static void on_bus_error(int signal_number, siginfo_t *info, void *context) {
    (void)context;
    for (Mapping *mapping = mappings; mapping < mappings + MOST_MAPPINGS; mapping++) {
        const uint8_t *const bytes = mapping->bytes;
        const size_t size = mapping->size;
        if ((uintptr_t)info->si_addr - (uintptr_t)bytes < size && bytes == mapping->bytes) {
            mapping->lost_pages = true;
            const int zeros = MAP_FIXED | MAP_PRIVATE | MAP_ANON;
            if (mmap((void *)bytes, size, PROT_READ, zeros, -1, 0) != MAP_FAILED) {
                return;
            }
        }
    }
    sigaction(signal_number, &earlier_action, NULL);
    raise(signal_number);
}

/* Installs the handler, and limits a mapping to a small share of the address space. Where that
 * space is capped, a large mapping would leave none for the buffers. */
static void prepare(void) {
    const struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO};
    struct rlimit limit;
    if (sigaction(SIGBUS, &action, &earlier_action) == 0 && getrlimit(RLIMIT_AS, &limit) == 0) {
        largest_size =
            limit.rlim_cur == RLIM_INFINITY ? SIZE_MAX / 8 : (uint64_t)limit.rlim_cur / 16;
    }
}

/* Returns null if the file cannot be mapped. */
static Mapping *map_file(int fd, uint64_t size) {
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
            mapping->size = (size_t)size;
            return mapping;
        }
    }
    munmap(bytes, (size_t)size);
    return NULL;
}

#ifndef RUSAGE_THREAD
#define RUSAGE_THREAD RUSAGE_SELF
#endif

/* The cost of mapping depends on whether the system has cached the file in pieces of 4 KiB or of up
 * to 2 MiB, and that of reading does not. Neither is always faster, so both are timed on a few
 * samples. The best time of each counts, since an interruption can only add to a time. */
static bool mapping_pays(const Mapping *mapping, int fd) {
    enum { SAMPLES = 3, SAMPLE_BYTES = 128 << 10, PAGE_BYTES = 4 << 10 };
    uint8_t copy[SAMPLE_BYTES / 4];
    double mapped = 1;
    double read = 1;
    for (size_t sample = 1; sample <= SAMPLES; sample++) {
        const size_t start = mapping->size / (SAMPLES + 1) / SAMPLE_BYTES * SAMPLE_BYTES * sample;
        struct rusage earlier = {0};
        (void)getrusage(RUSAGE_THREAD, &earlier);
        const double before = seconds_now();
        for (size_t at = 0; at < SAMPLE_BYTES; at += PAGE_BYTES) {
            (void)*(const volatile uint8_t *)(mapping->bytes + start + at);
        }
        /* If one page fault mapped the whole sample, the pieces are large and mapping wins. A file
         * that is still on disk is mapped too, since threads that read side by side can confuse the
         * system's read-ahead. */
        struct rusage now = {0};
        (void)getrusage(RUSAGE_THREAD, &now);
        if (now.ru_minflt - earlier.ru_minflt == 1 || now.ru_majflt > earlier.ru_majflt) {
            return true;
        }
        mapping_release(mapping, start, SAMPLE_BYTES);
        const double between = seconds_now();
        for (size_t at = SAMPLE_BYTES; at < 2 * (size_t)SAMPLE_BYTES; at += sizeof copy) {
            (void)!pread(fd, copy, sizeof copy, (off_t)(start + at));
        }
        mapped = MIN(mapped, between - before);
        read = MIN(read, seconds_now() - between);
    }
    /* A short sample overstates the cost of mapping, because setting up and releasing pages are a
     * larger share of it. Allow 25% for that. */
    const double sample_surcharge = 1.25;
    return mapped < read * sample_surcharge;
}

/* A small file is faster to copy than to map. That holds up to a larger size if other threads are
 * at work, because mapping and unmapping stall them. Below SMALLEST_SAMPLED, the samples would cost
 * more than the right choice could save. */
Mapping *mapping_open(int fd, uint64_t size, bool other_threads_busy) {
    enum { SMALLEST_ALONE = 256 << 10, SMALLEST_SAMPLED = 4 << 20 };
    const uint64_t smallest = other_threads_busy ? SMALLEST_SAMPLED : SMALLEST_ALONE;
    if (size < smallest || lseek(fd, 0, SEEK_CUR) != 0) {
        return NULL;
    }
    Mapping *const mapping = map_file(fd, size);
    if (mapping && size >= SMALLEST_SAMPLED && !mapping_pays(mapping, fd)) {
        mapping_close(mapping);
        return NULL;
    }
    return mapping;
}

void mapping_release(const Mapping *mapping, size_t offset, size_t size) {
    (void)madvise((void *)(mapping->bytes + offset), size, MADV_DONTNEED);
}

void mapping_close(Mapping *mapping) {
    const size_t size = atomic_exchange(&mapping->size, 0);
    munmap((void *)atomic_exchange(&mapping->bytes, NULL), size);
}
