/* musl gives each thread a stack of 128 KiB, and hosts call the library on such threads. */
#include "support.h"

#include <pthread.h>

/* Half of musl's stack, since the host's own frames need room too. glibc on AArch64 allows no less
 * than 128 KiB, and a sanitizer makes frames larger. */
#if defined(__aarch64__) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { STACK_BYTES = 128 << 10 };
#else
enum { STACK_BYTES = 64 << 10 };
#endif

/* A failed check must not leave its thread, so the thread only counts. */
typedef struct {
    tetro_isa isa;
    tetro_engine engine;
    int64_t total; /* of the sums that the calls found */
    size_t failures;
} Calls;

static int add_sum(void *context, const tetro_event *event) {
    Calls *const calls = context;
    calls->total += event->kind == TETRO_EVENT_RESULT ? event->result.sum : 0;
    return 0;
}

static tetro_solver *new_solver(const Calls *calls, tetro_layout layout) {
    tetro_options options = TETRO_OPTIONS_INIT;
    options.flags = TETRO_FIND_PLACE | TETRO_KEEP_GOING;
    options.isa = (int32_t)calls->isa;
    options.engine = (int32_t)calls->engine;
    options.layout = (int32_t)layout;
    tetro_solver *solver = NULL;
    (void)tetro_solver_new(&options, &solver);
    return solver;
}

static tetro_input input_of(const char *text) {
    return (tetro_input){.data = text, .size = strlen(text)};
}

/* Each text has one good grid, whose sum is 10. */
static void solve_texts(Calls *calls) {
    static const struct {
        tetro_layout layout;
        tetro_status status;
        const char *text;
    } cases[] = {
        {TETRO_LAYOUT_ROWS, TETRO_BAD_DATA, "1 4\n1 x 3 4\n1 4\n1 2 3 4\n"},
        {TETRO_LAYOUT_TOKENS, TETRO_OK, "2 2 -100000 2 100004 4\n"},
        {TETRO_LAYOUT_BARE, TETRO_OK, "A title\n,a,b\nx,1,2\ny,3,4\n"},
        {TETRO_LAYOUT_BLOCKS, TETRO_BAD_DATA, "x\n\n1 2\n3 4\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tetro_solver *const solver = new_solver(calls, cases[i].layout);
        const char *const text = cases[i].text;
        calls->failures +=
            tetro_solve_buffer(solver, text, strlen(text), add_sum, calls) != cases[i].status;
        tetro_solver_free(solver);
    }
}

/* The grid and each grid of the stack have a sum of 10. */
static void solve_arrays(Calls *calls, tetro_solver *solver) {
    static const double large[40][100] = {{1, 2, 3, 4}};
    static const int16_t small[2][2][2] = {{{1, 2}, {3, 4}}, {{4, 3}, {2, 1}}};
    const tetro_grid grid = tetro_dense_grid(large, TETRO_FLOAT64, 40, 100);
    const tetro_grid first = tetro_dense_grid(small, TETRO_INT16, 2, 2);
    tetro_result result = {0};
    int64_t sums[2] = {0};
    calls->failures += tetro_solve_grid(solver, &grid, &result) != TETRO_OK;
    calls->failures += tetro_solve_stack(solver, &first, 2, sizeof small[0], sums) != TETRO_OK;
    calls->total += result.sum + sums[0] + sums[1];
}

static void judge(Calls *calls, tetro_solver *solver) {
    const tetro_input test = input_of("4 4\n1 1 1 1\n1 1 1 1\n1 1 1 1\n1 1 1 1\n");
    const tetro_input output = input_of("5\n");
    const tetro_input answer = input_of("4\n");
    const tetro_verdict *verdict = NULL;
    calls->failures += tetro_validate(solver, &test, NULL, NULL) != TETRO_OK;
    calls->failures += tetro_check(solver, &test, &output, &answer, NULL, &verdict) != TETRO_OK;
    calls->failures += tetro_compare(solver, &output, &answer, NULL, &verdict) != TETRO_OK;
}

static void *make_calls(void *context) {
    Calls *const calls = context;
    tetro_solver *const solver = new_solver(calls, TETRO_LAYOUT_ROWS);
    solve_texts(calls);
    solve_arrays(calls, solver);
    judge(calls, solver);
    tetro_solver_free(solver);
    return NULL;
}

TEST(api_runs_on_a_small_stack) {
    pthread_attr_t attributes;
    CHECK(pthread_attr_init(&attributes) == 0);
    CHECK(pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0);
    FOR_EACH_ISA(isa) {
        for (tetro_engine engine = TETRO_ENGINE_SIMD; engine <= TETRO_ENGINE_DFS; engine++) {
            Calls calls = {.isa = isa, .engine = engine};
            pthread_t thread;
            CHECK(pthread_create(&thread, &attributes, make_calls, &calls) == 0);
            CHECK(pthread_join(thread, NULL) == 0);
            CHECK(calls.failures == 0 && calls.total == 70);
        }
    }
    pthread_attr_destroy(&attributes);
}
