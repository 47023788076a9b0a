/* Lets jobs run on any thread, while what they print comes out as if each had waited for the last.
 *
 * The first job whose records are not out has the turn, and prints directly. The others keep
 * records for later, within a budget; past that they wait for their turn. */
#ifndef TOOL_JOBS_TURNS_H
#define TOOL_JOBS_TURNS_H

#include "tool/io/messages.h"
#include "tool/io/output.h"

#include <pthread.h>

typedef struct {
    uint64_t files;
    uint64_t failed_files;
    uint64_t grids;
    uint64_t cells;
    uint64_t bytes;
    ExitCode exit_code;
    /* After either of these, a file given with -o is not replaced. */
    bool stopped;   /* before the end of the list */
    bool untrusted; /* a decompressor failed, so answers that were printed may be wrong */
} Totals;

/* How far jobs may run ahead of the turn. It is also the largest group of staged files. */
enum { TURN_WINDOW = 1024 };

typedef struct Kept Kept;
typedef struct Ticket Ticket;

typedef struct {
    Kept *first; /* its records and messages, in order */
    Kept *last;
    Totals totals;
    Staged *staged;
    bool done;
} Outcome;

/* Prints the record of a job whose staged file was just committed, and adds to its totals. */
typedef void ReportStaged(void *context, Ticket *ticket, const Staged *staged, Totals *totals);

typedef struct {
    Output *output;
    bool terminal; /* whether the output is one, so that records are flushed as they come */
    ReportStaged *report_staged;
    void *context;
    size_t count;            /* of jobs */
    _Atomic bool overflowed; /* whether a job has ever had to wait because the budget was spent */

    pthread_mutex_t lock; /* for all that follows */
    pthread_cond_t changed;
    Outcome *outcomes; /* a ring, for the jobs from the turn on */
    Totals totals; /* of the jobs before the turn, so `files` is the index of the one that has it */
    size_t next;   /* to be claimed */
    size_t kept_bytes;
    uint32_t waiters;
    uint32_t jobs_alone; /* those that want all the threads, so that no other may start */
} Turns;

/* One job's place in the order. */
struct Ticket {
    Turns *turns;
    size_t index;
    bool has_turn; /* so it may use the output and read the totals */
    bool alone;    /* whether it has asked for all the threads */
};

/* The result must not be copied once it is in use. */
Turns turns_new(Output *output, ReportStaged *report_staged, void *context);

/* Makes room for this many jobs. Returns false if memory ran out. */
bool turns_expect(Turns *turns, size_t count);

/* Waits until another job may start. Returns false if none is left, or the run has stopped. */
bool turns_claim(Turns *turns, Ticket *ticket);

/* Waits for the turn, and holds back later jobs until this one ends. Returns false if the run stops
 * first. */
bool ticket_go_alone(Ticket *ticket);

/* Takes the turn if that has come, and never waits. Returns false if it finds that the run has
 * stopped. */
bool ticket_check_turn(Ticket *ticket);

/* Both return 0, or an errno value once nothing more can be printed. */
int ticket_print(Ticket *ticket, const char *bytes, size_t size, bool ends_record);
int ticket_say(Ticket *ticket, const char *message);

/* Takes over `staged`, which may be null. */
void ticket_finish(Ticket *ticket, const Totals *totals, Staged *staged);

/* Drops what jobs after a stop have kept. */
void turns_free(Turns *turns);

#endif
