/* The progress bar. There is one, as there is one terminal. */
#ifndef TOOL_IO_PROGRESS_H
#define TOOL_IO_PROGRESS_H

#include <stdint.h>

/* Nothing is drawn before this, or unless standard error is a terminal and the results go
 * elsewhere. `total_bytes` is 0 if it is not known. */
void progress_start(int results_fd, uint64_t total_bytes);

/* Draws at most ten times a second, and not in the first second. */
void progress_update(uint64_t bytes, uint64_t grids);

/* Clears the bar's line, until the next update. */
void progress_hide(void);

/* Call it before writing results: through a pipe, they may reach the same terminal. */
void progress_make_way(void);

#endif
