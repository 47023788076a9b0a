/* Takes paths apart, and builds others from the parts. */
#include "tool/io/paths.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

int directory_length(const char *path) {
    const char *const slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

Directory directory_of(const char *path) {
    Directory directory;
    snprintf(directory.path, sizeof directory.path, "%.*s.", directory_length(path), path);
    return directory;
}

/* ---- Extensions ---- */

const char *const compression_suffixes[] = {".gz", ".zst", ".xz", ".bz2"};

/* Whether the first `length` bytes of the text end with the suffix. */
ALWAYS_INLINE bool ends_with(const char *text, size_t length, const char *suffix) {
    const size_t size = strlen(suffix);
    return length >= size && memcmp(text + length - size, suffix, size) == 0;
}

size_t plain_length(const char *path) {
    const size_t length = strlen(path);
    UNROLL
    for (size_t i = 0; i < COUNT_OF(compression_suffixes); i++) {
        if (ends_with(path, length, compression_suffixes[i])) {
            return length - strlen(compression_suffixes[i]);
        }
    }
    return length;
}

bool has_compression_suffix(const char *path) {
    return path[plain_length(path)] != '\0';
}

size_t stem_length(const char *path) {
    const size_t length = plain_length(path);
    for (size_t at = length; at > 0 && path[at - 1] != '/'; at--) {
        if (path[at - 1] == '.') {
            return at - 1;
        }
    }
    return length;
}

bool has_extension(const char *path, const char *extension) {
    return ends_with(path, plain_length(path), extension);
}

static bool replace_end(char result[PATH_CAPACITY], const char *path, size_t kept,
                        const char *end) {
    const size_t size = strlen(end) + 1;
    if (kept + size > PATH_CAPACITY) {
        return false;
    }
    memmove(result, path, kept);
    memcpy(result + kept, end, size);
    return true;
}

bool name_sibling(char sibling[PATH_CAPACITY], const char *path, const char *extension) {
    return replace_end(sibling, path, stem_length(path), extension);
}

bool name_with_suffix(char result[PATH_CAPACITY], const char *path, const char *suffix) {
    return replace_end(result, path, plain_length(path), suffix);
}

/* ---- Words ---- */

/* Bytes beyond ASCII count as letters, so that an accent does not end a word. */
static bool is_letter(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (uint8_t)byte >= 0x80;
}

bool name_with_output_words(char result[PATH_CAPACITY], const char *path, size_t kept) {
    const size_t end = plain_length(path);
    char *next = result;
    bool changed = false;
    for (size_t at = 0, length; at < end; at += length) {
        const char *const word = path + at;
        /* A step copies the kept bytes, or a word, or one byte that is not a letter. */
        length = at < kept ? kept - at : 1;
        while (at >= kept && is_letter(word[0]) && is_letter(word[length])) {
            length++;
        }
        /* A word grows by at most one letter, and the NUL takes a byte too. */
        if ((size_t)(next - result) + length + 2 > PATH_CAPACITY) {
            return false;
        }
        const bool may_match = at >= kept && (length == 2 || length == 3 || length == 5);
        if (may_match && strncasecmp(word, "input", length) == 0) {
            /* Write "out" in the case of "in", and keep the "put" of a whole "input". */
            *next++ = word[0] == 'I' ? 'O' : 'o';
            next = stpcpy(next, word[1] == 'N' ? "UT" : "ut");
            next = stpncpy(next, word + 2, length == 5 ? 3 : 0);
            changed = true;
        } else {
            next = stpncpy(next, word, length);
        }
    }
    *next = '\0';
    return changed;
}

/* ---- Links ---- */

bool names_a_descriptor(const char *path) {
    return strncmp(path, "/proc/", 6) == 0 || strncmp(path, "/dev/fd/", 8) == 0;
}

int follow_links(char path[PATH_CAPACITY], const char *start) {
    if (!replace_end(path, "", 0, start)) {
        return ENAMETOOLONG;
    }
    enum { MOST_LINKS = 40 }; /* as many as Linux follows */
    for (uint32_t depth = 0; depth < MOST_LINKS; depth++) {
        char link[PATH_CAPACITY];
        const ssize_t size = names_a_descriptor(path) ? -1 : readlink(path, link, sizeof link);
        if (size <= 0) {
            return 0;
        }
        const int kept = link[0] == '/' ? 0 : directory_length(path);
        if (kept + size >= PATH_CAPACITY) {
            return ENAMETOOLONG;
        }
        memcpy(path + kept, link, (size_t)size);
        path[kept + size] = '\0';
    }
    return ELOOP;
}
