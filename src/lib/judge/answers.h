/* Reads a file of expected answers, one at a time, in any spelling that a batch may have. */
#ifndef LIB_JUDGE_ANSWERS_H
#define LIB_JUDGE_ANSWERS_H

#include "lib/input/cutter.h"
#include "lib/input/lines/lexer.h"

struct tetro_answers {
    Cutter cutter;
    Buffer text;
    Buffer utf16_staging;
    Chunk chunk;
    size_t next_line; /* an offset in the chunk */
    Lexer lexer;
    tetro_answer answer;
    Fault fault; /* TETRO_OK, unless answers_next stopped before the end */
    tetro_error error;
};

/* The answers must be all zero, or have been used before: their buffers are kept. */
void answers_start(tetro_answers *answers, Source source);

/* Sets `answer`. Returns false at the end, or at a fault. */
bool answers_next(tetro_answers *answers);

void answers_free_buffers(tetro_answers *answers);

#endif
