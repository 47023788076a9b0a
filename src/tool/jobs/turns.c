#include "tool/jobs/turns.h"

#include "tool/io/progress.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KEPT_BYTES = 8 << 20 };

struct Kept {
    Kept *next;
    bool is_message;
    size_t size;
    char bytes[];
};

static Outcome *outcome_of(const Turns *turns, uint64_t index) {
    return &turns->outcomes[index % TURN_WINDOW];
}

/* ---- Printing. The lock is held, or the caller has the turn. ---- */

/* A message comes after the results before it. */
static void print(Turns *turns, bool is_message, const char *bytes, size_t size) {
    if (is_message) {
        output_flush(turns->output);
        say("%.*s", (int)size, bytes);
    } else {
        output_bytes(turns->output, bytes, size);
    }
}

static void release_kept(Turns *turns, Outcome *outcome, bool printing) {
    while (outcome->first) {
        Kept *const kept = outcome->first;
        if (printing) {
            print(turns, kept->is_message, kept->bytes, kept->size);
        }
        turns->kept_bytes -= sizeof *kept + kept->size;
        outcome->first = kept->next;
        free(kept);
    }
}

static void add_totals(Totals *sum, const Totals *part) {
    sum->files++;
    sum->failed_files += part->failed_files;
    sum->grids += part->grids;
    sum->cells += part->cells;
    sum->bytes += part->bytes;
    sum->exit_code = MAX(sum->exit_code, part->exit_code);
    sum->stopped |= part->stopped;
}

/* Commits the staged files of the finished jobs from the turn on. Returns the end of those jobs. */
static uint64_t commit_group(Turns *turns) {
    Staged *group[TURN_WINDOW];
    size_t count = 0;
    uint64_t end = turns->totals.files;
    for (; end < turns->next && outcome_of(turns, end)->done; end++) {
        group[count] = outcome_of(turns, end)->staged;
        count += group[count] != NULL;
    }
    staged_commit(group, count);
    return end;
}

/* Prints the finished jobs that have the turn. A staged file waits for others to join it, unless
 * that would hold up a thread, or no more can come. */
static void pass_turn_on(Turns *turns) {
    Totals *const totals = &turns->totals;
    const uint64_t start = totals->files;
    const bool urgent = turns->waiters > 0 || turns->next == turns->count;
    for (uint64_t committed = 0; totals->files < turns->next && !totals->stopped;) {
        Outcome *const outcome = outcome_of(turns, totals->files);
        if (!outcome->done || (outcome->staged && !urgent)) {
            break;
        }
        if (outcome->staged && totals->files >= committed) {
            committed = commit_group(turns);
        }
        release_kept(turns, outcome, true);
        if (outcome->staged) {
            turns->report_staged(turns->context, (size_t)totals->files, outcome->staged,
                                 &outcome->totals);
            staged_free(outcome->staged);
        }
        if (turns->terminal) {
            output_flush(turns->output);
        }
        add_totals(totals, &outcome->totals);
        totals->stopped |= turns->output->error != 0;
        progress_update(totals->bytes, totals->grids);
        *outcome = (Outcome){0};
    }
    if (totals->files > start && turns->waiters > 0) {
        pthread_cond_broadcast(&turns->changed);
    }
}

/* ---- Waiting. The lock is held. ---- */

/* Returns false if the run stops first. */
static bool wait_until(Turns *turns, bool (*ready)(const Turns *turns, size_t index),
                       size_t index) {
    if (!ready(turns, index)) {
        turns->waiters++;
        pass_turn_on(turns);
        while (!turns->totals.stopped && !ready(turns, index)) {
            pthread_cond_wait(&turns->changed, &turns->lock);
        }
        turns->waiters--;
    }
    return !turns->totals.stopped;
}

static bool has_turn(const Turns *turns, size_t index) {
    return turns->totals.files == index;
}

static bool may_claim(const Turns *turns, size_t unused) {
    (void)unused;
    return turns->next == turns->count ||
           (turns->next - turns->totals.files < TURN_WINDOW && turns->alone == 0 &&
            turns->kept_bytes < MOST_KEPT_BYTES);
}

static bool take_turn(Ticket *ticket) {
    Turns *const turns = ticket->turns;
    ticket->has_turn = wait_until(turns, has_turn, ticket->index);
    release_kept(turns, outcome_of(turns, ticket->index), ticket->has_turn);
    return ticket->has_turn;
}

/* ---- Jobs ---- */

bool turns_claim(Turns *turns, Ticket *ticket) {
    pthread_mutex_lock(&turns->lock);
    const bool claimed = wait_until(turns, may_claim, 0) && turns->next < turns->count;
    *ticket = (Ticket){turns, turns->next, has_turn(turns, turns->next), false};
    turns->next += claimed;
    pthread_mutex_unlock(&turns->lock);
    return claimed;
}

bool ticket_go_alone(Ticket *ticket) {
    pthread_mutex_lock(&ticket->turns->lock);
    ticket->alone = true;
    ticket->turns->alone++;
    const bool going = take_turn(ticket);
    pthread_mutex_unlock(&ticket->turns->lock);
    return going;
}

/* Returns false if the job must print it itself, once it has the turn. */
static bool keep(Ticket *ticket, bool is_message, const char *bytes, size_t size) {
    Turns *const turns = ticket->turns;
    const bool may_keep = !has_turn(turns, ticket->index) && !turns->totals.stopped &&
                          turns->kept_bytes < MOST_KEPT_BYTES;
    Kept *const kept = may_keep ? malloc(sizeof *kept + size) : NULL;
    if (!kept) {
        return false;
    }
    *kept = (Kept){NULL, is_message, size};
    memcpy(kept->bytes, bytes, size);
    Outcome *const outcome = outcome_of(turns, ticket->index);
    *(outcome->first ? &outcome->last->next : &outcome->first) = kept;
    outcome->last = kept;
    turns->kept_bytes += sizeof *kept + size;
    return true;
}

static int print_or_keep(Ticket *ticket, bool is_message, const char *bytes, size_t size) {
    Turns *const turns = ticket->turns;
    if (!ticket->has_turn) {
        pthread_mutex_lock(&turns->lock);
        const bool going = keep(ticket, is_message, bytes, size) || take_turn(ticket);
        pthread_mutex_unlock(&turns->lock);
        if (!ticket->has_turn) {
            return going ? 0 : ECANCELED;
        }
    }
    print(turns, is_message, bytes, size);
    return turns->output->error;
}

int ticket_print(Ticket *ticket, const char *bytes, size_t size) {
    return print_or_keep(ticket, false, bytes, size);
}

int ticket_say(Ticket *ticket, const char *message) {
    return print_or_keep(ticket, true, message, strlen(message));
}

void ticket_finish(Ticket *ticket, const Totals *totals, Staged *staged) {
    Turns *const turns = ticket->turns;
    pthread_mutex_lock(&turns->lock);
    Outcome *const outcome = outcome_of(turns, ticket->index);
    outcome->totals = *totals;
    outcome->staged = staged;
    outcome->done = true;
    turns->alone -= ticket->alone;
    pass_turn_on(turns);
    pthread_mutex_unlock(&turns->lock);
}

void turns_free(Turns *turns) {
    for (uint64_t index = turns->totals.files; index < turns->next; index++) {
        release_kept(turns, outcome_of(turns, index), false);
        staged_free(outcome_of(turns, index)->staged);
    }
    free(turns->outcomes);
    pthread_cond_destroy(&turns->changed);
    pthread_mutex_destroy(&turns->lock);
}
