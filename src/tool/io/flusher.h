/* Gets an output's finished records to its reader in time, however long the next one takes, and
 * before a signal ends the tool. Only one output of the process can have this. */
#ifndef TOOL_IO_FLUSHER_H
#define TOOL_IO_FLUSHER_H

#include "tool/io/output.h"

/* The output must mark its records. With `at_once`, as for a terminal, records never wait. */
void flusher_attach(Output *output, bool at_once);

/* The thread that may add to the output calls this before work that could take long. The records
 * that are finished by then are written within a fraction of a second. */
void flusher_offer(void);

/* Call it before closing the output. */
void flusher_detach(void);

#endif
