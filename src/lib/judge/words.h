/* A contestant's output as words and the blanks between them. It may be endless, so nothing here
 * reads further than it must, or past a limit. */
#ifndef LIB_JUDGE_WORDS_H
#define LIB_JUDGE_WORDS_H

#include "lib/input/source.h"

enum { NO_BLANK = -1 };

typedef struct {
    Source source;
    Buffer *home;
    bool kattis;    /* its blanks, and its habit of ending a word at a NUL */
    uint64_t limit; /* on the bytes taken; it may be raised on the way */
    bool past_limit;
} Words;

ALWAYS_INLINE Words words_of(const tetro_input *input, Buffer *home, bool kattis, uint64_t limit) {
    return (Words){.source = source_of(input), .home = home, .kattis = kattis, .limit = limit};
}

typedef enum { AT_SIGN, IN_DIGITS, AT_EXPONENT_SIGN, IN_EXPONENT, NOT_A_REAL } RealPart;

/* A floating-point number as scanf reads one, a byte at a time, in any locale and in flat memory.
 * All zero is the start of one. */
typedef struct {
    RealPart part;
    bool negative, hexadecimal, has_point, exponent_negative;
    uint64_t digits_seen;
    char kept[48]; /* the first significant digits; the last stands for all that follow */
    size_t kept_count;
    int64_t scale; /* the number is `kept`, moved by so many digits */
    int64_t exponent;
} Real;

/* Returns false unless the bytes so far are a finite number. */
bool real_value(const Real *real, double *value);

typedef struct {
    char text[48]; /* only its start, with a NUL after it */
    size_t size;
    Real real;
} Word;

/* Skips a UTF-8 byte-order mark. Call it first, if at all. */
void words_skip_mark(Words *words);

/* Takes the next byte and returns it, if it is a blank. */
int32_t words_take_blank(Words *words);

/* Returns false if there is none. A word that is too long to be an answer is left unfinished; with
 * `reals`, one is so only once it is no number. */
bool words_take(Words *words, bool reals, Word *word);

#endif
