/* Reads and writes saved runs. Each line is one JSON object, with a row and the run's details. */
#include "tool/bench/figures.h"

#include "tool/io/input_file.h"
#include "tool/io/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A real saved run has some tens of kilobytes. */
enum { LARGEST_FILE = 1 << 20 };

/* ---- One line of JSON, a value at a time ----
 * Each take_ function moves `*at` past what it takes, and returns false if that is not there. None
 * goes past a newline or a NUL. */

static void skip_blanks(const char **at) {
    *at += strspn(*at, " \t\r");
}

/* Takes punctuation, or a word such as true. */
static bool take(const char **at, const char *token) {
    skip_blanks(at);
    const bool found = strncmp(*at, token, strlen(token)) == 0;
    *at += found ? strlen(token) : 0;
    return found;
}

static bool take_number(const char **at, double *number) {
    skip_blanks(at);
    const char *const start = *at;
    char *end = NULL;
    *number = strtod(start, &end);
    *at += strspn(start, "+-.0123456789eE");
    return end > start && end == *at;
}

enum { UNIT_ESCAPE_SIZE = 6, NO_UNIT = 0x10000 };

/* The UTF-16 code unit of an escape such as \u00e9, or NO_UNIT if the text starts with none. */
static uint32_t escaped_unit(const char *text) {
    const bool valid =
        strncmp(text, "\\u", 2) == 0 && strspn(text + 2, "0123456789abcdefABCDEF") >= 4;
    return valid ? (uint32_t)strtoul(words_of("%.4s", text + 2).text, NULL, 16) : NO_UNIT;
}

/* NUL, and half of a surrogate pair, become U+FFFD. */
static bool take_escape(const char **at, uint32_t *code_point) {
    static const char letters[] = "\"\\/bfnrt";
    static const uint8_t meanings[] = "\"\\/\b\f\n\r\t";
    const char *const letter = memchr(letters, (*at)[1], sizeof letters - 1);
    if (letter) {
        *code_point = meanings[letter - letters];
        *at += 2;
        return true;
    }
    const uint32_t unit = escaped_unit(*at);
    if (unit == NO_UNIT) {
        return false;
    }
    *at += UNIT_ESCAPE_SIZE;
    *code_point = unit == 0 || (unit & 0xF800) == 0xD800 ? 0xFFFD : unit;
    const uint32_t next = escaped_unit(*at);
    if ((unit & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
        *code_point = 0x10000 + ((unit & 0x3FF) << 10 | (next & 0x3FF));
        *at += UNIT_ESCAPE_SIZE;
    }
    return true;
}

/* What does not fit is dropped. */
static bool take_string(const char **at, char *text, size_t capacity) {
    if (!take(at, "\"")) {
        return false;
    }
    text[0] = '\0';
    for (size_t size = 0; **at != '"';) {
        uint8_t bytes[4] = {(uint8_t) * *at};
        size_t length = 1;
        uint32_t code_point = 0;
        if (bytes[0] >= ' ' && bytes[0] != '\\') {
            ++*at;
        } else if (bytes[0] == '\\' && take_escape(at, &code_point)) {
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
    return take(at, "\"");
}

/* No known key holds an array or an object, so this only finds where one ends. */
static bool take_any_value(const char **at) {
    char text[1];
    double number = 0;
    size_t depth = 0;
    do {
        if (take(at, "[") || take(at, "{")) {
            depth++;
        } else if (depth > 0 && (take(at, "]") || take(at, "}"))) {
            depth--;
        } else if (depth > 0 && (**at == ',' || **at == ':')) {
            ++*at;
        } else if (!take(at, "true") && !take(at, "false") && !take(at, "null") &&
                   !(**at == '"' ? take_string(at, text, sizeof text) : take_number(at, &number))) {
            return false;
        }
    } while (depth > 0);
    return true;
}

/* ---- Rows from lines ---- */

typedef enum { TEXT, COUNT, FIGURE, TRUTH } ValueKind;

static const char *const kind_names[] = {"a string", "a whole number", "a number above 0",
                                         "true or false"};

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

static bool take_value(const char **at, const Key *key) {
    if (key->kind == TEXT) {
        return take_string(at, key->value, key->size);
    }
    if (key->kind == TRUTH) {
        *(bool *)key->value = take(at, "true");
        return *(bool *)key->value || take(at, "false");
    }
    if (key->kind == FIGURE) { /* the limits keep every ratio finite */
        double *const figure = key->value;
        return take_number(at, figure) && *figure >= 1e-30 && *figure <= 1e30;
    }
    double number = 0;
    if (!take_number(at, &number) || number < 0 || number > (key->size == 4 ? UINT32_MAX : 1e19)) {
        return false;
    }
    const uint64_t whole = (uint64_t)number;
    memcpy(key->value, &whole, key->size); /* the machine is little-endian */
    return (double)whole == number;
}

static bool refuse_syntax(Fault *fault) {
    return fault_at(fault, 0, 0, "this line is not a JSON object");
}

/* Keys that are not known are skipped, since later releases may add some. */
static bool take_member(const char **at, Key *keys, size_t count, Fault *fault) {
    char name[WORD_CAPACITY];
    if (!take_string(at, name, sizeof name) || !take(at, ":")) {
        return refuse_syntax(fault);
    }
    for (Key *key = keys; key < keys + count; key++) {
        if (strcmp(key->name, name) == 0) {
            key->seen = true;
            return take_value(at, key) ||
                   fault_at(fault, 0, 0, "\"%s\" must be %s", key->name, kind_names[key->kind]);
        }
    }
    return take_any_value(at) || refuse_syntax(fault);
}

/* The object must fill the line, which ends at `end`. */
static bool take_object(const char **at, const char *end, Key *keys, size_t count, Fault *fault) {
    if (!take(at, "{")) {
        return refuse_syntax(fault);
    }
    for (bool is_first = true; !take(at, "}"); is_first = false) {
        if (!is_first && !take(at, ",")) {
            return refuse_syntax(fault);
        }
        if (!take_member(at, keys, count, fault)) {
            return false;
        }
    }
    skip_blanks(at);
    return *at == end || refuse_syntax(fault);
}

/* `*compared` is set once any line has shown that the file was written with --compare. */
static bool take_row(const char **at, const char *end, BenchRun *run, bool *compared,
                     Fault *fault) {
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
        KEY("files", COUNT, false, run->files),
        KEY("bytes", COUNT, false, run->bytes),
    };
    if (!take_object(at, end, keys, COUNT_OF(keys), fault)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].required && !keys[i].seen) {
            return fault_at(fault, 0, 0, "this row has no \"%s\"", keys[i].name);
        }
        run->marks_default |= keys[i].value == &row.is_default && keys[i].seen;
        *compared |= keys[i].value == &within_noise && keys[i].seen;
    }
    const Row *const earlier = find_row(run, &row, row.threads);
    if (earlier) {
        /* A comparison with several runs lists the same rows once for each. */
        return (*compared && earlier->median == row.median) ||
               fault_at(fault, 0, 0, "this row repeats an earlier one's work, isa and threads");
    }
    if (run->count == MOST_ROWS) {
        return fault_at(fault, 0, 0, "the run has over %d rows", MOST_ROWS);
    }
    run->rows[run->count++] = row;
    return true;
}

bool parse_saved_run(const char *text, size_t size, BenchRun *run, Fault *fault) {
    const char *const byte_order_mark = "\xEF\xBB\xBF";
    const char *const text_end = text + size;
    take(&text, byte_order_mark);
    bool compared = false;
    for (uint64_t number = 1; text < text_end; number++) {
        const char *const newline = memchr(text, '\n', (size_t)(text_end - text));
        const char *const end = newline ? newline : text_end;
        const char *at = text;
        skip_blanks(&at);
        if (at < end && !take_row(&at, end, run, &compared, fault)) {
            fault->line = number;
            fault->column = (uint64_t)(at - text) + 1;
            return false;
        }
        text = end + 1;
    }
    return run->count > 0 || fault_at(fault, 0, 0, "the file has no rows");
}

/* `text` has room for LARGEST_FILE + 1 bytes. */
static bool read_whole(InputFile *file, char *text) {
    while (file->bytes_read <= LARGEST_FILE) {
        const size_t size = (size_t)file->bytes_read;
        const ptrdiff_t more = input_read(file, text + size, LARGEST_FILE + 1 - size, 1);
        if (more <= 0) {
            return more == 0;
        }
    }
    return fault_at(&file->failure.fault, 0, 0, "the file is over 1 MiB");
}

Failure read_saved_run(const char *path, BenchRun *run) {
    char *const text = calloc(LARGEST_FILE + 1, 1);
    if (!text) {
        return failure_of_no_memory(path);
    }
    run->saved_in = path;
    InputFile file;
    if (input_open(&file, path, ANY_FILE) && read_whole(&file, text)) {
        parse_saved_run(text, (size_t)file.bytes_read, run, &file.failure.fault);
    }
    Failure failure = file.failure;
    failure.path = path;
    if (failure.fault.status == TETRO_BAD_DATA) {
        fault_append(&failure.fault, "; expected one run of tetro bench --format jsonl");
    }
    input_close(&file);
    free(text);
    return failure;
}

/* ---- Lines from rows ---- */

static void print_truth_key(Output *output, const char *key, bool truth) {
    output_printf(output, ",\"%s\":%s", key, truth ? "true" : "false");
}

/* A run that was read from a file gains no key that its release did not write. */
static void print_row_keys(Output *output, const BenchRun *run, const Row *row) {
    output_text(output, "{\"work\":");
    output_json_string(output, row->work);
    output_printf(output, ",\"rows\":%" PRIu32 ",\"cols\":%" PRIu32, row->rows, row->cols);
    output_json_member(output, "isa", row->isa);
    output_printf(output, ",\"threads\":%" PRIu32, row->threads);
    output_json_member(output, "unit", row->unit);
    output_printf(output, ",\"median\":%.4g,\"q1\":%.4g,\"q3\":%.4g,\"runs\":%" PRIu32, row->median,
                  row->q1, row->q3, run->rounds);
    output_json_member(output, "version", run->version);
    output_json_member(output, "cpu", run->cpu);
    output_json_member(output, "compiler", run->compiler);
    if (run->arch[0]) {
        output_json_member(output, "arch", run->arch);
    }
    if (run->cpus > 0) {
        output_printf(output, ",\"cpus\":%" PRIu32, run->cpus);
    }
    if (run->marks_default) {
        print_truth_key(output, "default", row->is_default);
    }
    if (run->label[0]) {
        output_json_member(output, "label", run->label);
    }
    output_text(output, run->emulated ? ",\"emulated\":true" : "");
    if (run->path[0]) {
        output_json_member(output, "path", run->path);
        output_printf(output, ",\"files\":%" PRIu64 ",\"bytes\":%" PRIu64, run->files, run->bytes);
    }
}

static void print_comparison_keys(Output *output, const Row *row, const Row *match,
                                  const BenchRun *other) {
    output_printf(output, ",\"ratio\":%.4g", speed_ratio(row, match));
    print_truth_key(output, "within_noise", is_within_noise(row, match));
    output_printf(output, ",\"other_median\":%.4g,\"other_threads\":%" PRIu32, match->median,
                  match->threads);
    output_json_member(output, "other_isa", match->isa);
    output_json_member(output, "other_version", other->version);
    output_json_member(output, "other_cpu", other->cpu);
    if (other->label[0]) {
        output_json_member(output, "other_label", other->label);
    }
    output_text(output, other->emulated ? ",\"other_emulated\":true" : "");
}

void print_saved_runs(Output *output, const BenchRun *runs, size_t count) {
    for (const BenchRun *other = count > 1 ? runs + 1 : runs; other < runs + count; other++) {
        for (const Row *row = runs->rows; row < runs->rows + runs->count; row++) {
            const Row *const match = count > 1 ? counterpart_of(row, runs, other) : NULL;
            print_row_keys(output, runs, row);
            if (match) {
                print_comparison_keys(output, row, match, other);
            }
            output_text(output, "}\n");
        }
    }
}
