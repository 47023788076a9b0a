/* Usage: unit [WORD...]   runs the tests with a WORD in their names. TETRO_TEST_SEED sets the seed.
 */
#include "harness.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
    const char *name;
    void (*run)(void);
} tests[256];
static size_t test_count;
static jmp_buf end_of_test;
static Random numbers;

void register_test(const char *name, void (*run)(void)) {
    tests[test_count].name = name;
    tests[test_count++].run = run;
}

void fail_test(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("%s:%d: ", file, line);
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
    longjmp(end_of_test, 1);
}

int64_t draw(int64_t least, int64_t greatest) {
    return least + (int64_t)random_below(&numbers, (uint64_t)(greatest - least) + 1);
}

size_t draw_size(size_t least, size_t greatest) {
    return (size_t)draw((int64_t)least, (int64_t)greatest);
}

const void *guarded_copy(const void *bytes, size_t size, bool guard_after) {
    enum { GUARD = 64 << 10, ROOM = 16 << 20 };
    static uint8_t *room;
    if (!room) {
        const int zeros = open("/dev/zero", O_RDONLY);
        uint8_t *const pages = mmap(NULL, ROOM + 2 * GUARD, PROT_NONE, MAP_PRIVATE, zeros, 0);
        close(zeros);
        CHECK(pages != MAP_FAILED && mprotect(pages + GUARD, ROOM, PROT_READ | PROT_WRITE) == 0);
        room = pages + GUARD;
    }
    CHECK(size <= ROOM);
    return memcpy(guard_after ? room + ROOM - size : room, bytes, size);
}

/* ---- Failures on demand. The library's calls are sent here. ---- */

static _Atomic uint64_t allocation_count;
static _Atomic uint64_t failing_allocation;
static _Atomic uint64_t thread_count;
static _Atomic uint64_t thread_limit;

void fail_allocation(uint64_t number) {
    allocation_count = 0;
    failing_allocation = number;
}

uint64_t allocations(void) {
    return allocation_count;
}

void limit_threads(uint64_t count) {
    thread_count = 0;
    thread_limit = count;
}

uint64_t threads_started(void) {
    return thread_count;
}

#define ALLOCATION_FAILS() (++allocation_count == failing_allocation)
#define THREAD_FAILS() (thread_count >= thread_limit || ++thread_count == 0)
#include "../tools/wrappers.h"

static bool passes(void (*run)(void)) {
    if (setjmp(end_of_test) != 0) {
        return false;
    }
    run();
    return true;
}

static bool has_any(const char *name, char *const *words) {
    while (*words && !strstr(name, *words)) {
        words++;
    }
    return *words != NULL;
}

int main(int argc, char **argv) {
    const char *const seed_text = getenv("TETRO_TEST_SEED");
    const uint64_t seed = seed_text ? strtoull(seed_text, NULL, 10) : 14500;
    const char *const threads_text = getenv("TETRO_TEST_THREADS");
    const uint64_t threads = threads_text ? strtoull(threads_text, NULL, 10) : UINT64_MAX;
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("seed %" PRIu64 "; instruction sets:", seed);
    for (tetro_isa isa = TETRO_ISA_SCALAR; tetro_isa_name(isa); isa++) {
        printf(tetro_isa_available(isa) ? " %s" : " (not %s)", tetro_isa_name(isa));
    }
    printf("\n");

    size_t passed = 0;
    size_t failed = 0;
    for (size_t i = 0; i < test_count; i++) {
        if (argc > 1 && !has_any(tests[i].name, argv + 1)) {
            continue;
        }
        numbers = (Random){seed};
        fail_allocation(0);
        limit_threads(threads);
        if (passes(tests[i].run)) {
            passed++;
        } else {
            printf("FAILED %s\n", tests[i].name);
            failed++;
        }
    }
    printf("unit: %zu passed, %zu failed\n", passed, failed);
    return failed > 0 || passed == 0;
}
