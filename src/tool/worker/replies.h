/* Answers each request with one line of JSON. docs/embedding.md has the protocol. */
#ifndef TOOL_WORKER_REPLIES_H
#define TOOL_WORKER_REPLIES_H

#include "tool/io/output.h"
#include "tool/options.h"
#include "tool/worker/requests.h"

/* Goes on until no more requests can be read, and returns why, with the cause in `fault`. It also
 * stops when `output` fails. */
Arrival serve_requests(const Options *options, RequestReader *reader, Output *output, Fault *fault);

#endif
