/* How a signal ends the tool: after the finished records, and with no temporary file or child left
 * behind. The process then dies of that signal, as if it had not been caught.
 *
 * Any thread may call these functions. Once the tool is ending, they may never return. */
#ifndef TOOL_IO_SIGNALS_H
#define TOOL_IO_SIGNALS_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

/* Catches every signal that would end the process, unless it is ignored or handled already. Call it
 * before any thread starts. */
void catch_ending_signals(void);

/* ---- Output ---- */

/* Call these round writes to `fd` that may leave a record incomplete. A signal that comes in
 * between waits for the release, for at most a second. */
void signals_hold(int fd);
void signals_release(void);

/* Sets the function that a signal calls, once nothing is held, to write what is still buffered for
 * `fd`. It has the rest of that second, and may run inside the signal's handler. */
typedef void WriteLast(void *context);
void signals_write_last(int fd, WriteLast *write_last, void *context);

/* Whether a signal is waiting for a release. */
bool signal_is_waiting(void);

/* Call this before reporting a failure, which the tool's own cleanup may have caused. */
void halt_if_ending(void);

/* ---- What must not be left behind ---- */

/* No cleanup runs between these two calls. Create a temporary file or a child there, and remember
 * it, so that no signal can miss it. Locking blocks all signals and returns the old mask. */
sigset_t cleanup_lock(void);
void cleanup_unlock(const sigset_t *mask);

/* A signal removes the file. Its path must stay valid until it is forgotten. */
void remember_temporary(const char *path);
void forget_temporary(const char *path);

/* A signal kills and reaps the child. Forget it before reaping it, as its pid may be reused. */
void remember_child(pid_t pid);
void forget_child(pid_t pid);

/* ---- For a command that cleans up by itself ---- */

/* Between these two calls, a signal such as Ctrl-C is only recorded, and watch_end raises it again.
 * Those signals, SIGCHLD and SIGCONT each write a byte to `fd`, unless that is -1. */
void watch_start(int fd);
void watch_end(void);
bool watch_saw_ending(void);

/* Whether the tool was resumed, as after Ctrl-Z, since the last call. */
bool watch_saw_resume(void);

#endif
