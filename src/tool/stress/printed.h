/* What a program printed, in bounded memory however much that was. */
#ifndef TOOL_STRESS_PRINTED_H
#define TOOL_STRESS_PRINTED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zero is nothing. Words are what Kattis's default validator takes them to be. */
typedef struct {
    uint64_t total;
    uint32_t words; /* counted up to 2 */
    bool in_word;
    char first_word[24]; /* cut short if it is longer than any sum */
    size_t first_word_size;
    char start[1024]; /* from the first word on; a NUL is kept as a byte that is not UTF-8 */
    size_t start_size;
} Printed;

void printed_take(Printed *printed, const char *bytes, size_t size);

/* Cuts the start to at most `most` bytes, and drops the blanks that then end it. */
void printed_trim(Printed *printed, size_t most);

/* Whether the first word is an integer, written as the judge would write it. */
bool printed_number(const Printed *printed, int64_t *number);

/* A second word, or a first that is longer than any sum. */
bool printed_is_more_than_a_sum(const Printed *printed);

/* Whether there is so much that the program is to be stopped. */
bool printed_is_endless(const Printed *printed);

#endif
