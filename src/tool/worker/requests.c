/* Reads the worker's requests: buffers the input, parses each request line, and holds its parts. */
#include "tool/worker/worker.h"

#include "lib/core/platform.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_LINE = 256, /* including its line end */
    MOST_DIGITS = 18,   /* so that all the sizes of a line add up within 64 bits */
    /* Every read has room for at least this much, because a pipe or socket in packet mode discards
     * the part of a packet that does not fit. */
    READ_ROOM = 1 << 20,
    LEAST_CAPACITY = LONGEST_LINE + READ_ROOM
};

/* ---- Bytes ---- */

static size_t held(const RequestReader *reader) {
    return reader->end - reader->start;
}

static void move_to_front(RequestReader *reader) {
    memmove(reader->bytes, reader->bytes + reader->start, held(reader));
    reader->end -= reader->start;
    reader->start = 0;
}

/* The bytes that are held must fit in `capacity`. On failure they are still held. */
static bool resize(RequestReader *reader, size_t capacity) {
    move_to_front(reader);
    uint8_t *const bytes = realloc(reader->bytes, capacity);
    if (!bytes) {
        return false;
    }
    if (capacity > LARGEST_USUAL_REQUEST + READ_ROOM) {
        platform_prefer_huge_pages(bytes, capacity);
    }
    reader->bytes = bytes;
    reader->capacity = capacity;
    return true;
}

/* Reads until `size` bytes are held. The capacity must be at least `size` + READ_ROOM. Returns
 * false if the input ends or fails first. */
static bool hold(RequestReader *reader, size_t size) {
    while (held(reader) < size) {
        if (reader->start > 0) {
            move_to_front(reader);
        }
        const ptrdiff_t count = reader->read(reader->context, reader->bytes + reader->end,
                                             size + READ_ROOM - reader->end, 1);
        if (count <= 0) {
            reader->read_failed = count < 0;
            return false;
        }
        reader->end += (size_t)count;
    }
    return true;
}

/* Keeps the next `kept` bytes, and discards the `size` bytes after them. Returns how many it
 * discarded, which is fewer only if the input ended or failed. */
static uint64_t discard(RequestReader *reader, size_t kept, uint64_t size) {
    uint64_t discarded = 0;
    while (discarded < size && hold(reader, kept + 1)) {
        uint8_t *const gap = reader->bytes + reader->start + kept;
        const size_t count = (size_t)MIN(held(reader) - kept, size - discarded);
        memmove(gap, gap + count, held(reader) - kept - count);
        reader->end -= count;
        discarded += count;
    }
    return discarded;
}

bool requests_open(RequestReader *reader, tetro_read_fn *read, void *context) {
    *reader = (RequestReader){read, context, malloc(LEAST_CAPACITY), .capacity = LEAST_CAPACITY,
                              .spare_output_bytes = TETRO_SPARE_OUTPUT_BYTES};
    return reader->bytes;
}

void requests_close(RequestReader *reader) {
    free(reader->bytes);
}

/* ---- The line ---- */

typedef struct {
    uint8_t text[LONGEST_LINE];
    size_t length;
    size_t verb_length;
    size_t size_count;
    uint64_t sizes[MOST_PARTS]; /* any further sizes are only counted and added up */
    uint64_t total;
} RequestLine;

enum { NO_BYTE = -1 };

/* Returns the line's next byte, or NO_BYTE if the input has ended or the line is too long. */
static int32_t take_byte(RequestReader *reader, RequestLine *line) {
    if (line->length == LONGEST_LINE || !hold(reader, 1)) {
        return NO_BYTE;
    }
    return line->text[line->length++] = reader->bytes[reader->start++];
}

static Arrival input_stopped(const RequestReader *reader) {
    return reader->read_failed ? REQUESTS_UNREADABLE : REQUEST_CUT_SHORT;
}

/* Reports that `byte`, which was taken last, cannot come next in a request line. */
static Arrival reject_line(const RequestReader *reader, const RequestLine *line, int32_t byte,
                           const char *expected, Fault *fault) {
    const Quote quoted = quote(line->text, line->length);
    if (byte == NO_BYTE && line->length < LONGEST_LINE) {
        fault_at(fault, 0, 0, "the input ends within the request line %s", quoted.text);
        return line->length == 0 && !reader->read_failed ? REQUESTS_ENDED : input_stopped(reader);
    }
    fault_at(fault, 0, 0, "no request line starts with %s: ", quoted.text);
    if (byte == NO_BYTE) {
        fault_append(fault, "it must end within %d bytes", LONGEST_LINE);
    } else {
        fault_append(fault, "expected %s at byte %zu", expected, line->length);
    }
    fault_append(fault, "; a size before it may have been wrong");
    return REQUEST_UNFRAMED;
}

/* An empty line is read as one with no verb. A wrong byte is refused at once, because a client that
 * gave a wrong size may never send a line end. */
static Arrival read_line(RequestReader *reader, RequestLine *line, Fault *fault) {
    *line = (RequestLine){0};
    int32_t byte = take_byte(reader, line);
    for (; byte >= 'a' && byte <= 'z'; byte = take_byte(reader, line)) {
        line->verb_length++;
    }
    while (byte == ' ' && line->verb_length > 0) {
        uint64_t size = 0;
        size_t digits = 0;
        for (byte = take_byte(reader, line); byte >= '0' && byte <= '9' && digits < MOST_DIGITS;
             byte = take_byte(reader, line), digits++) {
            size = size * 10 + (uint64_t)(byte - '0');
        }
        if (digits == 0) {
            return reject_line(reader, line, byte, "a size", fault);
        }
        if (line->size_count < MOST_PARTS) {
            line->sizes[line->size_count] = size;
        }
        line->size_count++;
        line->total += size;
    }
    const char *expected = line->verb_length > 0 ? "a space or a line end" : "a lower-case verb";
    if (byte == '\r') {
        expected = "LF";
        byte = take_byte(reader, line);
    }
    return byte == '\n' ? REQUEST_READY : reject_line(reader, line, byte, expected, fault);
}

/* ---- The request ---- */

enum { NO_PART = MOST_PARTS };

static const struct {
    const char *name;
    size_t fewest_parts;
    size_t most_parts;
    const char *parts;
    size_t output; /* the index of the part that is a contestant's output, or NO_PART */
} verbs[] = {
    [VERB_SOLVE] = {"solve", 1, 1, "one part", NO_PART},
    [VERB_VALIDATE] = {"validate", 1, 1, "one part", NO_PART},
    [VERB_CHECK] = {"check", 2, 3, "an input, an output and perhaps an answer", 1},
    [VERB_COMPARE] = {"compare", 2, 2, "an output and an answer", 0},
};

/* Returns false, with the cause, unless the line has a known verb and the right number of sizes. */
static bool find_verb(const RequestLine *line, Verb *verb, Fault *fault) {
    const Span word = {line->text, line->text + line->verb_length};
    size_t index = 0;
    while (index < COUNT_OF(verbs) && !spells_in_any_case(word, verbs[index].name)) {
        index++;
    }
    if (index == COUNT_OF(verbs)) {
        return fault_at(fault, 0, 0,
                        "%s is not a verb; there are solve, validate, check and compare",
                        quote(word.start, span_size(word)).text);
    }
    *verb = (Verb)index;
    return (line->size_count >= verbs[index].fewest_parts &&
            line->size_count <= verbs[index].most_parts) ||
           fault_at(fault, 0, 0, "%s takes %s, but the request has %zu part%s", verbs[index].name,
                    verbs[index].parts, line->size_count, plural(line->size_count));
}

/* Decides how much of each part to hold, and makes room for it. The checker stops reading an output
 * once it is too much longer than the jury's answer, so the rest of a huge output is not needed. */
static bool make_room(RequestReader *reader, const RequestLine *line, Request *request,
                      Fault *fault) {
    const size_t output = verbs[request->verb].output;
    const uint64_t others = line->total - (output == NO_PART ? 0 : line->sizes[output]);
    if (others > LARGEST_REQUEST) {
        return fault_at(fault, 0, 0, "the request has %" PRIu64 " bytes%s, and the limit is %d MiB",
                        others, output == NO_PART ? "" : " besides the output",
                        LARGEST_REQUEST >> 20);
    }
    /* Only an output can be larger than this. The last byte shows the checker that it goes on. */
    const size_t largest_part = (size_t)others + reader->spare_output_bytes + 1;
    request->part_count = line->size_count;
    request->size = 0;
    for (size_t i = 0; i < line->size_count; i++) {
        request->parts[i] = (tetro_input){.size = (size_t)MIN(line->sizes[i], largest_part)};
        request->size += request->parts[i].size;
    }
    request->output_truncated = request->size < line->total;
    const size_t capacity = request->size + request->output_truncated + READ_ROOM;
    return capacity <= reader->capacity || resize(reader, capacity) ||
           fault_of(fault, TETRO_NO_MEMORY);
}

static Arrival cut_short(const RequestReader *reader, uint64_t arrived, uint64_t size,
                         Fault *fault) {
    fault_at(fault, 0, 0, "the input ends after %" PRIu64 " of the request's %" PRIu64 " byte%s",
             arrived, size, plural(size));
    return input_stopped(reader);
}

static Arrival read_parts(RequestReader *reader, const RequestLine *line, Request *request,
                          Fault *fault) {
    size_t kept = 0;
    uint64_t discarded = 0;
    for (size_t i = 0; i < request->part_count; i++) {
        const uint64_t excess = line->sizes[i] - request->parts[i].size;
        kept += request->parts[i].size;
        const uint64_t count = discard(reader, kept, excess);
        discarded += count;
        if (count < excess || !hold(reader, kept)) {
            return cut_short(reader, held(reader) + discarded, line->total, fault);
        }
    }
    for (size_t i = 0; i < request->part_count; i++) {
        request->parts[i].data = reader->bytes + reader->start;
        reader->start += request->parts[i].size;
    }
    return REQUEST_READY;
}

Arrival requests_next(RequestReader *reader, Request *request, Fault *fault) {
    if (reader->capacity > LARGEST_USUAL_REQUEST + READ_ROOM) {
        resize(reader, LEAST_CAPACITY);
    }
    RequestLine line;
    do {
        const Arrival arrival = read_line(reader, &line, fault);
        if (arrival != REQUEST_READY) {
            return arrival;
        }
    } while (line.verb_length == 0);

    if (find_verb(&line, &request->verb, fault) && make_room(reader, &line, request, fault)) {
        return read_parts(reader, &line, request, fault);
    }
    const uint64_t count = discard(reader, 0, line.total);
    return count == line.total ? REQUEST_REFUSED : cut_short(reader, count, line.total, fault);
}
