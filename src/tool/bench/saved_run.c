/* Reads and writes saved runs. Each line is one JSON object, with a row and the run's details. */
#include "tool/bench/saved_run.h"

#include "tool/io/input_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A real saved run has some tens of kilobytes. */
enum { LARGEST_FILE = 1 << 20 };

/* ---- One line of JSON, a value at a time ----
 * Each json_ function skips blanks first, and returns false if it cannot take what comes next. */

static bool next_is_one_of(const Span *line, const char *bytes) {
    return line->start < line->end && *line->start && strchr(bytes, *line->start);
}

static bool json_is_used_up(Span *line) {
    while (next_is_one_of(line, " \t\r")) {
        line->start++;
    }
    return line->start == line->end;
}

static bool take_here(Span *line, const char *token) {
    const bool found = starts_with(*line, token);
    line->start += found ? strlen(token) : 0;
    return found;
}

/* Takes punctuation, or a word such as true. */
static bool json_take(Span *line, const char *token) {
    return !json_is_used_up(line) && take_here(line, token);
}

/* Takes up to `most` bytes that are among `bytes`, into the string `text`. Returns how many. */
static size_t take_run(Span *line, const char *bytes, char *text, size_t most) {
    size_t size = 0;
    while (size < most && next_is_one_of(line, bytes)) {
        text[size++] = (char)*line->start++;
    }
    text[size] = '\0';
    return size;
}

static bool json_take_number(Span *line, double *number) {
    char text[64];
    if (json_is_used_up(line) || !take_run(line, "+-.0123456789eE", text, sizeof text - 1)) {
        return false;
    }
    char *end = NULL;
    *number = strtod(text, &end);
    return *end == '\0';
}

static bool take_code_unit(Span *line, uint32_t *unit) {
    char digits[5];
    if (!take_here(line, "\\u") || take_run(line, "0123456789abcdefABCDEF", digits, 4) < 4) {
        return false;
    }
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    return true;
}

static bool take_escape(Span *line, uint32_t *code_point) {
    static const char *const escapes[] = {"\\\"", "\\\\", "\\/", "\\b", "\\f", "\\n", "\\r", "\\t"};
    static const uint8_t meanings[] = "\"\\/\b\f\n\r\t";
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        if (take_here(line, escapes[i])) {
            *code_point = meanings[i];
            return true;
        }
    }
    if (!take_code_unit(line, code_point)) {
        return false;
    }
    Span rest = *line;
    uint32_t low = 0;
    if ((*code_point & 0xFC00) == 0xD800 && take_code_unit(&rest, &low) &&
        (low & 0xFC00) == 0xDC00) {
        *code_point = 0x10000 + ((*code_point & 0x3FF) << 10 | (low & 0x3FF));
        *line = rest;
    } else if (*code_point == 0 || (*code_point & 0xF800) == 0xD800) {
        *code_point = 0xFFFD;
    }
    return true;
}

/* What does not fit is dropped. NUL, and half of a surrogate pair, become U+FFFD. */
static bool json_take_string(Span *line, char *text, size_t capacity) {
    if (!json_take(line, "\"")) {
        return false;
    }
    size_t size = 0;
    text[0] = '\0';
    while (!take_here(line, "\"")) {
        if (line->start == line->end || *line->start < ' ') {
            return false;
        }
        uint8_t bytes[4] = {*line->start};
        size_t length = 1;
        uint32_t code_point = 0;
        if (bytes[0] != '\\') {
            line->start++;
        } else if (take_escape(line, &code_point)) {
            length = utf8_encode(code_point, bytes);
        } else {
            return false;
        }
        if (size + length < capacity) {
            memcpy(text + size, bytes, length);
            text[size + length] = '\0';
        }
        size += length;
    }
    return true;
}

static bool skip_scalar(Span *line) {
    char text[1];
    double number = 0;
    return json_take(line, "true") || json_take(line, "false") || json_take(line, "null") ||
           (next_is_one_of(line, "\"") ? json_take_string(line, text, sizeof text)
                                       : json_take_number(line, &number));
}

/* No known key holds an array or an object, so this only finds where one ends. */
static bool json_skip_value(Span *line) {
    size_t depth = 0;
    do {
        if (json_take(line, "[") || json_take(line, "{")) {
            depth++;
        } else if (depth > 0 && (json_take(line, "]") || json_take(line, "}"))) {
            depth--;
        } else if (depth > 0 && next_is_one_of(line, ",:")) {
            line->start++;
        } else if (!skip_scalar(line)) {
            return false;
        }
    } while (depth > 0);
    return true;
}

/* ---- Rows from lines ---- */

typedef enum { TEXT, COUNT, SIZE, FIGURE, TRUTH } ValueKind;

static const char *const kind_names[] = {"a string", "a whole number", "a whole number",
                                         "a number above 0", "true or false"};

typedef struct {
    const char *name;
    void *value;
    size_t size; /* of the value */
    ValueKind kind;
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
    case FIGURE: return json_take_number(line, figure) && *figure >= 1e-30 && *figure <= 1e30;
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

/* `*compared` is set once any line has shown that the file was written with --compare. */
static bool take_row(Span *line, BenchRun *run, bool *compared, Fault *fault) {
    Row row = {0};
    bool within_noise = false;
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
        KEY("within_noise", TRUTH, false, within_noise),
        KEY("label", TEXT, false, run->label),
        KEY("emulated", TRUTH, false, run->emulated),
        KEY("version", TEXT, false, run->version),
        KEY("cpu", TEXT, false, run->cpu),
        KEY("compiler", TEXT, false, run->compiler),
        KEY("arch", TEXT, false, run->arch),
        KEY("cpus", COUNT, false, run->cpus),
        KEY("runs", COUNT, false, run->rounds),
        KEY("path", TEXT, false, run->path),
        KEY("files", SIZE, false, run->files),
        KEY("bytes", SIZE, false, run->bytes),
    };
    if (!take_object(line, keys, COUNT_OF(keys), fault)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].required && !keys[i].seen) {
            return fault_at(fault, 0, 0, "this row has no \"%s\"", keys[i].name);
        }
        run->marks_default |= keys[i].value == &row.is_default && keys[i].seen;
        *compared |= keys[i].value == &within_noise && keys[i].seen;
    }
    const Row *const earlier = find_row(run, &row);
    if (earlier) {
        /* A comparison with several runs lists the same rows once for each. */
        return (*compared && earlier->median == row.median) ||
               fault_at(fault, 0, 0, "this row repeats an earlier one's work, isa and threads");
    }
    return add_row(run, &row) || fault_of(fault, TETRO_NO_MEMORY);
}

bool parse_saved_run(Span text, BenchRun *run, Fault *fault) {
    const char *const byte_order_mark = "\xEF\xBB\xBF";
    json_take(&text, byte_order_mark);
    bool compared = false;
    for (uint64_t number = 1; text.start < text.end; number++) {
        const uint8_t *const line_end = memchr(text.start, '\n', span_size(text));
        Span line = {text.start, line_end ? line_end : text.end};
        if (!json_is_used_up(&line) && !take_row(&line, run, &compared, fault)) {
            fault->line = number;
            fault->column = (uint64_t)(line.start - text.start) + 1;
            return false;
        }
        text.start = line_end ? line_end + 1 : text.end;
    }
    return run->count > 0 || fault_at(fault, 0, 0, "the file has no rows");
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

Failure read_saved_run(const char *path, BenchRun *run) {
    run->saved_in = path;
    InputFile file;
    Buffer text = {0};
    if (input_open(&file, path, ANY_FILE, NULL) && read_whole(&file, &text)) {
        const uint8_t *const start = text.data;
        parse_saved_run((Span){start, start + file.bytes_read}, run, &file.failure.fault);
    }
    Failure failure = file.failure;
    failure.path = path;
    if (failure.fault.status == TETRO_BAD_DATA) {
        fault_append(&failure.fault, "; expected one run of tetro bench --format jsonl");
    }
    input_close(&file);
    buffer_free(&text);
    return failure;
}

/* ---- Lines from rows ---- */

static void print_text_key(Output *output, const char *key, const char *text) {
    output_printf(output, ",\"%s\":", key);
    output_json_string(output, text);
}

static void print_truth_key(Output *output, const char *key, bool truth) {
    output_printf(output, ",\"%s\":%s", key, truth ? "true" : "false");
}

/* A run that was read from a file gains no key that its release did not write. */
static void print_row_keys(Output *output, const BenchRun *run, const Row *row) {
    output_text(output, "{\"work\":");
    output_json_string(output, row->work);
    output_printf(output, ",\"rows\":%" PRIu32 ",\"cols\":%" PRIu32, row->rows, row->cols);
    print_text_key(output, "isa", row->isa);
    output_printf(output, ",\"threads\":%" PRIu32, row->threads);
    print_text_key(output, "unit", row->unit);
    output_printf(output, ",\"median\":%.4g,\"q1\":%.4g,\"q3\":%.4g,\"runs\":%" PRIu32, row->median,
                  row->q1, row->q3, run->rounds);
    print_text_key(output, "version", run->version);
    print_text_key(output, "cpu", run->cpu);
    print_text_key(output, "compiler", run->compiler);
    if (run->arch[0]) {
        print_text_key(output, "arch", run->arch);
    }
    if (run->cpus > 0) {
        output_printf(output, ",\"cpus\":%" PRIu32, run->cpus);
    }
    if (run->marks_default) {
        print_truth_key(output, "default", row->is_default);
    }
    if (run->label[0]) {
        print_text_key(output, "label", run->label);
    }
    output_text(output, run->emulated ? ",\"emulated\":true" : "");
    if (run->path[0]) {
        print_text_key(output, "path", run->path);
        output_printf(output, ",\"files\":%" PRIu64 ",\"bytes\":%" PRIu64, run->files, run->bytes);
    }
}

static void print_comparison_keys(Output *output, const Row *row, const Row *match,
                                  const BenchRun *other) {
    output_printf(output, ",\"ratio\":%.4g", speed_ratio(row, match));
    print_truth_key(output, "within_noise", is_within_noise(row, match));
    output_printf(output, ",\"other_median\":%.4g,\"other_threads\":%" PRIu32, match->median,
                  match->threads);
    print_text_key(output, "other_isa", match->isa);
    print_text_key(output, "other_version", other->version);
    print_text_key(output, "other_cpu", other->cpu);
    if (other->label[0]) {
        print_text_key(output, "other_label", other->label);
    }
    output_text(output, other->emulated ? ",\"other_emulated\":true" : "");
}

void print_saved_runs(Output *output, const BenchRun *runs, size_t count) {
    for (const BenchRun *other = count > 1 ? runs + 1 : runs; other < runs + count; other++) {
        for (size_t i = 0; i < runs->count; i++) {
            const Row *const row = row_at(runs, i);
            const Row *const match = count > 1 ? counterpart_of(row, runs, other) : NULL;
            print_row_keys(output, runs, row);
            if (match) {
                print_comparison_keys(output, row, match, other);
            }
            output_text(output, "}\n");
        }
    }
}
