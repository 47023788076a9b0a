/* The library in a long-lived process: streams, threads, forks, and a system that fails. */
#include "support.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static Text input;
static Text expected;
static Text actual;

/* The batch makes a solver use each of its buffers: it has 16-bit and 32-bit cells, grids that span
 * chunks, a note and an error. */
static void make_batch(void) {
    text_clear(&input);
    text_printf(&input, "Title\n");
    for (size_t i = 0; i < 12; i++) {
        write_grid(&input, random_grid(draw_size(4, 40), draw_size(4, 300), i % 4 ? 1 : -5, 1000));
    }
    write_grid(&input, random_grid(5, 3000, 1, 1000));
    for (size_t i = 0; i < 400; i++) {
        write_grid(&input, random_grid(4, 4, 1, 1000));
    }
    text_printf(&input, "4 4\nbad\n");
    transcribe(&(Way){0}, input.bytes, input.size, &expected);
    CHECK_CONTAINS(expected.bytes, "\n414@");
}

TEST(process_gets_the_same_from_every_engine_with_the_shipped_tuning) {
    text_clear(&input);
    text_clear(&expected);
    static const size_t shapes[][2] = {{500, 500}, {4, 4}, {12, 40000}, {9000, 7}};
    for (size_t i = 0, line = 1; i < COUNT_OF(shapes); line += 1 + shapes[i++][0]) {
        const TestGrid grid = random_grid(shapes[i][0], shapes[i][1], 1, 1000);
        write_grid(&input, grid);
        write_expected(&expected, i + 1, line, grid);
    }
    text_printf(&expected, "end: no error\n");
    for (uint32_t round = 0; round < 10; round++) {
        const int32_t engine = round < 8 ? TETRO_ENGINE_SIMD : (int32_t)round - 7;
        const Way way = {{.flags = TETRO_FIND_PLACE, .threads = 1 + round / 2, .engine = engine},
                         .read_bytes = round % 2 * input.size};
        limit_threads(UINT64_MAX);
        transcribe(&way, input.bytes, input.size, &actual);
        CHECK_TEXT(actual.bytes, expected.bytes);
        CHECK(threads_started() == way.options.threads - 1);
    }
}

TEST(process_handles_a_huge_line_between_shared_chunks) {
    text_clear(&input);
    write_grid(&input, random_grid(800, 800, 1, 9));
    write_grid(&input, random_grid(5, 500000, 100000000, 100000000));
    write_grid(&input, random_grid(800, 800, 1, 9));
    for (size_t read_bytes = 0; read_bytes <= input.size; read_bytes += input.size) {
        transcribe(&(Way){{.threads = 3}, 100000, read_bytes, 0}, input.bytes, input.size, &actual);
        CHECK_TEXT(actual.bytes,
                   "1@1 800x800 = 36\n2@802 5x500000 = 400000000\n3@808 800x800 = 36\n"
                   "end: no error\n");
    }
}

TEST(process_starts_no_thread_for_small_input) {
    make_batch();
    transcribe(&(Way){.options = {.threads = 4}}, input.bytes, input.size, &actual);
    CHECK_TEXT(actual.bytes, expected.bytes);
    CHECK(threads_started() == 0);
}

TEST(process_carries_on_without_threads_that_cannot_start) {
    make_batch();
    for (uint64_t allowed = 0; allowed < 3; allowed++) {
        const Way way = {{.threads = 4}, .chunk_bytes = 5000};
        limit_threads(allowed);
        transcribe(&way, input.bytes, input.size, &actual);
        CHECK_TEXT(actual.bytes, expected.bytes);
        CHECK(threads_started() == allowed);

        const tetro_grid grid =
            tetro_dense_grid(random_grid(900, 50, 7, 7).cells, TETRO_INT32, 900, 50);
        tetro_solver *const solver = solver_for(&way);
        tetro_result result;
        limit_threads(allowed);
        CHECK(tetro_solve_grid(solver, &grid, &result) == TETRO_OK && result.sum == 28);
        tetro_solver_free(solver);
    }
}

TEST(process_allocates_nothing_once_warm) {
    make_batch();
    const tetro_grid grid = tetro_dense_grid(random_grid(99, 99, -9, 9).cells, TETRO_INT32, 99, 99);
    for (uint32_t round = 0; round < 4; round++) {
        const Way way = {{.flags = round % 2}, round / 2 * 9000UL, round % 2 * 70000UL, 0};
        tetro_solver *const solver = solver_for(&way);
        for (size_t pass = 0; pass < 4; pass++) {
            tetro_result result;
            fail_allocation(0);
            CHECK(transcribe_with(solver, &way, input.bytes, input.size, &actual) ==
                  TETRO_BAD_DATA);
            CHECK(tetro_solve_grid(solver, &grid, &result) == TETRO_OK);
            CHECK((allocations() > 0) == (pass == 0));
        }
        tetro_solver_free(solver);
    }
}

static void fail_each_allocation(const Way *way) {
    for (uint64_t number = 1;; number++) {
        fail_allocation(number);
        tetro_solver *const solver = solver_for(way);
        const tetro_status status = transcribe_with(solver, way, input.bytes, input.size, &actual);
        const bool failed = allocations() >= number;
        fail_allocation(0);
        if (status == TETRO_NO_MEMORY) {
            CHECK(strncmp(actual.bytes, expected.bytes,
                          actual.size - strlen("end: out of memory\n")) == 0);
            if (solver) {
                transcribe_with(solver, way, input.bytes, input.size, &actual);
            }
        }
        /* The solver may recover by a slower path, and then every answer must still be right. */
        CHECK_TEXT(solver ? actual.bytes : expected.bytes, expected.bytes);
        tetro_solver_free(solver);
        if (!failed) {
            CHECK(number > 8);
            return;
        }
    }
}

TEST(process_survives_each_failed_allocation) {
    make_batch();
    fail_each_allocation(&(Way){0});
    fail_each_allocation(&(Way){.chunk_bytes = 3000, .read_bytes = 3000});
    fail_each_allocation(&(Way){{.threads = 2}, .chunk_bytes = 30000});

    text_clear(&input);
    text_append(&input, "\xFF\xFE", 2);
    for (const char *at = "2 2\n1 2\n3 4\n2 2\n1 -2\n3 4\n"; *at; at++) {
        text_append(&input, (const char[]){*at, 0}, 2);
    }
    text_clear(&expected);
    text_printf(&expected, "1@1 2x2 = 10\n2@4 2x2 = 6\nend: no error\n");
    fail_each_allocation(&(Way){{.engine = TETRO_ENGINE_DFS}, .chunk_bytes = 8});
}

static void *solve_alone(void *transcript) {
    transcribe(&(Way){{.threads = 2}, .chunk_bytes = 4000}, input.bytes, input.size, transcript);
    return NULL;
}

TEST(process_solvers_are_independent_across_threads) {
    static Text transcripts[4];
    pthread_t threads[4];
    make_batch();
    for (size_t i = 0; i < 4; i++) {
        CHECK(pthread_create(&threads[i], NULL, solve_alone, &transcripts[i]) == 0);
    }
    for (size_t i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
    }
    for (size_t i = 0; i < 4; i++) {
        CHECK_TEXT(transcripts[i].bytes, expected.bytes);
    }
}

TEST(process_solver_works_in_the_child_of_a_fork) {
    make_batch();
    const Way way = {{.threads = 3}, .chunk_bytes = 4000};
    tetro_solver *const solver = solver_for(&way);
    transcribe_with(solver, &way, input.bytes, input.size, &actual);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        transcribe_with(solver, &way, input.bytes, input.size, &actual);
        _exit(strcmp(actual.bytes, expected.bytes) != 0 || threads_started() != 4);
    }
    int status = -1;
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    tetro_solver_free(solver);
}

/* A peer that sends each grid only when it has the answer to the one before. */
typedef struct {
    const char *grid;
    size_t sent; /* bytes of the current grid */
    uint64_t grids_sent;
    uint64_t answers;
    uint64_t cancel_at;
    uint64_t offset;
    bool misused;
    pthread_t caller;
} Peer;

static ptrdiff_t peer_send(void *context, void *buffer, size_t capacity, int may_wait) {
    Peer *const peer = context;
    peer->misused |= !pthread_equal(peer->caller, pthread_self());
    if (peer->sent == 0 && peer->answers < peer->grids_sent) {
        peer->misused |= may_wait;
        return may_wait ? TETRO_READ_ERROR : TETRO_READ_AGAIN;
    }
    if (peer->grids_sent == 20) {
        return TETRO_READ_ERROR;
    }
    const size_t size = MIN(capacity, strlen(peer->grid) - peer->sent);
    memcpy(buffer, peer->grid + peer->sent, size);
    peer->sent = (peer->sent + size) % strlen(peer->grid);
    peer->grids_sent += peer->sent == 0;
    return (ptrdiff_t)size;
}

static int peer_receive(void *context, const tetro_event *event) {
    Peer *const peer = context;
    peer->misused |= !pthread_equal(peer->caller, pthread_self());
    if (event->kind == TETRO_EVENT_PROGRESS) {
        peer->misused |= event->offset < peer->offset;
        peer->offset = event->offset;
    }
    peer->answers += event->kind == TETRO_EVENT_RESULT && event->result.sum == 18;
    return peer->answers == peer->cancel_at;
}

TEST(process_answers_each_grid_before_it_waits_for_the_next) {
    static const char *const grids[] = {"2 3\n1 2 3\n4 5 6\n", "2 3\r1 2 3\r4 5 6\r"};
    for (uint32_t round = 0; round < 48; round++) {
        const bool cancels = round % 3 == 0;
        Peer peer = {grids[round % 2], .cancel_at = cancels ? 7 : 99, .caller = pthread_self()};
        tetro_solver *const solver =
            solver_for(&(Way){{.threads = 1 + round / 16}, .chunk_bytes = 1 + round % 16});
        const tetro_status status =
            tetro_solve_stream(solver, peer_send, &peer, peer_receive, &peer);
        tetro_solver_free(solver);
        CHECK(status == (cancels ? TETRO_CANCELLED : TETRO_READ_FAILED));
        CHECK(!peer.misused && peer.answers == (cancels ? 7 : 20));
        CHECK(cancels || peer.offset == 20 * strlen(peer.grid));
    }
}
