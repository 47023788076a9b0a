#include "tool/jobs/turns.h"

#include "tool/io/progress.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KEPT_BYTES = 8 << 20 };

typedef enum { MESSAGE, WHOLE_RECORDS, UNFINISHED_RECORDS } TextKind;

struct Kept {
    Kept *next;
    TextKind kind;
    size_t size;
    char bytes[];
};

static Outcome *outcome_of(const Turns *turns, uint64_t index) {
    return &turns->outcomes[index % TURN_WINDOW];
}

/* ---- Printing. The lock is held, or the caller has the turn. ---- */

/* A message comes after the results before it. */
static void print(Turns *turns, TextKind kind, const char *bytes, size_t size) {
    if (kind == MESSAGE) {
        output_flush(turns->output);
        say("%.*s", (int)size, bytes);
        return;
    }
    output_bytes(turns->output, bytes, size);
    if (kind == WHOLE_RECORDS) {
        output_end_record(turns->output);
    }
}

static void release_kept(Turns *turns, Outcome *outcome, bool printing) {
    while (outcome->first) {
        Kept *const kept = outcome->first;
        if (printing) {
            print(turns, kept->kind, kept->bytes, kept->size);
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
    sum->untrusted |= part->untrusted;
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
            Ticket ticket = {turns, (size_t)totals->files, .has_turn = true};
            turns->report_staged(turns->context, &ticket, outcome->staged, &outcome->totals);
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
           (turns->next - turns->totals.files < TURN_WINDOW && turns->jobs_alone == 0 &&
            turns->kept_bytes < MOST_KEPT_BYTES);
}

static bool take_turn(Ticket *ticket) {
    Turns *const turns = ticket->turns;
    ticket->has_turn = wait_until(turns, has_turn, ticket->index);
    release_kept(turns, outcome_of(turns, ticket->index), ticket->has_turn);
    return ticket->has_turn;
}

/* ---- Jobs ---- */

Turns turns_new(Output *output, ReportStaged *report_staged, void *context) {
    return (Turns){.output = output,
                   .report_staged = report_staged,
                   .context = context,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .changed = PTHREAD_COND_INITIALIZER};
}

bool turns_expect(Turns *turns, size_t count) {
    turns->count = count;
    turns->outcomes = calloc(MIN(count, TURN_WINDOW), sizeof *turns->outcomes);
    return turns->outcomes != NULL;
}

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
    ticket->turns->jobs_alone++;
    const bool going = take_turn(ticket);
    pthread_mutex_unlock(&ticket->turns->lock);
    return going;
}

bool ticket_check_turn(Ticket *ticket) {
    Turns *const turns = ticket->turns;
    if (ticket->has_turn || pthread_mutex_trylock(&turns->lock) != 0) {
        return true;
    }
    const bool going = has_turn(turns, ticket->index) ? take_turn(ticket) : !turns->totals.stopped;
    pthread_mutex_unlock(&turns->lock);
    return going;
}

/* Returns false if the job must print it itself, once it has the turn. */
static bool keep(Ticket *ticket, TextKind kind, const char *bytes, size_t size) {
    Turns *const turns = ticket->turns;
    if (has_turn(turns, ticket->index) || turns->totals.stopped) {
        return false;
    }
    if (turns->kept_bytes >= MOST_KEPT_BYTES) {
        turns->overflowed = true;
        return false;
    }
    Kept *const kept = malloc(sizeof *kept + size);
    if (!kept) {
        return false;
    }
    *kept = (Kept){NULL, kind, size};
    memcpy(kept->bytes, bytes, size);
    Outcome *const outcome = outcome_of(turns, ticket->index);
    if (outcome->first) {
        outcome->last->next = kept;
    } else {
        outcome->first = kept;
    }
    outcome->last = kept;
    turns->kept_bytes += sizeof *kept + size;
    return true;
}

static int print_or_keep(Ticket *ticket, TextKind kind, const char *bytes, size_t size) {
    Turns *const turns = ticket->turns;
    if (!ticket->has_turn) {
        pthread_mutex_lock(&turns->lock);
        const bool going = keep(ticket, kind, bytes, size) || take_turn(ticket);
        pthread_mutex_unlock(&turns->lock);
        if (!ticket->has_turn) {
            return going ? 0 : ECANCELED;
        }
    }
    print(turns, kind, bytes, size);
    return turns->output->error;
}

int ticket_print(Ticket *ticket, const char *bytes, size_t size, bool ends_record) {
    return print_or_keep(ticket, ends_record ? WHOLE_RECORDS : UNFINISHED_RECORDS, bytes, size);
}

int ticket_say(Ticket *ticket, const char *message) {
    return print_or_keep(ticket, MESSAGE, message, strlen(message));
}

void ticket_finish(Ticket *ticket, const Totals *totals, Staged *staged) {
    Turns *const turns = ticket->turns;
    pthread_mutex_lock(&turns->lock);
    Outcome *const outcome = outcome_of(turns, ticket->index);
    outcome->totals = *totals;
    outcome->staged = staged;
    outcome->done = true;
    turns->jobs_alone -= ticket->alone;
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
