/* A short text that is passed by value, so that building one needs no buffer and cannot fail. */
#ifndef TOOL_IO_WORDS_H
#define TOOL_IO_WORDS_H

#include "lib/core/compiler.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct {
    char text[512]; /* what does not fit is dropped */
} Words;

PRINTF_LIKE(1) static inline Words words_of(const char *format, ...) {
    Words words;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

/* Puts `separator` between the list's items. An empty item is left out. */
static inline void add_to_list(Words *list, const char *separator, const char *item) {
    if (*item) {
        *list = words_of("%s%s%s", list->text, list->text[0] ? separator : "", item);
    }
}

#endif
