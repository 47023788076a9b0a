/* Lets jobs run on any thread, while what they print comes out as if each had waited for the last.
 *
 * The first job whose records are not all out is the head, and prints directly. Later jobs keep
 * their records in memory, within a budget. Past that, they wait until they are the head. */
#ifndef TOOL_JOBS_ORDER_H
#define TOOL_JOBS_ORDER_H

#include "tool/io/messages.h"
#include "tool/io/output.h"

#include <pthread.h>

typedef struct {
    uint64_t files;
    uint64_t failed_files;
    uint64_t grids; /* that were solved */
    uint64_t failed_grids;
    uint64_t cells;
    uint64_t bytes;
    ExitCode exit_code;
    /* After either of these, a file given with -o is not replaced. */
    bool stopped;   /* before the end of the list */
    bool untrusted; /* answers that were printed may be wrong */
} Totals;

/* How far jobs may run ahead of the head. It is also the largest group of staged files. */
enum { ORDER_WINDOW = 1024 };

typedef struct Outcome Outcome;
typedef struct Ticket Ticket;

/* What the run does with the files that jobs have staged. The order only says when. */
typedef struct {
    /* Is called with no lock held, since it waits for the disk. */
    void (*commit)(Staged *const *files, size_t count);
    /* Prints the record of a job whose file has been committed, and adds to its totals. */
    void (*report)(void *context, Ticket *ticket, const Staged *staged, Totals *totals);
    void *context;
} Committer;

typedef struct {
    Output *output;
    bool terminal; /* whether the output is one */
    Committer committer;
    size_t count;            /* of jobs */
    _Atomic bool overflowed; /* whether a job has ever had to wait because the budget was spent */
    _Atomic bool stopped;    /* as in `totals`, for those who do not hold the lock */

    pthread_mutex_t lock; /* for all that follows */
    pthread_cond_t changed;
    Outcome *outcomes; /* a ring, for the jobs from the head on */
    Totals totals;     /* of the jobs before the head, so `files` is the head's index */
    size_t next;       /* to be claimed */
    size_t kept_bytes;
    uint32_t waiters;
    uint32_t jobs_alone; /* those that want all the threads, so that no other may start */
    bool committing;     /* a thread has left the lock to commit, and will advance the head */
} Order;

/* One job's place in the order. */
struct Ticket {
    Order *order;
    size_t index;
    bool is_head; /* and knows it, so it may use the output and read the totals */
    bool alone;   /* whether it has asked for all the threads */
};

/* The result must not be copied once it is in use. */
Order order_new(Output *output, Committer committer);

/* Makes room for this many jobs. Returns false if memory ran out. */
bool order_expect(Order *order, size_t count);

/* Waits until another job may start. Returns false if none is left, or the run has stopped. */
bool order_claim(Order *order, Ticket *ticket);

/* Waits until the job is the head, and holds back later jobs until it ends. Returns false if the
 * run stops first. */
bool ticket_go_alone(Ticket *ticket);

/* Brings `is_head` up to date, and never waits for the lock. */
void ticket_refresh(Ticket *ticket);

/* Both return 0, or an errno value once nothing more can be printed. */
int ticket_print(Ticket *ticket, const char *bytes, size_t size, bool ends_record);
int ticket_say(Ticket *ticket, const char *message);

/* Takes over `staged`, which may be null. */
void ticket_finish(Ticket *ticket, const Totals *totals, Staged *staged);

/* Drops what jobs after a stop have kept. */
void order_free(Order *order);

#endif
