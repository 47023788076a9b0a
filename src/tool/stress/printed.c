#include "tool/stress/printed.h"

#include "lib/core/text.h"

#include <stdlib.h>
#include <string.h>

static bool is_blank(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

void printed_take(Printed *printed, const char *bytes, size_t size) {
    const size_t room = sizeof printed->start - 1;
    printed->total += size;
    for (size_t i = 0; i < size && (printed->words < 2 || printed->start_size < room); i++) {
        const bool in_word = !is_blank(bytes[i]);
        printed->words = MIN(printed->words + (in_word && !printed->in_word), 2);
        printed->in_word = in_word;
        if (in_word && printed->words == 1 &&
            printed->first_word_size < sizeof printed->first_word - 1) {
            printed->first_word[printed->first_word_size++] = bytes[i];
        }
        if (printed->words > 0 && printed->start_size < room) {
            printed->start[printed->start_size++] = (char)(bytes[i] ? bytes[i] : '\xFF');
        }
    }
}

void printed_trim(Printed *printed, size_t most) {
    size_t size = MIN(printed->start_size, most);
    while (size > 0 && is_blank(printed->start[size - 1])) {
        size--;
    }
    printed->start[size] = '\0';
    printed->start_size = size;
}

/* Like Kattis's own comparison of C strings, this ends the word at a NUL. */
bool printed_number(const Printed *printed, int64_t *number) {
    char plain[INTEGER_TEXT_MAX + 1];
    *number = strtoll(printed->first_word, NULL, 10);
    *format_integer(plain, *number) = '\0';
    return strcmp(plain, printed->first_word) == 0;
}

bool printed_is_more_than_a_sum(const Printed *printed) {
    return printed->words > 1 || printed->first_word_size == sizeof printed->first_word - 1;
}

/* Blanks round an answer are right up to the checker's limit. Output that is wrong already has a
 * lower one, which still lets a program print its notes and then crash. */
bool printed_is_endless(const Printed *printed) {
    enum { MOST_BYTES = 64 << 20, MOST_WRONG_BYTES = 256 << 10 };
    return printed->total > (printed_is_more_than_a_sum(printed) ? MOST_WRONG_BYTES : MOST_BYTES);
}
