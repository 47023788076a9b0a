#include "tool/commands/commands.h"
#include "tool/jobs/records.h"
#include "tool/jobs/run.h"

static void print_sum(Job *job, const tetro_event *event) {
    output_sum(job->output, event->result.sum);
}

static void solve_file(Job *job) {
    print_grid_records(job, job->options->format == FORMAT_JSONL ? print_json_result : print_sum);
}

int solve_command(const Options *options) {
    const uint32_t flags = (options->format == FORMAT_JSONL ? TETRO_FIND_PLACE : 0) |
                           (options->keep_going ? TETRO_KEEP_GOING : 0);
    return run_files(options, &(Task){solve_file, .solver_flags = flags});
}
