/* A contestant's output as words and the blanks between them. It may be endless, so nothing here
 * reads further than it must, or past a limit. */
#ifndef LIB_JUDGE_WORDS_H
#define LIB_JUDGE_WORDS_H

#include "lib/input/source.h"
#include "lib/judge/real.h"

enum { NO_BLANK = -1 };

/* Set the first four fields, and zero the rest. */
typedef struct {
    Source source;
    Buffer *home;
    bool kattis;    /* its blanks, and its habit of ending a word at a NUL */
    uint64_t limit; /* on the bytes taken; it may be raised on the way */
    bool past_limit;
} Words;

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
