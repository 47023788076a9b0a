/* The main program of the unit tests.
 *
 * Usage: unit [WORD...]   runs the tests with a WORD in their names, or all of them.
 * TETRO_TEST_SEED sets the seed, and TEST_JOBS how many processes share the tests. */
#include "harness.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *name;
    void (*run)(void);
} Test;

static Test tests[1024];
static size_t test_count;
static jmp_buf end_of_test;
static Random numbers;

void register_test(const char *name, void (*run)(void)) {
    if (test_count == COUNT_OF(tests)) {
        abort();
    }
    tests[test_count++] = (Test){name, run};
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
        uint8_t *const pages =
            mmap(NULL, ROOM + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
        CHECK(pages != MAP_FAILED && mprotect(pages + GUARD, ROOM, PROT_READ | PROT_WRITE) == 0);
        room = pages + GUARD;
    }
    CHECK(size <= ROOM);
    return memcpy(guard_after ? room + ROOM - size : room, bytes, size);
}

/* ---- Making malloc and pthread_create fail on demand ---- */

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

static bool count_thread(void) {
    const bool allowed = thread_count < thread_limit;
    thread_count += allowed;
    return allowed;
}

#define ALLOCATION_FAILS() (++allocation_count == failing_allocation)
#define THREAD_FAILS() (!count_thread())
#include "../tools/wrappers.h"

/* ---- Running ---- */

/* What the processes of a run share. */
typedef struct {
    uint64_t seed;
    uint64_t thread_limit;
    _Atomic size_t next_test;
    _Atomic size_t passed;
} Run;

static bool passes(void (*run)(void)) {
    if (setjmp(end_of_test) != 0) {
        return false;
    }
    run();
    return true;
}

static void take_tests(Run *run) {
    for (size_t index = run->next_test++; index < test_count; index = run->next_test++) {
        numbers = (Random){run->seed};
        fail_allocation(0);
        limit_threads(run->thread_limit);
        if (passes(tests[index].run)) {
            run->passed++;
        } else {
            printf("FAILED %s\n", tests[index].name);
        }
    }
}

/* Returns false if a process ended badly, as it does when a sanitizer has found something. */
static bool share_tests(Run *run, uint64_t jobs) {
    for (uint64_t job = 0; job < jobs; job++) {
        if (fork() == 0) {
            take_tests(run);
            exit(0);
        }
    }
    bool clean = true;
    for (int status = 0; wait(&status) > 0;) {
        if (status != 0) {
            printf("a process ended with status %#x; TEST_JOBS=1 runs all in one\n",
                   (unsigned)status);
            clean = false;
        }
    }
    return clean;
}

/* Keeps the tests with one of the words in their names. Returns false if no name has a word, since
 * a renamed test would otherwise drop out of a check unnoticed. */
static bool keep_named(char *const *words) {
    size_t kept = 0;
    bool wanted[COUNT_OF(tests)] = {false};
    for (; *words; words++) {
        bool found = false;
        for (size_t index = 0; index < test_count; index++) {
            if (strstr(tests[index].name, *words)) {
                found = wanted[index] = true;
            }
        }
        if (!found) {
            printf("no test has %s in its name\n", *words);
            return false;
        }
    }
    for (size_t index = 0; index < test_count; index++) {
        if (wanted[index]) {
            tests[kept++] = tests[index];
        }
    }
    test_count = kept;
    return true;
}

static uint64_t setting(const char *name, uint64_t otherwise) {
    const char *const text = getenv(name);
    return text && text[0] ? strtoull(text, NULL, 10) : otherwise;
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    Run *const run = mmap(NULL, sizeof *run, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    if (run == MAP_FAILED || (argc > 1 && !keep_named(argv + 1))) {
        return 2;
    }
    run->seed = setting("TETRO_TEST_SEED", 14500);
    run->thread_limit = setting("TETRO_TEST_THREADS", UINT64_MAX);
    printf("seed %" PRIu64 "; instruction sets:", run->seed);
    for (tetro_isa isa = TETRO_ISA_SCALAR; tetro_isa_name(isa); isa++) {
        printf(tetro_isa_available(isa) ? " %s" : " (not %s)", tetro_isa_name(isa));
    }
    printf("\n");

    const uint64_t jobs = setting("TEST_JOBS", 1);
    bool clean = true;
    if (jobs > 1) {
        clean = share_tests(run, jobs);
    } else {
        take_tests(run);
    }
    const size_t passed = run->passed;
    printf("unit: %zu passed, %zu failed\n", passed, test_count - passed);
    return !clean || passed < test_count || passed == 0;
}
