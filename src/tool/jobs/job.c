#include "tool/jobs/job.h"

#include "tool/io/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void job_say(Job *job, const char *message) {
    output_flush(job->output);
    ticket_say(job->ticket, message);
}

void job_complain(Job *job, const Failure *failure) {
    job_say(job, describe_failure(failure).text);
    job->totals.exit_code = MAX(job->totals.exit_code, exit_code_of(failure));
    job->said_file_failure |= strcmp(failure->fault.message, job->file.failure.fault.message) == 0;
}

void job_show_progress(Job *job, uint64_t bytes) {
    const Turns *const turns = job->ticket->turns;
    job->totals.bytes = bytes;
    if (!ticket_check_turn(job->ticket)) {
        job->output->error = ECANCELED;
    }
    if (!job->ticket->has_turn) {
        return;
    }
    progress_update(turns->totals.bytes + bytes, turns->totals.grids + job->totals.grids);
    if (turns->terminal) {
        output_flush(job->output);
        output_flush(turns->output);
    }
}

void job_observe_rare(Job *job, const tetro_event *event) {
    const bool warns = event->kind == TETRO_EVENT_WARNING;
    if (warns || (event->kind == TETRO_EVENT_NOTE && !job->options->quiet)) {
        char message[sizeof(Description) + sizeof(Fault)];
        char line[INTEGER_TEXT_MAX + 2] = ""; /* an array has no lines */
        if (event->line > 0) {
            snprintf(line, sizeof line, ":%" PRIu64, event->line);
        }
        snprintf(message, sizeof message, "%s%s: %s: %s", describe_path(job->file.path).text, line,
                 warns ? "warning" : "note", event->error->message);
        job_say(job, message);
    } else if (event->kind == TETRO_EVENT_PROGRESS) {
        job_show_progress(job, event->offset);
    }
}
