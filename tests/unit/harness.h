/* A small test harness. TEST(name) { ... } registers itself; a failed check ends that test. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "tool/gen/generator.h"

#include <string.h>

void register_test(const char *name, void (*run)(void));

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void) {                               \
        register_test(#name, name);                                                                \
    }                                                                                              \
    static void name(void)

PRINTF_LIKE(3) _Noreturn void fail_test(const char *file, int line, const char *format, ...);

#define CHECK_THAT(condition, ...)                                                                 \
    ((condition) ? (void)0 : fail_test(__FILE__, __LINE__, __VA_ARGS__))
#define CHECK(condition) CHECK_THAT(condition, "%s", #condition)

/* From the run's seed, which restarts for each test. Both ends are included. */
int64_t draw(int64_t least, int64_t greatest);
size_t draw_size(size_t least, size_t greatest);

/* A copy of the bytes that touches an unreadable page, before it or after it. Each call replaces
 * the last copy. */
const void *guarded_copy(const void *bytes, size_t size, bool guard_after);

/* Counts the library's allocations from now on, and fails the one with this number (from 1). */
void fail_allocation(uint64_t number);
uint64_t allocations(void);

/* Lets only so many more threads start. Tests begin with TETRO_TEST_THREADS, or no limit. */
void limit_threads(uint64_t count);
uint64_t threads_started(void);

#endif
