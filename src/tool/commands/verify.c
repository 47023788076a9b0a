/* verify compares each input's answers with those in a file, and verify --update writes that file.
 */
#include "tool/commands/commands.h"
#include "tool/jobs/records.h"
#include "tool/jobs/run.h"
#include "tool/verify/comparer.h"
#include "tool/verify/updater.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* Whether opening found nothing at all. A link that leads nowhere is something, so that it fails.
 */
static bool is_absent(const InputFile *file) {
    struct stat status;
    return file->error_number == ENOENT && lstat(file->path, &status) != 0;
}

/* Returns false if there is none. Otherwise `file` is open or has failed, and must be closed. */
static bool open_answer_file(const Entry *input, char sibling[PATH_CAPACITY], InputFile *file) {
    static const char *const extensions[] = {".ans", ".out"};
    if (input->has_partner) {
        return input_open(file, partner_of(input), ONLY_REGULAR, NULL) || !is_absent(file);
    }
    for (size_t i = 0; i < COUNT_OF(extensions) && strcmp(input->path, "-") != 0; i++) {
        if (name_sibling(sibling, input->path, extensions[i]) &&
            strcmp(sibling, input->path) != 0 &&
            (input_open(file, sibling, input->named ? ANY_FILE : NO_FIFO, NULL) ||
             !is_absent(file))) {
            return true;
        }
    }
    return false;
}

static int verify_event(void *context, const tetro_event *event) {
    Comparer *const comparer = context;
    job_observe(comparer->job, event);
    compare_event(comparer, event);
    return comparer->reading != TETRO_OK;
}

static void verify_file(Job *job) {
    if (has_failed(&job->file.failure)) {
        print_file_record(job, "error", &job->file.failure);
        return;
    }
    char sibling[PATH_CAPACITY];
    InputFile answer_file;
    SmallFileRoom room;
    Comparer comparer = comparer_for(job);
    if (open_answer_file(job->entry, sibling, &answer_file)) {
        compare_with_file(&comparer, &answer_file, input_contents(&answer_file, &room, 0));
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
