/* What the commands that go through files share: the list, output, totals and exit code. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "cli/input_file.h"
#include "cli/options.h"
#include "cli/paths.h"

typedef struct {
    const Options *options;
    tetro_solver *solver;
    PathList list;
    const char *path; /* of the current file */
    ExitCode exit_code;
    bool stopped;  /* before the end, so a file given with -o is not replaced */
    bool terminal; /* is where the results go */

    double start_time;
    uint64_t files;
    uint64_t failed_files;
    uint64_t grids;
    uint64_t cells;
    uint64_t bytes; /* of the files before the current one */
    uint64_t file_bytes;
    Output output;
} Run;

/* Returns false, having said why, if the run cannot begin. Finish it either way. */
bool run_start(Run *run, const Options *options, const tetro_options *solver_options);

/* Opens the next file, or sets its `failure`. Returns false after the last, or if the run has
 * stopped. Otherwise the file must be closed. */
bool run_next_file(Run *run, InputFile *file);

/* Ends the run before its end, so that a file given with -o stays as it was. Returns false. */
bool run_stop(Run *run, ExitCode exit_code);

/* Says the failure, after the results so far, and counts it towards the exit code. */
void run_complain(Run *run, const Failure *failure);

/* Every event goes here: results are counted, and notes and progress shown. */
void run_observe_rare(Run *run, const tetro_event *event);

ALWAYS_INLINE void run_observe(Run *run, const tetro_event *event) {
    if (LIKELY(event->kind == TETRO_EVENT_RESULT)) {
        run->grids++;
        run->cells += event->rows * event->cols;
    } else {
        run_observe_rare(run, event);
    }
}

ExitCode run_finish(Run *run);

#endif
