#include "lib/core/placement.h"
#include "tool/commands/commands.h"
#include "tool/jobs/records.h"
#include "tool/jobs/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 20, LINE_WIDTH = 79 };

/* The rows or the columns that are drawn. */
typedef struct {
    uint64_t first;
    uint64_t end;
} Stretch;

static Stretch crop(uint64_t side, uint64_t most, uint64_t centre) {
    const uint64_t length = MIN(side, most);
    const uint64_t first = MIN(centre - MIN(centre, (length - 1) / 2), side - length);
    return (Stretch){first, first + length};
}

static int text_width(int64_t number) {
    char text[INTEGER_TEXT_MAX];
    return (int)(format_integer(text, number) - text);
}

static int widest_cell(const Grid *grid, Stretch rows, Stretch cols) {
    int width = text_width((int64_t)cols.end - 1);
    for (uint64_t row = rows.first; row < rows.end; row++) {
        for (uint64_t col = cols.first; col < cols.end; col++) {
            width = MAX(width, text_width(grid_cell(grid, row, col)));
        }
    }
    return width;
}

static bool covers(const tetro_result *result, uint64_t row, uint64_t col) {
    bool covered = false;
    for (size_t i = 0; i < 4; i++) {
        covered = covered || (result->cells[i].row == row && result->cells[i].col == col);
    }
    return covered;
}

static const char *style(const Job *job, const char *escape) {
    const char *const no_color = getenv("NO_COLOR");
    return job->ticket->turns->terminal && !(no_color && no_color[0]) ? escape : "";
}

#define MARKED "\x1b[1;30;43m"
#define DIM "\x1b[2m"
#define PLAIN "\x1b[0m"

static void draw_grid(Job *job, const Grid *grid, const tetro_result *result) {
    Output *const output = job->output;
    const Stretch rows = crop(grid->rows, MOST_ROWS, result->cells[1].row);
    const int margin = text_width((int64_t)rows.end - 1);
    /* Even at 11 characters a cell five columns fit, so the piece stays in view. */
    Stretch cols = crop(grid->cols, LINE_WIDTH / 3, result->cells[2].col);
    const int width = widest_cell(grid, rows, cols);
    cols =
        crop(grid->cols, (uint64_t)((LINE_WIDTH - margin - 1) / (width + 2)), result->cells[2].col);

    output_printf(output, "%s%*s", style(job, DIM), margin, "");
    for (uint64_t col = cols.first; col < cols.end; col++) {
        output_printf(output, "  %*" PRIu64, width, col);
    }
    output_printf(output, "%s\n", style(job, PLAIN));
    for (uint64_t row = rows.first; row < rows.end; row++) {
        output_printf(output, "%s%*" PRIu64 "%s ", style(job, DIM), margin, row, style(job, PLAIN));
        for (uint64_t col = cols.first; col < cols.end; col++) {
            const int64_t cell = grid_cell(grid, row, col);
            if (covers(result, row, col)) {
                output_printf(output, "%s[%*" PRId64 "]%s", style(job, MARKED), width, cell,
                              style(job, PLAIN));
            } else {
                output_printf(output, " %*" PRId64 "%s", width, cell,
                              col + 1 < cols.end ? " " : "");
            }
        }
        output_text(output, "\n");
    }
    if (rows.end - rows.first < grid->rows || cols.end - cols.first < grid->cols) {
        output_text(output, "(cropped round the piece)\n");
    }
}

static void print_place(Output *output, const tetro_result *result) {
    output_printf(output, "sum %" PRId64 ", piece %s at", result->sum,
                  tetro_orientation_name(tetro_orientation_of(result)));
    for (size_t i = 0; i < 4; i++) {
        output_printf(output, " (%u,%u)", result->cells[i].row, result->cells[i].col);
    }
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
        output_text(output, wins ? style(job, MARKED) : "");
        print_place(output, best);
        output_printf(output, "%s%s\n", wins ? style(job, PLAIN) : "",
                      wins ? "  <- the winner" : "");
    }
    for (int32_t row = 1; row <= piece->rows[3]; row++) {
        const int length = (int)(strrchr(picture[row], '#') - picture[row]) + 1;
        output_printf(output, "  %.*s\n", length, picture[row]);
    }
}

/* The job's own solver is busy delivering the grid. */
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
    Output *const output = job->output;
    output_text(output, job->ticket->turns->totals.grids + job->totals.grids > 1 ? "\n" : "");
    output_text(output, describe_path(job->file.path).text);
    output_printf(output, ": grid %" PRIu64 ", %" PRIu64 "x%" PRIu64 ": ", event->grid, event->rows,
                  event->cols);
    print_place(output, &event->result);
    output_text(output, "\n");
    const Grid grid = grid_of_view(event->view);
    draw_grid(job, &grid, &event->result);
    if (job->options->all) {
        draw_orientations(job, event->view, &event->result);
    }
}

static void show_file(Job *job) {
    print_grid_records(job, show_result);
}

int show_command(const Options *options) {
    const uint32_t flags =
        TETRO_FIND_PLACE | TETRO_WHOLE_GRIDS | (options->keep_going ? TETRO_KEEP_GOING : 0);
    return run_files(options, &(Task){show_file, .solver_flags = flags, .serial = true});
}
