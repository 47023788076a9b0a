/* Times the files on the command line as `tetro solve` takes them, but prints no answer. */
#ifndef TOOL_BENCH_USER_FILES_H
#define TOOL_BENCH_USER_FILES_H

#include "tool/io/messages.h"
#include "tool/options.h"

typedef struct {
    uint64_t files;
    uint64_t bytes;
    uint64_t digest; /* of the sums */
} Tally;

/* Solves them once with the scalar set, for the tally that every timed pass must match. Notes and
 * warnings are said here alone. Both calls say what is wrong, unless they return EXIT_OK. */
ExitCode survey_files(const Options *options, Tally *tally);

ExitCode time_files(const Options *options, const tetro_options *solver, const Tally *expected,
                    double *seconds);

#endif
