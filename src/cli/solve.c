#include "cli/commands.h"
#include "cli/records.h"

static void print_sum(Run *run, const tetro_event *event) {
    output_sum(&run->output, event->result.sum);
}

int solve_command(const Options *options) {
    tetro_options solver = options->solver;
    solver.flags |= options->jsonl ? TETRO_FIND_PLACE : 0;
    Run run;
    if (run_start(&run, options, &solver)) {
        print_grid_records(&run, options->jsonl ? print_json_result : print_sum);
    }
    return run_finish(&run);
}
