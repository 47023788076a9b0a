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
 * before any thread starts. A command may put its own handler in for a while, and then raise. */
void catch_ending_signals(void);

/* ---- Output ---- */

/* Between these two, what `fd` has been given may end inside a record, so a signal waits. It gives
 * up after a second. */
void signals_hold(int fd);
void signals_release(void);

/* Once no output is held, a signal calls `write_last` to give `fd` what is still buffered for it,
 * within the same second. The call may come from the signal's handler. Null takes it back. */
typedef void WriteLast(void *context);
void signals_write_last(int fd, WriteLast *write_last, void *context);

/* Whether a signal is waiting for a release. */
bool signal_is_waiting(void);

/* Call it before reporting a failure, which may only be the effect of the tool's own clearing up.
 */
void halt_if_ending(void);

/* ---- What must not be left behind ---- */

typedef struct {
    sigset_t earlier_mask;
} Creation;

/* Create a temporary file or a child between these two, and remember it there, so that no signal
 * can come in between. They block all signals, so a child needs a mask of its own. */
Creation creation_begin(void);
void creation_end(const Creation *creation);

/* The file is removed. Its path must stay valid until it is forgotten. */
void remember_temporary(const char *path);
void forget_temporary(const char *path);

/* The child is killed and reaped. Forget it before reaping it, which frees its number for reuse. */
void remember_child(pid_t pid);
void forget_child(pid_t pid);

#endif
