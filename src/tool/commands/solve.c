/* solve prints each grid's best sum, and in JSON Lines or CSV also where the piece lies. */
#include "tool/commands/commands.h"
#include "tool/jobs/job.h"

int solve_command(const Options *options) {
    static PrintResult *const printers[] = {
        [FORMAT_PLAIN] = NULL, [FORMAT_JSONL] = print_json_result, [FORMAT_CSV] = print_csv_result};
    const uint32_t flags = (options->format == FORMAT_PLAIN ? 0 : TETRO_FIND_PLACE) |
                           (options->keep_going ? TETRO_KEEP_GOING : 0);
    const char *const heading = options->format == FORMAT_CSV ? CSV_HEADING : NULL;
    const Task task = {print_grid_records, printers[options->format], flags, .heading = heading};
    return run_files(options, &task);
}
