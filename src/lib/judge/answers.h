/* Reads a file of expected answers, one at a time. A number may be spelled in any way that a cell
 * of a batch may be. */
#ifndef LIB_JUDGE_ANSWERS_H
#define LIB_JUDGE_ANSWERS_H

#include "lib/input/cutter.h"
#include "lib/input/lines/lexer.h"

/* To start one, set the cutter's source and zero the rest. */
struct tetro_answers {
    Cutter cutter;
    Buffer text;
    Chunk chunk;
    size_t next_line; /* an offset in the chunk */
    Lexer lexer;
    tetro_answer answer;
    Fault fault; /* TETRO_OK, unless answers_next stopped before the end */
    tetro_error error;
};

/* Reads the next number into `answers->answer`. Returns false at the end, or at a fault. */
bool answers_next(tetro_answers *answers);

/* Returns false, with a fault at that position, if the number was too large for the lexer. */
bool check_answer_size(int64_t value, uint64_t line, uint64_t column, Fault *fault);

#endif
