/* A directory that gets its contents only when they are whole. */
#ifndef TOOL_GEN_STAGING_H
#define TOOL_GEN_STAGING_H

#include "tool/io/messages.h"
#include "tool/io/paths.h"

#include <signal.h>

typedef struct {
    char target[PATH_CAPACITY];
    char path[PATH_CAPACITY + 32]; /* where to write meanwhile */
    bool target_exists;
    sigset_t held; /* the signals that would end the process, and now wait for the clearing up */
} Staging;

/* Whether something is there, other than an empty directory. */
bool is_occupied(const char *path);

/* Both say what went wrong, unless they return EXIT_OK. Close it unless opening failed. */
ExitCode staging_open(Staging *staging, const char *target);
ExitCode staging_close(Staging *staging, bool keep);

/* If so, stop writing. Closing then lets the signal end the process. */
bool staging_is_interrupted(const Staging *staging);

#endif
