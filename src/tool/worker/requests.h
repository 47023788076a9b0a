/* Cuts a stream into the worker's requests: a line "VERB SIZE...", and then parts of those sizes.
 * What a part holds is never looked at here, so it cannot disturb the framing. */
#ifndef TOOL_WORKER_REQUESTS_H
#define TOOL_WORKER_REQUESTS_H

#include "lib/core/fault.h"

enum { MOST_PARTS = 3, LARGEST_REQUEST = 256 << 20 };

/* Memory is kept from one request to the next up to this size, and given back after a larger. */
enum { LARGEST_USUAL_REQUEST = 4 << 20 };

typedef enum { VERB_SOLVE, VERB_VALIDATE, VERB_CHECK } Verb;

typedef struct {
    Verb verb;
    size_t part_count;
    tetro_input parts[MOST_PARTS]; /* in the reader's memory, until its next call */
    size_t size;                   /* of all the parts */
} Request;

typedef enum {
    REQUEST_READY,
    REQUEST_REFUSED,   /* its bytes have been passed over, so the next can be read */
    REQUEST_UNFRAMED,  /* the line is no request, so no one can tell where the next starts */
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
} RequestReader;

/* Returns false if there is no memory. `read` is always allowed to wait. */
bool requests_open(RequestReader *reader, tetro_read_fn *read, void *context);
void requests_close(RequestReader *reader);

/* Waits for no byte past the request's last. If the request is refused, unframed or cut short,
 * `fault` has the cause. */
Arrival requests_next(RequestReader *reader, Request *request, Fault *fault);

#endif
