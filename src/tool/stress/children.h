/* Processes of someone else's program, each the leader of a group that does not outlive it. Signals
 * belong to the whole process, so there is one watch. */
#ifndef TOOL_STRESS_CHILDREN_H
#define TOOL_STRESS_CHILDREN_H

#include "tool/gen/board.h"

#include <sys/types.h>

enum { CHILD_OUTPUT, CHILD_ERRORS, CHILD_STREAMS };

typedef struct {
    pid_t pid;                  /* 0 if there is none */
    int streams[CHILD_STREAMS]; /* reading never blocks; -1 once closed */
} Child;

/* Catches signals until watch_end. Returns a descriptor that can be read after any, or -1. */
int watch_start(void);

/* If a signal asked the process to end, it does so now. Stop every child first. */
void watch_end(void);

typedef struct {
    bool ending;  /* such as Ctrl-C */
    bool resumed; /* after Ctrl-Z */
} News;

/* Empties the descriptor. */
News watch_news(void);

/* With the board on its standard input. Returns 0 or an errno value. */
int child_start(Child *child, char *const *command, const Board *board);

/* A child that has ended, or 0. It stays a zombie, so its group's number is not given away. */
pid_t ended_child(void);

/* For an orphan that left its group, and so is no Child. */
void reap_stray(pid_t pid);

/* Kills the whole group, and returns the leader's wait status. The streams stay open. */
int child_stop(Child *child);

void child_close_stream(Child *child, size_t stream);

#endif
