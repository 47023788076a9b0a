/* Answers each request with one line of JSON. docs/worker.md has the protocol. */
#ifndef TOOL_WORKER_REPLIES_H
#define TOOL_WORKER_REPLIES_H

#include "tool/cli/options.h"
#include "tool/io/output.h"
#include "tool/worker/requests.h"

/* Answers requests until no more can be read, or `output` fails. Returns what came of the last
 * attempt to read one. If that was an error, `fault` has the cause. */
Arrival serve_requests(const Options *options, RequestReader *reader, Output *output, Fault *fault);

#endif
