/* Exit codes, and what goes to standard error. */
#ifndef TOOL_IO_MESSAGES_H
#define TOOL_IO_MESSAGES_H

#include "lib/core/fault.h"

/* If several things go wrong, the tool exits with the largest of their codes. */
enum { EXIT_OK = 0, EXIT_BAD_DATA = 1, EXIT_USAGE = 2, EXIT_SYSTEM = 3 };
typedef int ExitCode;

#define NOT_REGULAR "this is not a regular file"

/* What went wrong with a file. All zero means nothing did. */
typedef struct {
    const char *path; /* null if no file is to blame */
    uint64_t grid;
    Fault fault;
} Failure;

static inline bool has_failed(const Failure *failure) {
    return failure->fault.status != TETRO_OK;
}

Failure failure_from_error(const char *path, tetro_status status, const tetro_error *error);

/* As in: cannot `action`: the text of `error_number`. */
Failure failure_from_errno(const char *path, const char *action, int error_number);

Failure failure_of_no_memory(const char *path);

/* The verdict's detail, with its position. If the jury is at fault, the path is `input` or
 * `answer`. */
Failure failure_from_verdict(const tetro_verdict *verdict, const char *input, const char *answer);

ExitCode exit_code_of(const Failure *failure);

typedef struct {
    char text[8192];
} Description;

/* A file name with its control characters escaped. */
Description describe_path(const char *path);

/* As in: a.txt:9:6: grid 2: row 3 has 3 cells, expected 4 */
Description describe_failure(const Failure *failure);

/* Prints a line on standard error. It waits for a slow reader, even if the descriptor is
 * non-blocking, so the tool never writes to `stderr` itself. */
PRINTF_LIKE(1) void say_plainly(const char *format, ...);

/* The same after the tool's name, as all lines have it unless a judge sets their form. */
#define say(...) say_plainly("tetro: " __VA_ARGS__)

/* Call it before reading `fd`, so that a user at a terminal learns what the tool is waiting for. */
void say_if_terminal(int fd);

/* These print a message, and return the exit code for it. */
ExitCode complain(const Failure *failure);
ExitCode complain_of_errno(const char *path, const char *action, int error_number);
ExitCode complain_of_status(tetro_status status);

/* ---- The progress line. There is only one, and it is drawn at most ten times a second. ---- */

/* Nothing is drawn before this, or unless standard error is a terminal and the results go
 * elsewhere. `results_fd` is -1 if none are written meanwhile, and `total_bytes` is 0 if it is not
 * known. */
void progress_start(int results_fd, uint64_t total_bytes);

/* Draws a bar, with the speed and the time left, once the run has taken a second. */
void progress_update(uint64_t bytes, uint64_t grids);

/* Draws a short text of the caller's. */
void progress_show(const char *text);

/* Clears the line, until it is next drawn. */
void progress_hide(void);

/* Call it before writing results: through a pipe, they may reach the same terminal. */
void progress_make_way(void);

#endif
