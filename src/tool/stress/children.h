/* Processes of someone else's program, each the leader of a group that does not outlive it. Signals
 * belong to the whole process, so there is one watch. */
#ifndef TOOL_STRESS_CHILDREN_H
#define TOOL_STRESS_CHILDREN_H

#include "tool/gen/board.h"

#include <sys/types.h>

enum { CHILD_OUTPUT, CHILD_ERRORS, CHILD_STREAMS };

/* Judges let the stack take as much as the memory limit, which is often this. */
enum { JUDGE_STACK_BYTES = 256 << 20 };

typedef struct {
    pid_t pid;                  /* 0 if there is none */
    int input;                  /* shares its position with the child's standard input */
    int streams[CHILD_STREAMS]; /* reading never blocks; -1 once closed */
} Child;

/* Sets the limits that children inherit. Returns a descriptor that can be read after any signal
 * that is watched, or -1. */
int children_prepare(void);

/* JUDGE_STACK_BYTES, or the hard limit if that is lower. */
size_t allowed_stack_bytes(void);

/* From start to end, the watch takes the place of the tool's own handlers. If a signal asked the
 * process to end, those get it at the end, so stop every child first. */
void watch_start(void);
void watch_end(void);

typedef struct {
    bool ending;  /* such as Ctrl-C */
    bool resumed; /* after Ctrl-Z */
} SignalNews;

/* Empties the descriptor. */
SignalNews watch_news(void);

/* Its standard input is the preface and then the board. Returns 0 or an errno value. */
int child_start(Child *child, char *const *command, const char *preface, const Board *board);

/* What to do about a program that could not be started with that errno value, or null. */
const char *advice_on_starting(const char *program, int error_number);

/* A child that has ended, or 0. It stays a zombie, so its group's number is not given away. */
pid_t ended_child(void);

/* For an orphan that left its group, and so is no Child. */
void reap_stray(pid_t pid);

/* Kills the whole group, and returns the leader's wait status. The streams stay open. */
int child_stop(Child *child);

/* Closes a stopped child's input. Returns true if the child had read any of it. */
bool child_close_input(Child *child);

void child_close_stream(Child *child, size_t stream);

#endif
