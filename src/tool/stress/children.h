/* Starts and stops the processes of the program under test. Each child leads a process group of its
 * own, which is killed with it. */
#ifndef TOOL_STRESS_CHILDREN_H
#define TOOL_STRESS_CHILDREN_H

#include "tool/gen/board.h"

#include <sys/types.h>

/* Judges let the stack take as much as the memory limit, which is often this. */
enum { JUDGE_STACK_BYTES = 256 << 20 };

/* Our descriptors for the child's standard streams are -1 once they are closed. */
typedef struct {
    pid_t pid;  /* 0 unless it is running */
    int input;  /* the file that is its standard input */
    int output; /* a non-blocking pipe */
    int errors; /* another */
} Child;

/* Sets the limits that children inherit. */
void children_prepare(void);

/* JUDGE_STACK_BYTES, or the hard limit if that is lower. */
size_t allowed_stack_bytes(void);

/* The child's standard input is `prefix` and then the board. Returns 0 or an errno value. */
int child_start(Child *child, char *const *command, const char *prefix, const Board *board);

/* What to do about a program that could not be started with that errno value, or null. */
const char *advice_on_starting(const char *program, int error_number);

/* Kills the whole group, and returns the leader's wait status. The descriptors stay open. */
int child_stop(Child *child);

bool child_has_read_input(const Child *child);
void child_close(Child *child);

#endif
