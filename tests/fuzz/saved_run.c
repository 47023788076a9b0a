/* Reads any bytes as a saved run of `tetro bench`. One that is refused must have a cause. One that
 * is taken is shown in every form, where its words must stay text, and must survive saving again.
 */
#include "tool/bench/saved_run.h"

#include "tool/bench/report.h"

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

typedef enum { PLAIN, MARKDOWN, SVG, JSON_LINES } Form;

/* Whatever the form, it is UTF-8 with nothing that acts on a terminal. Free its bytes. */
static Printed print_in(Form form, const Figures *run, const Figures *other) {
    static Output output;
    Printed printed = {0};
    output_open_sink(&output, keep_printed, &printed);
    if (form == JSON_LINES) {
        print_saved_run(&output, run, other);
    } else if (form == SVG) {
        print_bench_chart(&output, run, other);
    } else {
        print_bench_table(&output, form == MARKDOWN ? AS_MARKDOWN : AS_PLAIN_TEXT, run, other);
    }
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

static void show_in_every_form(const Figures *run, const Figures *other) {
    for (Form form = PLAIN; form <= JSON_LINES; form++) {
        Printed printed = print_in(form, run, other);
        if (form == MARKDOWN) {
            require(!strchr(printed.bytes.data, '<'));
        } else if (form == SVG) {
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
static void check_saving_again(const Figures *run) {
    Printed first = print_in(JSON_LINES, run, NULL);
    const uint8_t *const text = first.bytes.data;
    Figures again = {0};
    Fault fault = {0};
    require(parse_saved_run((Span){text, text + first.size}, &again, &fault));
    Printed second = print_in(JSON_LINES, &again, NULL);
    require(strcmp(first.bytes.data, second.bytes.data) == 0);
    buffer_free(&first.bytes);
    buffer_free(&second.bytes);
    buffer_free(&again.rows);
}

static bool take_run(Span text, Figures *run) {
    Fault fault = {0};
    const bool taken = parse_saved_run(text, run, &fault);
    require(taken ? run->count > 0 : fault.status == TETRO_BAD_DATA && fault.message[0]);
    if (taken && is_ascii(text)) {
        check_saving_again(run);
    }
    return taken;
}

/* What follows a form feed is the run to compare with. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *const end = data + size;
    const uint8_t *const feed = size > 0 ? memchr(data, '\f', size) : NULL;
    Figures run = {0};
    Figures other = {0};
    if (take_run((Span){data, feed ? feed : end}, &run)) {
        const bool has_other = feed && take_run((Span){feed + 1, end}, &other);
        show_in_every_form(&run, has_other ? &other : NULL);
    }
    buffer_free(&run.rows);
    buffer_free(&other.rows);
    return 0;
}
