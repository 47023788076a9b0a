#include "tool/io/job.h"

#include "tool/io/progress.h"

#include <inttypes.h>

void job_complain(Job *job, const Failure *failure) {
    output_flush(job->output);
    const ExitCode exit_code = complain(failure);
    job->totals.exit_code = MAX(job->totals.exit_code, exit_code);
}

void job_show_progress(Job *job, uint64_t bytes) {
    job->totals.bytes = bytes;
    progress_update(job->before->bytes + bytes, job->before->grids + job->totals.grids);
    if (job->terminal) {
        output_flush(job->output);
    }
}

void job_observe_rare(Job *job, const tetro_event *event) {
    const bool warns = event->kind == TETRO_EVENT_WARNING;
    if (warns || (event->kind == TETRO_EVENT_NOTE && !job->options->quiet)) {
        output_flush(job->output);
        say("%s:%" PRIu64 ": %s: %s", describe_path(job->file.path).text, event->line,
            warns ? "warning" : "note", event->error->message);
    } else if (event->kind == TETRO_EVENT_PROGRESS) {
        job_show_progress(job, event->offset);
    }
}
