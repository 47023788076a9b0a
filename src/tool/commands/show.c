#include "lib/core/placement.h"
#include "tool/commands/commands.h"
#include "tool/io/drawing.h"
#include "tool/io/flusher.h"
#include "tool/jobs/records.h"
#include "tool/jobs/run.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DRAWING_FLAGS (TETRO_FIND_PLACE | TETRO_WHOLE_GRIDS)

static void stop_with(Job *job, const Failure *failure) {
    job_complain(job, failure);
    job->totals.stopped = true;
}

/* ---- Drawing ---- */

static Colours colours_of(const Job *job) {
    const char *const no_color = getenv("NO_COLOR");
    if (!job->ticket->order->terminal || (no_color && no_color[0])) {
        return NO_COLOURS;
    }
    return (Colours){.marked = "\x1b[1;30;43m", .dim = "\x1b[2m", .plain = "\x1b[0m"};
}

static void print_place(Output *output, const tetro_result *result) {
    output_printf(output, "sum %" PRId64 ", piece %s at %s", result->sum,
                  tetro_orientation_name(tetro_orientation_of(result)),
                  list_cells(result->cells).text);
}

static void draw_orientation(Job *job, const Orientation *piece, const tetro_result *best,
                             const tetro_result *winner) {
    Output *const output = job->output;
    char picture[4][5] = {"    ", "    ", "    ", "    "};
    for (size_t i = 0; i < 4; i++) {
        picture[piece->rows[i]][piece->cols[i] - piece->leftmost] = '#';
    }
    output_printf(output, "\n  %s  ", picture[0]);
    if (!best->piece) {
        output_printf(output, "piece %s does not fit\n", piece->name);
    } else {
        const bool wins = memcmp(best->cells, winner->cells, sizeof best->cells) == 0;
        const Colours colours = wins ? colours_of(job) : NO_COLOURS;
        output_text(output, colours.marked);
        print_place(output, best);
        output_printf(output, "%s%s\n", colours.plain, wins ? "  <- the winner" : "");
    }
    for (int32_t row = 1; row <= piece->rows[3]; row++) {
        const int length = (int)(strrchr(picture[row], '#') - picture[row]) + 1;
        output_printf(output, "  %.*s\n", length, picture[row]);
    }
}

/* This needs a solver of its own, since the one that delivers the grid is busy. */
static void draw_orientations(Job *job, const tetro_grid *grid, const tetro_result *winner) {
    tetro_solver *solver = NULL;
    tetro_result results[TETRO_ORIENTATIONS];
    const bool solved = tetro_solver_new(NULL, &solver) == TETRO_OK &&
                        tetro_solve_orientations(solver, grid, results) == TETRO_OK;
    tetro_solver_free(solver);
    if (!solved) {
        const Failure failure = failure_of_no_memory(job->file.path);
        stop_with(job, &failure);
        return;
    }
    for (size_t index = 0; index < TETRO_ORIENTATIONS; index++) {
        draw_orientation(job, named_orientation(index), &results[index], winner);
    }
}

static void show_result(Job *job, const tetro_event *event) {
    static bool follows_another; /* The jobs of this command run one after another. */
    Output *const output = job->output;
    output_text(output, follows_another ? "\n" : "");
    follows_another = true;
    output_text(output, describe_path(job->file.path).text);
    output_printf(output, ": grid %" PRIu64 ", %" PRIu64 "x%" PRIu64 ": ", event->grid, event->rows,
                  event->cols);
    print_place(output, &event->result);
    output_text(output, "\n");
    if (draw_grid(output, event->view, &event->result, DRAWN_NUMBERED, colours_of(job))
            .is_cropped) {
        output_text(output, "(cropped round the piece)\n");
    }
    if (job->options->all) {
        draw_orientations(job, event->view, &event->result);
    }
    /* The next drawing may be slow, and so may the rest of a compressed file. */
    output_end_record(output);
    flusher_offer();
}

static void show_every_grid(Job *job) {
    print_grid_records(job, show_result);
}

/* ---- One grid of a file ----
 *
 * A solver that holds grids whole, as drawing needs, has only one thread. So where the file can be
 * read again from a grid's first line, the job's solver finds that line with all the threads, and
 * only that grid is held. Any other input goes through the drawing solver from its start. */

typedef struct {
    Job *job;
    tetro_solver *drawing_solver;
    off_t offset;   /* of the next byte that a second reading takes */
    uint64_t grids; /* so far, bad ones included */
    bool met_error;
} Search;

typedef struct {
    Search *search;
    const tetro_event *wanted; /* the grid, as the first reading gave it */
    uint64_t lines_to_skip;
    char last_byte; /* of those that were skipped */
    int read_error;
    bool shown;
} SecondReading;

/* It must be plain text of one byte a character, in a layout whose grids each start a line. */
static bool can_read_again(const Search *search) {
    const Job *const job = search->job;
    const int32_t layout = job->options->solver.layout;
    char start[3] = "";
    if ((layout != TETRO_LAYOUT_ROWS && layout != TETRO_LAYOUT_BLOCKS) || !job->file.regular ||
        pread(job->file.fd, start, sizeof start, search->offset) != sizeof start) {
        return false;
    }
    return memcmp(start, "\xEF\xBB\xBF", 3) == 0 ||
           (!memchr(start, '\0', sizeof start) && strchr("0123456789#- \t\r\n", start[0]));
}

/* The LF of a CR LF is no second line end. */
ALWAYS_INLINE bool ends_line(char before, char byte) {
    return (byte == '\r') | ((byte == '\n') & (before != '\r'));
}

/* Takes at least one byte, and returns how many belong to the lines that are to be skipped. */
static size_t skip_lines(SecondReading *reading, const char *bytes, size_t size) {
    enum { BLOCK = 128 }; /* A loop of a fixed length compiles to vector code. */
    uint64_t lines = reading->lines_to_skip;
    lines -= ends_line(reading->last_byte, bytes[0]);
    size_t at = 1;
    for (; size - at >= BLOCK; at += BLOCK) {
        uint8_t ends = 0;
        for (size_t i = 0; i < BLOCK; i++) {
            ends = (uint8_t)(ends + ends_line(bytes[at + i - 1], bytes[at + i]));
        }
        if (ends >= lines) {
            break;
        }
        lines -= ends;
    }
    for (; at < size && lines > 0; at++) {
        lines -= ends_line(bytes[at - 1], bytes[at]);
    }
    reading->lines_to_skip = lines;
    reading->last_byte = bytes[size - 1];
    return at;
}

static ptrdiff_t read_on(void *context, void *buffer, size_t capacity, int may_wait) {
    SecondReading *const reading = context;
    Search *const search = reading->search;
    (void)may_wait;
    const ssize_t size = pread(search->job->file.fd, buffer, capacity, search->offset);
    if (size < 0) {
        reading->read_error = errno;
        return TETRO_READ_ERROR;
    }
    search->offset += size;
    return size;
}

static void seek_line(SecondReading *reading) {
    char bytes[16 << 10];
    ptrdiff_t size = 0;
    while (reading->lines_to_skip > 0 && (size = read_on(reading, bytes, sizeof bytes, 1)) > 0) {
        reading->search->offset -= size - (ptrdiff_t)skip_lines(reading, bytes, (size_t)size);
    }
}

static int show_if_unchanged(void *context, const tetro_event *event) {
    SecondReading *const reading = context;
    const tetro_event *const wanted = reading->wanted;
    if (event->kind != TETRO_EVENT_RESULT) {
        return 0;
    }
    reading->shown = event->rows == wanted->rows && event->cols == wanted->cols &&
                     event->result.sum == wanted->result.sum;
    if (reading->shown) {
        tetro_event renumbered = *event;
        renumbered.grid = wanted->grid;
        show_result(reading->search->job, &renumbered);
    }
    return 1;
}

static void read_again_and_show(Search *search, const tetro_event *wanted) {
    SecondReading reading = {search, wanted, .lines_to_skip = wanted->line - 1};
    seek_line(&reading);
    const tetro_status status =
        tetro_solve_stream(search->drawing_solver, read_on, &reading, show_if_unchanged, &reading);
    if (reading.shown) {
        return;
    }
    const char *const path = search->job->file.path;
    Failure failure = status == TETRO_NO_MEMORY
                          ? failure_of_no_memory(path)
                          : failure_from_errno(path, "read", reading.read_error);
    if (status != TETRO_NO_MEMORY && !reading.read_error) {
        failure.fault.message[0] = '\0';
        fault_append(&failure.fault, "the file changed while it was read");
    }
    stop_with(search->job, &failure);
}

/* With -k, a bad grid before the wanted one has its message but no record. */
static void report(Job *job, const Failure *failure, bool has_record) {
    if (!job->options->keep_going) {
        stop_with(job, failure);
        return;
    }
    job_complain(job, failure);
    output_text(job->output, has_record ? "error\n" : "");
}

static int look_for_grid(void *context, const tetro_event *event) {
    Search *const search = context;
    Job *const job = search->job;
    job_observe(job, event);
    if (event->kind != TETRO_EVENT_RESULT && event->kind != TETRO_EVENT_ERROR) {
        return 0;
    }
    search->grids = event->grid;
    const bool is_wanted = event->grid == (uint64_t)job->options->grid;
    if (event->kind == TETRO_EVENT_ERROR) {
        search->met_error = true;
        Failure failure = failure_from_error(job->file.path, TETRO_BAD_DATA, event->error);
        if (!is_wanted && !job->options->keep_going) {
            fault_append(&failure.fault, "; use -k to go on to grid %" PRId64, job->options->grid);
        }
        report(job, &failure, is_wanted);
    } else if (is_wanted && event->view) {
        show_result(job, event);
    } else if (is_wanted) {
        read_again_and_show(search, event);
    }
    job->file.needs_checksum = is_wanted && !search->met_error;
    output_end_record(job->output);
    return is_wanted || job->totals.stopped;
}

static Failure search_file(Search *search) {
    Job *const job = search->job;
    tetro_options options = job->options->solver;
    options.flags |= DRAWING_FLAGS | (job->options->keep_going ? TETRO_KEEP_GOING : 0);
    options.threads = 1;
    if (tetro_solver_new(&options, &search->drawing_solver) != TETRO_OK) {
        return failure_of_no_memory(job->file.path);
    }
    search->offset = lseek(job->file.fd, 0, SEEK_CUR);
    tetro_solver *const solver = can_read_again(search) ? job->solver : search->drawing_solver;
    const Failure failure = input_solve(&job->file, solver, look_for_grid, search);
    tetro_solver_free(search->drawing_solver);
    return failure;
}

static void show_one_grid(Job *job) {
    Search search = {.job = job};
    const bool opened = !has_failed(&job->file.failure);
    Failure failure = opened ? search_file(&search) : job->file.failure;
    if (job->totals.stopped || search.grids >= (uint64_t)job->options->grid ||
        failure.fault.status == TETRO_CANCELLED) {
        return;
    }
    if (!has_failed(&job->file.failure) && exit_code_of(&failure) != EXIT_SYSTEM) {
        failure = (Failure){.path = job->file.path};
        if (search.met_error) {
            fault_at(&failure.fault, 0, 0, "grid %" PRId64 " was not reached", job->options->grid);
        } else {
            fault_at(&failure.fault, 0, 0,
                     "there is no grid %" PRId64 ": the file has only %" PRIu64, job->options->grid,
                     search.grids);
        }
    }
    report(job, &failure, true);
}

int show_command(const Options *options) {
    const uint32_t flags = options->keep_going ? TETRO_KEEP_GOING : 0;
    if (options->grid) {
        return run_files(options, &(Task){show_one_grid, .solver_flags = flags, .serial = true});
    }
    return run_files(
        options, &(Task){show_every_grid, .solver_flags = flags | DRAWING_FLAGS, .serial = true});
}
