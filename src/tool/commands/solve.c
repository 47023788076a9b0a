/* solve prints each grid's best sum, and in JSON Lines or CSV also where the piece lies. */
#include "tool/commands/commands.h"
#include "tool/jobs/records.h"
#include "tool/jobs/run.h"

static void solve_file(Job *job) {
    static PrintResult *const printers[] = {
        [FORMAT_PLAIN] = NULL, [FORMAT_JSONL] = print_json_result, [FORMAT_CSV] = print_csv_result};
    print_grid_records(job, printers[job->options->format]);
}

int solve_command(const Options *options) {
    const uint32_t flags = (options->format == FORMAT_PLAIN ? 0 : TETRO_FIND_PLACE) |
                           (options->keep_going ? TETRO_KEEP_GOING : 0);
    const char *const heading = options->format == FORMAT_CSV ? CSV_HEADING : NULL;
    return run_files(options, &(Task){solve_file, .solver_flags = flags, .heading = heading});
}
