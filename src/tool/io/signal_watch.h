/* Puts off the signals that end the tool, for a command that must first clean up by itself. */
#ifndef TOOL_IO_SIGNAL_WATCH_H
#define TOOL_IO_SIGNAL_WATCH_H

#include <stdbool.h>

/* Between these two calls, a signal such as Ctrl-C is only recorded, and watch_end raises it again.
 * Those signals, SIGCHLD and SIGCONT each write a byte to `wake_fd`, unless that is -1. */
void watch_start(int wake_fd);
void watch_end(void);

bool watch_saw_ending(void);

/* Whether the tool was resumed, as after Ctrl-Z, since the last call. */
bool watch_saw_resume(void);

#endif
