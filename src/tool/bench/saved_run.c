#include "tool/bench/saved_run.h"

#include "tool/bench/json.h"
#include "tool/io/input_file.h"

#include <string.h>

/* A real one has some tens of kilobytes. */
enum { LARGEST_FILE = 1 << 20 };

typedef enum { TEXT, COUNT, SIZE, FIGURE, TRUTH } Kind;

static const char *const kind_names[] = {"a string", "a whole number", "a whole number",
                                         "a number above 0", "true or false"};

typedef struct {
    const char *name;
    void *value;
    size_t size; /* of the value */
    Kind kind;
    bool required;
    bool seen;
} Key;

#define KEY(name, kind, required, field)                                                           \
    { name, &(field), sizeof(field), kind, required, false }

static bool take_whole(Span *line, double greatest, uint64_t *whole) {
    double number = 0;
    if (!json_take_number(line, &number) || number < 0 || number > greatest) {
        return false;
    }
    *whole = (uint64_t)number;
    return (double)*whole == number;
}

static bool take_value(Span *line, const Key *key) {
    uint64_t whole = 0;
    double *const figure = key->value;
    switch (key->kind) {
    case TEXT: return json_take_string(line, key->value, key->size);
    case SIZE: return take_whole(line, 1e19, key->value);
    case COUNT: {
        const bool taken = take_whole(line, UINT32_MAX, &whole);
        *(uint32_t *)key->value = (uint32_t)whole;
        return taken;
    }
    /* The limits keep every ratio finite. */
    case FIGURE: return json_take_number(line, figure) && *figure > 1e-30 && *figure < 1e30;
    default:
        *(bool *)key->value = json_take(line, "true");
        return *(bool *)key->value || json_take(line, "false");
    }
}

static bool refuse_syntax(Fault *fault) {
    return fault_at(fault, 0, 0, "this line is not a JSON object");
}

/* Keys that are not known are skipped, since later releases may add some. */
static bool take_member(Span *line, Key *keys, size_t count, Fault *fault) {
    char name[WORD_CAPACITY];
    if (!json_take_string(line, name, sizeof name) || !json_take(line, ":")) {
        return refuse_syntax(fault);
    }
    for (Key *key = keys; key < keys + count; key++) {
        if (strcmp(key->name, name) == 0) {
            key->seen = true;
            return take_value(line, key) ||
                   fault_at(fault, 0, 0, "\"%s\" must be %s", key->name, kind_names[key->kind]);
        }
    }
    return json_skip_value(line) || refuse_syntax(fault);
}

static bool take_object(Span *line, Key *keys, size_t count, Fault *fault) {
    if (!json_take(line, "{")) {
        return refuse_syntax(fault);
    }
    if (!json_take(line, "}")) {
        do {
            if (!take_member(line, keys, count, fault)) {
                return false;
            }
        } while (json_take(line, ","));
        if (!json_take(line, "}")) {
            return refuse_syntax(fault);
        }
    }
    return json_is_used_up(line) || refuse_syntax(fault);
}

static bool take_row(Span *line, Figures *figures, Fault *fault) {
    Row row = {0};
    Key keys[] = {
        KEY("work", TEXT, true, row.work),
        KEY("rows", COUNT, true, row.rows),
        KEY("cols", COUNT, true, row.cols),
        KEY("isa", TEXT, true, row.isa),
        KEY("threads", COUNT, true, row.threads),
        KEY("unit", TEXT, true, row.unit),
        KEY("median", FIGURE, true, row.median),
        KEY("q1", FIGURE, true, row.q1),
        KEY("q3", FIGURE, true, row.q3),
        KEY("default", TRUTH, false, row.is_default),
        KEY("version", TEXT, false, figures->version),
        KEY("cpu", TEXT, false, figures->cpu),
        KEY("compiler", TEXT, false, figures->compiler),
        KEY("arch", TEXT, false, figures->arch),
        KEY("cpus", COUNT, false, figures->cpus),
        KEY("bytes", SIZE, false, figures->bytes),
    };
    if (!take_object(line, keys, COUNT_OF(keys), fault)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].required && !keys[i].seen) {
            return fault_at(fault, 0, 0, "this row has no \"%s\"", keys[i].name);
        }
    }
    if (find_row(figures, &row)) {
        return fault_at(fault, 0, 0, "this row repeats an earlier one's work, set and threads");
    }
    return add_row(figures, &row) || fault_of(fault, TETRO_NO_MEMORY);
}

static bool take_rows(Span text, Figures *figures, Fault *fault) {
    const char *const byte_order_mark = "\xEF\xBB\xBF";
    json_take(&text, byte_order_mark);
    for (uint64_t number = 1; text.start < text.end; number++) {
        const uint8_t *const line_end = memchr(text.start, '\n', span_size(text));
        Span line = {text.start, line_end ? line_end : text.end};
        if (!json_is_used_up(&line) && !take_row(&line, figures, fault)) {
            fault->line = number;
            fault->column = (uint64_t)(line.start - text.start) + 1;
            return false;
        }
        text.start = line_end ? line_end + 1 : text.end;
    }
    return figures->count > 0 || fault_at(fault, 0, 0, "the file has no rows");
}

static bool read_whole(InputFile *file, Buffer *text) {
    if (!buffer_reserve(text, LARGEST_FILE + 1)) {
        return fault_of(&file->failure.fault, TETRO_NO_MEMORY);
    }
    while (file->bytes_read <= LARGEST_FILE) {
        const size_t size = (size_t)file->bytes_read;
        const ptrdiff_t more =
            input_read(file, (uint8_t *)text->data + size, LARGEST_FILE + 1 - size, 1);
        if (more <= 0) {
            return more == 0;
        }
    }
    return fault_at(&file->failure.fault, 0, 0, "the file is over 1 MiB");
}

Failure read_saved_run(const char *path, Figures *figures) {
    InputFile file;
    Buffer text = {0};
    if (input_open(&file, path, ANY_FILE, NULL) && read_whole(&file, &text)) {
        const uint8_t *const start = text.data;
        take_rows((Span){start, start + file.bytes_read}, figures, &file.failure.fault);
    }
    Failure failure = file.failure;
    failure.path = path;
    if (failure.fault.status == TETRO_BAD_DATA) {
        fault_append(&failure.fault, "; --compare takes one run of tetro bench --format jsonl");
    }
    input_close(&file);
    buffer_free(&text);
    return failure;
}
