/* Classifies a file by its first few kilobytes. */
#include "tool/folders/answer_file.h"

#include "lib/core/signature.h"

#include <strings.h>
#include <unistd.h>

#define BLANKS " \t\r\n"

static bool starts_with_number(const char *text) {
    text += *text == '"';
    text += *text == '-' || *text == '+';
    return is_digit((uint8_t)*text);
}

static bool starts_with_label(const char *text) {
    if (strncasecmp(text, "case", 4) == 0) {
        text += 4 + strspn(text + 4, " \t");
    }
    return is_digit((uint8_t)text[*text == '#']);
}

static const char *skip_comments(const char *text) {
    while (text[0] == '#' && !starts_with_label(text)) {
        text += strcspn(text, "\r\n");
        text += strspn(text, BLANKS);
    }
    return text;
}

/* Drops the byte-order mark and the zero bytes, which is enough to read ASCII in UTF-16. */
static void make_string(char *bytes, size_t size, bool utf16) {
    const bool has_utf8_mark = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0;
    size_t length = 0;
    for (size_t at = utf16 ? 2 : 3 * has_utf8_mark; at < size; at++) {
        bytes[length] = bytes[at];
        length += bytes[at] != '\0';
    }
    bytes[length] = '\0';
}

FileStart start_of_file(int fd) {
    /* One page costs little more to read than one line, and holds any usual comment. */
    enum { SAMPLE_BYTES = 4096 };
    char bytes[SAMPLE_BYTES + 1];
    const ssize_t size = pread(fd, bytes, SAMPLE_BYTES, 0);
    if (size < 0) {
        return START_UNREADABLE;
    }
    bool undecided = false;
    const Signature *const signature = find_signature((uint8_t *)bytes, (size_t)size, &undecided);
    if (signature && (signature->kind == FILE_COMPRESSED || signature->kind == FILE_NPY)) {
        return START_BINARY;
    }
    make_string(bytes, (size_t)size, signature && signature->kind != FILE_ZIP);
    const char *const text = bytes + strspn(bytes, BLANKS);
    if (starts_with_number(text)) {
        return START_NUMBER;
    }
    if (starts_with_label(text)) {
        return START_LABEL;
    }
    /* If the comments fill the whole sample, answers may still follow them. */
    const char *const rest = skip_comments(text);
    const bool may_be_answers = *text == '\0' || (*rest == '\0' && size == SAMPLE_BYTES) ||
                                starts_with_number(rest) || starts_with_label(rest);
    return may_be_answers ? START_PREAMBLE : START_OTHER;
}
