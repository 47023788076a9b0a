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

/* A random number between these bounds, both included. Each test starts from the run's seed. */
int64_t draw(int64_t least, int64_t greatest);
size_t draw_size(size_t least, size_t greatest);

/* Copies the bytes to lie right before an unreadable page, or right after one, so that a read past
 * that end crashes. Each call replaces the last copy. */
const void *guarded_copy(const void *bytes, size_t size, bool guard_after);

/* Counts allocations afresh, and makes the one with this number (from 1) fail. 0 fails none. */
void fail_allocation(uint64_t number);
uint64_t allocations(void);

/* Lets only this many more threads start. A test begins with the limit in TETRO_TEST_THREADS. */
void limit_threads(uint64_t count);
uint64_t threads_started(void);

#endif
