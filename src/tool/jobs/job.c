#include "tool/jobs/job.h"

#include "tool/io/flusher.h"
#include "tool/io/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void job_say(Job *job, const char *message) {
    output_flush(job->output);
    ticket_say(job->ticket, message);
}

void job_complain(Job *job, const Failure *failure) {
    /* Reading is cancelled only once the run has ended, and the cause of that has its own message.
     */
    if (failure->fault.status != TETRO_CANCELLED) {
        job_say(job, describe_failure(failure).text);
    }
    job->totals.exit_code = MAX(job->totals.exit_code, exit_code_of(failure));
    job->said_file_failure |= strcmp(failure->fault.message, job->file.failure.fault.message) == 0;
}

void job_show_progress(Job *job, uint64_t bytes) {
    const Order *const order = job->ticket->order;
    job->totals.bytes = bytes;
    if (job->output != order->output) {
        output_flush(job->output);
    }
    ticket_refresh(job->ticket);
    if (job->ticket->is_head) {
        progress_update(order->totals.bytes + bytes, order->totals.grids + job->totals.grids);
        flusher_offer();
    } else if (order->stopped) {
        job->output->error = ECANCELED;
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
