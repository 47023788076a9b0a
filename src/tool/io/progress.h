/* The progress line. There is one, as there is one terminal. It is drawn at most ten times a
 * second. */
#ifndef TOOL_IO_PROGRESS_H
#define TOOL_IO_PROGRESS_H

#include <stdint.h>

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
