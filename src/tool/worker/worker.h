/* The worker's requests and replies; docs/worker.md has the protocol. A request is a line "VERB
 * SIZE...", and then parts of those sizes. What a part holds cannot disturb the framing. */
#ifndef TOOL_WORKER_WORKER_H
#define TOOL_WORKER_WORKER_H

#include "tool/cli/options.h"
#include "tool/io/output.h"

/* A contestant's output does not count toward LARGEST_REQUEST. */
enum { MOST_PARTS = 3, LARGEST_REQUEST = 256 << 20 };

/* The memory for a request of up to this size is kept for the next, which saves allocating it
 * again. After a larger request it is given back, so that an idle worker stays small. */
enum { LARGEST_USUAL_REQUEST = 4 << 20 };

typedef enum { VERB_SOLVE, VERB_VALIDATE, VERB_CHECK, VERB_COMPARE } Verb;

typedef struct {
    Verb verb;
    size_t part_count;
    tetro_input parts[MOST_PARTS]; /* in the reader's memory, until its next call */
    size_t size;                   /* of all the parts, as they are held */
    bool output_truncated;         /* only the start of the contestant's output is held */
} Request;

/* What came of trying to read a request. */
typedef enum {
    REQUEST_READY,
    REQUEST_REFUSED,   /* its bytes have been discarded, so the next can be read */
    REQUEST_UNFRAMED,  /* its line is malformed, so the start of the next is unknown */
    REQUEST_CUT_SHORT, /* the input ended within it */
    REQUESTS_ENDED,
    REQUESTS_UNREADABLE /* the read function failed */
} Arrival;

typedef struct {
    tetro_read_fn *read;
    void *context;
    uint8_t *bytes;
    size_t capacity;
    size_t start; /* what lies from here to `end` has been read, and not yet taken */
    size_t end;
    bool read_failed;
    size_t spare_output_bytes; /* TETRO_SPARE_OUTPUT_BYTES, unless a test lowers it */
} RequestReader;

/* Returns false if there is no memory. `read` is always allowed to wait. */
bool requests_open(RequestReader *reader, tetro_read_fn *read, void *context);
void requests_close(RequestReader *reader);

/* Waits for no byte past the request's last. If the request is refused, unframed or cut short,
 * `fault` has the cause. */
Arrival requests_next(RequestReader *reader, Request *request, Fault *fault);

/* Answers each request with one line of JSON, until no more can be read or `output` fails. Returns
 * what came of the last attempt to read one. If that was an error, `fault` has the cause. */
Arrival serve_requests(const Options *options, RequestReader *reader, Output *output, Fault *fault);

#endif
