/* Reads a file of expected answers, one at a time, in any spelling that a batch may have. */
#ifndef JUDGE_ANSWERS_H
#define JUDGE_ANSWERS_H

#include "input/cutter.h"
#include "input/lexer.h"

typedef struct {
    Cutter cutter;
    Buffer text;
    Buffer utf16_staging;
    Chunk chunk;
    size_t next_line; /* an offset in the chunk */
    uint64_t line;
    Lexer lexer;
    Fault fault; /* TETRO_OK, unless answers_next stopped before the end */
} Answers;

void answers_start(Answers *answers, Source source);

/* Returns false at the end, or at a fault. */
bool answers_next(Answers *answers, int64_t *answer);

void answers_free(Answers *answers);

#endif
