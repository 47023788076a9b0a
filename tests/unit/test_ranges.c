/* Byte ranges: the parts of a file or a buffer that the threads read for themselves. Wherever a
 * range starts or ends, the events must be those of one thread reading a stream. */
#include "support.h"

#include "lib/input/cutter.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static Text input;

/* A temporary file, with the input at offset `before` and positioned there. Each call closes the
 * last such file. */
static int file_of_input(size_t before) {
    static FILE *file;
    if (file) {
        fclose(file);
    }
    file = tmpfile();
    CHECK(file &&
          pwrite(fileno(file), input.bytes, input.size, (off_t)before) == (ssize_t)input.size);
    CHECK(lseek(fileno(file), (off_t)before, SEEK_SET) == (off_t)before);
    return fileno(file);
}

typedef struct {
    uint64_t digest; /* of every event but progress */
    uint64_t results;
    uint64_t errors;
    uint64_t offset;
    bool went_back;
    void (*after_first_result)(int fd);
    int fd;
} Log;

static int log_event(void *context, const tetro_event *event) {
    Log *const log = context;
    if (event->kind == TETRO_EVENT_PROGRESS) {
        log->went_back |= event->offset < log->offset;
        log->offset = event->offset;
        return 0;
    }
    const bool is_result = event->kind == TETRO_EVENT_RESULT;
    const tetro_result result = is_result ? event->result : (tetro_result){0};
    const tetro_error error = event->error ? *event->error : (tetro_error){.message = ""};
    char line[512];
    snprintf(line, sizeof line, "%d %" PRIu64 " %" PRId64 " %u,%u %" PRIu64 ":%" PRIu64 " %s",
             event->kind, event->line, result.sum, result.cells[0].row, result.cells[3].col,
             error.line, error.column, error.message);
    for (const char *at = line; *at; at++) {
        log->digest = (log->digest ^ (uint8_t)*at) * 0x100000001B3;
    }
    log->errors += event->kind == TETRO_EVENT_ERROR;
    log->results += is_result;
    if (is_result && log->results == 1 && log->after_first_result) {
        log->after_first_result(log->fd);
    }
    return 0;
}

/* Whether any thread has read a byte range of a file. */
static bool has_read_range(const tetro_solver *solver) {
    bool has_read = false;
    for (uint32_t i = 0; i < solver->threads; i++) {
        has_read |= solver->thread_states[i].range_bytes.capacity > 0;
    }
    return has_read;
}

/* ---- The edges of byte ranges ---- */

static void add_rows(size_t rows, size_t cols, const char *line_end) {
    for (size_t cell = 1; cell <= rows * cols; cell++) {
        text_printf(&input, "%" PRId64 "%s", draw(0, 40) ? draw(0, 1200) : draw(-99999, 99999),
                    cell % cols ? " " : line_end);
    }
}

/* Rows from a few bytes to many ranges long, with every kind of line end, and perhaps damage. */
static void make_text(tetro_layout layout) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    const size_t table_cols = draw_size(4, 30);
    for (size_t grids = draw_size(4, 12); grids > 0; grids--) {
        const char *const line_end = line_ends[draw(0, 2)];
        const size_t rows = draw_size(2, 9);
        const size_t own_cols = draw(0, 5) ? draw_size(2, 9) : draw_size(30, 150);
        const size_t cols = layout == TETRO_LAYOUT_BARE ? table_cols : own_cols;
        if (layout == TETRO_LAYOUT_BLOCKS) {
            text_printf(&input, "%s", line_end);
        } else if (layout != TETRO_LAYOUT_BARE) {
            text_printf(&input, "%zu %zu%s", rows, cols, line_end);
        }
        add_rows(rows, cols, line_end);
    }
    if (draw(0, 3) == 0) {
        input.bytes[draw_size(0, input.size - 1)] = "x\n\r "[draw(0, 3)];
    }
    input.size -= draw_size(0, 2); /* so the last line may have no end */
}

static void convert_to_utf16(void) {
    const size_t size = input.size;
    for (size_t i = 0; i < size + 2; i++) {
        text_append(&input, "", 1);
    }
    for (size_t i = size; i-- > 0;) {
        input.bytes[2 * i + 2] = input.bytes[i];
        input.bytes[2 * i + 3] = 0;
    }
    memcpy(input.bytes, "\xFF\xFE", 2);
}

static void add_array(size_t grids, size_t rows, size_t cols, size_t cell_size, bool fortran) {
    enum { DICTIONARY_BYTES = 118 };
    char dictionary[DICTIONARY_BYTES];
    snprintf(dictionary, sizeof dictionary,
             "{'descr': '<i%zu', 'fortran_order': %s, 'shape': (%zu, %zu, %zu), }", cell_size,
             fortran ? "True" : "False", grids, rows, cols);
    text_append(&input, BYTES("\x93NUMPY\1\0\x76\0"));
    text_printf(&input, "%-*s\n", DICTIONARY_BYTES - 1, dictionary);
}

static void make_arrays(void) {
    for (size_t arrays = draw_size(2, 5); arrays > 0; arrays--) {
        const size_t shape[] = {draw_size(1, 6), draw_size(2, 12), draw_size(2, 12)};
        const size_t cell_size = (size_t)1 << draw(0, 3);
        add_array(shape[0], shape[1], shape[2], cell_size, draw(0, 4) == 0);
        for (size_t cells = shape[0] * shape[1] * shape[2]; cells > 0; cells--) {
            const int64_t cell = draw(0, 2000) ? draw(-100, 100) : INT64_MAX;
            text_append(&input, &cell, cell_size);
        }
    }
    input.size -= draw(0, 3) ? 0 : draw_size(1, 100);
}

/* Returns whether any byte range was read. */
static bool check_against_one_thread(tetro_options options) {
    Log expected = {0};
    tetro_solver *solver = solver_for(&(Way){.options = options});
    const tetro_status status =
        tetro_solve_buffer(solver, input.bytes, input.size, log_event, &expected);
    tetro_solver_free(solver);

    options.threads = (uint32_t)draw(2, 4);
    const Way way = {options, .chunk_bytes = draw(0, 1) ? draw_size(1, 60) : draw_size(60, 600)};
    const size_t before = draw_size(0, 9);
    const int fd = file_of_input(before);
    solver = solver_for(&way);
    Log logs[2] = {0};
    const void *const bytes = guarded_copy(input.bytes, input.size, draw(0, 1));
    const tetro_status statuses[] = {
        tetro_solve_fd(solver, fd, log_event, &logs[0]),
        tetro_solve_buffer(solver, bytes, input.size, log_event, &logs[1])};
    const bool used_ranges = has_read_range(solver);
    tetro_solver_free(solver);
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        CHECK_THAT(statuses[i] == status && logs[i].digest == expected.digest && !logs[i].went_back,
                   "%s, chunks of %zu:\n%s", i ? "buffer" : "file", way.chunk_bytes, input.bytes);
        CHECK(status != TETRO_OK || logs[i].offset == expected.offset);
    }
    CHECK(status != TETRO_OK || lseek(fd, 0, SEEK_CUR) == (off_t)(before + input.size));
    return used_ranges;
}

TEST(ranges_give_the_same_wherever_their_edges_fall) {
    enum { ROUNDS = 300 };
    size_t with_ranges[2] = {0}; /* counts of rounds, for text and for arrays */
    for (size_t round = 0; round < ROUNDS; round++) {
        const bool arrays = round % 4 == 0;
        const tetro_options options = {
            .flags = TETRO_FIND_PLACE | (draw(0, 1) ? TETRO_KEEP_GOING : 0),
            .layout = (int32_t)draw(TETRO_LAYOUT_ROWS, TETRO_LAYOUT_BLOCKS)};
        text_clear(&input);
        if (arrays) {
            make_arrays();
        } else {
            make_text((tetro_layout)options.layout);
        }
        if (!arrays && draw(0, 9) == 0) {
            convert_to_utf16();
        }
        limit_threads(round < ROUNDS / 30 || !getenv("TETRO_TEST_THREADS") ? UINT64_MAX : 0);
        with_ranges[arrays] += check_against_one_thread(options);
    }
    CHECK(with_ranges[0] > 0 && with_ranges[1] > 0);
}

/* Calls the cutter with every size, so that an edge falls on each byte of each line end. */
TEST(ranges_of_every_size_join_into_the_lines_that_the_cutter_gives) {
    static const char text[] =
        "1\n12 34\r\n\r\n5\r6\r\r\n\n\n7 8\n\r9\r\n10\n11\r\n12\r13\n14\r\n15 16";
    static Text joined;
    Buffer storage = {0};
    for (size_t wanted = 1; wanted < sizeof text; wanted++) {
        Cutter cutter = {.source =
                             source_of(&(tetro_input){.data = text, .size = sizeof text - 1})};
        Chunk chunk = {0};
        CutRequest request = {wanted, .may_wait = true};
        size_t ranges = 0;
        text_clear(&joined);
        while (!chunk.last) {
            cut_chunk(&cutter, &storage, request, &chunk);
            request.may_skip =
                chunk.range.size == 0 || cutter_read_range(&cutter.source, &storage, &chunk);
            if (!request.may_skip) {
                cutter_rewind(&cutter, &chunk);
                continue;
            }
            ranges += chunk.range.size > 0;
            /* Write each line end as LF, so that a CR LF split between chunks shows as two. */
            for (size_t at = 0; at < chunk.size;) {
                const size_t end = find_line_end(chunk.bytes, at, chunk.size);
                text_append(&joined, chunk.bytes + at, end - at);
                text_append(&joined, "\n", 1);
                at = next_line_start(chunk.bytes, chunk.size, end);
            }
        }
        CHECK_TEXT(joined.bytes, "1\n12 34\n\n5\n6\n\n\n\n7 8\n\n9\n10\n11\n12\n13\n14\n15 16\n");
        CHECK(ranges > 0 || wanted < 4 || wanted > sizeof text / 4);
    }
    buffer_free(&storage);
}

TEST(fast_paths_convert_ascii_from_utf16_four_units_at_a_time) {
    uint8_t utf8[5] = "";
    CHECK(convert_ascii((const uint8_t *)"a\0b\0 \0\x7F", false, utf8));
    CHECK_TEXT((const char *)utf8, "ab \x7F");
    CHECK(convert_ascii((const uint8_t *)"\0w\0x\0y\0z", true, utf8));
    CHECK_TEXT((const char *)utf8, "wxyz");
    for (size_t at = 0; at < 16; at++) {
        uint8_t units[8] = {0};
        const bool big_endian = at / 8;
        units[at % 8] = at % 2 == big_endian ? 0x80 : 1;
        CHECK(!convert_ascii(units, big_endian, utf8));
    }
}

/* ---- Many threads, and mappings ---- */

typedef struct {
    Log log; /* first, for log_event */
    _Atomic uint64_t released;
    _Atomic bool misplaced;
} Releases;

/* Overwrites the released bytes, so that a sum is wrong if they are released too early. */
static void spoil(void *context, size_t offset, size_t size) {
    Releases *const releases = context;
    releases->misplaced |= (offset | size) % (1 << 20) != 0 || offset + size > input.size;
    releases->released += size;
    memset(input.bytes + offset, 9, size);
}

TEST(ranges_keep_64_threads_busy_and_are_released_once_spent) {
    enum { GRIDS = 34, SIDE = 1024 };
    static const char row[SIDE];
    text_clear(&input);
    add_array(GRIDS, SIDE, SIDE, 1, false);
    for (size_t i = 0; i < (size_t)GRIDS * SIDE; i++) {
        text_append(&input, row, sizeof row);
    }
    Log expected = {0};
    Releases releases = {0};
    tetro_solver *const solver = solver_for(&(Way){.options = {.threads = MAX_THREADS}});
    const int fd = file_of_input(0);
    CHECK(tetro_solve_fd(solver, fd, log_event, &expected) == TETRO_OK && has_read_range(solver));
    /* Which threads and slots get work is up to the scheduler, so ask only that all could. */
    CHECK(solver->thread_states[MAX_THREADS - 1].index == MAX_THREADS - 1);
    CHECK(fitting_ring_size(&solver->tuning, MAX_THREADS, solver->tuning.chunk_bytes) / 2 >=
          MAX_THREADS);
    solver->usable_threads = 3;
    CHECK(tetro_solve_mapping(solver, input.bytes, input.size, spoil, log_event, &releases) ==
          TETRO_OK);
    tetro_solver_free(solver);
    CHECK(releases.log.digest == expected.digest && expected.results == GRIDS);
    CHECK(!releases.misplaced && releases.released >= 24 << 20);
}

/* ---- Descriptors that fail ---- */

static void shrink(int fd) {
    (void)!ftruncate(fd, (off_t)input.size / 2 + 10);
}

static void grow(int fd) {
    (void)!pwrite(fd, "0\n", 2, (off_t)input.size);
}

static void overwrite(int fd) {
    (void)!pwrite(fd, "x", 1, (off_t)input.size / 2);
    futimens(fd, (const struct timespec[]){{1, 0}, {1, 0}});
}

TEST(ranges_of_a_file_that_changes_end_in_an_error_after_the_earlier_answers) {
    enum { GRIDS = 1000 };
    static const struct {
        void (*change)(int fd);
        const char *cause;
        uint64_t least_results;
        uint64_t most_results;
    } cases[] = {
        {shrink, "(it shrank)", GRIDS / 2, GRIDS / 2},
        {grow, "(it grew)", GRIDS - 1, GRIDS - 1}, /* the last number may have gone on */
        {overwrite, "(it was written to)", GRIDS / 2 - 1, GRIDS / 2},
    };
    text_clear(&input);
    for (size_t i = 0; i < GRIDS; i++) {
        text_printf(&input, "1 4\n1 2 3 44%s", i + 1 < GRIDS ? "\n" : "");
    }
    for (size_t round = 0; round < 3 * COUNT_OF(cases); round++) {
        const size_t i = round / 3;
        tetro_solver *const solver =
            solver_for(&(Way){{.threads = 1 + (uint32_t)round % 3}, .chunk_bytes = 99});
        Log log = {.after_first_result = cases[i].change, .fd = file_of_input(0)};
        CHECK(tetro_solve_fd(solver, log.fd, log_event, &log) == TETRO_READ_FAILED && errno == 0);
        CHECK_CONTAINS(tetro_solver_error(solver)->message, cases[i].cause);
        CHECK(log.results >= cases[i].least_results && log.results <= cases[i].most_results);
        CHECK(log.errors == 0);
        tetro_solver_free(solver);
    }
}

TEST(ranges_call_gives_the_cause_of_a_failed_read) {
    tetro_solver *const solver = solver_for(&(Way){0});
    Log log = {0};
    CHECK(tetro_solve_fd(solver, -1, log_event, &log) == TETRO_READ_FAILED && errno == EBADF);
    const int directory = open(".", O_RDONLY);
    CHECK(tetro_solve_fd(solver, directory, log_event, &log) == TETRO_READ_FAILED &&
          errno == EISDIR);
    CHECK_CONTAINS(tetro_solver_error(solver)->message, strerror(EISDIR));
    CHECK(close(directory) == 0 && log.errors == 0);
    CHECK(tetro_solve_fd(solver, 0, NULL, NULL) == TETRO_BAD_ARGUMENT);
    tetro_solver_free(solver);
}

static void *write_slowly(void *end) {
    for (const char *at = "1 4\n1 2 3 4\n"; *at; at++) {
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
        (void)!write(*(const int *)end, at, 1);
    }
    close(*(const int *)end);
    return NULL;
}

TEST(ranges_call_waits_on_a_pipe_that_does_not_block) {
    int ends[2];
    pthread_t writer;
    CHECK(pipe(ends) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0);
    CHECK(pthread_create(&writer, NULL, write_slowly, &ends[1]) == 0);
    tetro_solver *const solver = solver_for(&(Way){0});
    Log log = {0};
    const tetro_status status = tetro_solve_fd(solver, ends[0], log_event, &log);
    pthread_join(writer, NULL);
    tetro_solver_free(solver);
    CHECK(status == TETRO_OK && log.results == 1 && close(ends[0]) == 0);
}
