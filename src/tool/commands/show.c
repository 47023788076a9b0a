/* show draws each grid with its best piece marked, or with --grid only one grid of each file. */
#include "lib/core/placement.h"
#include "tool/commands/commands.h"
#include "tool/io/drawing.h"
#include "tool/jobs/job.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DRAWING_FLAGS (TETRO_FIND_PLACE | TETRO_WHOLE_GRIDS)

/* ---- Drawing ---- */

static Colours colours_of(const Job *job) {
    const char *const no_color = getenv("NO_COLOR");
    if (!job->output->terminal || (no_color && no_color[0])) {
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
        job_complain(job, &failure);
        job->totals.stopped = true;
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
}

/* ---- One grid of a file ----
 *
 * Drawing needs a solver that holds grids whole, and such a solver has only one thread. So where it
 * can be, the file is read twice: the job's solver uses all the threads to find the line where the
 * grid starts, and the drawing solver reads from there. Other input goes only to the latter. */

typedef struct {
    Job *job;
    uint64_t grids; /* how many have been seen, bad ones included */
    uint64_t line;  /* where the wanted grid starts, if it must be read again; else 0 */
    bool met_error;
} Search;

/* The file must be UTF-8 text from `offset` on, in a layout where each grid starts a new line. */
static bool can_read_twice(const Job *job, off_t offset) {
    const int32_t layout = job->options->solver.layout;
    char start[3] = "";
    if ((layout != TETRO_LAYOUT_ROWS && layout != TETRO_LAYOUT_BLOCKS) || !job->file.regular ||
        pread(job->file.fd, start, sizeof start, offset) != sizeof start) {
        return false;
    }
    return memcmp(start, "\xEF\xBB\xBF", 3) == 0 ||
           (!memchr(start, '\0', sizeof start) && strchr("0123456789#- \t\r\n", start[0]));
}

/* A line ends with CR, LF or both, so the LF of a CR LF is not counted. */
ALWAYS_INLINE bool ends_line(const char *at) {
    return (at[0] == '\r') | ((at[0] == '\n') & (at[-1] != '\r'));
}

/* Moves the file's position forward by this many lines. */
static void skip_lines(InputFile *file, uint64_t lines) {
    enum { BLOCK = 16 << 10 };   /* Larger reads would be too much for a small stack. */
    char buffer[1 + BLOCK] = ""; /* the last byte of the block before, and then this block */
    char *const block = buffer + 1;
    ptrdiff_t size = 0;
    while (lines > 0 && (size = input_read(file, block, BLOCK, true)) > 0) {
        /* A loop of a fixed length compiles to vector code, so a short block is padded. */
        memset(block + size, 0, BLOCK - (size_t)size);
        uint16_t ends = 0;
        for (size_t i = 0; i < BLOCK; i++) {
            ends = (uint16_t)(ends + ends_line(block + i));
        }
        if (ends >= lines) {
            ptrdiff_t at = 0;
            while (lines > 0) {
                lines -= ends_line(block + at++);
            }
            lseek(file->fd, at - size, SEEK_CUR);
            return;
        }
        lines -= ends;
        buffer[0] = block[size - 1];
    }
}

static int show_first_result(void *context, const tetro_event *event) {
    Job *const job = context;
    if (event->kind == TETRO_EVENT_RESULT && !has_failed(&job->file.failure) &&
        input_is_intact(&job->file)) {
        tetro_event renumbered = *event;
        renumbered.grid = (uint64_t)job->options->grid;
        show_result(job, &renumbered);
    }
    return event->kind == TETRO_EVENT_RESULT;
}

static Failure show_grid_at_line(Job *job, tetro_solver *solver, uint64_t line) {
    InputFile *const file = &job->file;
    skip_lines(file, line - 1);
    const tetro_status status =
        tetro_solve_stream(solver, input_read, file, show_first_result, job);
    input_confirm(file, status);
    return has_failed(&file->failure) || status == TETRO_CANCELLED
               ? file->failure
               : failure_from_error(file->path, status, tetro_solver_error(solver));
}

/* With -k, "error" stands in place of the wanted grid. A bad grid before it gets only a message. */
static void report(Job *job, const Failure *failure, bool has_record) {
    job_complain(job, failure);
    job->totals.stopped |= !job->options->keep_going;
    output_text(job->output, has_record && !job->totals.stopped ? "error\n" : "");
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
        search->line = event->line;
    }
    if (is_wanted) {
        job->file.needs_checksum = !search->met_error;
        output_flush(job->output); /* The rest of a compressed file may take long. */
    }
    return is_wanted || job->totals.stopped;
}

static Failure search_file(Search *search) {
    Job *const job = search->job;
    tetro_options options = job->options->solver;
    options.flags |= DRAWING_FLAGS | (job->options->keep_going ? TETRO_KEEP_GOING : 0);
    options.threads = 1;
    tetro_solver *drawing_solver = NULL;
    if (tetro_solver_new(&options, &drawing_solver) != TETRO_OK) {
        return failure_of_no_memory(job->file.path);
    }
    const off_t start = lseek(job->file.fd, 0, SEEK_CUR); /* not always 0 for standard input */
    tetro_solver *const solver = can_read_twice(job, start) ? job->solver : drawing_solver;
    Failure failure = job_solve(job, solver, look_for_grid, search);
    if (search->line > 0 && !has_failed(&failure)) {
        lseek(job->file.fd, start, SEEK_SET);
        failure = show_grid_at_line(job, drawing_solver, search->line);
    }
    tetro_solver_free(drawing_solver);
    return failure;
}

static void show_one_grid(Job *job) {
    const int64_t wanted = job->options->grid;
    Search search = {.job = job};
    Failure failure = search_file(&search);
    const bool missed = search.grids < (uint64_t)wanted;
    if (missed && !has_failed(&failure) && !job->totals.stopped && !job->output->error) {
        failure.path = job->file.path;
        if (search.met_error) {
            fault_at(&failure.fault, 0, 0, "grid %" PRId64 " was not reached", wanted);
        } else {
            fault_at(&failure.fault, 0, 0,
                     "there is no grid %" PRId64 ": the file has only %" PRIu64, wanted,
                     search.grids);
        }
    }
    if (has_failed(&failure)) {
        report(job, &failure, missed || search.line > 0);
    }
}

int show_command(const Options *options) {
    const uint32_t flags = options->keep_going ? TETRO_KEEP_GOING : 0;
    if (options->grid) {
        return run_files(options, &(Task){show_one_grid, .solver_flags = flags, .serial = true});
    }
    const Task task = {print_grid_records, show_result, flags | DRAWING_FLAGS, .serial = true};
    return run_files(options, &task);
}
