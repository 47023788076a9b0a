/* Reads any bytes as up to six saved runs of `tetro bench`. A run that is refused must have a
 * cause. Runs that are taken are shown in every format, where their words must stay text, and
 * must survive being saved again. */
#include "tool/bench/figures.h"

#include "lib/core/buffer.h"
#include "tool/bench/report.h"
#include "tool/bench/summary.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    Buffer bytes;
    size_t size;
} Printed;

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

static int keep_printed(void *context, const char *bytes, size_t size) {
    Printed *const printed = context;
    require(buffer_reserve(&printed->bytes, printed->size + size + 1));
    char *const end = (char *)printed->bytes.data + printed->size;
    memcpy(end, bytes, size);
    end[size] = '\0';
    printed->size += size;
    return 0;
}

/* Every format is UTF-8, with nothing that acts on a terminal. Free the bytes. */
static Printed print_in(int32_t format, const BenchRun *runs, size_t count) {
    static Output output;
    Printed printed = {0};
    output_open_sink(&output, keep_printed, &printed);
    print_runs(&output, format, runs, count);
    require(output_flush(&output) && printed.size > 0);
    const uint8_t *const text = printed.bytes.data;
    for (size_t at = 0; at < printed.size;) {
        uint32_t code_point = 0;
        const size_t length = utf8_decode(text + at, printed.size - at, &code_point);
        require(length > 0 && (code_point == '\n' || !is_unprintable(code_point)));
        at += length;
    }
    return printed;
}

/* A run's own words may spell a tag, but only one that is escaped. So each '<' opens one of the
 * chart's tags, which has no other '<' in it, and no figure that is not a number. */
static void check_tags(const char *svg) {
    for (const char *open = strchr(svg, '<'); open; open = strchr(open + 1, '<')) {
        const size_t length = strcspn(open + 1, "<>");
        require(open[1 + length] == '>');
        for (size_t i = 1; i <= length; i++) {
            require(strncmp(open + i, "nan", 3) != 0 && strncmp(open + i, "inf", 3) != 0);
        }
        const char *const after = open + length + 2;
        require(after[strcspn(after, "<>")] != '>');
    }
}

static void show_in_every_format(const BenchRun *runs, size_t count) {
    for (int32_t format = FORMAT_PLAIN; format <= FORMAT_SVG; format++) {
        Printed printed = print_in(format, runs, count);
        if (format == FORMAT_MARKDOWN) {
            require(!strchr(printed.bytes.data, '<'));
        } else if (format == FORMAT_SVG) {
            check_tags(printed.bytes.data);
        }
        buffer_free(&printed.bytes);
    }
}

static bool is_ascii(Span text) {
    while (text.start < text.end && *text.start < 0x80) {
        text.start++;
    }
    return text.start == text.end;
}

/* This holds only for a run read from ASCII. Bytes that are not UTF-8 are saved as U+FFFD, which
 * may make two rows' names one. */
static void check_saving_again(const BenchRun *run) {
    Printed first = print_in(FORMAT_JSONL, run, 1);
    BenchRun again = {0};
    Fault fault = {0};
    require(parse_saved_run(first.bytes.data, first.size, &again, &fault));
    Printed second = print_in(FORMAT_JSONL, &again, 1);
    require(strcmp(first.bytes.data, second.bytes.data) == 0);
    buffer_free(&first.bytes);
    buffer_free(&second.bytes);
}

static bool take_run(Span text, BenchRun *run) {
    Fault fault = {0};
    char *const copy = calloc(span_size(text) + 1, 1);
    require(copy);
    memcpy(copy, text.start, span_size(text));
    const bool taken = parse_saved_run(copy, span_size(text), run, &fault);
    free(copy);
    require(taken ? run->count > 0 : fault.status == TETRO_BAD_DATA && fault.message[0]);
    if (taken && is_ascii(text)) {
        check_saving_again(run);
    }
    return taken;
}

/* Form feeds separate the runs. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    BenchRun *const runs = calloc(MOST_RUNS, sizeof *runs);
    require(runs);
    size_t count = 0;
    for (size_t at = 0; at <= size && count < MOST_RUNS; count++) {
        const uint8_t *const feed = at < size ? memchr(data + at, '\f', size - at) : NULL;
        const Span text = {data + at, feed ? feed : data + size};
        if (!take_run(text, &runs[count])) {
            break;
        }
        at += span_size(text) + 1;
    }
    if (count > 0) {
        show_in_every_format(runs, count);
    }
    free(runs);
    return 0;
}
