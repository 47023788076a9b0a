#include "tool/jobs/order.h"

#include "lib/core/clock.h"
#include "tool/io/flusher.h"
#include "tool/io/progress.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* More would let jobs run further ahead of a slow one, and would raise the tool's peak memory. */
enum { MOST_KEPT_BYTES = 8 << 20 };

typedef enum { MESSAGE, WHOLE_RECORDS, UNFINISHED_RECORDS } TextKind;

typedef struct Kept {
    struct Kept *next;
    TextKind kind;
    size_t size;
    char bytes[];
} Kept;

struct Outcome {
    Kept *first; /* its records and messages, in order */
    Kept *last;
    Totals totals;
    bool done;
    Staged *staged;
    double staged_at; /* in seconds */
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

/* One sync for a group of files costs far less than one for each. So a staged file waits a second
 * for others to join it, unless that would hold up a thread, or no more can come. */
static bool is_time_to_commit(const Order *order, const Outcome *head) {
    const bool last_is_done =
        order->next == order->count && outcome_of(order, order->count - 1)->done;
    return order->waiters > 0 || last_is_done || seconds_now() > head->staged_at + 1;
}

/* Commits the files of the finished jobs from the head on. Other jobs go on meanwhile. */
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
    order->committing = true;
    pthread_mutex_unlock(&order->lock);
    order->committer.commit(group, count);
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

/* Returns false if the head is still at work, or its staged file must wait. */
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
        order->committer.report(order->committer.context, &ticket, head->staged, &head->totals);
        staged_free(head->staged);
    }
    add_totals(totals, &head->totals);
    totals->stopped |= order->output->error != 0;
    *head = (Outcome){0};
    return true;
}

/* Moves the head past the jobs that are done. */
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
    /* The new head cannot learn its place before the lock is free, so it is not printing yet. */
    progress_update(totals->bytes, totals->grids);
    flusher_offer();
    if (order->waiters > 0) {
        pthread_cond_broadcast(&order->changed);
    }
}

/* ---- Waiting. The lock is held. ---- */

/* Returns false if the run stops first. */
static bool wait_until(Order *order, bool (*ready)(const Order *order, size_t index),
                       size_t index) {
    if (!ready(order, index)) {
        order->waiters++;
        advance(order);
        while (!order->stopped && !ready(order, index)) {
            pthread_cond_wait(&order->changed, &order->lock);
        }
        order->waiters--;
    }
    return !order->stopped;
}

static bool is_head(const Order *order, size_t index) {
    return order->totals.files == index && !order->stopped;
}

static bool may_claim(const Order *order, size_t unused) {
    (void)unused;
    return order->next == order->count ||
           (order->next - order->totals.files < ORDER_WINDOW && order->jobs_alone == 0 &&
            order->kept_bytes < MOST_KEPT_BYTES);
}

/* Returns false if the run stops first. What the job had kept is printed by then. */
static bool wait_to_be_head(Ticket *ticket) {
    ticket->is_head = wait_until(ticket->order, is_head, ticket->index);
    return ticket->is_head;
}

/* ---- Jobs ---- */

Order order_new(Output *output, Committer committer) {
    return (Order){.output = output,
                   .committer = committer,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .changed = PTHREAD_COND_INITIALIZER};
}

bool order_expect(Order *order, size_t count) {
    order->count = count;
    order->outcomes = calloc(MIN(count, ORDER_WINDOW), sizeof *order->outcomes);
    return order->outcomes != NULL;
}

bool order_claim(Order *order, Ticket *ticket) {
    pthread_mutex_lock(&order->lock);
    const bool claimed = wait_until(order, may_claim, 0) && order->next < order->count;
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

/* A long job may be all that is running, so this also commits staged files that are due. */
void ticket_refresh(Ticket *ticket) {
    Order *const order = ticket->order;
    if (!ticket->is_head && pthread_mutex_trylock(&order->lock) == 0) {
        advance(order);
        ticket->is_head = is_head(order, ticket->index);
        pthread_mutex_unlock(&order->lock);
    }
}

/* Returns false if the job must print it itself, once it is the head. */
static bool keep(Ticket *ticket, TextKind kind, const char *bytes, size_t size) {
    Order *const order = ticket->order;
    if (is_head(order, ticket->index) || order->stopped) {
        return false;
    }
    if (order->kept_bytes >= MOST_KEPT_BYTES) {
        order->overflowed = true;
        return false;
    }
    Kept *const kept = malloc(sizeof *kept + size);
    if (!kept) {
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

static int print_or_keep(Ticket *ticket, TextKind kind, const char *bytes, size_t size) {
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

int ticket_print(Ticket *ticket, const char *bytes, size_t size, bool ends_record) {
    return print_or_keep(ticket, ends_record ? WHOLE_RECORDS : UNFINISHED_RECORDS, bytes, size);
}

int ticket_say(Ticket *ticket, const char *message) {
    return print_or_keep(ticket, MESSAGE, message, strlen(message));
}

void ticket_finish(Ticket *ticket, const Totals *totals, Staged *staged) {
    Order *const order = ticket->order;
    pthread_mutex_lock(&order->lock);
    Outcome *const outcome = outcome_of(order, ticket->index);
    outcome->totals = *totals;
    outcome->done = true;
    outcome->staged = staged;
    outcome->staged_at = staged ? seconds_now() : 0;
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
