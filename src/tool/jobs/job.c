/* Handles what the jobs of all commands have in common: messages, totals and progress. */
#include "tool/jobs/job.h"

#include "tool/io/words.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

Failure job_solve(Job *job, tetro_solver *solver, tetro_event_fn *on_event, void *context) {
    const Failure failure = input_solve(&job->file, solver, on_event, context);
    const tetro_status status = failure.fault.status;
    const bool had_event = status == TETRO_BAD_DATA && !has_failed(&job->file.failure);
    return had_event || status == TETRO_CANCELLED ? (Failure){0} : failure;
}

void job_say(Job *job, const char *message) {
    output_flush(job->output);
    ticket_print(job->ticket, MESSAGE, message, strlen(message));
}

void job_complain(Job *job, const Failure *failure) {
    /* Reading is cancelled only after another failure, which has a message of its own. */
    if (failure->fault.status != TETRO_CANCELLED) {
        job_say(job, describe_failure(failure).text);
    }
    job->totals.exit_code = MAX(job->totals.exit_code, exit_code_of(failure));
}

void job_show_progress(Job *job, uint64_t bytes) {
    const Order *const order = job->ticket->order;
    job->totals.bytes = bytes;
    if (job->output != order->output) {
        output_flush(job->output);
    }
    if (order->stopped) {
        job->output->error = ECANCELED;
    }
    if (!ticket_is_head(job->ticket)) {
        return;
    }
    progress_update(order->totals.bytes + bytes, order->totals.grids + job->totals.grids);
    /* A stream's answers go out at once, since its writer may wait for them before it sends more.
     * So standard input also never needs output_offer's thread, which a sandbox may forbid. */
    if (job->entry->streams) {
        output_flush(order->output);
    }
    output_offer(order->output);
}

void job_observe_rare(Job *job, const tetro_event *event) {
    const bool warns = event->kind == TETRO_EVENT_WARNING;
    if (warns || (event->kind == TETRO_EVENT_NOTE && !job->options->quiet)) {
        char message[sizeof(Description) + sizeof(Words) + sizeof(Fault)];
        /* A .npy file has no lines. */
        const Words line = event->line > 0 ? words_of(":%" PRIu64, event->line) : (Words){""};
        snprintf(message, sizeof message, "%s%s: %s: %s", describe_path(job->file.path).text,
                 line.text, warns ? "warning" : "note", event->error->message);
        job_say(job, message);
    } else if (event->kind == TETRO_EVENT_PROGRESS) {
        /* Progress is measured against the file's size, so it counts compressed bytes. */
        job_show_progress(job, job->file.decompressor ? job->file.bytes_read : event->offset);
    }
}
