/* Keeps the output of jobs that run ahead, prints it as the head advances, and decides when staged
 * answer files are committed. */
#include "tool/jobs/order.h"

#include "lib/core/clock.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* More would let jobs run further ahead of a slow one, and would raise the tool's peak memory. */
enum { MOST_KEPT_BYTES = 8 << 20 };

typedef struct Kept {
    struct Kept *next;
    TextKind kind;
    size_t size;
    char bytes[];
} Kept;

/* What a job has left to be printed and counted. */
struct Outcome {
    Kept *first; /* its records and messages, in order */
    Kept *last;
    Totals totals;
    bool done;
    Staged *staged;
    double due; /* the time by which it should be committed */
    bool committed;
};

static Outcome *outcome_of(const Order *order, uint64_t index) {
    return &order->outcomes[index % ORDER_WINDOW];
}

/* ---- Printing. The lock is held, or the caller is the head. ---- */

/* A message comes after the results before it. */
static void print(Order *order, TextKind kind, const char *bytes, size_t size) {
    if (kind == MESSAGE) {
        output_flush(order->output);
        say("%.*s", (int)size, bytes);
        return;
    }
    output_bytes(order->output, bytes, size);
    if (kind == WHOLE_RECORDS) {
        output_end_record(order->output);
    }
}

static void release_kept(Order *order, Outcome *outcome, bool printing) {
    while (outcome->first) {
        Kept *const kept = outcome->first;
        if (printing) {
            print(order, kept->kind, kept->bytes, kept->size);
        }
        order->kept_bytes -= sizeof *kept + kept->size;
        outcome->first = kept->next;
        free(kept);
    }
}

/* ---- Advancing the head. The lock is held. ---- */

/* One sync for a group of files costs far less than one for each. So a staged file waits a while
 * for others to join it, unless that would hold up a thread, or no more can come. */
static bool is_time_to_commit(const Order *order, const Outcome *head) {
    const bool last_is_done =
        order->next == order->count && outcome_of(order, order->count - 1)->done;
    return order->waiters > 0 || last_is_done || seconds_now() >= head->due;
}

/* Commits the files of the finished jobs from the head on. */
static void commit_group(Order *order) {
    Staged *group[ORDER_WINDOW];
    size_t count = 0;
    for (uint64_t i = order->totals.files; i < order->next && outcome_of(order, i)->done; i++) {
        Outcome *const outcome = outcome_of(order, i);
        outcome->committed = true;
        if (outcome->staged) {
            group[count++] = outcome->staged;
        }
    }
    /* The disk may be slow to sync, and other jobs go on meanwhile. */
    order->committing = true;
    pthread_mutex_unlock(&order->lock);
    staged_commit(group, count);
    pthread_mutex_lock(&order->lock);
    order->committing = false;
}

static void add_totals(Totals *sum, const Totals *part) {
    sum->files++;
    sum->failed_files += part->failed_files;
    sum->grids += part->grids;
    sum->failed_grids += part->failed_grids;
    sum->cells += part->cells;
    sum->bytes += part->bytes;
    sum->exit_code = MAX(sum->exit_code, part->exit_code);
    sum->stopped |= part->stopped;
    sum->untrusted |= part->untrusted;
}

/* Prints and counts the head. Returns false if it is unfinished, or its staged file must wait. */
static bool retire_head(Order *order) {
    Totals *const totals = &order->totals;
    Outcome *const head = outcome_of(order, totals->files);
    /* Even a job that is still at work may have answers, and its next grid may take minutes. */
    release_kept(order, head, true);
    if (head->staged && !head->committed && is_time_to_commit(order, head)) {
        commit_group(order);
    }
    if (!head->done || (head->staged && !head->committed)) {
        return false;
    }
    if (head->staged) {
        Ticket ticket = {order, (size_t)totals->files, .is_head = true};
        order->report_staged(order->context, &ticket, head->staged, &head->totals);
        staged_free(head->staged);
    }
    add_totals(totals, &head->totals);
    totals->stopped |= order->output->error != 0;
    *head = (Outcome){0};
    return true;
}

/* Moves the head past the jobs that are done, and wakes the threads that wait for that. */
static void advance(Order *order) {
    const Totals *const totals = &order->totals;
    const uint64_t start = totals->files;
    while (!order->committing && totals->files < order->next && !totals->stopped &&
           retire_head(order)) {
    }
    if (totals->files == start) {
        return;
    }
    order->stopped = totals->stopped;
    /* The new head cannot set its `is_head` until we unlock, so the output is still ours to use. */
    progress_update(totals->bytes, totals->grids);
    output_offer(order->output);
    pthread_cond_broadcast(&order->changed);
}

/* ---- Waiting. The lock is held. ---- */

static bool is_head(const Order *order, size_t index) {
    return order->totals.files == index && !order->stopped;
}

/* Sleeps until the head moves. It may be a staged file that is only waiting for others to share its
 * sync, so this first tries to move it. */
static void wait_for_advance(Order *order) {
    const uint64_t head = order->totals.files;
    order->waiters++;
    advance(order);
    if (order->totals.files == head) {
        pthread_cond_wait(&order->changed, &order->lock);
    }
    order->waiters--;
}

/* Returns false if the run stops first. What the job had kept is printed by then. */
static bool wait_to_be_head(Ticket *ticket) {
    while (!ticket->order->stopped && !is_head(ticket->order, ticket->index)) {
        wait_for_advance(ticket->order);
    }
    ticket->is_head = !ticket->order->stopped;
    return ticket->is_head;
}

/* ---- Jobs ---- */

bool order_start(Order *order, size_t count) {
    order->count = count;
    order->outcomes = calloc(MIN(count, ORDER_WINDOW), sizeof *order->outcomes);
    return order->outcomes && pthread_mutex_init(&order->lock, NULL) == 0 &&
           pthread_cond_init(&order->changed, NULL) == 0;
}

bool order_claim(Order *order, Ticket *ticket) {
    pthread_mutex_lock(&order->lock);
    while (!order->stopped && order->next < order->count &&
           (order->next - order->totals.files >= ORDER_WINDOW || order->jobs_alone > 0 ||
            order->kept_bytes >= MOST_KEPT_BYTES)) {
        wait_for_advance(order);
    }
    const bool claimed = !order->stopped && order->next < order->count;
    *ticket = (Ticket){order, order->next, is_head(order, order->next), false};
    order->next += claimed;
    pthread_mutex_unlock(&order->lock);
    return claimed;
}

bool ticket_go_alone(Ticket *ticket) {
    pthread_mutex_lock(&ticket->order->lock);
    ticket->alone = true;
    ticket->order->jobs_alone++;
    const bool going = wait_to_be_head(ticket);
    pthread_mutex_unlock(&ticket->order->lock);
    return going;
}

/* This also commits staged files that are due, since one long job may be all that is running. */
bool ticket_is_head(Ticket *ticket) {
    Order *const order = ticket->order;
    if (!ticket->is_head && pthread_mutex_trylock(&order->lock) == 0) {
        advance(order);
        ticket->is_head = is_head(order, ticket->index);
        pthread_mutex_unlock(&order->lock);
    }
    return ticket->is_head;
}

/* Keeps a copy of the text. Returns false if the job must instead print it as the head. */
static bool keep(Ticket *ticket, TextKind kind, const char *bytes, size_t size) {
    Order *const order = ticket->order;
    if (is_head(order, ticket->index) || order->stopped) {
        return false;
    }
    Kept *const kept = order->kept_bytes < MOST_KEPT_BYTES ? malloc(sizeof *kept + size) : NULL;
    if (!kept) {
        order->overflowed = true;
        return false;
    }
    *kept = (Kept){NULL, kind, size};
    memcpy(kept->bytes, bytes, size);
    Outcome *const outcome = outcome_of(order, ticket->index);
    if (outcome->first) {
        outcome->last->next = kept;
    } else {
        outcome->first = kept;
    }
    outcome->last = kept;
    order->kept_bytes += sizeof *kept + size;
    return true;
}

int ticket_print(Ticket *ticket, TextKind kind, const char *bytes, size_t size) {
    Order *const order = ticket->order;
    if (!ticket->is_head) {
        pthread_mutex_lock(&order->lock);
        const bool going = keep(ticket, kind, bytes, size) || wait_to_be_head(ticket);
        pthread_mutex_unlock(&order->lock);
        if (!ticket->is_head) {
            return going ? 0 : ECANCELED;
        }
    }
    print(order, kind, bytes, size);
    return order->output->error;
}

void ticket_finish(Ticket *ticket, const Totals *totals, Staged *staged) {
    Order *const order = ticket->order;
    pthread_mutex_lock(&order->lock);
    Outcome *const outcome = outcome_of(order, ticket->index);
    outcome->totals = *totals;
    outcome->done = true;
    outcome->staged = staged;
    outcome->due = staged ? seconds_now() + order->commit_delay : 0;
    order->jobs_alone -= ticket->alone;
    advance(order);
    pthread_mutex_unlock(&order->lock);
}

void order_free(Order *order) {
    for (uint64_t index = order->totals.files; index < order->next; index++) {
        release_kept(order, outcome_of(order, index), false);
        staged_free(outcome_of(order, index)->staged);
    }
    free(order->outcomes);
    pthread_cond_destroy(&order->changed);
    pthread_mutex_destroy(&order->lock);
}
