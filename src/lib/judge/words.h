/* Splits a contestant's output into words and the blanks between them. The output may be endless,
 * so nothing here reads further than it must, or past a limit. */
#ifndef LIB_JUDGE_WORDS_H
#define LIB_JUDGE_WORDS_H

#include "lib/input/source.h"

enum { NO_BLANK = -1 };

/* This is more than any 64-bit integer needs, and enough to quote in a message. */
enum { WORD_BYTES_KEPT = 47 };

typedef struct {
    Source source;
    bool kattis;     /* form feed and vertical tab are blanks, and a word counts only up to a NUL */
    uint64_t limit;  /* the most bytes to take; the caller may raise it at any time */
    bool past_limit; /* the output has more bytes than that */
} Words;

ALWAYS_INLINE Words words_of(const tetro_input *input, Buffer *storage, bool kattis,
                             uint64_t limit) {
    Words words = {source_of(input), kattis, limit, false};
    words.source.storage = storage;
    return words;
}

typedef enum { AT_SIGN, IN_DIGITS, AT_EXPONENT_SIGN, IN_EXPONENT, NOT_A_REAL } RealPart;

/* The state of a parser that accepts the floating-point numbers that scanf does. It takes a byte at
 * a time, so a number of any length needs no more memory than this. It starts as all zero. */
typedef struct {
    RealPart part;
    bool negative, hexadecimal, has_point, exponent_negative;
    uint64_t digits_seen;
    /* The first significant digits. If any later digit is not 0, the last one kept becomes 1, so
     * that the number still rounds the right way. */
    char kept[48];
    size_t kept_count;
    int64_t scale; /* the digits in `kept` are multiplied by the base to this power */
    int64_t exponent;
} Real;

/* Returns false unless the bytes so far are a finite number. */
bool real_value(const Real *real, double *value);

typedef struct {
    char text[WORD_BYTES_KEPT + 1]; /* the start of the word, and then a NUL */
    size_t size;                    /* of `text` */
    Real real;
} Word;

/* Call it before taking any word, or not at all. */
void words_skip_byte_order_mark(Words *words);

/* If the next byte is a blank, takes it and returns it. Otherwise returns NO_BLANK. */
int32_t words_take_blank(Words *words);

/* Takes the next word, or returns false if there is none. With `reals` it also fills `word->real`.
 * It stops within a word that is longer than WORD_BYTES_KEPT and can no longer be right. */
bool words_take(Words *words, bool reals, Word *word);

#endif
