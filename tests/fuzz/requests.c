/* Fuzzes the worker. It must split its input into the same requests as the simple parser here, and
 * give each one line as its reply. The replies must not depend on the sizes of the reads. */
#include "tool/cli/spec.h"
#include "tool/worker/worker.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

/* ---- A simple parser of the protocol ---- */

typedef struct {
    uint64_t replies;
    Arrival last;
    uint64_t unmet_size; /* what the worker may allocate for a request that is cut short */
} Outcome;

/* `line` has no line end. Adds its sizes to `total`, and sets `output` to the size of the part that
 * is a contestant's output, if there is one. */
static bool is_request_line(const char *line, uint64_t *total, uint64_t *output) {
    const char *at = line + strspn(line, "abcdefghijklmnopqrstuvwxyz");
    const size_t output_number = !strncmp(line, "compare ", 8) ? 1
                                 : !strncmp(line, "check ", 6) ? 2
                                                               : 0;
    for (size_t number = 1; at > line && *at == ' '; number++) {
        const size_t digits = strspn(at + 1, "0123456789");
        if (digits < 1 || digits > 18) {
            return false;
        }
        const uint64_t size = strtoull(at + 1, NULL, 10);
        *total += size;
        *output = number == output_number ? size : *output;
        at += 1 + digits;
    }
    return *at == '\0';
}

static Outcome plain_outcome(Span input) {
    for (uint64_t replies = 0;;) {
        if (span_size(input) == 0) {
            return (Outcome){replies, REQUESTS_ENDED, 0};
        }
        char line[256 + 2] = ""; /* with room for an added digit and the terminator */
        const size_t most = MIN(span_size(input), 256);
        const uint8_t *const end = memchr(input.start, '\n', most);
        size_t length = end ? (size_t)(end - input.start) : most;
        memcpy(line, input.start, length);
        if (length > 0 && line[length - 1] == '\r') {
            line[--length] = '\0';
        } else if (!end && line[length - 1] == ' ') {
            line[length++] = '0'; /* a size could still have followed */
        }
        uint64_t total = 0;
        uint64_t output = 0;
        if (strlen(line) != length || (!end && most == 256) ||
            !is_request_line(line, &total, &output)) {
            return (Outcome){replies + 1, REQUEST_UNFRAMED, 0};
        }
        if (!end || total > (uint64_t)(input.end - end - 1)) {
            return (Outcome){replies, REQUEST_CUT_SHORT, total - output};
        }
        input.start = end + 1 + total;
        replies += length > 0;
    }
}

/* ---- The worker ---- */

typedef struct {
    Span rest;
    size_t largest_read;
    uint64_t lines;
    uint64_t hash; /* of the replies */
} Exchange;

static ptrdiff_t read_requests(void *context, void *buffer, size_t capacity, int may_wait) {
    Exchange *const exchange = context;
    require(may_wait && capacity >= 1 << 20);
    const size_t size = MIN(span_size(exchange->rest), exchange->largest_read);
    memcpy(buffer, exchange->rest.start, size);
    exchange->rest.start += size;
    return (ptrdiff_t)size;
}

static int take_replies(void *context, const char *bytes, size_t size) {
    Exchange *const exchange = context;
    for (size_t at = 0; at < size; at++) {
        require((uint8_t)bytes[at] >= ' ' || bytes[at] == '\n');
        exchange->lines += bytes[at] == '\n';
        exchange->hash = exchange->hash * 1000003 + (uint8_t)bytes[at];
    }
    return 0;
}

static uint64_t hash_of_replies(const Options *options, Span input, Outcome expected,
                                size_t largest_read) {
    static Output output;
    Exchange exchange = {input, largest_read, 0, 0};
    RequestReader reader;
    Fault fault;
    output_open_sink(&output, take_replies, &exchange);
    require(requests_open(&reader, read_requests, &exchange));
    reader.spare_output_bytes = 4; /* so that small inputs have their outputs truncated too */
    const Arrival last = serve_requests(options, &reader, &output, &fault);
    requests_close(&reader);
    require(last == expected.last && exchange.lines == expected.replies);
    return exchange.hash;
}

/* The first byte picks the options and the size of the reads. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    Options options = default_options;
    options.solver.layout = data[0] & 3;
    options.keep_going = data[0] & 4;
    options.protocol = data[0] & 8 ? PROTOCOL_KATTIS : PROTOCOL_TESTLIB;
    const Span input = {data + 1, data + size};
    const Outcome expected = plain_outcome(input);
    /* The sanitizer takes as long over one large allocation as over a thousand inputs. */
    if (expected.unmet_size > 1 << 20 && expected.unmet_size <= LARGEST_REQUEST) {
        return 0;
    }
    require(hash_of_replies(&options, input, expected, 1 << 20) ==
            hash_of_replies(&options, input, expected, (size_t)(data[0] >> 4) + 1));
    return 0;
}
