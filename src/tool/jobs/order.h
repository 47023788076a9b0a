/* Lets jobs run on several threads, while their output comes in the order of the files.
 *
 * The earliest job that is not finished is the head, and only it prints directly. Later jobs keep
 * their records in memory, within a budget. Once that is spent, they wait to become the head. */
#ifndef TOOL_JOBS_ORDER_H
#define TOOL_JOBS_ORDER_H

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

/* How many jobs may run ahead of the head, and so the most answer files that share one sync. More
 * would save syncs, but would leave more temporary files on the disk at once. */
enum { ORDER_WINDOW = 1024 };

typedef struct Outcome Outcome;
typedef struct Ticket Ticket;

/* Prints the record of a job whose answer file has been committed, and adds to the job's totals. */
typedef void ReportStaged(void *context, Ticket *ticket, const Staged *staged, Totals *totals);

typedef struct {
    Output *output;
    ReportStaged *report_staged;
    void *context;
    double commit_delay;     /* how many seconds a staged file may wait for others */
    size_t count;            /* of jobs */
    _Atomic bool overflowed; /* whether a job has ever had to wait because the budget was spent */
    _Atomic bool stopped;    /* a copy of `totals.stopped` that can be read without the lock */

    pthread_mutex_t lock; /* guards all the fields below */
    pthread_cond_t changed;
    Outcome *outcomes; /* a ring, for the jobs from the head on */
    Totals totals;     /* of the jobs before the head, so `files` is the head's index */
    size_t next;       /* the index of the next job to be claimed */
    size_t kept_bytes;
    uint32_t waiters;
    uint32_t jobs_alone; /* how many jobs want all the threads, which holds back new jobs */
    bool committing;     /* a thread has unlocked to commit files, and will advance the head */
} Order;

/* One job's place in the order. */
struct Ticket {
    Order *order;
    size_t index;
    bool is_head; /* once set, the job may use the output and read the totals with no lock */
    bool alone;   /* whether it has asked for all the threads */
};

/* Call this once the first three fields are set. Returns false if memory ran out. */
bool order_start(Order *order, size_t count);

/* Waits until another job may start. Returns false if none is left, or the run has stopped. */
bool order_claim(Order *order, Ticket *ticket);

/* Waits until the job is the head, and holds back later jobs until it ends. Returns false if the
 * run stops first. */
bool ticket_go_alone(Ticket *ticket);

/* Updates `is_head` and returns it. It never waits for the lock, so false may be out of date. */
bool ticket_is_head(Ticket *ticket);

/* A message goes to standard error. Unfinished records may stop in the middle of one. */
typedef enum { MESSAGE, WHOLE_RECORDS, UNFINISHED_RECORDS } TextKind;

/* Prints the text or keeps it for later. Returns 0, or an errno value if the run cannot go on. */
int ticket_print(Ticket *ticket, TextKind kind, const char *bytes, size_t size);

/* Ends the job, and takes ownership of `staged`, which may be null. */
void ticket_finish(Ticket *ticket, const Totals *totals, Staged *staged);

/* If the run stopped early, this drops what the later jobs had kept. */
void order_free(Order *order);

#endif
