/* verify compares each input's results with its answer file. With --update, it writes that file. */
#include "tool/verify/verify.h"
#include "tool/commands/commands.h"

#include <string.h>

static int verify_event(void *context, const tetro_event *event) {
    Comparer *const comparer = context;
    job_observe(comparer->job, event);
    compare_event(comparer, event);
    return has_failed(&comparer->file.failure);
}

static void verify_file(Job *job) {
    Comparer comparer;
    comparer_open(&comparer, job, job->entry->named ? ANY_FILE : NO_FIFO);
    if (!has_failed(&comparer.failure)) {
        const Failure solving = input_solve(&job->file, job->solver, verify_event, &comparer);
        finish_comparing(&comparer, &solving);
    }
    print_file_record(job, comparer.status, &comparer.failure);
    comparer_close(&comparer);
}

int verify_command(const Options *options) {
    if (options->path_count == 0) {
        return usage_error(options, "verify needs a file or a directory");
    }
    for (size_t i = 0; options->update && i < options->path_count; i++) {
        if (strcmp(options->paths[i], "-") == 0) {
            return usage_error(options, "--update has no file name to go by for standard input");
        }
    }
    /* One bad grid fails its whole file, so neither task asks the solver to keep going. */
    static const Task verifying = {.work = verify_file, .answers = READS_ANSWERS, .passed = "ok"};
    static const Task updating = {
        .work = update_file, .answers = WRITES_ANSWERS, .passed = "updated"};
    return run_files(options, options->update ? &updating : &verifying);
}
