/* Helpers for text, among them those that show a user's bytes without harm to a terminal. */
#ifndef LIB_CORE_TEXT_H
#define LIB_CORE_TEXT_H

#include "lib/core/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The bytes from `start` up to, but not including, `end`. */
typedef struct {
    const uint8_t *start;
    const uint8_t *end;
} Span;

ALWAYS_INLINE size_t span_size(Span span) {
    return (size_t)(span.end - span.start);
}

ALWAYS_INLINE bool starts_with(Span text, const char *start) {
    return span_size(text) >= strlen(start) && memcmp(text.start, start, strlen(start)) == 0;
}

/* Changes only ASCII letters, whatever the locale. */
ALWAYS_INLINE uint8_t lower_case(uint8_t byte) {
    return byte >= 'A' && byte <= 'Z' ? (uint8_t)(byte - 'A' + 'a') : byte;
}

/* Whether the text equals `word`, ignoring case. `word` must be in lower case. */
bool spells_in_any_case(Span text, const char *word);

ALWAYS_INLINE bool is_digit(uint8_t byte) {
    return byte >= '0' && byte <= '9';
}

/* The offset of the first CR or LF at or after `from`, or `size` if there is none. */
size_t find_line_end(const uint8_t *text, size_t from, size_t size);

/* The ending of a counted noun, as in printf("%d row%s", count, plural(count)). */
ALWAYS_INLINE const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/* Writes one to four bytes, and returns how many. */
size_t utf8_encode(uint32_t code_point, uint8_t *utf8);

/* The length of the UTF-8 character that starts `bytes`, or 0 if there is no valid one. */
size_t utf8_decode(const uint8_t *bytes, size_t size, uint32_t *code_point);

/* Control characters, and those that hide or reorder the text round them. */
bool is_unprintable(uint32_t code_point);

enum { ESCAPED_CHARACTER_MAX = 17 }; /* four escapes of four characters, and a NUL */

/* Writes the first character of `bytes` as a string: as it is if it is printable, and otherwise as
 * \xNN escapes. Returns the number of bytes taken. */
size_t escape_character(const uint8_t *bytes, size_t size, char escaped[ESCAPED_CHARACTER_MAX]);

enum { INTEGER_TEXT_MAX = 20 };

/* Writes the value in decimal, with no NUL, and returns its end. There must be room for
 * INTEGER_TEXT_MAX bytes. printf would take longer than solving a small grid does. */
char *format_integer(char *text, int64_t value);

typedef struct {
    char text[64];
} Quote;

/* The bytes in double quotes, escaped, and shortened with "..." to fit. */
Quote quote(const void *bytes, size_t size);

#endif
