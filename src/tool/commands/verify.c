/* verify compares each input's answers with those in a file, and verify --update writes that file.
 */
#include "tool/commands/commands.h"
#include "tool/folders/answer_file.h"
#include "tool/jobs/records.h"
#include "tool/jobs/run.h"
#include "tool/verify/comparer.h"
#include "tool/verify/updater.h"

#include <stdlib.h>
#include <string.h>

static int verify_event(void *context, const tetro_event *event) {
    Comparer *const comparer = context;
    job_observe(comparer->job, event);
    compare_event(comparer, event);
    return comparer->reading != TETRO_OK;
}

static void verify_file(Job *job) {
    SmallFileRoom *const room = malloc(sizeof *room);
    if (!room) {
        job->file.failure = failure_of_no_memory(job->file.path);
    }
    if (has_failed(&job->file.failure)) {
        print_file_record(job, "error", &job->file.failure);
        free(room);
        return;
    }
    char path[PATH_CAPACITY];
    InputFile answer_file;
    Comparer comparer = comparer_for(job);
    const Expected expected = job->entry->named ? ANY_FILE : NO_FIFO;
    if (open_answer_file(job->entry, NO_PLACE, expected, path, &answer_file)) {
        compare_with_file(&comparer, &answer_file, input_contents(&answer_file, room, 0));
    }
    if (!has_failed(&comparer.failure)) {
        const Failure solving = input_solve(&job->file, job->solver, verify_event, &comparer);
        finish_comparing(&comparer, &solving);
    }
    print_file_record(job, comparer.status, &comparer.failure);
    tetro_answers_free(comparer.answers);
    if (comparer.file) {
        input_close(comparer.file);
    }
    free(room);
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
    /* One bad grid fails its file, so neither task lets the solver go on. */
    static const Task verifying = {.work = verify_file, .answers = READS_ANSWERS, .passed = "ok"};
    static const Task updating = {.work = update_file,
                                  .answers = WRITES_ANSWERS,
                                  .passed = "updated",
                                  .report_staged = report_update};
    return run_files(options, options->update ? &updating : &verifying);
}
