#include "tool/bench/json.h"

#include <stdlib.h>
#include <string.h>

static bool next_is_one_of(const Span *line, const char *bytes) {
    return line->start < line->end && *line->start && strchr(bytes, *line->start);
}

bool json_is_used_up(Span *line) {
    while (next_is_one_of(line, " \t\r")) {
        line->start++;
    }
    return line->start == line->end;
}

static bool take_here(Span *line, const char *token) {
    const size_t size = strlen(token);
    if (span_size(*line) < size || memcmp(line->start, token, size) != 0) {
        return false;
    }
    line->start += size;
    return true;
}

bool json_take(Span *line, const char *token) {
    return !json_is_used_up(line) && take_here(line, token);
}

/* Copies at most `most` such bytes, as a string. Returns how many. */
static size_t take_run(Span *line, const char *bytes, char *text, size_t most) {
    size_t size = 0;
    while (size < most && next_is_one_of(line, bytes)) {
        text[size++] = (char)*line->start++;
    }
    text[size] = '\0';
    return size;
}

bool json_take_number(Span *line, double *number) {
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

bool json_take_string(Span *line, char *text, size_t capacity) {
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

/* Of a list or an object it only finds the end, since nothing in one is used. */
bool json_skip_value(Span *line) {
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
