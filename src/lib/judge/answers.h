/* Reads a file of expected answers, one at a time. A number may be spelled in any way that a cell
 * of a batch may be. */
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

/* `*answers` must be all zero, or have been used before. Its buffers are reused. */
void answers_start(tetro_answers *answers, Source source);

/* Reads the next number into `answers->answer`. Returns false at the end, or at a fault. */
bool answers_next(tetro_answers *answers);

/* Returns false, with a fault at that position, if the number was too large for the lexer. */
bool check_answer_size(int64_t value, uint64_t line, uint64_t column, Fault *fault);

#endif
