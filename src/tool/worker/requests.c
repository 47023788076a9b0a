#include "tool/worker/requests.h"

#include "lib/core/platform.h"
#include "lib/core/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_LINE = 256, /* with its end */
    MOST_DIGITS = 18,   /* so that all the sizes of a line add up within 64 bits */
    /* Every read offers at least this much. From a packet-mode pipe or socket, the part of a packet
     * that did not fit would be lost. */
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

/* What is held must fit. On failure it is still held. */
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

/* Reads until `size` bytes are held, for which the capacity must be READ_ROOM more. Returns false
 * if the input ends or fails first. */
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

/* Returns how many bytes there were, which is fewer only if the input ended or failed. */
static uint64_t pass_over(RequestReader *reader, uint64_t size) {
    uint64_t passed = 0;
    while (passed < size && hold(reader, 1)) {
        const size_t count = (size_t)MIN(held(reader), size - passed);
        reader->start += count;
        passed += count;
    }
    return passed;
}

bool requests_open(RequestReader *reader, tetro_read_fn *read, void *context) {
    *reader = (RequestReader){read, context, malloc(LEAST_CAPACITY), .capacity = LEAST_CAPACITY};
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
    uint64_t sizes[MOST_PARTS]; /* the first ones */
    uint64_t total;
} RequestLine;

enum { NO_BYTE = -1 };

/* The line's next byte, or NO_BYTE if the input has no more, or the line may have no more. */
static int32_t take_byte(RequestReader *reader, RequestLine *line) {
    if (line->length == LONGEST_LINE || !hold(reader, 1)) {
        return NO_BYTE;
    }
    return line->text[line->length++] = reader->bytes[reader->start++];
}

static Arrival input_stopped(const RequestReader *reader) {
    return reader->read_failed ? REQUESTS_UNREADABLE : REQUEST_CUT_SHORT;
}

/* The line cannot go on with `byte`, which was taken last. */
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

/* A blank line has no verb. A wrong byte is refused at once, since a client that has lost count may
 * never send a line end. */
static Arrival read_line(RequestReader *reader, RequestLine *line, Fault *fault) {
    line->length = line->verb_length = line->size_count = 0;
    line->total = 0;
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

/* Returns false, with the cause, for a line that asks what the worker does not do. */
static bool understand(const RequestLine *line, Verb *verb, Fault *fault) {
    static const struct {
        const char *name;
        size_t fewest_parts;
        size_t most_parts;
        const char *parts;
    } verbs[] = {
        [VERB_SOLVE] = {"solve", 1, 1, "one part"},
        [VERB_VALIDATE] = {"validate", 1, 1, "one part"},
        [VERB_CHECK] = {"check", 2, MOST_PARTS, "an input, an output and perhaps an answer"},
    };
    const Span word = {line->text, line->text + line->verb_length};
    size_t index = 0;
    while (index < COUNT_OF(verbs) && !spells_in_any_case(word, verbs[index].name)) {
        index++;
    }
    if (index == COUNT_OF(verbs)) {
        return fault_at(fault, 0, 0, "%s is not a verb; there are solve, validate and check",
                        quote(word.start, span_size(word)).text);
    }
    if (line->size_count < verbs[index].fewest_parts ||
        line->size_count > verbs[index].most_parts) {
        return fault_at(fault, 0, 0, "%s takes %s, but the request has %zu part%s",
                        verbs[index].name, verbs[index].parts, line->size_count,
                        plural(line->size_count));
    }
    *verb = (Verb)index;
    return line->total <= LARGEST_REQUEST ||
           fault_at(fault, 0, 0, "the request has %" PRIu64 " bytes, and the limit is %d MiB",
                    line->total, LARGEST_REQUEST >> 20);
}

static bool make_room(RequestReader *reader, size_t size, Fault *fault) {
    return size + READ_ROOM <= reader->capacity || resize(reader, size + READ_ROOM) ||
           fault_of(fault, TETRO_NO_MEMORY);
}

static Arrival cut_short(const RequestReader *reader, uint64_t arrived, uint64_t size,
                         Fault *fault) {
    fault_at(fault, 0, 0, "the input ends after %" PRIu64 " of the request's %" PRIu64 " byte%s",
             arrived, size, plural(size));
    return input_stopped(reader);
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

    if (!understand(&line, &request->verb, fault) ||
        !make_room(reader, (size_t)line.total, fault)) {
        const uint64_t passed = pass_over(reader, line.total);
        return passed == line.total ? REQUEST_REFUSED
                                    : cut_short(reader, passed, line.total, fault);
    }
    request->size = (size_t)line.total;
    if (!hold(reader, request->size)) {
        return cut_short(reader, held(reader), line.total, fault);
    }
    request->part_count = line.size_count;
    for (size_t i = 0; i < line.size_count; i++) {
        const size_t size = (size_t)line.sizes[i];
        request->parts[i] = (tetro_input){.data = reader->bytes + reader->start, .size = size};
        reader->start += size;
    }
    return REQUEST_READY;
}
